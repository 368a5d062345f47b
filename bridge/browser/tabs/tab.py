"""One bridged tab: where it is, what it offers, and what happens in it."""

from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import anyio
from playwright.async_api import CDPSession, Error, Page
from playwright.async_api import Download as PlaywrightDownload

from bridge.approvals.policy import SitePermissions
from bridge.approvals.questions import PageName
from bridge.base import limits
from bridge.base.origins import looks_like_sign_in, origin_of
from bridge.base.waiting import Signal, remaining
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.failures import shown_failure
from bridge.browser.launch.context import Context
from bridge.browser.network.gate import Gate
from bridge.browser.network.loads import Load, LoadRecorder
from bridge.browser.network.step import Step
from bridge.browser.tabs import downloads, pdf_files
from bridge.browser.tabs.adapters import Adapters
from bridge.browser.tabs.dialogs import Dialogs
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.frames import Frames
from bridge.browser.tabs.live_view_input import LiveViewInput
from bridge.browser.tabs.page_errors import PageErrors
from bridge.browser.tabs.plan import Plan
from bridge.browser.tabs.position import Position
from bridge.browser.tabs.readable_frames import ReadableFrames
from bridge.browser.tabs.tab_gate import Recorder, TabGate
from bridge.outcomes.types import Away, Download, Effects, Loss, Place, Unreachable


@dataclass
class SiteServices:
    """What a tab needs from the site that it belongs to."""

    plan: Plan
    context: Context
    permissions: SitePermissions
    admit: Callable[[str], bool]
    changed: Callable[[], None]
    adopt: Callable[[Page], "Tab"]
    downloaded: Callable[[Download], None]
    """Called for each saved download, except those that a person started in a window."""
    records_errors: Callable[[], bool]
    gate: Gate
    update_sockets: Callable[[], Awaitable[None]]
    recorder: Callable[[], Recorder | None]


@dataclass(eq=False)
class Activity:
    """Collects what happens in a tab during one call or navigation."""

    url: str
    document: Document | None
    aborted_navigations: int
    last_bridge_navigation: Hashable
    effects: Effects = field(default_factory=Effects)
    overlapped: bool = False
    """Another call or navigation ran at the same time, so it may have caused these effects."""
    takes_dialogs: bool = False
    is_act: bool = False
    gives_input: bool = False
    """The page cannot tell an act's clicks and keys from a person's, so until they have ended none counts as theirs."""
    by_hand: bool = False
    """A person asked for this navigation, or submitted this call's form themselves."""
    step: Step | None = None
    """The call's step at the gate. A navigation has none here."""
    caused_navigation: Callable[[str], bool] = lambda _: False
    """Whether this call or navigation is what moved the tab to a given URL."""
    loads: list[Load] = field(default_factory=list)
    tabs_expected: int = 0
    tabs: list["Tab"] = field(default_factory=list)
    downloads_begun: int = 0
    downloads_announced: int = 0
    """The downloads that CDP has announced. A navigation's reply and Playwright report the same ones again."""


