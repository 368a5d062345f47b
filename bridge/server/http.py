"""MCP over HTTP: Streamable HTTP at /mcp and SSE at /sse, beside the probes and the metrics."""

import socket
import time
from contextlib import AsyncExitStack
from functools import partial
from urllib.parse import urlsplit

import anyio
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.sse import SseServerTransport
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import request_response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bridge.config import Settings
from bridge.credentials import Credentials
from bridge.log import log
from bridge.server.auth import METADATA_PATH, Authenticator, Identity, Rejection
from bridge.server.handlers import McpServer
from bridge.server.identity import SUBJECT
from bridge.server.metrics import Metrics
from bridge.server.streamable import Streamable
from bridge.service.bridge import Bridge
from bridge.service.hub import Hub
from bridge.service.refusals import Refusals
from bridge.web import listening
from bridge.web.guard import Addressing, address_of, bearer, for_operators, refusal
from bridge.web.routing import AppRoute, router


async def serve(hub: Hub, credentials: Credentials, listener: socket.socket) -> None:
    settings, own_url = hub.settings, listening.address(listener)
    authenticator, metrics = Authenticator(settings, credentials, own_url), Metrics(hub)

    @request_response
    async def readiness(_: Request) -> Response:
        return PlainTextResponse("ready") if hub.ready else PlainTextResponse("not ready", 503)

    @request_response
    async def figures(request: Request) -> Response:
        return metrics.response(request.user.username if isinstance(request.user, AuthenticatedUser) else None)

    endpoints = {name: _Endpoint(bridge, settings, figures) for name, bridge in hub.bridges.items()}
    for_agents = _for_agents(endpoints, authenticator, settings.max_body_bytes, hub.refusals)
    # These need no agent's token. A probe says one word, and the metadata tells how to get a token.
    public = [
        AppRoute("/healthz", PlainTextResponse("ok")),
        AppRoute("/readyz", readiness),
        AppRoute("/metrics", for_operators(figures, credentials.operators, otherwise=for_agents)),
    ]
    if metadata := authenticator.metadata():
        public.append(AppRoute(METADATA_PATH + "{resource:path}", JSONResponse(metadata)))
    app = _ignoring_final_slashes(router(*public, otherwise=for_agents))

    async with AsyncExitStack() as stack:
        for endpoint in endpoints.values():
            await stack.enter_async_context(endpoint.streamable.sessions.run())
        log.info("listening", url=f"{own_url}/mcp")
        await listening.serve(Addressing(app, settings.host, settings.public_url, settings.allowed_hosts), listener)


class _Endpoint:
    """One principal's transports. A session exists only here, so no other principal can name it."""

    def __init__(self, bridge: Bridge, settings: Settings, metrics: ASGIApp) -> None:
        prefix = urlsplit(settings.public_url or "").path.rstrip("/").removesuffix("/mcp")
        self._server = McpServer(bridge, settings)
        self._sse = SseServerTransport(f"{prefix}/messages/", max_request_body_size=settings.max_body_bytes)
        self.streamable = Streamable(self._server, settings)
        self.app = router(
            AppRoute("/mcp", self.streamable),
            AppRoute("/sse", self._sse_stream, ["GET"]),
            AppRoute("/sse", refusal(405, "Open /sse with GET, or use /mcp.", {"Allow": "GET"})),
            AppRoute("/messages", self._sse.handle_post_message),
            AppRoute("/metrics", metrics),
            otherwise=refusal(404, "MCP is served at /mcp, and at /sse for older clients."),
        )

    async def _sse_stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._sse.connect_sse(scope, receive, send) as (incoming, outgoing):
            await self._server.run(incoming, outgoing, self._server.create_initialization_options())


def _ignoring_final_slashes(app: ASGIApp) -> ASGIApp:
    async def trimmed(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, "path": scope["path"].rstrip("/")}, receive, send)

    return trimmed


def _for_agents(
    endpoints: dict[str, _Endpoint], authenticator: Authenticator, max_body_bytes: int, refusals: Refusals
) -> ASGIApp:
    """Hands a request to the endpoint of the principal whose token it bears."""
    apps = {name: _limited(endpoint.app, max_body_bytes) for name, endpoint in endpoints.items()}

    async def authenticated(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        who = await authenticator.identify(bearer(headers))
        if isinstance(who, Rejection):
            refusals.note(who.reason, who.principal, address_of(scope))
        if not isinstance(who, Identity):
            return await who(scope, receive, send)
        app = apps[who.principal]
        is_standing = scope["method"] == "GET" or headers.get("mcp-method") == "subscriptions/listen"
        if is_standing and who.expires is not None:
            app = partial(_until_expiry, who.expires, app)
        # Several subjects may share a principal. The SDK binds each session to the one that opened it.
        user = AuthenticatedUser(AccessToken(token="", client_id=who.principal, subject=who.subject or None, scopes=[]))
        return await app({**scope, "user": user, SUBJECT: who.subject}, receive, send)

    return authenticated


def _limited(app: ASGIApp, limit: int) -> ASGIApp:
    """The SDK's transports count the body too, but their refusal does not name the setting."""
    too_large = refusal(413, f"The request is larger than the limit of {limit:,} bytes (max_body_bytes).")

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        length = Headers(scope=scope).get("content-length", "")
        await (too_large if length.isdigit() and int(length) > limit else app)(scope, receive, send)

    return limited


async def _until_expiry(expires: float, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """A standing stream ends when the token that opened it does, and in good order, so that its client reconnects."""
    is_open = False

    async def receiving() -> Message:
        with anyio.move_on_after(expires - time.time()):
            return await receive()
        return {"type": "http.disconnect"}

    async def sending(message: Message) -> None:
        nonlocal is_open
        await send(message)
        is_open = message["type"] == "http.response.start" or message.get("more_body", False)

    await app(scope, receiving, sending)
    if is_open:
        await send({"type": "http.response.body"})
