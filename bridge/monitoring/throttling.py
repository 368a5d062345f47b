"""Which alerts go out when. A repeat is put off or joined with others, and dropped only once it is over."""

from collections.abc import Collection, Hashable

from bridge.monitoring import messages
from bridge.monitoring.messages import Message
from bridge.workspace.alerts import Alert, Kind

# A person who is at the host answers before anyone else is called.
_GRACE: dict[Kind, float] = {"approval": 2.0, "sign_in": 0.0, "browser": 0.0}
# The least time between two messages about the same thing.
_PAUSE: dict[Kind, float] = {"approval": 10.0, "sign_in": 600.0, "browser": 300.0}


class Throttle:
    def __init__(self) -> None:
        self._unsent: dict[Alert, float] = {}
        """The alerts that have not been sent, with the time at which each began, oldest first."""
        self._quiet_until: dict[Hashable, float] = {}
        self._reported_lost: set[Alert] = set()
        self._back: list[Alert] = []

    def note(self, alert: Alert, is_active: bool, now: float) -> None:
        if is_active:
            self._unsent.pop(alert, None)
            self._unsent[alert] = now
        elif alert in self._reported_lost:
            self._reported_lost.remove(alert)
            self._back.append(alert)

    def due(self, active: Collection[Alert], now: float, console: str) -> list[Message]:
        self._quiet_until = {topic: end for topic, end in self._quiet_until.items() if end > now}
        self._reported_lost.intersection_update(active)
        groups: dict[Hashable, list[Alert]] = {}
        for alert in list(self._unsent):
            is_free = _topic(alert) not in self._quiet_until
            # A sign-in that only some tools need looks good again at the next call of another.
            if alert not in active and not (is_free and alert.kind == "sign_in"):
                del self._unsent[alert]
            elif is_free:
                groups.setdefault((alert.kind, alert.kind == "browser" or alert.principal), []).append(alert)
        ready = [group for group in groups.values() if now - self._unsent[group[0]] >= _GRACE[group[0].kind]]
        for alert in (alert for group in ready for alert in group):
            del self._unsent[alert]
            self._quiet_until[_topic(alert)] = now + _PAUSE[alert.kind]
            if alert.kind == "browser":
                self._reported_lost.add(alert)
        back, self._back = [messages.browser_back(self._back, console)] if self._back else [], []
        return [*back, *(messages.of(group, console) for group in ready)]


def _topic(alert: Alert) -> Hashable:
    return alert.principal if alert.kind == "approval" else alert
