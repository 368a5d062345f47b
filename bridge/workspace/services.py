"""What all the workspaces of one process share."""

from collections.abc import Callable

import anyio
from anyio.abc import TaskGroup

from bridge.browser import Browsers, Contexts
from bridge.config.settings import Settings
from bridge.storage.audit_log import AuditLog
from bridge.workspace.alerts import Alerts
from bridge.workspace.console_questions import Approvals
from bridge.workspace.events import Event
from bridge.workspace.tab_limits import TabLimits


class Services:
    def __init__(self, settings: Settings, tasks: TaskGroup) -> None:
        self.settings, self.tasks = settings, tasks
        self.browsers = Browsers(settings, tasks)
        self.contexts = Contexts(self.browsers, tasks)
        self.tab_limits = TabLimits()
        self.audit = AuditLog(settings.audit_log) if settings.audit_log else None
        self.approvals = Approvals()
        self.alerts = Alerts()
        self.sign_in_window = anyio.Lock()
        self.observers: list[Callable[[Event], None]] = []
        self.draining = False
        self.forbidden_origins: frozenset[str] = frozenset()
        """The console's own, which no tab may visit."""

    def tell(self, event: Event) -> None:
        for observer in self.observers:
            observer(event)
