"""One call's time at a site's gate: what lets its writes out, and which writes were its."""

from collections import deque
from collections.abc import Collection, Hashable
from enum import Enum, auto

import anyio

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import Answer
from bridge.browser.network.transit import Fate, Passage

_MOST = 1000


class Purpose(Enum):
    NAVIGATION = auto()
    READ = auto()
    """A script tool that only reads."""
    SCRIPT = auto()
    FORM = auto()
    ACT = auto()


class Step:
    def __init__(self, purpose: Purpose, clearance: Clearance, *, fills: bool = False) -> None:
        self.purpose, self.clearance = purpose, clearance
        self.tab: Hashable = None
        self.is_filling = fills
        """Its form has no yes yet. Writes are held meanwhile, and the form's own question covers them."""
        self.passages: list[Passage] = []
        self.from_the_filling: list[Passage] = []
        """Those that are still held after the yes, until it is known where the form itself goes."""
        self.awaits_press = False
        """Its form has its yes and is yet to be submitted, so the writes that come now are still the filling's."""
        self.is_pressed = False
        """Its form has been submitted."""
        self.submits_to = ""
        """The form's own address, if that is known."""
        self.is_asking = False
        self.has_waited = False
        """Its call has stopped waiting for writes. One that is still held at its end waits for the next call."""
        self.no: Answer | None = None
        """The answer that refused its writes. It is not asked about any more."""
        self.shown: list[Passage] = []
        """The held writes that its latest question has shown."""
        self.ended_beside: list[Step] = []
        """The forms and acts that ended with no yes during or just before it. The page may still send their changes."""
        self.undecided_writes = 0
        """How many writes that may be its own are waiting to be told from another call's."""
        self.polls: Collection[tuple[str, str]] = ()
        """The methods and addresses that the page says it has written to by itself meanwhile."""
        self._claims: deque[tuple[float, str]] = deque(maxlen=_MOST)

    def claim(self, address: str) -> None:
        """The page says that this call has just started a write to that address, or that one has its values."""
        self._claims.append((anyio.current_time(), address))

    def claims_to(self, address: str, *, since: float) -> int:
        while self._claims and self._claims[0][0] < since:
            self._claims.popleft()
        return sum(each == address for _, each in self._claims)

    def use_claims(self, address: str, count: int) -> None:
        for claim in [each for each in self._claims if each[1] == address][:count]:
            self._claims.remove(claim)

    def add(self, passage: Passage) -> None:
        if len(self.passages) < _MOST:
            self.passages.append(passage)

    @property
    def has_no_yes(self) -> bool:
        """Neither a person's nor the policy's."""
        return self.is_filling or self.clearance is Clearance.NONE

    @property
    def runs_a_script(self) -> bool:
        return self.purpose in (Purpose.READ, Purpose.SCRIPT)

    @property
    def is_declined(self) -> bool:
        """A no ends the call, unless policy lets it run: the page may then only be retrying an older write."""
        return self.no is not None and self.clearance is Clearance.NONE

    @property
    def held(self) -> list[Passage]:
        return [each for each in self.passages if each.fate is Fate.HELD]

    @property
    def unanswered(self) -> list[Passage]:
        """The writes that need a question of their own."""
        return [] if self.is_filling else [each for each in self.held if each not in self.from_the_filling]

    @property
    def is_busy(self) -> bool:
        """Whether one of its writes waits for an answer, or for the site's reply."""
        awaited = (
            each for each in self.passages if each.was_held or not (each.is_the_pages_own or each.to_another_site)
        )
        return bool(self.is_asking or self.held or self.undecided_writes) or any(each.is_on_its_way for each in awaited)
