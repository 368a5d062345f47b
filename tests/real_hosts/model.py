"""A model on loopback whose turns the test takes."""

import json
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from queue import Queue

from tests.support.model import model_server
from tests.support.model_apis import Call, Tool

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


@contextmanager
def scripted_model():
    def hand_over(request):
        if not request.tools:  # A host also asks for titles and summaries.
            return "Done"
        model.turns.put(turn := Turn(request.tools, request.results))
        call = turn.reply.result(PATIENCE)
        return [call] if call else "Done"

    with model_server(hand_over) as server:
        model = Model(server.url)
        try:
            yield model
        finally:
            model.finish()
