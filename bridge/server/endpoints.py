"""Each principal has its own HTTP transports, which run until a reload removes the principal."""

from urllib.parse import urlsplit

import anyio
from anyio.abc import TaskGroup
from mcp.server.sse import SseServerTransport
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from bridge.runtime.bridge import Bridge
from bridge.server.handlers import McpServer
from bridge.server.streamable import Streamable
from bridge.web.guard import refusal
from bridge.web.routing import AppRoute, router


class Endpoints:
    def __init__(self, tasks: TaskGroup, metrics: ASGIApp) -> None:
        self._tasks, self._metrics = tasks, metrics
        self._running: dict[Bridge, _Endpoint] = {}

    def of(self, bridge: Bridge) -> ASGIApp:
        if bridge not in self._running:
            self._running[bridge] = _Endpoint(bridge, self._metrics)
            self._tasks.start_soon(self._run, bridge)
        return self._running[bridge]

    async def _run(self, bridge: Bridge) -> None:
        endpoint = self._running[bridge]
        async with endpoint.streamable.sessions.run():
            endpoint.started.set()
            await bridge.closed.wait()
        del self._running[bridge]


class _Endpoint:
    """One principal's routes. Its sessions are kept here, so another principal cannot use their ids."""

    def __init__(self, bridge: Bridge, metrics: ASGIApp) -> None:
        settings = bridge.settings
        prefix = urlsplit(settings.public_url or "").path.rstrip("/").removesuffix("/mcp")
        self._server, self._limit = McpServer(bridge), settings.max_body_bytes
        self._sse = SseServerTransport(f"{prefix}/messages/", max_request_body_size=self._limit)
        self.streamable, self.started = Streamable(self._server, settings), anyio.Event()
        self._routes = router(
            AppRoute("/mcp", self.streamable),
            AppRoute("/sse", self._sse_stream, ["GET"]),
            AppRoute("/sse", refusal(405, "Open /sse with GET, or use /mcp.", {"Allow": "GET"})),
            AppRoute("/messages", self._sse.handle_post_message),
            AppRoute("/metrics", metrics),
            otherwise=refusal(404, "MCP is served at /mcp, and at /sse for older clients."),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self.started.is_set():
            await self.started.wait()
        # The SDK's transports count the body too, but their refusal does not name the setting.
        length, app = Headers(scope=scope).get("content-length", ""), self._routes
        if length.isdigit() and int(length) > self._limit:
            app = refusal(413, f"The request is larger than the limit of {self._limit:,} bytes (max_body_bytes).")
        await app(scope, receive, send)

    async def _sse_stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._sse.connect_sse(scope, receive, send) as (incoming, outgoing):
            await self._server.run(incoming, outgoing, self._server.create_initialization_options())
