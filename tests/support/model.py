"""A model on loopback that speaks every provider's API, and replies as a script says."""

import json
import sys
import threading
import traceback
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from tests.support.model_apis import Call, Tool, api_at

_ids = count()


@dataclass(frozen=True)
class Request:
    path: str
    headers: Message
    body: dict
    tools: list[Tool]
    results: list[str]
    """Of all the calls so far."""

    @property
    def names(self):
        return [tool.name for tool in self.tools]


@dataclass(frozen=True)
class Raw:
    """A reply that is sent as it is."""

    status: int
    body: dict | str
    may_retry: bool = False


def call(name, arguments=None):
    return Call(f"call_{next(_ids)}", Tool(name), {} if arguments is None else arguments)


def in_turn(*replies):
    """A script that gives each reply once."""
    left = iter(replies)
    return lambda _: next(left)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not (api := api_at(self.path)):
            self.send_error(404)
            return
        body = json.loads(body)
        self.server.requests.append(
            request := Request(self.path, self.headers, body, api.tools(body), api.results(body))
        )
        status, reply = 200, self.server.script(request)
        may_retry = isinstance(reply, Raw) and reply.may_retry
        if isinstance(reply, Raw):
            status, reply = reply.status, reply.body
        elif isinstance(reply, str):
            reply = api.reply(body, [], reply)
        else:
            reply = api.reply(body, reply if isinstance(reply, list) else [reply], "")
        streamed = isinstance(reply, list)
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        if not may_retry:
            self.send_header("X-Should-Retry", "false")
        self.end_headers()
        text = "".join(map(_event, reply)) if streamed else reply if isinstance(reply, str) else json.dumps(reply)
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _event(data):
    return (f"event: {data['type']}\n" if "type" in data else "") + f"data: {json.dumps(data)}\n\n"


def _unless_it_hung_up(*_):
    if not isinstance(sys.exception(), ConnectionError):
        traceback.print_exc()


@contextmanager
def model_server(script=None):
    """`script` takes a `Request` and gives words, a `call`, a list of calls or a `Raw`. The server has `url`, the
    `requests` so far, the `script`, which can be replaced, and the `flags` that point a command at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.url = script, [], f"http://127.0.0.1:{server.server_port}"
        server.flags = ["--model", "scripted", "--model-url", server.url]
        server.handle_error = _unless_it_hung_up
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
