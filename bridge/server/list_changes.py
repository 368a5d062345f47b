"""Tells connected clients that the list of tools has changed, in any version of the protocol."""

from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager

import anyio

from bridge.workspace.live_catalog import LiveCatalog

Send = Callable[[], Awaitable[None]]


class Listener:
    """Notifies one client.

    Any number of missed changes make one notification, so a client that stops reading costs no memory and delays
    nobody else.
    """

    def __init__(self, live: LiveCatalog, send: Send) -> None:
        self._live, self._announced = live, live.version
        self._listed: int | None = None
        self._first_version, self._paused = live.version, False
        self._senders = [send]
        self._sending = anyio.Lock()

    @property
    def is_behind(self) -> bool:
        return self._announced != self._live.version and not self._paused

    async def run(self) -> None:
        while await self._live.announcements.until(lambda: self.is_behind):
            await self.catch_up()

    async def catch_up(self) -> None:
        async with self._sending:
            if (version := self._live.version) != self._announced:
                await self._senders[-1]()
                self._announced = version

    def resume(self, since: int | None = None) -> None:
        """The client has reconnected and may have lost notifications, so announce any change since it last listed."""
        self._announced = self.known if since is None else since
        self._live.announcements.fire()

    @contextmanager
    def listing(self) -> Iterator[None]:
        """Wraps a `tools/list`. The first one includes the tools that load meanwhile, so they are not announced.

        langchain can crash on a notification that arrives during its first listing.
        """
        self._paused = self._listed is None
        try:
            yield
            self._listed = self._live.version
            self._announced = self._listed if self._paused else self._announced
        finally:
            if self._paused:
                self._paused = False
                self._live.announcements.fire()

    @property
    def known(self) -> int:
        """The version of the catalog that the client is sure to have."""
        return self._first_version if self._listed is None else self._listed

    @contextmanager
    def through(self, send: Send) -> Iterator[None]:
        """Notifies through `send` meanwhile. Over HTTP, only a request's own stream is ordered with its result."""
        self._senders.append(send)
        try:
            yield
        finally:
            self._senders.remove(send)


class Listeners:
    def __init__(self) -> None:
        self._by_caller: dict[Hashable, list[Listener]] = {}
        self._ended: deque[tuple[Hashable, int]] = deque(maxlen=256)

    def of(self, key: Hashable) -> list[Listener]:
        return list(self._by_caller.get(key, ()))

    @contextmanager
    def holding(self, key: Hashable, listener: Listener) -> Iterator[Listener]:
        """Registers `listener` meanwhile. It announces what an earlier listener of the same caller has missed."""
        self._by_caller.setdefault(key, []).append(listener)
        # Several clients can share a key. We cannot tell which has come back, so we assume the one furthest behind.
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