class Tab:
    session: CDPSession

    def __init__(self, page: Page, site: SiteServices) -> None:
        self.page, self.site = page, site
        self.signal = Signal()
        self.tasks = anyio.create_task_group()
        self.gate = TabGate(site.gate, self.tasks, self._sure_origins, self._on_input, site.recorder)
        self.frames = Frames(
            page,
            self.tasks,
            admit=site.admit,
            changed=self._changed,
            committed=self._on_committed,
            prepare=self._prepare,
            scanned=self._on_scanned,
            takes_files=site.plan.takes_files,
            offers_forms=lambda url: site.plan.forms and site.permissions.allows(url),
            gate=self.gate,
        )
        self.readable_frames = ReadableFrames(self.frames, site.permissions.allows)
        self.adapters = Adapters(site.plan, site.permissions, self.frames, self.tasks)
        self.attached = False
        self.holds_back_tools = False
        self.ready = False
        """The current document has loaded and had its chance to register tools."""
        self.ended: Loss | None = None
        self._closed_in_order = False
        self.dialogs = Dialogs(self, site.context, site.permissions, site.changed)
        self.live_view_input = LiveViewInput()
        self.failure = ""
        """The browser's reason for the last navigation that failed."""
        self.resume_url = ""
        """The last URL that the bridge itself opened here. Loading any other again could repeat an action."""
        self.navigations_sent = 0
        """How many navigations the bridge has started in this tab."""
        self.calls = 0
        """Counts each beginning and each end of a call or a navigation."""
        self.position = Position(object(), "", object())
        self.load_recorder = LoadRecorder(self.tasks, self._on_load, self.signal.fire)
        self.errors = PageErrors(self.frames, self.load_recorder, self.tasks, site.permissions.allows)
        self.activities: list[Activity] = []
        self._loading = anyio.CancelScope()
        self._registers: bool | None = None
        """Whether any of its pages has registered a tool. None until one has had the time to."""

    @property
    def plan(self) -> Plan:
        return self.site.plan

    @property
    def visible(self) -> bool:
        return self.site.context.visible

    @property
    def usable(self) -> bool:
        return self.attached and not self.ended

    @property
    def url(self) -> str:
        return self.frames.main.url

    @property
    def allowed(self) -> bool:
        return self.site.permissions.allows(self.url)

    @property
    def documents(self) -> list[Document]:
        return self.frames.documents() if self.allowed else []

    @property
    def failed(self) -> bool:
        return bool(self.frames.main.unreachable)

    @property
    def has_tools(self) -> bool:
        return any(document.tools for document in self.documents)

    @property
    def has_registered_tools(self) -> bool:
        """Whether the tab has tools other than those that the bridge made from ordinary forms."""
        return any(tool.source != "form" for document in self.documents for tool in document.tools.values())

    @property
    def has_a_manual_form(self) -> bool:
        return any(tool.kind == "manual_form" for document in self.documents for tool in document.tools.values())

    @property
    def is_acted_on(self) -> bool:
        return any(activity.is_act for activity in self.activities)

    @property
    def page_name(self) -> PageName:
        """Without its title, since a page whose navigation is held does not answer."""
        return PageName(self.url if self.allowed else origin_of(self.url), "")

    def frame_url(self, document: Document) -> str:
        """Empty for the page itself."""
        return "" if document is self.frames.main.document else document.url or "about:blank"

    def routes_of(self, document: Document) -> int:
        """Grows with each change of route, in the document or in one around it."""
        return sum(each.routes for each in self.frames.outwards(document))

    async def run(self) -> None:
        """Follows the tab until it ends."""
        async with self.tasks:
            try:
                listen(self.tasks, self.page, "dialog", self.dialogs.on_opened)
                listen(self.tasks, self.page, "popup", self._on_popup)
                listen(self.tasks, self.page, "download", self._on_download)
                listen(self.tasks, self.page, "websocket", self.gate.sockets.on_opened)
                listen(self.tasks, self.page, "crash", lambda _: self.end("crashed"))
                listen(self.tasks, self.page, "close", lambda _: self.tasks.start_soon(self._on_close))
                self.tasks.start_soon(self._attach)
                await self.signal.until(lambda: self.ended)
            finally:
                self.end("browser_gone")
                self.tasks.cancel_scope.cancel()

    def review(self) -> None:
        if self.attached and self.allowed and not (self.frames.main.document or self.failed):
            self.tasks.start_soon(self.frames.rescan, self.session)
        self._changed()

    def end(self, loss: Loss) -> None:
        if not self.ended:
            self.ended, self.holds_back_tools = loss, False
            self.frames.lose_all(loss)
            self._changed()

    @contextmanager
    def record_activity(self) -> Iterator[Activity]:
        main = self.frames.main
        activity = Activity(
            self.url,
            main.document,
            main.aborted_navigations,
            self.position.last_bridge_navigation,
            overlapped=bool(self.activities),
        )
        if len(self.activities) == 1:
            self.activities[0].overlapped = True
        activity.effects.dialogs += self.dialogs.unreported
        self.dialogs.unreported.clear()
        self.activities.append(activity)
        self.calls += 1
        try:
            yield activity
        finally:
            self.activities.remove(activity)
            # It refers back to the call, and that cycle would keep the result in memory until the next collection.
            activity.caused_navigation = lambda _: False
            self.calls += 1
            self.site.context.schedule_save()
            self.dialogs.settle()
            if activity.is_act or not self.activities:  # Other calls wait for an act to end, but not for a call.
                self.signal.fire()

    async def arrived(self, deadline: float) -> bool:
        """Waits until no navigation is under way and the page has had its chance to register tools."""
        main = self.frames.main
        while not self.ended and remaining(deadline):
            if (departure := main.departure) and not departure.started:
                # The page may yet cancel a navigation that it has only asked for.
                if not await self.signal.until(
                    lambda: main.departure is not departure or departure.started, timing.NAVIGATION_STARTS
                ):
                    main.departure = None
            elif self.ready and not departure:
                return True
            else:
                state = (main.departure, self.ready, self.ended)
                await self.signal.until(lambda: state != (main.departure, self.ready, self.ended), remaining(deadline))  # noqa: B023
        return False

    async def place(
        self,
        offset: int = 0,
        length: int = limits.LANDING_TEXT,
        document: Document | None = None,
        *,
        links: bool = False,
    ) -> Place:
        """Where the tab is, or one of its frames, and what may be revealed of it."""
        main = self.frames.main
        if not self.allowed:
            return Away(origin_of(self.url) if self.url.startswith("http") else "", looks_like_sign_in(self.url))
        if main.unreachable:
            return Unreachable(self.url, self.failure or await shown_failure(self.session, headless=not self.visible))
        if self.dialogs.await_answer:
            return Unreachable(self.url, "it is waiting for a person to answer a dialog")
        if (document := document or main.document) is not None:
            await self.signal.until(lambda: document.version or document.lost, timing.REPLY)
            if view := await self.readable_frames.read(document, offset, length, links=links):
                pdfs = await self._pdfs(document) if length or self.is_acted_on else ()
                return replace(view, adapter_faults=await self.adapters.faults(), pdfs=pdfs, headless=not self.visible)
        return Unreachable(self.url, "it is still loading, or not responding")

    async def _pdfs(self, document: Document) -> tuple[Download, ...]:
        shown = [each for each in self.readable_frames.readable(document) if each.is_pdf]
        for each in shown:
            if not (each.pdf and each.pdf.path):
                each.pdf = await pdf_files.save(each, self.plan)
                if each.pdf.path:
                    self.site.downloaded(each.pdf)
        return tuple(each.pdf for each in shown if each.pdf)

    async def caught_up(self, document: Document, version: int) -> None:
        """Waits until the observer's report of `version` of the document's tools has arrived."""
        await self.signal.until(lambda: document.version >= version or document.lost, timing.REPLY)

    async def responds(self, session: CDPSession | None = None) -> bool:
        """`session` is for a frame in another process."""
        with suppress(Error), anyio.move_on_after(timing.REPLY):
            await (session or self.session).send("Page.getFrameTree")
            return True
        return False

    async def _attach(self) -> None:
        try:
            session = self.session = await self.page.context.new_cdp_session(self.page)
            listen(self.tasks, session, "Inspector.detached", self._on_detached)
            listen(self.tasks, session, "close", self._on_detached)
            listen(self.tasks, session, "Page.javascriptDialogOpening", self.dialogs.on_origin)
            listen(self.tasks, session, "Page.javascriptDialogClosed", self.dialogs.on_closed)
            listen(self.tasks, session, "Page.windowOpen", self._on_window_open)
            listen(self.tasks, session, "Page.downloadWillBegin", self._on_download_begins)
            await self.frames.attach(session, late=self.site.context.loads_before_init_script())
            self.attached = True
            self._changed()
        except Error:
            self.end("tab_closed")

    async def _prepare(self, session: CDPSession) -> None:
        await self.site.context.prepare_session(session)
        await self.adapters.prepare(session)
        await self.gate.prepare_session(session)

    def _sure_origins(self) -> list[str]:
        return [origin_of(url) for url in (self.plan.url, self.url) if self.site.permissions.allows(url)]

    async def _on_scanned(self, session: CDPSession) -> None:
        if self.site.records_errors():
            await self.errors.follow(session)

    async def adapt(self) -> None:
        """Runs the adapters in a document whose origin has only now been allowed, and waits for their tools."""
        if (document := self.frames.main.document) and self.adapters.at(self.url):
            await self.adapters.catch_up()
            await self._load(document)

    def _changed(self) -> None:
        main = self.frames.main
        if main.document and main.document.lost == "browser_gone":
            self.end("browser_gone")
        if (url := self.url if self.allowed else origin_of(self.url)) != self.position.url:
            by_bridge = any(activity.caused_navigation(self.url) for activity in self.activities)
            self.position = Position(
                self.position.tab_key, url, object() if by_bridge else self.position.last_bridge_navigation
            )
        if (self.plan.forms or self.plan.has_controls) and not self._registers and self.has_registered_tools:
            self._registers = True
        self.signal.fire()
        self.site.changed()

    def _on_input(self) -> None:
        if not any(activity.gives_input for activity in self.activities):
            self.dialogs.has_a_persons_work = True

    def _on_committed(self) -> None:
        self.ready, self.holds_back_tools, self.dialogs.open = False, True, None
        self.dialogs.has_a_persons_work = False
        self.site.gate.note_new_document(self)
        self._loading.cancel()
        self._loading = anyio.CancelScope()
        self.tasks.start_soon(self._await_ready, self._loading)
        self.site.context.schedule_save()

    async def _await_ready(self, loading: anyio.CancelScope) -> None:
        async def release_hold() -> None:
            await anyio.sleep(timing.HOLD)
            self.holds_back_tools = False
            self._changed()

        with loading:
            async with anyio.create_task_group() as timer:
                timer.start_soon(release_hold)
                if document := self.frames.main.document:
                    await self._load(document)
                timer.cancel_scope.cancel()
            self.ready, self.holds_back_tools = True, False
            self._changed()

    async def _load(self, document: Document) -> None:
        await self.signal.until(lambda: document.version or document.lost, timing.LOAD)
        version, may_register = await document.try_ask(timing.LOAD, "whenLoaded") or (0, False)
        frames = self.frames
        await self.signal.until(lambda: document.version >= version or document.lost, timing.LOAD)
        await self.signal.until(
            lambda: not frames.attaching and all(each.version for each in frames.documents()), timing.CATCH_UP
        )

        async def forms_listed(framed: Document) -> None:
            await self.caught_up(framed, await framed.try_ask(timing.REPLY, "whenFormsListed") or 0)

        async with anyio.create_task_group() as asking:
            for framed in frames.documents():
                if framed is not document and framed.version:
                    asking.start_soon(forms_listed, framed)
        if may_register or self.adapters.at(self.url):
            await self._await_late_tools(document)

    async def _await_late_tools(self, document: Document) -> None:
        def has_all_it_will() -> bool:
            """On a site that has never registered a tool, whoever can use its forms or elements need not wait."""
            if self._registers is False:
                uses_elements = self.plan.has_controls or self.site.gate.is_replaying
                return self.has_tools or (uses_elements and not self.adapters.at(self.url))
            return self.has_registered_tools

        if not await self.signal.until(
            lambda: has_all_it_will() or self.frames.main.departure, timing.LATE_REGISTRATION
        ):
            self._registers = bool(self._registers)
        await self.caught_up(document, await document.try_ask(timing.WORK, "whenLateFormsListed") or 0)

    def _on_load(self, load: Load) -> None:
        load.reason = self.frames.reason_for(load.frame_id)
        for activity in self.activities:
            activity.loads.append(load)

    def _on_detached(self, _: Any) -> None:
        self._closed_in_order = True
        self.signal.fire()

    async def _on_close(self) -> None:
        # Playwright fires `close` whether the tab or the browser went. Only a closed tab also detaches its CDP session.
        await self.signal.until(lambda: self._closed_in_order, timing.NEXT_EVENT)
        browser = self.page.context.browser
        self.end("tab_closed" if self._closed_in_order or (browser and browser.is_connected()) else "browser_gone")

    def _on_window_open(self, _: Any) -> None:
        for activity in self.activities:
            activity.tabs_expected += 1
        self.signal.fire()

    def _on_popup(self, page: Page) -> None:
        tab = self.site.adopt(page)
        for activity in self.activities:
            activity.tabs.append(tab)
        self.signal.fire()

    def _on_download_begins(self, event: Any) -> None:
        for activity in self.activities:
            activity.downloads_announced += 1
            activity.downloads_begun = max(activity.downloads_begun, activity.downloads_announced)
            if download := self.site.context.unsaved_download(event["suggestedFilename"]):
                activity.effects.downloads.append(download)
        self.signal.fire()

    def _on_download(self, download: PlaywrightDownload) -> None:
        async def save(activities: list[Activity]) -> None:
            saved = await downloads.save(download, self.plan.download_folder)
            if saved.path and (activities or not self.visible):
                self.site.downloaded(saved)
            for activity in activities:
                activity.effects.downloads.append(saved)
            self.signal.fire()

        for activity in self.activities:
            activity.downloads_begun = max(activity.downloads_begun, len(activity.effects.downloads) + 1)
        self.signal.fire()
        self.tasks.start_soon(save, list(self.activities))
