"""One request that CDP's `Fetch` domain has paused: reading it, letting it go and following it to its reply."""

import base64
from contextlib import suppress
from typing import Any

import anyio
from playwright.async_api import CDPSession, Error

from bridge.approvals.writes import Carrier, Write
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.failures import best_effort, is_open
from bridge.browser.network.transit import Ending
from bridge.outcomes import load_failures, replies
from bridge.outcomes.types import Reply

_CARRIERS: dict[str, Carrier] = {"Document": "navigation", "Ping": "beacon"}
_REDIRECTS = (301, 302, 303, 307, 308)
_LARGEST_REPLY_READ = 1_000_000


def header(event: Any, wanted: str) -> str:
    return next((value for name, value in event["request"]["headers"].items() if name.lower() == wanted), "")


def write_in(event: Any) -> Write:
    request = event["request"]
    parts = request.get("postDataEntries", ())
    is_whole = all("bytes" in part for part in parts) and (parts or not request.get("hasPostData"))
    body = b"".join(base64.b64decode(part["bytes"]) for part in parts) if is_whole else None
    content_type = header(event, "content-type")
    return Write(request["method"], request["url"], body, content_type, _CARRIERS.get(event["resourceType"], "request"))


def is_reply(event: Any) -> bool:
    return "responseStatusCode" in event or "responseErrorReason" in event


class Replies:
    """The later pauses of the requests that are being followed: at each reply, and at each redirect."""

    def __init__(self) -> None:
        self.signal = Signal()
        self.awaited: dict[str, list[Any]] = {}

    def take(self, event: Any) -> bool:
        events = self.awaited.get(event["requestId"] if is_reply(event) else event.get("redirectedRequestId", ""))
        if events is not None:
            events.append(event)
            self.signal.fire()
        return events is not None


class PausedRequest:
    def __init__(self, session: CDPSession, event: Any, replies: Replies) -> None:
        self._session, self._id, self._replies = session, event["requestId"], replies

    async def send(self, *, follow: bool) -> Ending | None:
        if not follow:
            return Ending() if await self._go_on() else None
        self._replies.awaited[self._id] = events = list[Any]()
        try:
            return await self._follow(events) if await self._go_on(interceptResponse=True) else None
        finally:
            del self._replies.awaited[self._id]

    async def fail(self) -> None:
        # With any other reason, a navigation would replace the page with an error page.
        with best_effort(timing.REPLY):
            await self._session.send("Fetch.failRequest", {"requestId": self._id, "errorReason": "Aborted"})

    async def is_waiting(self) -> bool:
        """CDP does not say when a page aborts a paused request, but from then on it no longer knows the id."""
        try:
            await self._session.send("Fetch.getResponseBody", {"requestId": self._id})
        except Error as error:
            return "Invalid InterceptionId" not in str(error) and await is_open(self._session)
        return True

    async def _go_on(self, **options: bool) -> bool:
        with suppress(Error):
            await self._session.send("Fetch.continueRequest", {"requestId": self._id, **options})
            return True
        return False

    async def _follow(self, events: list[Any]) -> Ending:
        landed, status = "", 0
        while True:
            while not await self._replies.signal.until(lambda: events, timing.STILL_AWAITED):
                if not await self.is_waiting() and not events:
                    return Ending(status, landed, "" if status else "the page gave up on it")
            event = events.pop(0)
            if "responseErrorReason" in event:
                await self._go_on()
                return Ending(0, landed, load_failures.NO_REPLY)
            if "responseStatusCode" not in event:  # The browser follows a redirect, under a new id.
                landed, status = event["request"]["url"], 0
                self._replies.awaited[event["requestId"]] = self._replies.awaited.pop(self._id)
                self._id = event["requestId"]
                await self._go_on(interceptResponse=True)
            elif (status := event["responseStatusCode"]) in _REDIRECTS:
                await self._go_on()
            else:
                reply = await self._read(event, redirected=bool(landed))
                await self._go_on()
                return Ending(status, landed, "", reply)

    async def _read(self, event: Any, *, redirected: bool) -> Reply | None:
        headers = {each["name"].lower(): each["value"] for each in event.get("responseHeaders", ())}
        kind, length = headers.get("content-type", ""), headers.get("content-length", "")
        is_small = not (length.isdigit() and int(length) > _LARGEST_REPLY_READ)
        if event["resourceType"] != "Document" and is_small and replies.is_worth_reading(kind, redirected=redirected):
            with suppress(Error), anyio.move_on_after(timing.SLOW_WORK):
                body = await self._session.send("Fetch.getResponseBody", {"requestId": self._id})
                data = base64.b64decode(body["body"]) if body["base64Encoded"] else body["body"].encode()
                return replies.read(kind, data[:_LARGEST_REPLY_READ])
        return None
