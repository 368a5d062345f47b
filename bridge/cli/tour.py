"""The demo's walk through the shop, as a real MCP client."""

import re
import textwrap

import anyio

from bridge.base import values
from bridge.base.errors import BridgeError
from bridge.base.values import JsonObject
from bridge.cli import terminal
from bridge.cli.terminal import styled
from bridge.config.settings import DEFAULT
from bridge.outcomes.results import Result
from bridge.saved.store import Store
from bridge.server.client import Host
from bridge.tools.builtin import list_tools, navigate, read_page, wait
from bridge.tools.controls import snapshot
from bridge.tools.registry import FIXED

_HOW_TO_ORDER = {
    'textbox "Item"': {"action": "type", "text": "Sponges"},
    'spinbutton "Quantity"': {"action": "type", "text": "20"},
    'button "Order"': {"action": "click"},
}
_TAUGHT = "order_supplies"
_SAVING: JsonObject = {
    "name": _TAUGHT,
    "description": "Orders supplies for the studio.",
    "parameters": {"item": "Sponges", "quantity": 20},
    "columns": {"item": "Sponges", "quantity": "20"},
}


class Tour:
    def __init__(self, pause: float) -> None:
        self._pause = pause
        self._names: list[str] = []
        self._announced = False

    def on_list_changed(self) -> None:
        self._announced = True

    async def on_question(self, message: str) -> bool:
        print(styled(textwrap.indent(message, "    │ ", lambda _: True), "yellow"), flush=True)
        if terminal.is_interactive():
            return await terminal.confirm("    Allow?")
        print(styled("    Nobody is at this terminal, and the shop is make-believe, so the tour says yes.", "dim"))
        return True

    async def walk(self, host: Host, where_to_answer: str) -> None:
        if "go_home" in await self._page_tools(host):  # Someone has looked around in the console first.
            await host.call("go_home", {})
        self._names, self._announced = await self._page_tools(host), False
        if not self._names:
            raise BridgeError(f"the shop offered no tools. {(await host.call(list_tools.TOOL.name, {})).text}")
        print(f"\nThe shop's home page offers: {styled(', '.join(self._names), 'cyan')}")
        forms = "search_courses" in self._names

        await self._say("Tools that a page declares are ordinary MCP tools, forms included.")
        await (self._call(host, "search_courses", {"query": "pottery"}) if forms else self._call(host, "list_courses"))
        await self._say("When the page changes, so does the list, and the host is told at once.")
        await self._call(host, "open_course", {"id": "wheel-throwing"})
        await self._say("Cancelling a slow call reaches the page.")
        with anyio.move_on_after(1.5):
            await self._call(host, "prepare_syllabus", {"seconds": 30})
        await anyio.sleep(0.3)  # MCP has no reply to a cancellation.
        shown = re.search(r".*cancelled.*", (await host.call(read_page.TOOL.name, {})).text)
        print(f"  ← cancelled after 1.5 s. The page says: {shown[0] if shown else 'nothing of it'}")
        await self._say(f"The page marks this tool as consequential, so a person has to approve it {where_to_answer}.")
        await self._call(host, "gift_course", {"email": "friend@example.com"}, may_fail=True)
        await self._say("On to the cart.")
        await self._call(host, "add_to_cart")
        await self._call(host, "view_cart")
        if forms:
            await self._say(f"The agent may fill the checkout form, but a person submits it, {where_to_answer}.")
            await self._call(host, "checkout", {"name": "Demo Buyer", "email": "buyer@example.com"}, may_fail=True)
        else:
            await self._say("This browser has no native WebMCP, so the shop's forms are not tools. Chrome 156 has it.")

    async def teach(self, host: Host, where_to_answer: str) -> None:
        await self._say("Most sites have no WebMCP. Nor has this page, so the agent does a job through its controls.")
        arrival = await self._call(host, navigate.TOOL.name, {"url": "/supplies/"})
        page = (await host.call(snapshot.TOOL.name, {})).text
        for element, act in _HOW_TO_ORDER.items():
            if (found := re.search(rf"{element}.*?\b(e\d+)\b", page)) is None:
                raise BridgeError(f"the supplies page has no {element}. {arrival.text}")
            done = await self._call(host, "webmcp_act", {"ref": found[1], **act}, may_fail=act["action"] == "click")
        if done.is_error:
            return await self._say("The order was not sent, so there is no job to save.")
        await self._say(f"It saves what it did as a tool. A person sees the steps first, {where_to_answer}.")
        if (await self._call(host, "webmcp_save_tool", _SAVING, may_fail=True)).is_error:
            return None
        try:
            await self._say("From now on the job is one call and one question, with no snapshot and no clicking.")
            called = await self._call(host, _TAUGHT, {"item": "Trimming tools", "quantity": 6}, may_fail=True)
            for row in (called.structured or {}).get("rows", ()):
                print("   ", styled(values.dumps(row), "dim"))
        finally:  # The shop's port is new each time, so the tool would be of no further use.
            store, origin = Store(DEFAULT), re.search(r"http://127\.0\.0\.1:\d+", arrival.text)
            if origin and (path := store.read().path_of(origin[0], _TAUGHT)):
                store.remove(path)
        return None

    async def _say(self, text: str) -> None:
        await anyio.sleep(self._pause)
        print(f"\n{styled(text, 'bold')}", flush=True)

    async def _call(
        self, host: Host, name: str, arguments: JsonObject | None = None, *, may_fail: bool = False
    ) -> Result:
        print(f"  → {styled(name, 'cyan')} {values.dumps(arguments or {})}", flush=True)
        result = await host.call(name, arguments or {})
        while pending := re.search(r'webmcp_wait with \{"call": "(\w+)"', _first_text(result)):
            result = await host.call(wait.TOOL.name, {"call": pending[1]})
        if self._announced:
            before, self._announced = self._names, False
            self._names = await self._page_tools(host)
            came = [styled(f"+{each}", "green") for each in self._names if each not in before]
            went = [styled(f"-{each}", "red") for each in before if each not in self._names]
            print("  ⟳ list_changed:", *came, *went)
        print("  ←", styled(terminal.one_line(_first_text(result), 150), "red" if result.is_error else "dim"))
        if result.is_error and not may_fail:
            raise BridgeError(f"the demo's {name} failed. Run 'tabbridge doctor' to see why.")
        return result

    async def _page_tools(self, host: Host) -> list[str]:
        return [name for name in await host.tool_names() if name not in FIXED]


def _first_text(result: Result) -> str:
    return str(result.content[0].get("text", "")) if result.content else ""
