"""Sends a series of JSON messages as server-sent events."""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from sse_starlette import EventSourceResponse

from bridge.base.values import JsonObject

HEARTBEAT = 5.0
"""The longest that a stream stays silent. Proxies drop idle streams, and the page reconnects after a long silence."""

Messages = AsyncGenerator[JsonObject, None]


def event_stream(messages: Messages) -> EventSourceResponse:
    """The next message is asked for only when the last one has been sent, so a slow reader gets nothing stale."""

    async def encoded() -> AsyncIterator[str]:
        async with aclosing(messages):
            async for message in messages:
                yield json.dumps(message, separators=(",", ":"))

    # The library's pings are off because `messages` has its own heartbeat, which the page's code can see.
    return EventSourceResponse(encoded(), ping=0, sep="\n")
