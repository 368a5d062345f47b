"""Moves contexts off a browser that is about to go, each at a moment when no call is using it."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

import anyio

from bridge.base.waiting import Signal, remaining
from bridge.browser import timing
from bridge.browser.launch.context import Context


@dataclass(eq=False)
class _Call:
    uses: Callable[[Context], bool]
    began: float


class Moves:
    def __init__(self) -> None:
        self.signal = Signal()
        """Fire it when a context may have become due to move."""
        self._calls: set[_Call] = set()
        self._due: dict[Context, Callable[[], bool]] = {}

    @asynccontextmanager
    async def watching(self, context: Context, is_due: Callable[[], bool]) -> AsyncIterator[None]:
        """Sets `context.moving` once it is due and at rest. Leave this when its users have let go of it."""

        async def move() -> None:
            await self.signal.until(lambda: is_due() and not self._calls_in(context))
            context.moving.set()

        self._due[context] = is_due
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(move)
                yield
                tasks.cancel_scope.cancel()
        finally:
            del self._due[context]
            self.signal.fire()

    @asynccontextmanager
    async def staying(self, uses: Callable[[Context], bool]) -> AsyncIterator[None]:
        """For the length of a call. Calls that overlap would leave no moment to move in, so a new one gives way."""
        while (leaving := self._leaving(uses)) and (seconds := max(map(self._give_way, leaving))):
            await self.signal.until(lambda: self._leaving(uses) != leaving, seconds)
        self._calls.add(call := _Call(uses, anyio.current_time()))
        try:
            yield
        finally:
            self._calls.remove(call)
            if self._leaving(uses):
                self.signal.fire()

    def _calls_in(self, context: Context) -> list[_Call]:
        return [call for call in self._calls if call.uses(context)]

    def _leaving(self, uses: Callable[[Context], bool]) -> list[Context]:
        return [each for each, is_due in self._due.items() if uses(each) and (each.moving.is_set() or is_due())]

    def _give_way(self, context: Context) -> float:
        """For how long."""
        began = min((call.began for call in self._calls_in(context)), default=anyio.current_time())
        return remaining(began + timing.GIVE_WAY)
