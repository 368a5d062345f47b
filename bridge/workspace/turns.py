"""A saved tool has its site to itself, since another call could change the page between two of its steps."""

from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from bridge.base.waiting import Signal


class Turns:
    def __init__(self) -> None:
        self._signal = Signal()
        self._queues: dict[Hashable, list[object]] = {}
        """The calls that want a site to themselves, in their order."""
        self._sharing: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def shared(self, site: Hashable) -> AsyncIterator[bool]:
        if site in self._queues:
            await self._signal.until(lambda: site not in self._queues)
        self._sharing[site] += 1
        try:
            yield True
        finally:
            self._sharing -= Counter([site])
            self._signal.fire()

    @asynccontextmanager
    async def alone(self, site: Hashable, patience: float) -> AsyncIterator[bool]:
        """Gives False if the calls that share the site have not ended in time, as when one waits for a person."""
        queue = self._queues.setdefault(site, [])
        queue.append(place := object())
        try:
            await self._signal.until(lambda: queue[0] is place)
            yield await self._signal.until(lambda: not self._sharing[site], patience)
        finally:
            queue.remove(place)
            if not queue:
                del self._queues[site]
            self._signal.fire()
