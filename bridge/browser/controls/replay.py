"""A tab while a saved tool runs in it: finding each step's element, and waiting for what a step is known to set off."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import anyio
from playwright.async_api import Request as PageRequest

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import Person
from bridge.base.waiting import remaining
from bridge.browser import timing
from bridge.browser.calls import gated_navigation
from bridge.browser.calls.gated_navigation import Arrival
from bridge.browser.calls.target import Target as ToolTarget
from bridge.browser.network.replay_writes import ReplayWrites
from bridge.browser.network.transit import Fate
from bridge.browser.tabs import describing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.elements import Element
from bridge.browser.tabs.navigation import Destination
from bridge.browser.tabs.site import Site
from bridge.browser.tabs.tab import Tab
from bridge.outcomes.types import Exchange
from bridge.saved import contract, targets
from bridge.saved.contract import Contract, TaughtWrite
from bridge.saved.recording import Candidate, PageList
from bridge.saved.templates import Texts
from bridge.saved.tool import Target


@dataclass(frozen=True)
class Match:
    element: Element
    candidate: Candidate


class Replay:
    def __init__(self, site: Site, tab: Tab, origin: str, taught: Contract, clearance: Clearance) -> None:
        self._site, self._tab, self._origin = site, tab, origin
        self._writes = ReplayWrites(taught, clearance)
        self._started: set[Document] = set()
        self._loading: dict[PageRequest, bool] = {}
        """The page's requests that are under way, and whether each began before its first act."""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[bool]:
        """Gives False if the gate could not be put in place."""
        gate, page = self._site.gate, self._tab.page

        def began(request: PageRequest) -> None:
            # Playwright 1.66 never reports the end of a shared worker's script. Only a worker's has no user agent yet.
            is_own_script = request.resource_type == "script" and "user-agent" in request.headers
            if is_own_script or request.resource_type in ("fetch", "xhr"):
                self._loading[request] = not self._writes.is_binding

        def ended(request: PageRequest) -> None:
            self._loading.pop(request, None)
            self._tab.signal.fire()

        listeners = {"request": began, "requestfinished": ended, "requestfailed": ended}
        for event, listener in listeners.items():
            page.on(event, listener)  # type: ignore[call-overload]
        try:
            with gate.replaying(self._writes, self._tab):
                yield await self._site.prepare_gate(None, may_guard=True)
        finally:
            for event, listener in listeners.items():
                page.remove_listener(event, listener)
            with anyio.CancelScope(shield=True):
                await self._site.update_sockets()

    # Writes

    @property
    def sent(self) -> list[Exchange]:
        return [each.exchange() for each in self._writes.sent]

    @property
    def stopped(self) -> list[Exchange]:
        """The writes that were not taught, and that are the page's answer to a step."""
        return [each.exchange() for each in self._writes.stopped if each.fate is Fate.REFUSED]

    @property
    def dropped(self) -> list[Exchange]:
        """The other writes that were not taught, such as analytics."""
        return [each.exchange() for each in self._writes.stopped if each.fate is Fate.DROPPED]

    async def bind(self) -> None:
        """Call this before each act or form. From then until the next `go`, only taught writes go out."""
        self._writes.is_binding = True
        await self._site.update_sockets()

    async def await_one_of(self, taught: Sequence[TaughtWrite], earlier: int, seconds: float) -> list[Exchange]:
        """Waits for more than `earlier` such writes, and then up to `seconds` for their replies. Gives the new ones."""

        def found() -> list[Exchange]:
            return [each for each in self.sent if each.write and any(t.covers(each.write) for t in taught)][earlier:]

        signal = self._site.gate.signal
        await signal.until(lambda: found() or self.stopped, timing.TAUGHT_WRITE)
        await signal.until(lambda: all(each.ended for each in found()), seconds)
        return found()

    # Pages

    async def go(self, url: str, person: Person, *, afresh: bool) -> Arrival:
        tab, before = self._tab, self._tab.frames.main.document
        self._writes.is_binding = False
        self._loading.clear()
        arrival = await gated_navigation.go(self._site, tab, Destination(url), person)
        # A URL that differs only in its fragment leaves the page as it was, with whatever has been typed into it.
        if afresh and "#" in url and tab.frames.main.document is before and not (arrival.refusal or tab.ended):
            return await gated_navigation.go(self._site, tab, Destination(url, reload=True), person)
        return arrival

    async def find(self, target: Target, texts: Texts) -> list[Match]:
        """Waits for exactly one match, for as long as the page is at work."""
        began = anyio.current_time()
        while True:
            await self._come_to_rest()
            found = await self.look(target, texts)
            if len(found) == 1 or self.stopped or not await self._may_change(began):
                return found

    async def look(self, target: Target, texts: Texts) -> list[Match]:
        tab, found = self._tab, list[Match]()
        for document in self._documents(target):
            candidates = await describing.candidates(tab, document, target, texts) or []
            found += [
                Match(Element(document.id, each.number, each.signature, tab.url, each.role, each.name), each)
                for each in targets.matching(target, texts, candidates, self._origin)
            ]
        return found

    async def has_its_row(self, target: Target, texts: Texts) -> bool:
        """Whether the rows and cards of the target are there, with or without the element itself."""
        rows = Target(role="", within=tuple(each for each in target.within if each.kind != "dialog"))
        for document in self._documents(target):
            for each in await describing.candidates(self._tab, document, rows, texts) or []:
                if all(any(targets.holds(one, texts, around) for around in each.around) for one in rows.within):
                    return True
        return False

    async def lists(self, path: str, has_rows: Callable[[list[PageList]], bool]) -> tuple[list[PageList] | None, bool]:
        """Also says whether the page has stopped loading. A navigation, unlike an act, leaves requests open."""
        tab = self._tab

        def is_loading() -> bool:
            return any(self._loading.values())

        for patience in (timing.ROWS_SHOWN, timing.TARGET_LOADING):
            if is_loading():
                await tab.signal.until(lambda: not is_loading(), patience)
                self._started.clear()
            await self._come_to_rest()
            found = await describing.lists(tab, path)
            if found is None or has_rows(found) or not is_loading():
                return found, True
        return found, False

    async def form(self, name: str, part: Element | None) -> ToolTarget | None:
        """The tool of the form that `part` belongs to, or else the one with that name."""
        tab = self._tab
        for document in describing.documents_of(tab):
            if part and document.id != part.document:
                continue
            await document.try_ask(timing.WORK, "offerForms")
            await tab.caught_up(document, await document.try_ask(timing.WORK, "settledVersion") or 0)
            own = await document.try_ask(timing.REPLY, "formToolOf", part.number) if part else name
            if (tool := document.tools.get(own)) and tool.kind != "script":
                return ToolTarget(self._site, tab, document, tool)
        return None

    def _documents(self, target: Target) -> list[Document]:
        tab = self._tab
        documents = describing.documents_of(tab)
        return [each for each in documents if contract.frame_fits(target.frame, tab.frame_url(each), self._origin)]

    async def _come_to_rest(self) -> None:
        await self._tab.arrived(anyio.current_time() + timing.WORK)
        for document in describing.documents_of(self._tab):
            if document not in self._started:
                self._started.add(document)
                await document.try_ask(timing.SLOW_WORK, "whenStarted")
            await document.try_ask(timing.REPLY, "whenStill")

    async def _may_change(self, began: float) -> bool:
        """Waits for the page's next change. False if none is to be expected any more."""
        tab, was_loading = self._tab, bool(self._loading)
        left = remaining(began + (timing.TARGET_LOADING if was_loading else timing.TARGET))
        if not (left and (documents := describing.documents_of(tab))):
            return False
        changed = await documents[0].try_ask(timing.WORK, "whenChanged", min(left, timing.CATCH_UP) * 1000)
        await anyio.sleep(timing.HELD_TOGETHER)  # One change is seldom alone, and each look walks the whole page.
        return changed is not False or was_loading or bool(self._loading) or len(documents) > 1
