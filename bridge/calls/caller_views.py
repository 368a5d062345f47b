"""What each caller has been told, so that a result can say what is new to it."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import anyio

from bridge.browser import Position
from bridge.catalog.catalog import Catalog, Tools
from bridge.catalog.tools import Change

_MOST_CALLERS, _MOST_TABS = 256, 64


@dataclass(frozen=True)
class News:
    tools: Change
    """Since the caller was last told of them."""
    last_result_at: float
    """When the caller got its previous result. Infinite if it has had none."""


class CallerViews:
    def __init__(self) -> None:
        self._told: dict[Hashable, tuple[Tools, dict[Hashable, Position]]] = {}
        self._answered_at: dict[Hashable, float] = {}

    def tell(self, key: Hashable, tools: Tools, seen: Iterable[Position]) -> None:
        """The callers and tabs that were heard of longest ago make room."""
        _, positions = self._told.pop(key, (tools, {}))
        for position in seen:
            positions.pop(position.tab_key, None)
            positions[position.tab_key] = position
        self._told[key] = tools, dict(list(positions.items())[-_MOST_TABS:])
        if len(self._told) > _MOST_CALLERS:
            self.forget(next(iter(self._told)))

    def catch_up(self, key: Hashable, catalog: Catalog, before: Tools | None, seen: Iterable[Position]) -> News:
        """For a result that is about to go out. `before` are the tools that the caller knew when its call began."""
        self.tell(key, catalog.tools, seen)
        last, self._answered_at[key] = self._answered_at.get(key, math.inf), anyio.current_time()
        return News(Change() if before is None else catalog.since(before), last)

    def forget(self, key: Hashable) -> None:
        self._told.pop(key, None)
        self._answered_at.pop(key, None)

    def tools(self, key: Hashable, otherwise: Tools | None) -> Tools | None:
        return self._told[key][0] if key in self._told else otherwise

    def positions(self, key: Hashable) -> dict[Hashable, Position]:
        """By `Position.tab_key`."""
        return dict(self._told[key][1]) if key in self._told else {}
