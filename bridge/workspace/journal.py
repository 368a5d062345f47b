"""The steps that have been taken in each tab, from which a tool can be saved. They are kept in memory only."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from weakref import WeakKeyDictionary

import anyio

from bridge.approvals.writes import Endpoint
from bridge.base import limits
from bridge.browser import TabHandle
from bridge.saved.recording import Recorded


class Journal:
    def __init__(self) -> None:
        self._numbers = count(1)
        self._steps: WeakKeyDictionary[TabHandle, deque[tuple[float, Recorded]]] = WeakKeyDictionary()

    def add(self, tab: TabHandle, step: Recorded) -> int:
        """Gives the step's number."""
        numbered = replace(step, number=next(self._numbers))
        kept = self._steps.setdefault(tab, deque(maxlen=limits.SAVED_STEPS + 1))
        kept.append((anyio.current_time(), numbered))
        return numbered.number

    def steps(self, tab: TabHandle, late: Sequence[tuple[float, Endpoint]]) -> list[Recorded]:
        """`late` are the writes that came between calls, with their times. Each belongs to the step before it."""
        kept = list(self._steps.get(tab, ()))
        ends = [*(at for at, _ in kept[1:]), anyio.current_time()]
        return [
            replace(step, writes=(*step.writes, *(write for came, write in late if at <= came < end)))
            for (at, step), end in zip(kept, ends, strict=False)
        ]
