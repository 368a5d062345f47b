"""The `Fetch` domain of the browser's session, as the relay to an attached Chrome provides it.

The real one would pause the requests of every tab that the person has open. So the relay enables the domain on each of
our own tabs, frames and workers instead, before it runs, and passes their events off as the browser session's.
"""

from collections.abc import Awaitable, Callable
from typing import Any

Send = Callable[[str, Any, str], Awaitable[None]]
"""Sends Chrome a command of the relay's own, on the given session."""

_MOST = 100_000


class RelayedFetch:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._client = ""
        """The browser session that has enabled the domain."""
        self._options: Any = None
        self._sessions: set[str] = set()
        self._paused_in: dict[str, str] = {}
        """The session that each request was paused in, by the id that all its redirects share."""

    async def add(self, session: str) -> None:
        self._sessions.add(session)
        if self._options:
            await self._send("Fetch.enable", self._options, session)

    def remove(self, session: str) -> None:
        self._sessions.discard(session)

    async def enable(self, client: str, options: Any) -> None:
        """Chrome handles the commands of one connection in order, so nothing that follows can overtake these."""
        self._client, self._options = client, options
        for session in list(self._sessions):
            await self._send("Fetch.enable", options, session)

    def session_for(self, command: Any) -> str | None:
        """Where a command about a paused request has to go."""
        return self._paused_in.get(_job(command["params"].get("requestId", "")))

    def as_the_clients(self, event: Any) -> Any | None:
        """The event as the browser session would have it. None if it is not one of ours."""
        if event["method"] != "Fetch.requestPaused" or event["sessionId"] not in self._sessions:
            return None
        self._paused_in[_job(event["params"]["requestId"])] = event["sessionId"]
        if len(self._paused_in) > _MOST:
            del self._paused_in[next(iter(self._paused_in))]
        return event | {"sessionId": self._client}


def _job(request_id: str) -> str:
    return request_id.partition(".")[0]
