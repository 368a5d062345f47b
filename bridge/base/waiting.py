"""Waiting on events rather than polling."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from typing import TypeVar

import anyio

T = TypeVar("T")


class Signal:
    """Says that some state has changed. Waiters check for themselves whether it is now what they want."""

    def __init__(self) -> None:
        self.followers: set[Signal] = set()
        """Signals that fire whenever this one does."""
        # Bare futures: every call waits here several times, and an event with a cancel scope costs five times as much.
        self._waiters: dict[asyncio.Future[bool], None] = {}

    def fire(self) -> None:
        for waiter in self._waiters:
            _wake(waiter, False)
        for follower in self.followers:
            follower.fire()

    async def until(self, holds: Callable[[], object], seconds: float = math.inf) -> bool:
        """Waits until `holds()` is true, and returns whether that happened within `seconds`."""
        if holds():
            return True
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        while True:
            self._waiters[waiter := loop.create_future()] = None
            timer = None if seconds == math.inf else loop.call_at(deadline, _wake, waiter, True)
            try:
                timed_out = await waiter
            finally:
                del self._waiters[waiter]
                if timer:
                    timer.cancel()
            if (held := bool(holds())) or timed_out:
                return held


def _wake(waiter: "asyncio.Future[bool]", timed_out: bool) -> None:
    if not waiter.done():
        waiter.set_result(timed_out)


async def first(*contenders: Callable[[], Awaitable[T]]) -> T:
    """The result of whichever finishes first. The others are cancelled."""
    results: list[T] = []

    async def run(contender: Callable[[], Awaitable[T]]) -> None:
        results.append(await contender())
        race.cancel_scope.cancel()

    async with anyio.create_task_group() as race:
        for contender in contenders:
            race.start_soon(run, contender)
    await anyio.lowlevel.checkpoint_if_cancelled()
    return results[0]


async def next_tick(seconds: float) -> None:
    """Sleeps until the clock's next multiple of `seconds`, so that an idle process wakes once for all that it polls."""
    await asyncio.sleep(seconds - (asyncio.get_running_loop().time() + 0.01) % seconds + 0.01)


def remaining(deadline: float) -> float:
    """Timers are good to a millisecond, so less than that counts as none."""
    left = deadline - asyncio.get_running_loop().time()
    return left if left > 0.002 else 0.0
