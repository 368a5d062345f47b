"""Telling connected clients, of both protocol eras, that the list has changed."""

from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager

import anyio

from bridge.workspace.live_catalog import LiveCatalog

Send = Callable[[], Awaitable[None]]


class Listener:
    """One client's ear. However many changes it has missed, it is owed one notification, so a client that stops
    reading costs nothing and holds up nobody else."""

    def __init__(self, live: LiveCatalog, send: Send) -> None:
        self._live, self._told = live, live.version
        self._listed: int | None = None
        self._began, self._holds = live.version, False
        self._routes = [send]
        self._sending = anyio.Lock()

    @property
    def is_behind(self) -> bool:
        return self._told != self._live.version and not self._holds

    async def run(self) -> None:
        while await self._live.announcements.until(lambda: self.is_behind):
            await self.catch_up()

    async def catch_up(self) -> None:
        async with self._sending:
            if (version := self._live.version) != self._told:
                await self._routes[-1]()
                self._told = version

    def resume(self, since: int | None = None) -> None:
        """Its stream is back. What was sent into the old one may never have arrived, so only a listing counts."""
        self._told = self.known if since is None else since
        self._live.announcements.fire()

    @contextmanager
    def listing(self) -> Iterator[None]:
        """The first list waits for the page's tools, so they are no news. langchain can crash on hearing of them."""
        self._holds = self._listed is None
        try:
            yield
            self._listed = self._live.version
            self._told = self._listed if self._holds else self._told
        finally:
            if self._holds:
                self._holds = False
                self._live.announcements.fire()

    @property
    def known(self) -> int:
        """The version that its client is sure to have."""
        return self._began if self._listed is None else self._listed

    @contextmanager
    def through(self, send: Send) -> Iterator[None]:
        """Over HTTP, only a notification on a request's own stream is sure to arrive before that request's result."""
        self._routes.append(send)
        try:
            yield
        finally:
            self._routes.remove(send)


class Listeners:
    def __init__(self) -> None:
        self._by_caller: dict[Hashable, list[Listener]] = {}
        self._ended: deque[tuple[Hashable, int]] = deque(maxlen=256)

    def of(self, key: Hashable) -> list[Listener]:
        return list(self._by_caller.get(key, ()))

    @contextmanager
    def holding(self, key: Hashable, listener: Listener) -> Iterator[Listener]:
        """A listener takes up where one of the same caller has left off."""
        self._by_caller.setdefault(key, []).append(listener)
        # Of clients that look alike, nobody knows which has come back, so it hears of what any of them has missed.
        if missed := [each for each in self._ended if each[0] == key]:
            listener.resume(min(version for _, version in missed))
            self._ended.remove(missed[-1])
        try:
            yield listener
        finally:
            self._ended.append((key, listener.known))
            self._by_caller[key].remove(listener)
            if not self._by_caller[key]:
                del self._by_caller[key]
