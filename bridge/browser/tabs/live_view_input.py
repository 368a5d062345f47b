"""Tracking which operator a click or a key in the live view came from."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import anyio

from bridge.browser import timing


class LiveViewInput:
    def __init__(self) -> None:
        self._pressing: Counter[str] = Counter()
        self._last: dict[str, float] = {}

    @contextmanager
    def pressing(self, who: str) -> Iterator[None]:
        """Lasts until the page has dealt with the click or the key."""
        self._pressing[who] += 1
        try:
            yield
        finally:
            self._pressing[who] -= 1
            self._last[who] = anyio.current_time()

    def who_pressed(self, since: float, *, has_window: bool) -> str:
        """Who made the click or key that the page has just acted on. Empty if it may have been someone else.

        A page may act some time after it. Without a window, that can still only be someone who pressed after `since`.
        """
        candidates = (
            list(+self._pressing)
            or self._after(anyio.current_time() - timing.NEXT_EVENT)
            or self._after(math.inf if has_window else since)
        )
        return candidates[0] if len(candidates) == 1 else ""

    def _after(self, time: float) -> list[str]:
        return [who for who, last in self._last.items() if last >= time]
