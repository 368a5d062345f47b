"""MCP over HTTP: Streamable HTTP at /mcp and SSE at /sse, beside the probes and the metrics."""

import math
import socket
import time
from functools import partial

import anyio
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import request_response
from starlette.types import ASGIApp, Receive, Scope, Send

from bridge.base.log import log
from bridge.config.tokens import Credentials
from bridge.runtime.hub import Hub
from bridge.server.auth import METADATA_PATH, Authenticator, Identity, Rejection
from bridge.server.endpoints import Endpoints
from bridge.server.identity import SUBJECT
from bridge.server.metrics import Metrics
from bridge.web import listening
from bridge.web.guard import Addressing, address_of, bearer, for_operators
from bridge.web.open_requests import Admissions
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

    async def metadata(scope: Scope, receive: Receive, send: Send) -> None:
        described = authenticator.metadata()
        await (JSONResponse(described) if described else for_agents)(scope, receive, send)

    admissions = Admissions()
    hub.after_reload += [lambda: authenticator.reconfigure(hub.settings), admissions.review]
    async with anyio.create_task_group() as tasks:
        for_agents = _for_agents(hub, Endpoints(tasks, figures), authenticator, admissions)
        # These need no agent's token. A probe says one word, and the metadata tells how to get a token.
        public = [
            AppRoute("/healthz", PlainTextResponse("ok")),
            AppRoute("/readyz", readiness),
            AppRoute("/metrics", for_operators(figures, credentials.operators, admissions, otherwise=for_agents)),
            AppRoute(METADATA_PATH + "{resource:path}", metadata),
        ]
        app = _ignoring_final_slashes(router(*public, otherwise=for_agents))
        log.info("listening", url=f"{own_url}/mcp")
        await listening.serve(Addressing(app, settings.host, settings.public_url, settings.allowed_hosts), listener)


def _ignoring_final_slashes(app: ASGIApp) -> ASGIApp:
    async def trimmed(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, "path": scope["path"].rstrip("/")}, receive, send)

    return trimmed


def _for_agents(hub: Hub, endpoints: Endpoints, authenticator: Authenticator, admissions: Admissions) -> ASGIApp:
    """LiveViewInput a request to the endpoint of the principal whose token it bears."""

    async def authenticated(scope: Scope, receive: Receive, send: Send) -> None:
        token = bearer(headers := Headers(scope=scope))
        who = await authenticator.identify(token)
        if isinstance(who, Rejection):
            hub.refusals.note(who.reason, who.principal, address_of(scope))
        if not isinstance(who, Identity):
            return await who(scope, receive, send)
        # A standing stream ends when the token that opened it expires. Any request ends when its token is revoked.
        is_standing = scope["method"] == "GET" or headers.get("mcp-method") == "subscriptions/listen"
        seconds = who.expires - time.time() if is_standing and who.expires is not None else math.inf
        holds = partial(authenticator.stands_by, token, who)
        app = admissions.admit(endpoints.of(hub.bridges[who.principal]), holds, seconds)
        # Several subjects may share a principal. The SDK binds each session to the one that opened it.
        user = AuthenticatedUser(AccessToken(token="", client_id=who.principal, subject=who.subject or None, scopes=[]))
        return await app({**scope, "user": user, SUBJECT: who.subject}, receive, send)

    return authenticated
