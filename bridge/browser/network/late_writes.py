"""The writes that went out, or got their reply, after their call had ended. A later result tells of them."""

import math
from collections import deque
from collections.abc import Callable, Sequence

import anyio

from bridge.approvals.writes import Endpoint, Write
from bridge.browser import timing
from bridge.browser.network.transit import Fate, Passage
from bridge.outcomes.types import Exchange

_MOST_UNTOLD, _MOST_KEPT = 20, 200


class LateWrites:
    def __init__(self, is_the_pages_own: Callable[[Write], bool]) -> None:
        self.untold: list[Passage] = []
        self._is_the_pages_own = is_the_pages_own
        self._between_calls: deque[Passage] = deque(maxlen=_MOST_KEPT)
        self._call_ended_at = -math.inf

    def note_call_ended(self, passages: Sequence[Passage], *, could_write: bool) -> None:
        self._note_untold([each for each in passages if each.is_on_its_way and not each.is_the_pages_own])
        if could_write:
            self._call_ended_at = anyio.current_time()

    def note_released(self, passages: Sequence[Passage]) -> None:
        """For writes that were let out between calls."""
        self._note_untold(passages)
        self._between_calls += passages

    def note_unheld(self, passage: Passage) -> None:
        """For a write that went straight out between calls."""
        if self._may_be_the_last_calls(passage):
            self.note_released([passage])

    def note_unclaimed(self, passage: Passage) -> None:
        """For a write that went out during a call whose result does not list it."""
        if self._may_be_the_last_calls(passage):
            self._note_untold([passage])

    def take_untold(self) -> list[Exchange]:
        """Those that have ended since this was last called."""
        ended = [each for each in self.untold if each.ending]
        self.untold = [each for each in self.untold if not each.ending]
        return [each.exchange() for each in ended if each.fate is Fate.SENT]

    def sent_between_calls(self) -> list[tuple[float, Endpoint]]:
        """The latest writes that a call may have set off after its end, each with its time."""
        own = (each for each in self._between_calls if each.was_held or not each.to_another_site)
        return [(each.came_at, each.write.destination) for each in own if not self._is_the_pages_own(each.write)]

    def _may_be_the_last_calls(self, passage: Passage) -> bool:
        is_routine = passage.is_the_pages_own or passage.write.only_queries or passage.write.carrier == "beacon"
        return passage.came_at - self._call_ended_at < timing.LATE_WRITE and not is_routine

    def _note_untold(self, passages: Sequence[Passage]) -> None:
        self.untold = [*self.untold, *(each for each in passages if each not in self.untold)][-_MOST_UNTOLD:]
