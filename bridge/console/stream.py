"""A response that goes on: JSON messages as server-sent events."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from starlette.types import Receive, Scope, Send

from bridge.base.values import JsonObject
from bridge.base.waiting import first

HEARTBEAT = 5.0
"""The longest that a stream stays silent. Proxies drop idle ones, and the page takes silence for a dead line."""

Emit = Callable[[JsonObject], Awaitable[None]]


@dataclass(frozen=True)
class Stream:
    produce: Callable[[Emit], Awaitable[None]]
    """Cancelled when the reader leaves. Its `emit` waits while the reader is behind."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def emit(message: JsonObject) -> None:
            await send({"type": "http.response.body", "body": _event(message), "more_body": True})

        async def hung_up() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        headers = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await first(lambda: self.produce(emit), hung_up)
        await send({"type": "http.response.body"})


def _event(message: JsonObject) -> bytes:
    return f"data: {json.dumps(message, separators=(',', ':'))}\n\n".encode()
