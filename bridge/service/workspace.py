"""A set of tabs on a principal's sites, and the catalog that follows them. Its callers share one, or have one each."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import anyio

from bridge.core import wording
from bridge.core.names import Namer
from bridge.core.outcomes import Refused
from bridge.core.results import Result
from bridge.core.tools import Change
from bridge.log import log
from bridge.service.browsing import Browsing
from bridge.service.call import Call
from bridge.service.commons import Commons
from bridge.service.events import Restarted, ToolsChanged
from bridge.service.mirror import Mirror
from bridge.service.openings import Openings
from bridge.service.page_calls import PageCalls
from bridge.service.planning import Planner
from bridge.service.resources import Resources
from bridge.service.tools.tool import FixedTool
from bridge.service.uploads import Uploads
from bridge.waiting import Signal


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
    def __init__(self, commons: Commons, planner: Planner, ours: Belongings, title: str = "") -> None:
        self.title = title
        """Names its conversation to an operator."""
        self._commons, self._ours, self._principal = commons, ours, planner.principal
        self.mirror = Mirror(
            commons.contexts,
            planner.policy(commons.forbidden_origins),
            Namer(commons.settings.max_name_length, ours.fixed),
            self._announce,
            lambda what: commons.tell(Restarted(self._principal, what)),
            ours.resources.add_download,
        )
        for plan in planner.plans:
            self.mirror.add(plan.anew())
        self._openings = Openings(self.mirror, planner, ours.reserve, ours.recount)
        self.browsing = Browsing(self.mirror, commons, self._openings, ours.record, ours.uploads, ours.resources)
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
        return max([self._replaced_at, *(site.reopened_at for site in self.mirror.sites.all)])

    async def run(self, idle_timeout: Callable[[], float]) -> None:
        """Opens the sites on first use, and closes them when they have been idle. Returns once nobody holds it."""
        with self._life:
            while await self._signal.until(lambda: self.awake or not self._holders) and self.awake:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self.mirror.run)
                    await self._until_idle(idle_timeout)
                    log.info(f"closing an idle {'tab' if self.title else 'context'}", principal=self._principal)
                    self.awake, self.mirror.running, self.was_closed = False, False, True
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
        await self.mirror.signal.until(lambda: self.mirror.running)

    async def perform(self, call: Call, fixed: FixedTool | None) -> Result:
        if fixed and fixed.needs_a_site and not self.mirror.sites.all:
            return Result.of_text(wording.NO_SITE, "error")
        async with self.mirror.sites.staying():
            return await (fixed.run(self.browsing, call) if fixed else self._page_calls.run(call))

    def reconfigure(self, planner: Planner) -> None:
        """A tab stays as it is wherever it can."""
        mirror = self.mirror
        self._openings.reconsider(planner)
        wanted = {plan.url: plan for plan in planner.plans}
        for site in [site for site in mirror.sites.all if site not in self._openings.sites]:
            if (plan := wanted.get(site.plan.url)) and mirror.sites.replan(site, plan):
                del wanted[plan.url]
            else:
                self._replaced_at = anyio.current_time() if plan else self._replaced_at
                mirror.remove(site)
        for plan in wanted.values():
            mirror.add(plan.anew())
        mirror.apply(planner.policy(self._commons.forbidden_origins))
        mirror.sites.review()
        self._signal.fire()

    def _announce(self, change: Change) -> None:
        if change.changed:
            log.warning("tools changed under the same name", principal=self._principal, tools=change.changed[:20])
        log.debug("tools changed", principal=self._principal, added=change.added[:20], removed=change.removed[:20])
        self._commons.tell(ToolsChanged(self._principal, change))
