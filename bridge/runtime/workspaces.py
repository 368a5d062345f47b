"""One principal's workspaces: the one that its callers share and, with `tab_per_session`, one for each conversation."""

import math
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import count

from bridge.base.values import printable
from bridge.base.waiting import Signal, first
from bridge.browser import TabHandle
from bridge.calls.call import Call
from bridge.calls.request import Caller
from bridge.runtime.unprompted_writes import keep_asking
from bridge.workspace.services import Services
from bridge.workspace.workspace import Workspace


class Workspaces:
    def __init__(
        self, services: Services, make: Callable[[Caller | None, str], Workspace], calls: dict[str, Call]
    ) -> None:
        self._services, self._make, self._calls = services, make, calls
        self.signal = Signal()
        """Fires on every change to a site or a tab of any."""
        self.shared = make(None, "")
        self.shared.live.signal.followers.add(self.signal)
        self._own: dict[Hashable, Workspace] = {}
        self._numbers = count(1)

    def __iter__(self) -> Iterator[Workspace]:
        return iter([self.shared, *self._own.values()])

    def of(self, caller: Caller) -> Workspace:
        """A conversation's workspace is dropped again unless it is woken or held at once."""
        if not caller.has_own_tab:
            return self.shared
        if caller.key not in self._own:
            workspace = self._own[caller.key] = self._make(caller, f"{printable(caller.client)} #{next(self._numbers)}")
            workspace.live.signal.followers.add(self.signal)
            self._services.tasks.start_soon(self._run_own, caller.key, workspace)
        return self._own[caller.key]

    def holding(self, tab: TabHandle) -> Workspace | None:
        return next((each for each in self if each.awake and tab in each.live.sites.tabs), None)

    def end(self, key: Hashable) -> None:
        if workspace := self._own.pop(key, None):
            workspace.close()
            self.signal.fire()

    def close(self) -> None:
        for workspace in self:
            workspace.close()
        self._own.clear()

    async def run_shared(self) -> None:
        """Without principals the tabs are never closed for being idle, since the bridge has no others."""
        with self.shared.held():
            await self._run(
                self.shared, lambda: self._idle_timeout() if self._services.settings.principals else math.inf
            )

    async def _run_own(self, key: Hashable, workspace: Workspace) -> None:
        await self._run(workspace, self._idle_timeout)
        if self._own.get(key) is workspace:
            del self._own[key]

    async def _run(self, workspace: Workspace, idle_timeout: Callable[[], float]) -> None:
        await first(partial(workspace.run, idle_timeout), partial(keep_asking, workspace, self._calls))

    def _idle_timeout(self) -> float:
        return self._services.settings.idle_timeout
