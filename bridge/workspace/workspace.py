"""A set of tabs on a principal's sites, and the catalog that follows them. Its callers share one, or have one each."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import anyio

from bridge.base.log import log
from bridge.base.waiting import Signal
from bridge.calls.call import Call
from bridge.catalog.names import Namer
from bridge.catalog.tools import Change
from bridge.files.resources import Resources
from bridge.files.upload_reader import Uploads
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.outcomes.types import Refused
from bridge.tools.fixed import FixedTool
from bridge.tools.webmcp.action import PageCalls
from bridge.workspace.browsing import Browsing
from bridge.workspace.events import Restarted, ToolsChanged
from bridge.workspace.live_catalog import LiveCatalog
from bridge.workspace.opened_sites import OpenedSites
from bridge.workspace.planning import Planner
from bridge.workspace.services import Services


@dataclass(frozen=True)
class Belongings:
    """What the workspaces of one principal have in common."""

    fixed: Mapping[str, FixedTool]
    uploads: Uploads
    resources: Resources
    record: Callable[[Call], Refused | None]
    reserve: Callable[[], None]
    """Raises AtCapacity if there is no room for those that are awake."""
    recount: Callable[[], None]


class Workspace:
    def __init__(self, services: Services, planner: Planner, ours: Belongings, title: str = "") -> None:
        self.title = title
        """Names its conversation to an operator."""
        self._services, self._ours, self._principal = services, ours, planner.principal
        self.live = LiveCatalog(
            services.contexts,
            planner.policy(services.forbidden_origins),
            Namer(services.settings.max_name_length, ours.fixed),
            self._announce,
            lambda what: services.tell(Restarted(self._principal, what)),
            ours.resources.add_download,
        )
        for plan in planner.plans:
            self.live.add(plan.anew())
        self._opened = OpenedSites(self.live, planner, ours.reserve, ours.recount)
        self.browsing = Browsing(self.live, services, self._opened, ours.record, ours.uploads, ours.resources)
        self.awake = False
        self.was_closed = False
        """Its tabs were closed for being idle, and no result has said so yet."""
        self._replaced_at = -math.inf
        self._page_calls = PageCalls(self.browsing)
        self._users, self._holders, self._last_use = 0, 0, 0.0
        self._signal = Signal()
        self._life = anyio.CancelScope()

    @property
    def reopened_at(self) -> float:
        """When a reload, a move or a lost tab last cost a page its state."""
        return max([self._replaced_at, *(site.reopened_at for site in self.live.sites.all)])

    async def run(self, idle_timeout: Callable[[], float]) -> None:
        """Opens the sites on first use, and closes them when they have been idle. Returns once nobody holds it."""
        with self._life:
            while await self._signal.until(lambda: self.awake or not self._holders) and self.awake:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self.live.run)
                    await self._until_idle(idle_timeout)
                    log.info(f"closing an idle {'tab' if self.title else 'context'}", principal=self._principal)
                    self.awake, self.live.running, self.was_closed = False, False, True
                    self._ours.recount()
                    tasks.cancel_scope.cancel()

    async def _until_idle(self, idle_timeout: Callable[[], float]) -> None:
        while True:
            patience = idle_timeout()
            if (left := patience - (0 if self._users else anyio.current_time() - self._last_use)) <= 0:
                return
            await self._signal.until(lambda: idle_timeout() != patience, left)  # noqa: B023

    def close(self) -> None:
        self.awake = False
        self._life.cancel()

    def wake(self) -> None:
        """Raises AtCapacity."""
        self._last_use = anyio.current_time()
        if self.awake or self._life.cancel_called:
            return
        self.awake = True
        try:
            self._ours.reserve()
        except Exception:
            self.awake = False
            raise
        self._signal.fire()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps it while it is asleep."""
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

    async def perform(self, call: Call, fixed: FixedTool | None) -> Result:
        if fixed and fixed.needs_a_site and not self.live.sites.all:
            return Result.of_text(wording.NO_SITE, "error")
        async with self.live.sites.staying():
            return await (fixed.run(self.browsing, call) if fixed else self._page_calls.run(call))

    def reconfigure(self, planner: Planner) -> None:
        """A tab stays as it is wherever it can."""
        live = self.live
        self._opened.reconsider(planner)
        wanted = {plan.url: plan for plan in planner.plans}
        for site in [site for site in live.sites.all if site not in self._opened.sites]:
            if (plan := wanted.get(site.plan.url)) and live.sites.replan(site, plan):
                del wanted[plan.url]
            else:
                self._replaced_at = anyio.current_time() if plan else self._replaced_at
                live.remove(site)
        for plan in wanted.values():
            live.add(plan.anew())
        live.apply(planner.policy(self._services.forbidden_origins))
        live.sites.review()
        self._signal.fire()

    def _announce(self, change: Change) -> None:
        if change.changed:
            log.warning("tools changed under the same name", principal=self._principal, tools=change.changed[:20])
        log.debug("tools changed", principal=self._principal, added=change.added[:20], removed=change.removed[:20])
        self._services.tell(ToolsChanged(self._principal, change))
