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


class ContextMover:
    def __init__(self) -> None:
        self.signal = Signal()
        """Fire it when a context may have become due to move."""
        self._calls: set[_Call] = set()
        self._due: dict[Context, Callable[[], bool]] = {}

    @asynccontextmanager
    async def moving_when_due(self, context: Context, is_due: Callable[[], bool]) -> AsyncIterator[None]:
        """Sets `context.moving` once `is_due` holds and no call uses the context. Exit when its users have gone."""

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
    async def deferring_moves(self, uses: Callable[[Context], bool]) -> AsyncIterator[None]:
        """Keeps the contexts that a call uses from moving until the call ends.

        Overlapping calls would leave no moment to move in, so a new call first waits for a move that is due.
        """
        while (leaving := self._leaving(uses)) and (seconds := max(map(self._seconds_to_wait, leaving))):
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

    def _seconds_to_wait(self, context: Context) -> float:
        """How much longer a new call waits for this context to move."""
        began = min((call.began for call in self._calls_in(context)), default=anyio.current_time())
        return remaining(began + timing.WAIT_FOR_MOVE)
