"""WebSocket messages, which CDP cannot pause. A page script holds those of a guarded page, and the gate decides."""

import base64
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from anyio.abc import TaskGroup
from playwright.async_api import WebSocket

from bridge.approvals.writes import SOCKET, Write
from bridge.browser.events import listen
from bridge.browser.network.gate import Gate
from bridge.browser.network.transit import Ending

Release = Callable[[int, bool], Awaitable[bool]]
"""Tells the page to send or to drop a message, by its number. False if it did not leave."""


class TabSockets:
    def __init__(self, gate: Gate, tasks: TaskGroup) -> None:
        self._gate, self._tasks = gate, tasks
        self.released: Counter[str] = Counter()
        """For each socket, the messages that the gate has let go and the browser has yet to report."""

    def on_opened(self, socket: WebSocket) -> None:
        """The browser reports what really leaves, also from a dedicated worker, where nothing holds it."""

        def on_sent(payload: str | bytes) -> None:
            if self.released[socket.url] > 0:
                self.released[socket.url] -= 1
            elif self._gate.is_watching:
                body = payload.encode(errors="replace") if isinstance(payload, str) else payload
                self._gate.note_sent(Write(SOCKET, socket.url, body, carrier="socket"))

        listen(self._tasks, socket, "framesent", on_sent)

    def on_held(self, fact: dict[str, Any], release: Release, is_there: Callable[[], bool]) -> None:
        data = fact["data"]
        body = None if data is None else base64.b64decode(data) if fact["binary"] else data.encode(errors="replace")
        message = _HeldMessage(self, fact["url"], fact["n"], release, is_there)
        self._tasks.start_soon(self._gate.receive, Write(SOCKET, fact["url"], body, carrier="socket"), message)


class _HeldMessage:
    def __init__(self, sockets: TabSockets, url: str, n: int, release: Release, is_there: Callable[[], bool]) -> None:
        self._released, self._url, self._n, self._release, self._is_there = sockets.released, url, n, release, is_there

    async def send(self, *, follow: bool) -> Ending | None:
        self._released[self._url] += 1
        if await self._release(self._n, True):
            return Ending()
        self._released[self._url] -= 1
        return Ending(failure="the socket had closed")

    async def fail(self) -> None:
        await self._release(self._n, False)

    async def is_waiting(self) -> bool:
        return self._is_there()
