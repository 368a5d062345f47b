"""What the bridges of one process have in common."""

from collections.abc import Callable, Collection, Hashable

import anyio
from anyio.abc import TaskGroup

from bridge.browser import Browsers, Contexts
from bridge.calls.asking import Approvals
from bridge.calls.audit_log import AuditLog
from bridge.config.settings import Settings
from bridge.outcomes import wording
from bridge.workspace.alerts import Alerts
from bridge.workspace.events import Event
from bridge.workspace.refused_tokens import Refusals


class AtCapacity(Exception):
    """The message says which cap was reached."""


class Services:
    def __init__(self, settings: Settings, tasks: TaskGroup) -> None:
        self.settings, self.tasks = settings, tasks
        self.browsers = Browsers(settings, tasks)
        self.contexts = Contexts(self.browsers, tasks)
        self.audit = AuditLog(settings.audit_log) if settings.audit_log else None
        self.approvals = Approvals()
        self.alerts, self.refusals = Alerts(), Refusals(tasks)
        self.sign_in_window = anyio.Lock()
        self.observers: list[Callable[[Event], None]] = []
        self.draining = False
        self.forbidden_origins: frozenset[str] = frozenset()
        self._reserved: dict[str, Collection[Hashable]] = {}

    def tell(self, event: Event) -> None:
        for observer in self.observers:
            observer(event)

    def reserve(self, principal: str, contexts: Collection[Hashable]) -> None:
        """Notes which contexts the principal needs from now on. Raises AtCapacity, but only if they are more."""
        wanted, limit = self._reserved | {principal: contexts}, self.settings.max_contexts
        if self.settings.principals and _count(wanted) > max(limit, _count(self._reserved)):
            raise AtCapacity(wording.over_cap("open browser contexts", limit, "max_contexts"))
        self.note_open(principal, contexts)

    def note_open(self, principal: str, contexts: Collection[Hashable]) -> None:
        """Even past the cap, where a reload can take it."""
        self._reserved = {name: keys for name, keys in (self._reserved | {principal: contexts}).items() if keys}


def _count(reserved: dict[str, Collection[Hashable]]) -> int:
    return len({key for keys in reserved.values() for key in keys})
