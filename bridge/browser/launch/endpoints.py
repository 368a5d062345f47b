"""Where browsers run: locally, at a fixed URL, or at each address that a `dns+ws://` name resolves to."""

import socket
from collections import deque
from collections.abc import Iterable
from functools import partial
from urllib.parse import urlsplit

import anyio

from bridge.base.log import log
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.config.settings import FOLLOWED

LOCAL = ""


def label(endpoint: str) -> str:
    """An endpoint's host and port. The rest of its URL may be a secret."""
    return urlsplit(endpoint).netloc.rpartition("@")[2] or "local"


class Endpoints:
    """An endpoint is LOCAL, or a URL that Playwright can connect to."""

    def __init__(self, endpoints: Iterable[str], signal: Signal) -> None:
        """`signal` fires after each lookup that gives an address."""
        given = list(dict.fromkeys(endpoints)) or [LOCAL]
        self.fixed = [each for each in given if not each.startswith(FOLLOWED)]
        self._names = [_Name(each, signal) for each in given if each.startswith(FOLLOWED)]

    @property
    def listed(self) -> list[str]:
        """The endpoints that may take a new context."""
        return list(dict.fromkeys([*self.fixed, *(endpoint for name in self._names for endpoint in name.answers[-1])]))

    @property
    def lookup_failures(self) -> list[str]:
        """For each DNS name that has given no address yet, the reason."""
        return [f"the name {name.host} gave no address: {name.failure}" for name in self._names if not name.answers[-1]]

    def has_left(self, endpoint: str) -> bool:
        return endpoint not in self.fixed and not any(name.has_had(endpoint) for name in self._names)

    def headers(self, endpoint: str) -> dict[str, str]:
        """A Playwright server with --allowed-hosts checks Host, with its port, against the name, not the address."""
        return next(({"Host": label(name.url)} for name in self._names if name.has_had(endpoint)), {})

    async def look_up(self) -> None:
        async with anyio.create_task_group() as tasks:
            for name in self._names:
                tasks.start_soon(name.look_up)

    async def follow(self) -> None:
        async with anyio.create_task_group() as tasks:
            for name in self._names:
                tasks.start_soon(name.follow)


class _Name:
    def __init__(self, endpoint: str, signal: Signal) -> None:
        self.url, self._signal = "ws://" + endpoint.removeprefix(FOLLOWED), signal
        self.host = urlsplit(self.url).hostname or ""
        self.answers: deque[list[str]] = deque([[]], timing.LOOKUPS_MISSED)
        """The endpoints from each of the latest successful lookups."""
        self.failure = "its lookup has not ended"
        self._lock = anyio.Lock()

    def has_had(self, endpoint: str) -> bool:
        return any(endpoint in answer for answer in self.answers)

    async def follow(self) -> None:
        while True:
            await self.look_up()
            await anyio.sleep(timing.LOOK_UP_EVERY)

    async def look_up(self) -> None:
        # Lookups run in a thread, one at a time, because the event loop's resolver shares its few threads with other
        # work.
        ask = partial(socket.getaddrinfo, self.host, None, type=socket.SOCK_STREAM)
        async with self._lock:
            try:
                found = await anyio.to_thread.run_sync(ask, abandon_on_cancel=True)
            except OSError as error:
                # A name with no address raises too. A failed lookup does not mean that the browsers have gone.
                if (reason := error.strerror or str(error)) != self.failure:
                    log.warning("browser name not resolved", name=self.host, reason=reason)
                self.failure = reason
                return
        endpoints = sorted({self._at(str(address[0])) for *_, address in found})
        if self.failure or endpoints != self.answers[-1]:
            log.info("browser name resolved", name=self.host, places=[*map(label, endpoints)])
        self.failure = ""
        self.answers.append(endpoints)
        self._signal.fire()

    def _at(self, address: str) -> str:
        url = urlsplit(self.url)
        host = f"[{address}]" if ":" in address else address
        return url._replace(netloc=f"{host}:{url.port or 80}").geturl()
