"""Timing, waiting and telling a trend from noise."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from benchmarks.report import Check, Failure, amount

T = TypeVar("T")


@asynccontextmanager
async def within(seconds: float, what: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise Failure(f"{what} took more than {seconds:.0f} s") from None


async def together(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in jobs]
    return [task.result() for task in tasks]


async def until(look: Callable[[], Awaitable[T | None]], what: str, pause: float = 0.02) -> T:
    async with within(60, what):
        while not (found := await look()):  # noqa: ASYNC110
            await asyncio.sleep(pause)
    return found


async def elapsed_ms(job: Awaitable[object]) -> float:
    began = time.perf_counter()
    await job
    return (time.perf_counter() - began) * 1000


async def typical_ms(job: Callable[[], Awaitable[object]], seconds: float) -> float:
    """The median of as many runs as fit in `seconds`: at least 3, at most 500."""
    stop, times = time.monotonic() + seconds, list[float]()
    for _ in range(500):
        times.append(await elapsed_ms(job()))
        if len(times) >= 3 and time.monotonic() > stop:
            break
    return statistics.median(times)


async def paced_ms(jobs: Iterable[Callable[[], Awaitable[object]]], pause: float) -> float:
    """The median of `jobs`, each run after a pause, so that none pays for what the one before it set off."""
    times = []
    for job in jobs:
        await asyncio.sleep(pause)
        times.append(await elapsed_ms(job()))
    return statistics.median(times)


def flat(subject: str, samples: Sequence[float], allowance: float, unit: str = "") -> Check:
    """The first third is warm-up. Medians of the other two are compared, since a collected heap rises and falls."""
    third = len(samples) // 3
    middle, last = statistics.median_low(samples[third:-third]), statistics.median_low(samples[-third:])
    detail = f"{amount(middle, unit)} in the middle third, {amount(last, unit)} in the last"
    return Check(subject, detail, last - middle, allowance, unit)
