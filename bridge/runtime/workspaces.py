"""One principal's workspaces: the one that its callers share and, with `tab_per_session`, one for each conversation."""

import math
from collections.abc import Callable, Hashable, Iterator
from itertools import count

from bridge.base.values import printable
from bridge.base.waiting import Signal
from bridge.browser import TabHandle
from bridge.calls.call import Caller
from bridge.outcomes import wording
from bridge.workspace.services import AtCapacity, Services
from bridge.workspace.workspace import Workspace


class Workspaces:
    def __init__(self, services: Services, principal: str, make: Callable[[Caller | None, str], Workspace]) -> None:
        self._services, self._principal, self._make = services, principal, make
        self.signal = Signal()
        """Fires on every change to a site or a tab of any."""
        self.shared = make(None, "")
        self.shared.live.signal.followers.add(self.signal)
        self._own: dict[Hashable, Workspace] = {}
        self._numbers, self._conversations = count(1), 0

    def __iter__(self) -> Iterator[Workspace]:
        return iter([self.shared, *self._own.values()])

    def of(self, caller: Caller) -> Workspace:
        """Wake it or hold it at once, or a conversation's is gone again."""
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
            self.recount()
            self.signal.fire()

    def close(self) -> None:
        for workspace in self:
            workspace.close()
        self._own.clear()
        self.recount()

    async def run_shared(self) -> None:
        """Without principals it stays open, as the one thing that the bridge is there for."""
        with self.shared.held():
            await self.shared.run(lambda: self._idle_timeout() if self._services.settings.principals else math.inf)

    def reserve(self) -> None:
        """Raises AtCapacity."""
        awake, limit = [each for each in self if each.awake], self._services.settings.max_session_tabs
        conversations = sum(each is not self.shared for each in awake)
        if conversations > max(limit, self._conversations):  # A cap that a reload has lowered closes nothing.
            raise AtCapacity(wording.over_cap("conversations with a tab of their own", limit, "max_session_tabs"))
        self._services.reserve(self._principal, self._contexts)
        self._conversations = conversations

    def recount(self) -> None:
        """After a close or a reload, which no cap can refuse."""
        self._services.note_open(self._principal, self._contexts)
        self._conversations = sum(each.awake for each in self._own.values())

    @property
    def _contexts(self) -> set[Hashable]:
        return {site.plan.context_key for each in self if each.awake for site in each.live.sites.all}

    async def _run_own(self, key: Hashable, workspace: Workspace) -> None:
        await workspace.run(self._idle_timeout)
        if self._own.get(key) is workspace:
            del self._own[key]

    def _idle_timeout(self) -> float:
        return self._services.settings.idle_timeout
