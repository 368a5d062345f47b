"""One principal's sites: adding and removing them, what they offer, and calling, navigating and reading them."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from typing import cast

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import Error

from bridge.approvals.gate import Clearance
from bridge.approvals.policy import Permissions
from bridge.approvals.questions import NOBODY, Answer, Person, Question
from bridge.approvals.writes import Endpoint
from bridge.base.errors import BridgeError
from bridge.base.origins import origin_of
from bridge.base.waiting import Signal, remaining
from bridge.browser import approval_window, timing
from bridge.browser.calls import gated_navigation
from bridge.browser.calls.held_writes import HeldWrites
from bridge.browser.calls.target import Target
from bridge.browser.contexts.sources import Contexts
from bridge.browser.controls import views
from bridge.browser.controls.acts import Act, FormRules
from bridge.browser.controls.control import Control
from bridge.browser.controls.replay import Replay
from bridge.browser.failures import summary
from bridge.browser.inspection import Inspection
from bridge.browser.tabs import describing, navigation, screenshot
from bridge.browser.tabs.elements import Element
from bridge.browser.tabs.handles import SiteHandle, TabHandle
from bridge.browser.tabs.plan import Plan
from bridge.browser.tabs.screencast import Screencast
from bridge.browser.tabs.site import Site, State, as_site, as_tab
from bridge.browser.tabs.tab import Tab
from bridge.browser.teaching.recording import Recording, recording
from bridge.catalog.catalog import Offer
from bridge.outcomes.types import Download, Exchange, Place, Refused, Unreachable
from bridge.saved.contract import Contract
from bridge.saved.recording import PageList


class Sites:
    def __init__(
        self,
        contexts: Contexts,
        permissions: Permissions,
        changed: Callable[[], None],
        restarted: Callable[[str], None],
        downloaded: Callable[[Download], None],
    ) -> None:
        """`changed` is called at every change to a site or a tab, and `restarted` for each lost "tab" or "browser"."""
        self.signal = Signal()
        """Fires after `changed`."""
        self.inspection = Inspection(self.signal)
        self._contexts, self._permissions, self._on_change, self._restarted = contexts, permissions, changed, restarted
        self._downloaded = downloaded
        self.gate_signal = Signal()
        """Fires on every change to the writes that a site's gate holds."""
        self._sites: dict[Site, anyio.CancelScope] = {}
        self._tasks: TaskGroup | None = None
        self._offers: dict[Tab, tuple[Hashable, Sequence[Offer]]] = {}

    # Sites

    @property
    def all(self) -> list[SiteHandle]:
        return list(self._sites)

    @property
    def tabs(self) -> Sequence[TabHandle]:
        return self._tabs

    @property
    def opening(self) -> bool:
        return any(site.awaited for site in self._sites)

    def add(self, plan: Plan) -> SiteHandle:
        """Adds a site. It opens at once if `run` is running, and otherwise when that starts."""
        site = Site(
            plan,
            self._contexts,
            self._permissions,
            self._changed,
            self._restarted,
            self._downloaded,
            self._owns,
            lambda: self.inspection.records_errors,
        )
        site.gate.signal.followers.add(self.gate_signal)
        self._sites[site] = anyio.CancelScope()
        if self._tasks:
            self._tasks.start_soon(self._run_site, site)
        return site

    def remove(self, site: SiteHandle) -> None:
        as_site(site).remove()
        self._sites.pop(as_site(site)).cancel()
        self._permissions.forget(site.plan)
        self._changed()

    def replan(self, handle: SiteHandle, plan: Plan) -> bool:
        """Gives the site's plan the values of `plan`. False, with nothing changed, if its tabs cannot stay for that."""
        site, kept = as_site(handle), plan.adapters.paths if plan.adapters else []
        # An adapter's tools cannot be taken out of a page once the adapter has run there.
        lost = any(each.path not in kept for tab in site.tabs for each in tab.adapters.at(tab.url))
        if lost or plan.built_in != site.plan.built_in:
            return False
        if plan.label != site.plan.label:
            for tab in self._offers.keys() & site.tabs:
                self._offers[tab] = (None, [replace(offer, site=plan.label) for offer in self._offers[tab][1]])
        vars(site.plan).update(vars(plan))
        return True

    def review(self) -> None:
        """Checks each tab again after the rules have changed, since its origin may have become allowed or denied."""
        for tab in self._tabs:
            tab.review()
        self._changed()

    async def run(self) -> None:
        """Keeps the sites open until it is cancelled. It can be run again, and then opens them where they were."""
        try:
            async with anyio.create_task_group() as self._tasks:
                for site in self._sites:
                    self._tasks.start_soon(self._run_site, site)
                await anyio.sleep_forever()
        finally:
            self._tasks = None
            self._offers.clear()
            for site in self._sites:
                site.state = State.OPENING

    async def settled(self, seconds: float = timing.OPENING, only: Sequence[SiteHandle] = ()) -> None:
        """Waits for sites that are opening, and for a navigation's tools. One slow site does not hold up the rest."""
        sites, deadline = [*map(as_site, only or self._sites)], anyio.current_time() + seconds
        await self.signal.until(lambda: not sites or any(_is_there(site) for site in sites), seconds)
        await self.signal.until(
            lambda: not any(site.awaited for site in sites), min(timing.SLOW_SITES, remaining(deadline))
        )
        if late := [site for site in sites if site.awaited]:
            for site in late:
                site.stop_awaiting()
            self._changed()
        await self.signal.until(
            lambda: not any(tab.holds_back_tools for tab in self._tabs), min(timing.CATCH_UP, remaining(deadline))
        )

    def deferring_moves(self) -> AbstractAsyncContextManager[None]:
        """Wrap a call in this, so that no site moves to another browser during it."""
        return self._contexts.mover.deferring_moves(
            lambda context: any(site.context is context for site in self._sites)
        )

    # Tools

    def offers(self) -> dict[TabHandle, Sequence[Offer]]:
        """Each tab's tools. A tab whose tools have not changed gives the very same sequence as before."""
        self._offers = {tab: self._offers_of(tab) for site in self._sites for tab in site.tabs}
        return {tab: offers for tab, (_, offers) in self._offers.items() if offers}

    async def offers_reported(self) -> None:
        """Waits for tools that a page has registered a moment ago, in a burst that it has not reported yet."""
        await self.signal.until(lambda: all(tab.ready for tab in self._tabs), timing.SLOW_SITES)
        for tab in self._tabs:
            if (document := tab.frames.main.document) and not tab.dialogs.await_answer:
                await tab.caught_up(document, await document.try_ask(timing.CATCH_UP, "settledVersion") or 0)

    def target(self, offer: Offer) -> Target | None:
        """The tool, to invoke, if it is still there and unchanged, on the origin that it was offered on."""
        tab, frame_id = cast(tuple[Tab, str], offer.place)
        document = tab.frames.document_in(frame_id)
        if document and document.tools.get(offer.tool.name) == offer.tool and origin_of(tab.url) == offer.page_origin:
            return Target(next(site for site in self._sites if site.plan is tab.plan), tab, document, offer.tool)
        return None

    def review_adapters(self) -> None:
        """Brings the tabs up to date with the adapter files as last read, and with the origins that are allowed."""
        for tab in self._tabs:
            tab.adapters.review()

    # Pages

    async def working_tab(self, handle: SiteHandle, preferred: TabHandle | None = None) -> TabHandle | None:
        """A tab of the site that can be navigated. A frozen one is replaced first."""
        site, deadline = as_site(handle), anyio.current_time() + timing.OPENING

        def navigable() -> bool:
            return not site.awaited and (site.state is not State.OVERDUE or any(tab.usable for tab in site.tabs))

        for _ in range(2):
            if not site.tabs:
                site.wake()
            await self.signal.until(lambda: navigable() or site.unanswered, remaining(deadline))
            # A start page gets a moment, since where it redirects to decides what is allowed.
            await self.signal.until(navigable, min(timing.SLOW_SITES, remaining(deadline)))
            if not site.tabs:
                break
            tab = next((tab for tab in site.tabs if tab is preferred), site.tabs[0])
            if tab.attached and (tab.dialogs.open or tab.frames.main.departure or await tab.responds()):
                return tab
            tab.end("frozen")
            await self.signal.until(lambda: tab not in site.tabs, timing.WORK)  # noqa: B023
        return None

    async def destination(self, tab: TabHandle, where: str) -> navigation.Destination | None:
        """`where` is a URL, "back", "forward" or "reload". None if the history has no such page."""
        return await navigation.destination(as_tab(tab), where)

    async def navigate(self, tab: TabHandle, to: navigation.Destination, person: Person) -> gated_navigation.Arrival:
        """Returns when the new page's tools are there."""
        return await gated_navigation.go(
            next((site for site in self._sites if tab in site.tabs), None), as_tab(tab), to, person
        )

    def held_between_calls(self) -> list[HeldWrites]:
        return [HeldWrites(site) for site in self._sites if site.gate.waiting]

    def take_late_writes(self) -> list[Exchange]:
        """The writes that have gone out after their call's result, and have ended since this was last called."""
        return [write for site in self._sites for write in site.gate.late_writes.take_untold()]

    async def read(
        self, handle: TabHandle, offset: int = 0, length: int = 0, *, links: bool = False, waits: bool = False
    ) -> Place:
        """Where the tab is, with `length` characters of its text. With text or `waits`, a navigation may end first."""
        tab = as_tab(handle)
        if url := next((site.unanswered for site in self._sites if site.tabs[:1] == [tab]), ""):
            return Unreachable(url, "the site has not answered yet. Wait, or open another page with webmcp_navigate")
        if length or waits:
            await tab.arrived(anyio.current_time() + timing.WORK)
        return await tab.place(offset, length, links=links)

    async def screenshot(self, tab: TabHandle, room: int) -> screenshot.Screenshot:
        return await screenshot.take(as_tab(tab), room)

    async def snapshot(self, tab: TabHandle, find: str, ref: str, offset: int) -> str | Refused:
        return await views.listing(as_tab(tab), find, ref, offset)

    async def with_elements(
        self, tab: TabHandle, place: Place | None, *, after_an_act: bool, find: str
    ) -> Place | None:
        return await views.with_elements(as_tab(tab), place, after_an_act=after_an_act, find=find)

    def element(self, ref: str) -> tuple[TabHandle, Element] | None:
        """What a reference stands for, if a page that is still open has given it."""
        for tab in self._tabs:
            if (main := tab.frames.main.document) and not main.lost and ref in main.seen.references:
                return tab, main.seen.references.element(ref, tab.url)
        return None

    def control(
        self, tab: TabHandle, key: str, act: Act, rules: FormRules, element: Element | None, to: Element | None = None
    ) -> Control | None:
        """For one act on `element`, or on the focus. `to` is where a drag ends. None if the tab has no page."""
        for site in self._sites:
            if as_tab(tab) in site.tabs and as_tab(tab).frames.main.document:
                return Control(site, as_tab(tab), key, act, rules, element, to)
        return None

    def replay(self, tab: TabHandle, origin: str, contract: Contract, clearance: Clearance) -> Replay | None:
        """For one call to a saved tool of that origin. None if the tab has closed."""
        site = next((site for site in self._sites if tab in site.tabs), None)
        return Replay(site, as_tab(tab), origin, contract, clearance) if site else None

    async def page_lists(self, tab: TabHandle) -> list[PageList]:
        """The tables and other repeated structures that the tab shows."""
        return await describing.lists(as_tab(tab)) or []

    def writes_between_calls(self, tab: TabHandle) -> list[tuple[float, Endpoint]]:
        """Those that a call on the tab's site may have set off after its end, each with its time."""
        return as_tab(tab).site.gate.late_writes.sent_between_calls()

    def shows_windows(self, tab: TabHandle | None) -> bool:
        """Whether a person can see the browser: that of the tab, or one that would be started."""
        return tab.visible if tab else self._contexts.would_be_visible

    async def ask_in_window(self, tab: TabHandle | None, question: Question) -> Answer:
        """With no tab to put the window beside, a browser is started for it."""
        if tab:
            return await approval_window.ask(as_tab(tab).site.context, question)
        self._contexts.note_call()
        try:
            async with self._contexts.use(None, None, self._permissions.allows) as context:
                return await approval_window.ask(context, question) if context.visible else NOBODY
        except (BridgeError, Error, OSError) as error:
            reason = f"No window could be opened to ask in ({summary(error)}). The operator can use --console"
            return Answer(False, "nobody", why_none=reason)

    def recording(self, site: SiteHandle, url: str) -> AbstractAsyncContextManager[Recording]:
        """Follows a person who does a job on the site, from `url` on. One at a time for each site."""
        return recording(as_site(site), url)

    def screencast(self, tab: TabHandle) -> Screencast:
        return Screencast(as_tab(tab))

    @property
    def _tabs(self) -> list[Tab]:
        return [tab for site in self._sites for tab in site.tabs if not tab.ended]

    def _owns(self, origin: str) -> bool:
        return any(origin_of(site.plan.url) == origin for site in self._sites)

    async def _run_site(self, site: Site) -> None:
        if site in self._sites:
            with anyio.CancelScope() as self._sites[site]:
                await site.run()

    def _offers_of(self, tab: Tab) -> tuple[Hashable, Sequence[Offer]]:
        known = self._offers.get(tab, ((), ()))
        documents = [document for document in tab.documents if document.tools]
        state = tuple((document, document.version) for document in documents)
        if state == known[0] or tab.holds_back_tools:
            return known
        tab.site.context.schedule_save()  # A person who signs in to a single-page app causes no navigation and no call.
        origin = origin_of(tab.url)
        return state, [
            Offer(tool, tab.plan.label, origin, (tab, document.frame_id))
            for document in documents
            for tool in document.tools.values()
            if tool.source != "form" or tab.plan.forms  # A saved tool can use a form that is not offered.
        ]

    def _changed(self) -> None:
        self.review_adapters()
        self._on_change()
        self.signal.fire()


def _is_there(site: Site) -> bool:
    return not site.awaited and (site.state is not State.OVERDUE or bool(site.unanswered))
