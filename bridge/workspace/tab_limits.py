"""The caps on open browser contexts, and on conversations with tabs of their own."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from bridge.config.settings import Settings
from bridge.outcomes import wording


class AtCapacity(Exception):
    """The message says which cap was reached."""


@dataclass(frozen=True)
class Use:
    """What one workspace needs while its tabs are open."""

    principal: str
    is_conversation: bool
    contexts: frozenset[Hashable]


class TabLimits:
    def __init__(self) -> None:
        self._uses: dict[Hashable, Use] = {}

    def claim(self, workspace: Hashable, use: Use, settings: Settings) -> None:
        """Raises AtCapacity, but only if it needs more than before: a cap that a reload has lowered closes nothing."""
        before, wanted = self._uses.values(), (self._uses | {workspace: use}).values()
        limit = settings.max_session_tabs
        if _conversations(wanted, use.principal) > max(limit, _conversations(before, use.principal)):
            raise AtCapacity(wording.over_cap("conversations with a tab of their own", limit, "max_session_tabs"))
        limit = settings.max_contexts
        if settings.principals and _contexts(wanted) > max(limit, _contexts(before)):
            raise AtCapacity(wording.over_cap("open browser contexts", limit, "max_contexts"))
        self.update(workspace, use)

    def update(self, workspace: Hashable, use: Use) -> None:
        """After a site has closed or the settings were reloaded, which no cap can refuse."""
        self._uses[workspace] = use

    def release(self, workspace: Hashable) -> None:
        self._uses.pop(workspace, None)


def _conversations(uses: Iterable[Use], principal: str) -> int:
    return sum(use.is_conversation for use in uses if use.principal == principal)


def _contexts(uses: Iterable[Use]) -> int:
    return len({key for use in uses for key in use.contexts})
