"""A stream over a WebSocket, which takes none of the six HTTP/1.1 connections that a browser's windows share.

The socket stands for a GET of its URL, and passes the same checks. A page cannot give a socket a header, and proxies
log URLs and subprotocols, so the token is the first message. The page acknowledges each message with an empty one.
"""

import json
from contextlib import suppress

import anyio
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bridge.base.waiting import Signal, first

MESSAGE_BYTES = 16_384
"""The largest message that the page may send."""
_MAX_UNACKNOWLEDGED = 2
"""How many messages may be unacknowledged. More would queue old pictures in a proxy."""
_PIECE_LENGTH = 256_000
"""Long messages are split, since the page sees a message only once it is whole, and reconnects after a silence."""
_SILENCE_SECONDS = 30.0
"""A page that is silent for this long has gone, since it would have acknowledged several heartbeats."""


def over_sockets(app: ASGIApp) -> ASGIApp:
    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        await (_Socket(receive, send).serve(app, scope) if scope["type"] == "websocket" else app(scope, receive, send))

    return dispatch


class _Socket:
    """Its first message is the response's status, and each further one a piece of the body."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._unacknowledged, self._signal = 0, Signal()
        self._left = False

    async def serve(self, app: ASGIApp, scope: Scope) -> None:
        await self._receive()
        await self._send_unless_left({"type": "websocket.accept"})
        if (token := await self._receive_text()) is not None:
            headers = [each for each in scope["headers"] if each[0] != b"authorization"]
            headers.append((b"authorization", f"Bearer {token}".encode()))
            request = {**scope, "type": "http", "method": "GET", "headers": headers}
            await first(lambda: app(request, _no_body, self._forward), self._count_acknowledgements)
        await self._send_unless_left({"type": "websocket.close"})

    async def _forward(self, message: Message) -> None:
        starts = message["type"] == "http.response.start"
        text = json.dumps({"status": message["status"]}) if starts else message.get("body", b"").decode()
        for start in range(0, len(text), _PIECE_LENGTH):
            self._unacknowledged += 1
            await self._send_unless_left({"type": "websocket.send", "text": text[start : start + _PIECE_LENGTH]})
            # We wait after sending, so that the next picture is chosen once there is room for it.
            await self._signal.until(lambda: self._unacknowledged < _MAX_UNACKNOWLEDGED)

    async def _count_acknowledgements(self) -> None:
        while await self._receive_text() is not None:
            self._unacknowledged -= 1
            self._signal.fire()

    async def _receive_text(self) -> str | None:
        """None if the page has left or fallen silent."""
        with anyio.move_on_after(_SILENCE_SECONDS):
            message = await self._receive()
            self._left = message["type"] == "websocket.disconnect"
            return None if self._left else message.get("text") or ""
        return None

    async def _send_unless_left(self, message: Message) -> None:
        if not self._left:
            with suppress(OSError):  # An ASGI server raises this if the page has just left.
                await self._send(message)


async def _no_body() -> Message:
    await anyio.sleep_forever()
    raise AssertionError
