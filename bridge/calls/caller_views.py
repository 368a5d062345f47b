"""What each caller has been told, so that its next call can be held against that."""

import math
from collections.abc import Hashable, Iterable

import anyio

from bridge.browser.tabs.position import Position
from bridge.catalog.catalog import Tools

_MOST_CALLERS, _MOST_TABS = 256, 64


class CallerViews:
    def __init__(self) -> None:
        self._told: dict[Hashable, tuple[Tools, dict[Hashable, Position]]] = {}
        self._answered_at: dict[Hashable, float] = {}

    def tell(self, key: Hashable, tools: Tools, seen: Iterable[Position]) -> None:
        """The callers and tabs that were heard of longest ago make room."""
        _, positions = self._told.pop(key, (tools, {}))
        for position in seen:
            positions.pop(position.seat, None)
            positions[position.seat] = position
        self._told[key] = tools, dict(list(positions.items())[-_MOST_TABS:])
        if len(self._told) > _MOST_CALLERS:
            self.forget(next(iter(self._told)))

    def answer(self, key: Hashable) -> float:
        """Notes that a caller that has just been told gets a result. Returns when it got the one before, if ever."""
        last, self._answered_at[key] = self._answered_at.get(key, math.inf), anyio.current_time()
        return last

    def forget(self, key: Hashable) -> None:
        self._told.pop(key, None)
        self._answered_at.pop(key, None)

    def tools(self, key: Hashable, otherwise: Tools | None) -> Tools | None:
        return self._told[key][0] if key in self._told else otherwise

    def positions(self, key: Hashable) -> dict[Hashable, Position]:
        """By seat."""
        return dict(self._told[key][1]) if key in self._told else {}
