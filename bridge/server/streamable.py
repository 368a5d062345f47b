"""Streamable HTTP. It adds to the SDK's transport a limit on the sessions that clients leave without ending."""

from collections import Counter
from collections.abc import Callable

import anyio
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.types import Message, Receive, Scope, Send

from bridge.config.settings import Settings
from bridge.server.handlers import McpServer
from bridge.server.host_traits import SESSION_HEADER
from bridge.server.open_call import ON_HANGUP

# Past this many idle sessions the oldest is ended, unless its client may only be between two requests.
IDLE_KEPT, _BETWEEN_REQUESTS = 256, 10.0


class Streamable:
    def __init__(self, server: McpServer, settings: Settings) -> None:
        self.sessions = StreamableHTTPSessionManager(
            server, max_request_body_size=settings.max_body_bytes, session_idle_timeout=settings.session_timeout
        )
        self._server = server
        self._requests: Counter[str] = Counter()
        self._idle: dict[str, tuple[float, Scope]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        session, has_session = "", False
        on_hangup: list[Callable[[], None]] = []

        async def watching() -> Message:
            if (message := await receive())["type"] == "http.disconnect":
                for callback in on_hangup:
                    callback()
            return message

        async def sending(message: Message) -> None:
            nonlocal session, has_session
            if opens := message["type"] == "http.response.start" and message["status"] < 400:
                session = Headers(raw=message["headers"]).get(SESSION_HEADER, "")
                has_session = bool(session)
            if opens and has_session:
                self._requests[session] += 1
                self._idle.pop(session, None)
            await send(message)
            if opens and has_session and scope["method"] == "GET":
                self._server.stream_opened(session)

        try:
            await self.sessions.handle_request({**scope, ON_HANGUP: on_hangup}, watching, sending)
        finally:
            if has_session:
                self._note_end(session, scope)
        await self._end_oldest_idle_sessions()

    def _note_end(self, session: str, scope: Scope) -> None:
        self._requests[session] -= 1
        if not self._requests[session]:
            del self._requests[session]
            if scope["method"] != "DELETE":
                self._idle[session] = (anyio.current_time(), scope)

    async def _end_oldest_idle_sessions(self) -> None:
        async def no_body() -> Message:
            return {"type": "http.request"}

        async def discard(_: Message) -> None:
            pass

        while len(self._idle) > IDLE_KEPT:
            session, (since, scope) = next(iter(self._idle.items()))
            if anyio.current_time() - since < _BETWEEN_REQUESTS:
                return
            del self._idle[session]
            ending = {**scope, "method": "DELETE", "headers": [(SESSION_HEADER.encode(), session.encode())]}
            await self.sessions.handle_request(ending, no_body, discard)
