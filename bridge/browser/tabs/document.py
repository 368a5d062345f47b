"""One document in one frame, and the bridge's observer script inside it."""

import json
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import anyio
from playwright.async_api import CDPSession, Error

from bridge.base import values
from bridge.base.origins import origin_of
from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.tabs.elements import Seen
from bridge.catalog import form_fields
from bridge.catalog.tools import PageTool
from bridge.outcomes.types import Download, Loss, PageView
from bridge.page import scripts


class Document:
    def __init__(self, session: CDPSession, frame_id: str, loader_id: str, url: str) -> None:
        self.session, self.frame_id, self.loader_id, self.url = session, frame_id, loader_id, url
        self.origin = ""
        """Empty until the observer's first report, and for a document that has no origin."""
        self.id = secrets.token_hex(8)
        self.is_pdf = False
        self.pdf: Download | None = None
        """Its file, once that has been saved."""
        self.seen = Seen()
        """What the agent has been shown of the tab's elements, if this is the top-level document."""
        self.tools: dict[str, PageTool] = {}
        self.definitions: dict[str, int] = {}
        """The observer's id for each tool's current definition."""
        self.get_forms: set[str] = set()
        self.href = url
        """Its URL as the page has it, through every change of route."""
        self.routes = 0
        self.version = 0
        """How many settled changes have arrived. 0 until the first report."""
        self.lost: Loss | None = None
        self.busy_forms: set[str] = set()
        self.finished: list[str] = []
        """The ids of finished calls, which the observer is told to forget along with the next call."""
        self.holds_sockets: bool | None = None
        """What its page was last told. None until it has been prepared for the gate."""
        self.watching = anyio.CancelScope()
        self._observer, self._world = "", 0
        self._parts: set[str | None] = set()
        """The optional parts of the observer that it is known to have."""

    async def watch(
        self,
        changed: Callable[[], None],
        *,
        takes_files: bool,
        forms: bool,
        prepare_gate: Callable[["Document"], Awaitable[None]],
    ) -> None:
        """Follows the document's tools until it is lost. Raises Playwright's Error if the observer is unreachable."""
        with self.watching:
            world = await self.session.send(
                "Page.createIsolatedWorld", {"frameId": self.frame_id, "worldName": "tabbridge"}
            )
            self._world = world["executionContextId"]
            script = {"expression": scripts.OBSERVER, "contextId": self._world}
            await self.session.send(
                "Runtime.addBinding", {"name": scripts.BINDING, "executionContextName": "tabbridge"}
            )
            # An object id, unlike a context id, can never come to mean another document after a navigation.
            self._observer = _result(await self.session.send("Runtime.evaluate", script))["objectId"]
            await prepare_gate(self)
            if forms:
                await self.ask("offerForms")
            while True:
                self._apply(values.loads(await self.ask("nextReport")), takes_files)
                changed()

    def has_world(self, session: CDPSession, context_id: int) -> bool:
        return self.session is session and self._world == context_id

    def lose(self, loss: Loss) -> None:
        self.lost = self.lost or loss
        self.tools = {}
        self.watching.cancel()

    async def ask(self, method: str, *arguments: object, frames: Sequence["Document"] = ()) -> Any:
        """Calls a method of the observer. The elements that hold `frames` follow its arguments."""
        if not frames:
            return await self._call(method, arguments, [])
        group = secrets.token_hex(8)
        try:
            return await self._call(method, arguments, [await self._owner(each, group) for each in frames])
        finally:
            with best_effort(timing.OPTIONAL_REPLY):
                await self.session.send("Runtime.releaseObjectGroup", {"objectGroup": group})

    async def _owner(self, framed: "Document", group: str) -> dict[str, str]:
        owner = await self.session.send("DOM.getFrameOwner", {"frameId": framed.frame_id})
        node = {"backendNodeId": owner["backendNodeId"], "executionContextId": self._world, "objectGroup": group}
        return {"objectId": (await self.session.send("DOM.resolveNode", node))["object"]["objectId"]}

    async def _call(self, method: str, arguments: Sequence[object], elements: Sequence[object]) -> Any:
        part = scripts.PART_OF.get(method)
        request = {
            "objectId": self._observer,
            "functionDeclaration": scripts.dispatcher(None if part in self._parts else part),
            "arguments": [{"value": json.dumps([method, arguments])}, *elements],
            "awaitPromise": True,
            "returnByValue": True,
        }
        result = _result(await self.session.send("Runtime.callFunctionOn", request))
        self._parts.add(part)
        return result.get("value")

    async def try_ask(self, seconds: float, method: str, *arguments: object, frames: Sequence["Document"] = ()) -> Any:
        """None if the document is gone or does not answer in time."""
        with suppress(Error), anyio.move_on_after(seconds):
            return await self.ask(method, *arguments, frames=frames)
        return None

    async def read(self, offset: int, length: int, links: bool, framed: Mapping["Document", str]) -> PageView | None:
        """Reads the page. `framed` gives the text of each of its frames."""
        asked = ("readPage", offset, length, links, list(framed.values()))
        if (page := await self.try_ask(timing.WORK, *asked, frames=list(framed))) is None:
            left = {each: text for each, text in framed.items() if not each.lost}
            return await self.read(offset, length, links, left) if len(left) < len(framed) else None
        view: Any = {key: tuple(value) if isinstance(value, list) else value for key, value in page.items()}
        return PageView(**view)

    def _apply(self, report: Any, takes_files: bool) -> None:
        # A blank or srcdoc frame has its parent's origin. A sandboxed frame's and a file's are opaque.
        origin = origin_of(report["origin"]) if report["origin"].startswith("http") else origin_of(self.url)
        self.origin = origin
        for name in report["gone"]:
            self.tools.pop(name, None)
            self.definitions.pop(name, None)
            self.get_forms.discard(name)
        for number, definition in report["tools"]:
            tool = PageTool.parse(form_fields.with_uploads(definition) if takes_files else definition, origin or "null")
            self.tools[tool.name], self.definitions[tool.name] = tool, number
            (self.get_forms.add if definition["reads"] else self.get_forms.discard)(tool.name)
        self.version = report["version"]


def _result(reply: Any) -> Any:
    if "exceptionDetails" in reply:
        raise Error(str(reply["exceptionDetails"].get("exception", {}).get("description")))
    return reply["result"]
