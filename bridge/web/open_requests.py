"""The requests that a token has let in, which end when that token no longer holds."""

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
class _Admission:
    holds: Callable[[], bool]
    revoked: bool = False
    waits: set[anyio.CancelScope] = field(default_factory=set)


class Admissions:
    def __init__(self) -> None:
        self._open: set[_Admission] = set()

    def review(self) -> None:
        for admission in self._open:
            if not admission.holds():
                admission.revoked = True
                for wait in admission.waits:
                    wait.cancel()

    def admit(self, app: ASGIApp, holds: Callable[[], bool], seconds: float = math.inf) -> ASGIApp:
        """To `app` the end looks like a hang-up. To the client it comes in good order, so that it reconnects."""

        async def admitted(scope: Scope, receive: Receive, send: Send) -> None:
            admission, deadline = _Admission(holds), anyio.current_time() + seconds
            has_started = is_open = False

            async def receiving() -> Message:
                if not admission.revoked:
                    admission.waits.add(wait := anyio.CancelScope(deadline=deadline))
                    try:
                        with wait:
                            return await receive()
                    finally:
                        admission.waits.remove(wait)
                return {"type": "http.disconnect"}

            async def sending(message: Message) -> None:
                nonlocal has_started, is_open
                if not admission.revoked:
                    has_started = True
                    is_open = message["type"] == "http.response.start" or message.get("more_body", False)
                    await send(message)

            self._open.add(admission)
            try:
                await app(scope, receiving, sending)
            finally:
                self._open.remove(admission)
            if is_open and (admission.revoked or anyio.current_time() >= deadline):
                await send({"type": "http.response.body"})
            elif admission.revoked and not has_started:
                await _REVOKED(scope, receive, send)

        return admitted
