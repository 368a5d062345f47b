"""One of the operator's URLs: its tab, the tabs that this opens, and bringing them back when they are lost."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import Error, Page

from bridge.approvals import standing_writes
from bridge.approvals.guarded_openings import GuardedOpening
from bridge.approvals.policy import Permissions, SitePermissions
from bridge.approvals.standing_yeses import StandingYes
from bridge.approvals.writes import Write
from bridge.base.errors import BridgeError, innermost
from bridge.base.log import log
from bridge.base.origins import origin_of, without_secrets
from bridge.base.waiting import Signal, first
from bridge.browser import timing
from bridge.browser.contexts.sources import Contexts
from bridge.browser.failures import summary
from bridge.browser.launch import consent
from bridge.browser.launch.context import Context
from bridge.browser.network.gate import Gate, SiteNow
from bridge.browser.tabs import navigation
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.handles import SiteHandle, TabHandle
from bridge.browser.tabs.plan import Plan
from bridge.browser.tabs.redirects import StartRedirects
from bridge.browser.tabs.tab import SiteServices, Tab
from bridge.browser.tabs.tab_gate import Recorder
from bridge.outcomes.types import Download


class State(Enum):
    OPENING = auto()
    OVERDUE = auto()
    """The site is still opening, but one request has already timed out on it, so later ones do not wait."""
    OPEN = auto()
    LOST = auto()
    """Its tab has just gone, and will be back at once unless that keeps happening."""
    FAILING = auto()
    """Backing off. A request cuts that short."""
    CLOSED = auto()
    """A person closed the tab, or has not let us into their Chrome, so it stays closed until it is needed."""
    REMOVED = auto()


class Site:
    def __init__(
        self,
        plan: Plan,
        contexts: Contexts,
        permissions: Permissions,
        changed: Callable[[], None],
        restarted: Callable[[str], None],
        downloaded: Callable[[Download], None],
        owned: Callable[[str], bool],
        records_errors: Callable[[], bool],
    ) -> None:
        """`owned` says whether an origin is that of any site's URL."""
        self._owned, self._records_errors = owned, records_errors
        self.plan, self.tabs = plan, list[Tab]()
        self.state = State.OPENING
        self.context: Context | None = None
        self._failure = ""
        self._contexts, self._on_change, self._restarted, self._downloaded = contexts, changed, restarted, downloaded
        self._permissions = SitePermissions(permissions, plan)
        self._redirects = StartRedirects(plan, self._permissions)
        self._signal = Signal()
        self._url = plan.url
        self._main_tab: Tab | None = None
        """The tab that is brought back when it is lost, as against those that it opened."""
        self._tasks: TaskGroup | None = None
        self._failures = 0
        self._has_lost_a_tab = False
        self.reopened_at = -math.inf
        self.recorder: Recorder | None = None
        opening = StandingYes(origin_of(plan.url), plan.principal, plan.sign_in)
        self.gate = Gate(
            SiteNow(lambda: self._page_url, self._is_read_only, self._is_always_allowed),
            GuardedOpening(opening, contexts.guarded_openings if plan.is_ephemeral else None),
        )

    @property
    def awaited(self) -> bool:
        """A request that needs the site should wait for it."""
        return self.state in (State.OPENING, State.LOST)

    @property
    def unanswered(self) -> str:
        """The URL that the main tab is opening, for as long as the server has not answered."""
        tab = self._main_tab
        hangs = tab and tab.frames.main.departure and not tab.allowed and self.state is not State.OPEN
        return self._url if hangs else ""

    @property
    def failure(self) -> str:
        """Why there is no browser."""
        return consent.ASKING if self._contexts.consent.is_being_asked else self._failure

    @property
    def closed(self) -> bool:
        return self.state is State.CLOSED

    @property
    def has_browser(self) -> bool:
        return self.context is not None and not self.context.closed.is_set()

    async def prepare_gate(self, document: Document | None, *, may_guard: bool) -> bool:
        """Before a call that may change the page. False if the gate could not be put in place for `document`."""
        gate = self.gate
        with suppress(Error), anyio.move_on_after(timing.WORK):
            await gate.watch()
            if may_guard:
                gate.may_be_guarded = True
                await self._hold_sockets(holds=True)
                await gate.follow_workers()
            return gate.is_watching and (not may_guard or document is None or bool(document.holds_sockets))
        return False

    async def update_sockets(self) -> None:
        """For when a yes has opened the gate, and for the end of each call."""
        if self.gate.may_be_guarded:
            await self._hold_sockets(holds=self.gate.holds_sockets)

    async def _hold_sockets(self, *, holds: bool) -> None:
        for tab in list(self.tabs):
            await tab.gate.hold_sockets(tab.frames.documents(), holds=holds)

    def wake(self) -> None:
        """Call this when the tab is needed. It cuts a back-off short, or reopens a closed window."""
        self._contexts.note_call()
        if self.state in (State.LOST, State.FAILING, State.CLOSED):
            self.state = State.OPENING
            self._signal.fire()

    def stop_awaiting(self) -> None:
        if self.state is State.OPENING:
            self.state = State.OVERDUE

    def remove(self) -> None:
        """Closes its tabs, which ends the calls in them."""
        for tab in self.tabs:
            tab.end("tab_closed")
        self._main_tab, self.state = None, State.REMOVED

    def note_answer(self) -> None:
        """A page that has answered a call is not in a crash loop, so its next loss starts a new back-off."""
        self._failures = 0

    async def run(self) -> None:
        plan = self.plan
        while True:
            try:
                allows = self._permissions.shared.allows  # Other sites may share the context.
                async with self._contexts.use(plan.context_key, plan.profile, allows, plan.url, plan.access) as context:
                    self.context, self._failure = context, ""
                    await self._use(context)
                if context.moving.is_set():
                    self.state = State.OPENING
                    continue
            except Exception as errors:
                # Even a fault of our own ends only this site's tabs, never the other sites and principals.
                error = innermost(errors)
                if isinstance(error, consent.NoConsent):
                    await self._stay_closed_until_a_call(str(error))
                    continue
                if not isinstance(error, BridgeError | Error | OSError):
                    log.exception("a site failed")
                reason = str(error) if isinstance(error, BridgeError) else f"the browser failed: {summary(error)}"
                self.state, self._failure = State.FAILING, reason
                log.error("no browser", site=without_secrets(plan.url), reason=reason)
            finally:
                self.context = None
            await self._recover("browser")

    async def _use(self, context: Context) -> None:
        """Returns when the context is gone, or is moving."""
        async with self.gate.serving(context.interceptor), anyio.create_task_group() as tasks:
            self._tasks = tasks
            if self.plan.writes_watched or self.gate.may_be_guarded:
                await self.gate.watch()
            services = SiteServices(
                self.plan,
                context,
                self._permissions,
                self._redirects.admit,
                self._changed,
                lambda page: self._adopt(page, services, tasks),
                self._downloaded,
                self._records_errors,
                self.gate,
                self.update_sockets,
                lambda: self.recorder,
            )
            if not self.plan.disposable:
                context.follow_user_tabs(tasks, lambda page: self._adopt_if_ours(page, services))
            await first(context.closed.wait, context.moving.wait, lambda: self._keep_main_tab_open(services))
            for tab in list(self.tabs):
                tab.end("browser_gone")
            tasks.cancel_scope.cancel()

    async def _keep_main_tab_open(self, services: SiteServices) -> None:
        context = services.context
        while True:
            if context.can_reuse_one_of(self.tabs):
                tab = self._make_main(self.tabs[0])
                self._redirects.expected = False
                await tab.arrived(anyio.current_time() + timing.NAVIGATION)
            else:
                try:
                    tab = self._make_main(services.adopt(await context.new_page()))
                except (Error, TimeoutError):
                    self.state = State.LOST
                    return context.closed.set()
                self.tabs.sort(key=lambda each: each is not tab)
                if self._has_lost_a_tab:
                    self.reopened_at = anyio.current_time()
                await self._open(tab)
            if not tab.ended:
                self.state = State.OPEN
            opened = anyio.current_time()
            self._changed()
            await self._signal.until(lambda: tab not in self.tabs)  # noqa: B023
            if anyio.current_time() - opened > timing.STEADY:
                self._failures = 0
            if not context.can_reuse_one_of(self.tabs):
                await self._recover("tab")

    def _make_main(self, tab: Tab) -> Tab:
        self._main_tab, tab.position = tab, replace(tab.position, tab_key=self)
        return tab

    async def _open(self, tab: Tab) -> None:
        await tab.signal.until(lambda: tab.attached or tab.ended)
        start = navigation.Destination(self._url)
        while not tab.ended:
            navigation_number = tab.navigations_sent + 1
            async with self._redirects.followed(tab):
                await navigation.go(tab, start, anyio.current_time() + timing.NAVIGATION, read=False)
            if not tab.failure or tab.ended or tab.navigations_sent != navigation_number:
                await navigation.log_if_refused(tab)
                return
            log.warning("site not reached", site=without_secrets(start.url), reason=tab.failure)
            self.state = State.FAILING
            await self._back_off()
            # Someone has taken the tab elsewhere meanwhile, or the page has come after all.
            if tab.navigations_sent != navigation_number or (tab.allowed and tab.frames.main.document):
                return

    def _adopt_if_ours(self, page: Page, services: SiteServices) -> None:
        """Adopts a tab of the user's Chrome if it is this site's. The relay shows only allowed tabs and our own."""
        origin = origin_of(page.url)
        mine = self._permissions.allows(page.url) and (origin == origin_of(self.plan.url) or not self._owned(origin))
        if mine and page not in services.context.claimed:
            services.adopt(page)

    def _adopt(self, page: Page, services: SiteServices, tasks: TaskGroup) -> Tab:
        if known := next((tab for tab in self.tabs if tab.page is page), None):
            return known
        services.context.claimed.add(page)
        self.tabs.append(tab := Tab(page, services))
        tasks.start_soon(self._run_tab, tab)
        if services.context.exceeds_tab_limit(self.tabs):
            next(each for each in self.tabs[1:] if not each.ended).end("tab_closed")
        return tab

    async def _run_tab(self, tab: Tab) -> None:
        try:
            await tab.run()
        finally:
            self.tabs.remove(tab)
            self._changed()
            useless = self.plan.disposable or tab.ended in ("crashed", "frozen")
            await tab.site.context.release(tab.page, broken=useless)
            if not tab.page.is_closed():
                await tab.gate.let_go()

    async def _stay_closed_until_a_call(self, reason: str) -> None:
        """A call for any site will do, since they all share the one connection."""
        log.info("not attached", site=without_secrets(self.plan.url), reason=reason)
        self.state, self._failure = State.CLOSED, reason
        self._changed()
        await first(self._contexts.consent.until_a_call, partial(self._signal.until, lambda: not self.closed))
        self.state = State.OPENING

    async def _recover(self, lost: str) -> None:
        if self.closed:
            await self._signal.until(lambda: not self.closed, math.inf)
        else:
            self._restarted(lost)
            await self._back_off()

    async def _back_off(self) -> None:
        # A request waits out the brief pause after a first loss. After that it is told what is wrong.
        if self.state is State.LOST and self._failures:
            self.state = State.FAILING
        delay = min(timing.BACK_OFF_AT_MOST, timing.BACK_OFF * 2 ** min(self._failures, 10))
        self._failures += 1
        self._changed()
        await self._signal.until(lambda: self.state is State.OPENING, delay)
        self.state = State.OPENING

    def _changed(self) -> None:
        if (tab := self._main_tab) and tab.ended:
            self._main_tab, self._url, self._has_lost_a_tab = None, tab.resume_url or self._url, True
            self.state = State.CLOSED if tab.visible and tab.ended == "tab_closed" else State.LOST
        if self._tasks and not self.gate.is_watching and any(tab.has_a_manual_form for tab in self.tabs):
            # The gate has to learn what the page sends by itself before the form is first filled.
            tasks, self._tasks = self._tasks, None
            if not tasks.cancel_scope.cancel_called:
                tasks.start_soon(partial(self.prepare_gate, None, may_guard=False))
        self._signal.fire()
        self._on_change()

    @property
    def _page_url(self) -> str:
        return next((tab.url for tab in self.tabs if tab.allowed), self.plan.url)

    def _is_read_only(self) -> bool:
        return self._permissions.policy.is_read_only(origin_of(self._page_url))

    def _is_always_allowed(self, write: Write) -> bool:
        """The operator's `read_only` overrides what a person has allowed, but not the operator's own list."""
        if write.endpoint is None:
            return False
        if self._permissions.policy.allows_request(write.endpoint, origin_of(self._page_url)):
            return True
        plan = self.plan
        return not self._is_read_only() and standing_writes.allows_request(plan.principal, plan.sign_in, write.endpoint)


def as_site(handle: SiteHandle) -> Site:
    assert isinstance(handle, Site)
    return handle


def as_tab(handle: TabHandle) -> Tab:
    assert isinstance(handle, Tab)
    return handle
