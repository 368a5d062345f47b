"""A set of tabs on a principal's sites, and the catalog that follows them. Its callers share one, or have one each."""

import math
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import anyio

from bridge.approvals.policy import Policy
from bridge.base.log import log
from bridge.base.waiting import Signal
from bridge.browser import SiteHandle, TabHandle
from bridge.catalog.names import Namer
from bridge.catalog.tools import Change
from bridge.config.settings import Settings
from bridge.files.resources import Resources
from bridge.files.upload_reader import Uploads
from bridge.saved.store import Store
from bridge.workspace.events import Restarted, ToolsChanged
from bridge.workspace.journal import Journal
from bridge.workspace.live_catalog import LiveCatalog
from bridge.workspace.opened_sites import OpenedSites
from bridge.workspace.planning import Planner
from bridge.workspace.services import Services
from bridge.workspace.tab_limits import AtCapacity, Use
from bridge.workspace.turns import Turns


@dataclass(frozen=True)
class Shared:
    """What the workspaces of one principal have in common."""

    fixed_names: Collection[str]
    """No tool of a page gets one of these."""
    uploads: Uploads
    resources: Resources
    saved: Store


class Workspace:
    def __init__(self, services: Services, planner: Planner, shared: Shared, title: str = "") -> None:
        self.title = title
        """Names its conversation to an operator. The workspace that a principal's callers share has none."""
        self.services, self.uploads, self.resources = services, shared.uploads, shared.resources
        self.live = LiveCatalog(
            services.contexts,
            planner.policy(services.forbidden_origins),
            Namer(services.settings.max_name_length, shared.fixed_names),
            shared.saved,
            self._announce,
            lambda what: services.tell(Restarted(planner.principal, what)),
            shared.resources.add_download,
        )
        self.sites = self.live.sites
        for plan in planner.plans:
            self.live.add(plan.anew())
        self.opened_sites = OpenedSites(self.live, planner)
        self.journal, self.turns = Journal(), Turns()
        self.focus: TabHandle | None = None
        """The tab that was last used, which is the one meant when none is named."""
        self.asking_at_host: set[SiteHandle] = set()
        """The sites whose held writes a call is asking about."""
        self.awake = False
        self.was_closed = False
        """Its tabs were closed for being idle, and no result has said so yet."""
        self._replaced_at = -math.inf
        self._users, self._holders, self._last_use = 0, 0, 0.0
        self._signal = Signal()
        self._life = anyio.CancelScope()

    @property
    def settings(self) -> Settings:
        return self.services.settings

    @property
    def planner(self) -> Planner:
        return self.opened_sites.planner

    @property
    def policy(self) -> Policy:
        return self.live.permissions.policy

    # Sites

    @property
    def focused_site(self) -> SiteHandle:
        return next((site for site in self.sites.all if self.focus in site.tabs), self.sites.all[0])

    @property
    def focused_tab(self) -> TabHandle | None:
        tabs = self.focused_site.tabs
        tab = self.focus if self.focus in tabs else next(iter(tabs), None)
        return tab if tab and tab.usable else None

    @property
    def reopened_at(self) -> float:
        """When a reload, a move or a lost tab last cost a page its state."""
        return max([self._replaced_at, *(site.reopened_at for site in self.sites.all)])

    async def bring_up(self, sites: list[SiteHandle]) -> None:
        """Opens those whose window was closed, and waits for their pages."""
        for site in sites:
            site.wake()
        await self.sites.settled(only=sites)

    @contextmanager
    def asking_at_host_about(self, site: SiteHandle) -> Iterator[None]:
        self.asking_at_host.add(site)
        self.sites.gate_signal.fire()
        try:
            yield
        finally:
            self.asking_at_host.discard(site)
            self.sites.gate_signal.fire()

    def open_site(self, url: str, *, asked: bool) -> SiteHandle:
        """Raises AtCapacity."""
        site = self.opened_sites.open(url, asked=asked)
        try:
            self.services.tab_limits.claim(self, self._use, self.settings)
        except AtCapacity:
            self.close_site(site)
            raise
        return site

    def close_site(self, site: SiteHandle) -> None:
        self.opened_sites.close(site)
        self._update_use()

    def reconfigure(self, planner: Planner) -> None:
        """A tab stays as it is wherever it can."""
        live = self.live
        self.opened_sites.reconsider(planner)
        wanted = {plan.url: plan for plan in planner.plans}
        for site in [site for site in self.sites.all if site not in self.opened_sites.sites]:
            if (plan := wanted.get(site.plan.url)) and self.sites.replan(site, plan):
                del wanted[plan.url]
            else:
                self._replaced_at = anyio.current_time() if plan else self._replaced_at
                live.remove(site)
        for plan in wanted.values():
            live.add(plan.anew())
        live.apply(planner.policy(self.services.forbidden_origins))
        self.sites.review()
        self._update_use()
        self._signal.fire()

    # Lifetime

    async def run(self, idle_timeout: Callable[[], float]) -> None:
        """Opens the sites on first use, and closes them when they have been idle. Returns once nobody holds it."""
        with self._life:
            while await self._signal.until(lambda: self.awake or not self._holders) and self.awake:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self.live.run)
                    await self._until_idle(idle_timeout)
                    log.info(f"closing an idle {'tab' if self.title else 'context'}", principal=self.planner.principal)
                    self.awake, self.live.running, self.was_closed = False, False, True
                    self._update_use()
                    tasks.cancel_scope.cancel()

    def close(self) -> None:
        self.awake = False
        self._update_use()
        self._life.cancel()

    def wake(self) -> None:
        """Raises AtCapacity."""
        self._last_use = anyio.current_time()
        if not (self.awake or self._life.cancel_called):
            self.services.tab_limits.claim(self, self._use, self.settings)
            self.awake = True
            self._signal.fire()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps the workspace in being while its tabs are closed."""
        self._holders += 1
        try:
            yield
        finally:
            self._holders -= 1
            self._signal.fire()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Opens the sites if need be, and keeps them open. Raises AtCapacity."""
        self.wake()
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            self._last_use = anyio.current_time()

    async def started(self) -> None:
        await self.live.signal.until(lambda: self.live.running)

    async def _until_idle(self, idle_timeout: Callable[[], float]) -> None:
        while True:
            patience = idle_timeout()
            if (left := patience - (0 if self._users else anyio.current_time() - self._last_use)) <= 0:
                return
            await self._signal.until(lambda: idle_timeout() != patience, left)  # noqa: B023

    @property
    def _use(self) -> Use:
        return Use(
            self.planner.principal, bool(self.title), frozenset(site.plan.context_key for site in self.sites.all)
        )

    def _update_use(self) -> None:
        if self.awake:
            self.services.tab_limits.update(self, self._use)
        else:
            self.services.tab_limits.release(self)

    def _announce(self, change: Change) -> None:
        principal = self.planner.principal
        if change.changed:
            log.warning("tools changed under the same name", principal=principal, tools=change.changed[:20])
        log.debug("tools changed", principal=principal, added=change.added[:20], removed=change.removed[:20])
        self.services.tell(ToolsChanged(principal, change))
