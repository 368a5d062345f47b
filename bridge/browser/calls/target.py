"""A tool where it is at this moment, and what can be done with it."""

from collections.abc import Collection

from bridge.approvals.questions import PageName, Person
from bridge.browser import timing
from bridge.browser.calls.invocation import Invocation
from bridge.browser.calls.request import Pin, Request
from bridge.browser.calls.running_call import RunningCall
from bridge.browser.tabs import describing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.handles import TabHandle
from bridge.browser.tabs.site import Site
from bridge.browser.tabs.tab import Tab
from bridge.catalog.tools import PageTool
from bridge.saved.recording import Touched


class Target:
    def __init__(self, site: Site, tab: Tab, document: Document, tool: PageTool) -> None:
        self._site, self._tab, self._document, self._tool = site, tab, document, tool
        self._definition = document.definitions[tool.name]

    @property
    def tab(self) -> TabHandle:
        return self._tab

    @property
    def tool(self) -> PageTool:
        return self._tool

    @property
    def only_reads(self) -> bool:
        """It is a read-only tool, or a form that is sent by GET."""
        return self._tool.read_only or self._tool.name in self._document.get_forms

    @property
    def leaving(self) -> bool:
        """A call sent now would be cut off in the middle."""
        return self._tab.frames.main.departure is not None

    async def arrived(self, deadline: float) -> None:
        await self._tab.arrived(deadline)

    async def pin(self, given: Collection[str]) -> Pin | None:
        """What a person is about to be asked about. `given` names the call's arguments. None if the page is stuck."""
        tab, document = self._tab, self._document
        routes, calls = tab.routes_of(document), tab.calls
        if (pinned := await document.try_ask(timing.WORK, "pin", self._tool.name, list(given))) is None:
            return None
        page = PageName(pinned["url"], pinned["title"], tab.url if tab.frames.frame_of(document).parent else "")
        values, stale = tuple(map(tuple, pinned.get("values", ()))), tuple(pinned.get("stale", ()))
        return Pin(page, pinned["registration"], routes, calls, pinned.get("print", ""), values, stale)

    async def prefilled(self) -> list[str]:
        """The fields of a form that would be sent with a value though a call gives none."""
        if self._tool.kind == "script":
            return []
        return await self._document.try_ask(timing.WORK, "prefilled", self._tool.name) or []

    async def describe(self) -> Touched | None:
        """The button or the field that a saved tool would know its form by."""
        if self._tool.kind == "script" or self._tab.dialogs.await_answer:
            return None
        return await describing.touched(self._tab, self._document, "describeForm", self._tool.name)

    async def voided(self, pin: Pin) -> None:
        """Returns when a yes would no longer hold: the tool has gone or changed, or the route has."""
        tab, document = self._tab, self._document
        await tab.signal.until(
            lambda: document.tools.get(self._tool.name) != self._tool or tab.routes_of(document) != pin.routes
        )

    def invocation(self, request: Request, person: Person, deadline: float) -> Invocation:
        call = RunningCall(self._tab, self._document, self._tool, request, person, deadline)
        return Invocation(self._site, call, self._definition)

    async def catch_up(self) -> None:
        """After `Superseded`: waits until the bridge knows of whatever the page has changed."""
        tab, document = self._tab, self._document
        if not document.lost:
            await tab.caught_up(document, await document.try_ask(timing.OPTIONAL_REPLY, "settledVersion") or 0)
