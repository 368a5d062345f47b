"""The documents and scripts that a tab loads during a call, which no script in the page can see."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import CDPSession, Error

from bridge.base.waiting import Signal, remaining
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.outcomes import load_failures

# Chromium reads a `maxPostDataSize` of 0 as no limit.
_NO_BODIES = {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1}
# A bundler loads a chunk's styles first, and the chunk only once they are there.
_SCRIPTS = ("Script", "Stylesheet")


@dataclass(eq=False)
class Load:
    id: str
    """CDP's request id. For a document, it is also the loader id."""
    frame_id: str
    is_document: bool
    method: str
    url: str
    began: float
    """By the browser's wall clock, in ms, as is `ended`."""
    clock: float
    """The wall clock less the browser's monotonic one."""
    reason: str = ""
    """CDP's reason for the navigation, if a page asked for it."""
    status: int = 0
    landed: str = ""
    failure: str = ""
    ended: float | None = None


class LoadRecorder:
    def __init__(self, tasks: TaskGroup, began: Callable[[Load], None], changed: Callable[[], None]) -> None:
        self._tasks, self._began, self._changed = tasks, began, changed
        self._known: set[CDPSession] = set()
        self._listening: set[CDPSession] = set()
        self._loads: dict[str, Load] = {}
        self._calls, self._wanted_until = 0, 0.0
        self._unwanted = Signal()

    def start(self, sessions: list[CDPSession]) -> None:
        """Starts recording. CDP keeps a session's commands in order, so callers need not wait for `Network.enable`."""
        self._calls += 1
        for session in sessions:
            if session not in self._listening:
                self._listening.add(session)
                self._tasks.start_soon(self._listen, session)

    def stop(self) -> None:
        self._calls -= 1
        if not self._calls:
            self._wanted_until = anyio.current_time() + timing.LISTENING
            self._loads.clear()

    async def _listen(self, session: CDPSession) -> None:
        if session not in self._known:
            self._known.add(session)
            listen(self._tasks, session, "close", lambda _: self._known.discard(session))
            listen(self._tasks, session, "Network.requestWillBeSent", self._on_request)
            listen(self._tasks, session, "Network.responseReceived", self._on_response)
            listen(self._tasks, session, "Network.loadingFinished", self._on_end)
            listen(self._tasks, session, "Network.loadingFailed", self._on_end)
        with suppress(Error):
            await session.send("Network.enable", _NO_BODIES)
        while seconds := timing.LISTENING if self._calls else remaining(self._wanted_until):
            await self._unwanted.until(lambda: not (self._calls or self._wanted_until), seconds)
        self._listening.discard(session)
        with suppress(Error):
            await session.send("Network.disable")

    def _on_request(self, event: Any) -> None:
        request, kind = event["request"], event.get("type")
        if not self._calls:  # Each report costs the page about a millisecond, and the next call can ask for them again.
            self._wanted_until = 0.0
            self._unwanted.fire()
        elif known := self._loads.get(event["requestId"]):
            known.landed = request["url"] if "redirectResponse" in event else known.landed
        elif not event.get("loaderId"):
            return  # Chromium 156 tells of the start of a worker's script here, but of its end only in the worker.
        elif (kind == "Document" or kind in _SCRIPTS) and not request["url"].startswith("data:"):
            began = event["wallTime"] * 1000
            clock = began - event["timestamp"] * 1000
            frame_id, method, url = event.get("frameId", ""), request["method"], request["url"]
            load = Load(event["requestId"], frame_id, kind == "Document", method, url, began, clock)
            self._loads[load.id] = load
            self._began(load)
            self._changed()

    def _on_response(self, event: Any) -> None:
        if load := self._loads.get(event["requestId"]):
            load.status = event["response"]["status"]
            if load.is_document:
                self._on_end(event)

    def _on_end(self, event: Any) -> None:
        if load := self._loads.pop(event["requestId"], None):
            load.ended = load.clock + event["timestamp"] * 1000
            load.failure = "" if load.status else load_failures.cause(event.get("errorText", ""))
            self._changed()
