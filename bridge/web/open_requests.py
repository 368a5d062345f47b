"""Tracks the requests that are open, in order to end each when its token is revoked or expires."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import anyio
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_REVOKED = JSONResponse(
    {"error": "The token has been revoked. What it had begun may have happened."},
    401,
    {"WWW-Authenticate": 'Bearer error="invalid_token"'},
)


@dataclass(eq=False)
class _OpenRequest:
    is_valid: Callable[[], bool]
    revoked: bool = False
    waits: set[anyio.CancelScope] = field(default_factory=set)


class OpenRequests:
    def __init__(self) -> None:
        self._open: set[_OpenRequest] = set()

    def end_revoked(self) -> None:
        for request in self._open:
            if not request.is_valid():
                request.revoked = True
                for wait in request.waits:
                    wait.cancel()

    def track(self, app: ASGIApp, is_valid: Callable[[], bool], seconds: float = math.inf) -> ASGIApp:
        """Wraps `app` so that the request ends after `seconds`, or once `end_revoked` finds `is_valid` false.

        `app` sees the client disconnect. The client gets a properly ended response, so that it reconnects.
        """

        async def tracked(scope: Scope, receive: Receive, send: Send) -> None:
            request, deadline = _OpenRequest(is_valid), anyio.current_time() + seconds
            has_started = is_open = False

            async def receiving() -> Message:
                if not request.revoked:
                    request.waits.add(wait := anyio.CancelScope(deadline=deadline))
                    try:
                        with wait:
                            return await receive()
                    finally:
                        request.waits.remove(wait)
                return {"type": "http.disconnect"}

            async def sending(message: Message) -> None:
                nonlocal has_started, is_open
                if not request.revoked:
                    has_started = True
                    is_open = message["type"] == "http.response.start" or message.get("more_body", False)
                    await send(message)

            self._open.add(request)
            try:
                await app(scope, receiving, sending)
            finally:
                self._open.remove(request)
            if is_open and (request.revoked or anyio.current_time() >= deadline):
                await send({"type": "http.response.body"})
            elif request.revoked and not has_started:
                await _REVOKED(scope, receive, send)

        return tracked
