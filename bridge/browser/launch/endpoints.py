"""Where browsers run: here, at an endpoint, or at each address that a `dns+ws://` endpoint's name has just now."""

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


def label(place: str) -> str:
    """An endpoint's host and port. The rest of its URL may be a secret."""
    return urlsplit(place).netloc.rpartition("@")[2] or "local"


class Places:
    """A place is LOCAL, or a URL that Playwright can connect to."""

    def __init__(self, endpoints: Iterable[str], signal: Signal) -> None:
        """`signal` fires after each lookup that gives an address."""
        given = list(dict.fromkeys(endpoints)) or [LOCAL]
        self.fixed = [each for each in given if not each.startswith(FOLLOWED)]
        self._names = [_Name(each, signal) for each in given if each.startswith(FOLLOWED)]

    @property
    def listed(self) -> list[str]:
        """Those that may take a new context."""
        return list(dict.fromkeys([*self.fixed, *(place for name in self._names for place in name.answers[-1])]))

    @property
    def troubles(self) -> list[str]:
        """Why a name has given no place yet."""
        return [f"the name {name.host} gave no address: {name.trouble}" for name in self._names if not name.answers[-1]]

    def has_left(self, place: str) -> bool:
        return place not in self.fixed and not any(name.has_had(place) for name in self._names)

    def headers(self, place: str) -> dict[str, str]:
        """A server with --allowed-hosts compares Host, port and all, and knows only the name."""
        return next(({"Host": label(name.url)} for name in self._names if name.has_had(place)), {})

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
        """The places of the last lookups that gave any."""
        self.trouble = "its lookup has not ended"
        self._turn = anyio.Lock()

    def has_had(self, place: str) -> bool:
        return any(place in answer for answer in self.answers)

    async def follow(self) -> None:
        while True:
            await self.look_up()
            await anyio.sleep(timing.LOOK_UP_EVERY)

    async def look_up(self) -> None:
        # A thread of its own, one at a time: the loop's resolver shares its few threads with other work.
        ask = partial(socket.getaddrinfo, self.host, None, type=socket.SOCK_STREAM)
        async with self._turn:
            try:
                found = await anyio.to_thread.run_sync(ask, abandon_on_cancel=True)
            except OSError as error:
                # A name with no address is an error too. Neither says that the browsers in use have gone.
                if (reason := error.strerror or str(error)) != self.trouble:
                    log.warning("browser name not resolved", name=self.host, reason=reason)
                self.trouble = reason
                return
        places = sorted({self._at(str(address[0])) for *_, address in found})
        if self.trouble or places != self.answers[-1]:
            log.info("browser name resolved", name=self.host, places=[*map(label, places)])
        self.trouble = ""
        self.answers.append(places)
        self._signal.fire()

    def _at(self, address: str) -> str:
        url = urlsplit(self.url)
        host = f"[{address}]" if ":" in address else address
        return url._replace(netloc=f"{host}:{url.port or 80}").geturl()
