"""What needs a person at this moment. Each alert is logged and counted once, however often it is noticed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from bridge.base.log import log
from bridge.base.origins import without_secrets
from bridge.base.values import shorten
from bridge.browser import TabHandle

Kind = Literal["approval", "sign_in", "browser"]

_LINES: dict[Kind, tuple[str, str]] = {
    "approval": ("approval waiting", ""),
    "sign_in": ("sign-in expired", "signed in again"),
    "browser": ("browser stays lost", "browser back"),
}


@dataclass(frozen=True)
class Alert:
    kind: Kind
    principal: str
    about: str = ""
    """The call's id, or the site's start URL."""
    tool: str = field(default="", compare=False)


class Alerts:
    def __init__(self) -> None:
        self.active: set[Alert] = set()
        self.suspected: dict[Alert, TabHandle] = {}
        """Each with the tab that a call left at another site's sign-in. It may come back by itself."""
        self.counts: Counter[tuple[str, Kind]] = Counter()
        self.notifications = Counter(sent=0, failed=0, dropped=0)
        self.observers: list[Callable[[Alert, bool], None]] = []
        """Each hears of an alert, and whether it has begun or is over."""

    def note(self, alert: Alert, is_active: bool) -> None:
        if is_active == (alert in self.active):
            return
        began, ended = _LINES[alert.kind]
        if is_active:
            self.active.add(alert)
            self.counts[alert.principal, alert.kind] += 1
            (log.info if alert.kind == "approval" else log.warning)(began, **_fields(alert))
        else:
            self.active.remove(alert)
            if ended:
                log.info(ended, **_fields(alert))
        for observer in self.observers:
            observer(alert, is_active)


def _fields(alert: Alert) -> dict[str, str]:
    if alert.kind == "approval":
        return {"principal": alert.principal, "call": alert.about, "tool": shorten(alert.tool, 200)}
    return {"principal": alert.principal} | ({"site": without_secrets(alert.about)} if alert.about else {})
