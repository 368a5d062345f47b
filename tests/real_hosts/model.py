"""A model on loopback whose turns the test takes."""

import json
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue

from tests.real_hosts.model_apis import Call, Tool, api_at

PATIENCE = 120


@dataclass
class Turn:
    tools: list[Tool]
    results: list[str]
    reply: Future = field(default_factory=Future)


class Model:
    def __init__(self, url):
        self.url, self.turns, self.turn = url, Queue(), None

    def next_turn(self):
        self.turn = self.turns.get(timeout=PATIENCE)
        assert self.turn, "the host ended without giving the model its turn"

    def listed(self, name):
        """The tool of that name in the host's latest request, whatever prefix the host gave it."""
        return next((tool for tool in self.turn.tools if f"_{tool.name}".endswith(f"_{name}")), None)

    def call(self, name, /, **arguments):
        """What the host shows of the call's result. A tool that is not listed is reached as the bridge advises."""
        if not (tool := self.listed(name)):
            tool, arguments = self.listed("webmcp_call_tool"), {"name": name, "arguments": arguments}
        earlier = len(self.turn.results)
        self.turn.reply.set_result(Call(f"call_{earlier}", tool, arguments))
        self.next_turn()
        [result] = self.turn.results[earlier:]
        print(f"{tool.full_name} {json.dumps(arguments)}\n{result}\n")
        return result

    def finish(self):
        if self.turn and not self.turn.reply.done():
            self.turn.reply.set_result(None)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not (api := api_at(self.path)):
            self.send_error(404)
            return
        request, call = json.loads(body), None
        # A host also asks for titles and summaries, without tools.
        if tools := api.tools(request):
            self.server.model.turns.put(turn := Turn(tools, api.results(request)))
            call = turn.reply.result(PATIENCE)
        reply = api.reply(request, call)
        streamed = isinstance(reply, list)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        self.wfile.write(("".join(map(_event, reply)) if streamed else json.dumps(reply)).encode())

    def log_message(self, *_):
        pass


def _event(data):
    return (f"event: {data['type']}\n" if "type" in data else "") + f"data: {json.dumps(data)}\n\n"


@contextmanager
def scripted_model():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.model = Model(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.model
        finally:
            server.model.finish()
            server.shutdown()
