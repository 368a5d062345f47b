"""The writes of one call to a saved tool, which the gate holds to those that the tool was taught."""

from dataclasses import dataclass, field

from bridge.approvals.gate import Clearance
from bridge.approvals.writes import Write
from bridge.browser.network.transit import Fate, Passage
from bridge.saved.contract import Contract

_MOST = 1000


@dataclass(eq=False)
class ReplayWrites:
    contract: Contract
    clearance: Clearance
    """What the taught writes go out under, also between two steps."""
    is_binding: bool = False
    """Whether every other write is stopped. What a page sends as it loads is treated as in any navigation."""
    taught: list[Passage] = field(default_factory=list)
    stopped: list[Passage] = field(default_factory=list)

    @property
    def sent(self) -> list[Passage]:
        return [each for each in self.taught if each.fate is Fate.SENT]

    def admits(self, write: Write) -> bool:
        earlier = [each.write.destination for each in self.sent if not each.exchange().refused]
        return self.contract.admits(write.destination, earlier)

    def note(self, passage: Passage, *, is_taught: bool) -> None:
        if len(kept := self.taught if is_taught else self.stopped) < _MOST:
            kept.append(passage)
