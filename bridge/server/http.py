"""MCP over HTTP: Streamable HTTP at /mcp and SSE at /sse, beside the probes and the metrics."""

import math
import socket
import time
from dataclasses import dataclass
from functools import partial

import anyio
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend
from mcp.server.auth.provider import AccessToken
from starlette.datastructures import Headers
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import request_response
from starlette.types import ASGIApp, Receive, Scope, Send

from bridge.base.log import log
from bridge.config.tokens import Credentials
from bridge.runtime.hub import Hub
from bridge.server.auth import METADATA_PATH, Authenticator, Identity, Rejection
from bridge.server.endpoints import Endpoints
from bridge.server.host_traits import SUBJECT
from bridge.server.metrics import Metrics
from bridge.web import listening
from bridge.web.guard import HostAndOriginCheck, address_of, bearer, for_operators
from bridge.web.open_requests import OpenRequests
from bridge.web.routing import AppRoute, router

_PRINCIPAL = "tabbridge.principal"
"""The key of the ASGI scope that names an agent's principal. An operator's request has none."""


async def serve(hub: Hub, credentials: Credentials, listener: socket.socket) -> None:
    settings, own_url = hub.settings, listening.address(listener)
    authenticator, metrics = Authenticator(settings, credentials, own_url), Metrics(hub)

    @request_response
    async def readiness(_: Request) -> Response:
        return PlainTextResponse("ready") if hub.ready else PlainTextResponse("not ready", 503)

    @request_response
    async def serve_metrics(request: Request) -> Response:
        return metrics.response(request.scope.get(_PRINCIPAL))

    async def metadata(scope: Scope, receive: Receive, send: Send) -> None:
        described = authenticator.metadata()
        await (JSONResponse(described) if described else for_agents)(scope, receive, send)

    open_requests = OpenRequests()
    hub.after_reload += [lambda: authenticator.reconfigure(hub.settings), open_requests.end_revoked]
    async with anyio.create_task_group() as tasks:
        for_agents = _for_agents(hub, Endpoints(tasks, serve_metrics), authenticator, open_requests)
        # These need no agent's token. The probes reveal nothing, and the metadata tells how to get a token.
        public = [
            AppRoute("/healthz", PlainTextResponse("ok")),
            AppRoute("/readyz", readiness),
            AppRoute(
                "/metrics", for_operators(serve_metrics, credentials.operators, open_requests, otherwise=for_agents)
            ),
            AppRoute(METADATA_PATH + "{resource:path}", metadata),
        ]
        app = _ignoring_final_slashes(router(*public, otherwise=for_agents))
        log.info("listening", url=f"{own_url}/mcp")
        await listening.serve(
            HostAndOriginCheck(app, settings.host, settings.public_url, settings.allowed_hosts), listener
        )


def _ignoring_final_slashes(app: ASGIApp) -> ASGIApp:
    async def trimmed(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, "path": scope["path"].rstrip("/")}, receive, send)

    return trimmed


def _for_agents(hub: Hub, endpoints: Endpoints, authenticator: Authenticator, open_requests: OpenRequests) -> ASGIApp:
    """Passes a request to the endpoint of the principal whose token it bears."""

    async def authenticated(scope: Scope, receive: Receive, send: Send) -> None:
        token = bearer(headers := Headers(scope=scope))
        who = await authenticator.identify(token, scope)
        if isinstance(who, Rejection):
            hub.refusals.note(who.reason, who.principal, address_of(scope))
        if not isinstance(who, Identity):
            return await who(scope, receive, send)
        # A notification stream ends when its token expires. Any request ends when its token is revoked.
        is_endless = scope["method"] == "GET" or headers.get("mcp-method") == "subscriptions/listen"
        seconds = who.expires - time.time() if is_endless and who.expires is not None else math.inf
        is_valid = partial(authenticator.still_accepts, token, who)
        app = open_requests.track(endpoints.of(hub.bridges[who.principal]), is_valid, seconds)
        if who.subject:
            # Several subjects may share a principal. The SDK binds each session to the one that opened it.
            app = AuthenticationMiddleware(app, BearerAuthBackend(_AlreadyVerified(who)))
        return await app({**scope, _PRINCIPAL: who.principal, SUBJECT: who.subject}, receive, send)

    return authenticated


@dataclass(frozen=True)
class _AlreadyVerified:
    """The SDK's `TokenVerifier` for one request, whose token the `Authenticator` has accepted."""

    who: Identity

    async def verify_token(self, token: str) -> AccessToken:
        return AccessToken(token="", client_id=self.who.principal, subject=self.who.subject, scopes=[])
