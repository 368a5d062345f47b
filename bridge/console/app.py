"""The console's server: the checks that every request passes, and the page's files."""

import socket
from collections.abc import Awaitable, Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bridge.base.log import log
from bridge.base.waiting import first
from bridge.config.tokens import Credentials
from bridge.console import link, sockets
from bridge.console.api import ROUTES, Api, Refusal
from bridge.console.timeline import Timeline
from bridge.runtime.hub import Hub
from bridge.runtime.refused_tokens import Refusals
from bridge.web import listening
from bridge.web.guard import HostAndOriginCheck, address_of, bearer, for_operators, refusal
from bridge.web.open_requests import OpenRequests
from bridge.web.routing import AppRoute, router

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


async def serve(hub: Hub, credentials: Credentials, listener: socket.socket) -> None:
    url = (hub.settings.console_url or listening.address(listener)).rstrip("/") + "/"
    if hasattr(socket, "TCP_NOTSENT_LOWAT"):  # Without it, the kernel queues seconds of old pictures for a slow viewer.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 16_384)
    timeline = Timeline(hub)
    with link.operators(credentials, url, listener.getsockname()[1]) as (operators, link_file):
        app = _console(hub, Api(hub, timeline), operators)
        log.info("console", url=url, **({"link_file": str(link_file)} if link_file else {}))
        await first(timeline.run, partial(listening.serve, app, listener, sockets.MESSAGE_BYTES))


def _console(hub: Hub, api: Api, operators: Mapping[str, str]) -> ASGIApp:
    settings, open_requests = hub.settings, OpenRequests()
    hub.after_reload.append(open_requests.end_revoked)
    actions = [AppRoute(path, _action(partial(handler, api)), [method]) for (method, path), handler in ROUTES.items()]
    private = for_operators(
        router(*actions, otherwise=refusal(404, "The console has no such route.")),
        operators,
        open_requests,
        otherwise=partial(_refuse_token, hub.refusals),
    )
    routes = router(*_files(), otherwise=sockets.over_sockets(private))
    app = _under_prefix(urlsplit(settings.console_url or "").path.rstrip("/"), routes)
    return _with_security_headers(HostAndOriginCheck(app, settings.host, settings.console_url, settings.allowed_hosts))


async def _refuse_token(refusals: Refusals, scope: Scope, receive: Receive, send: Send) -> None:
    if bearer(Headers(scope=scope)):  # A request with no token is usually a browser looking for an icon.
        refusals.note("console", "", address_of(scope))
    await refusal(401, "The console takes an operator's token.", {"WWW-Authenticate": "Bearer"})(scope, receive, send)


def _files() -> Iterator[AppRoute]:
    for file in (Path(__file__).parent / "page").iterdir():
        if file.suffix in _TYPES:
            content = Response(file.read_bytes(), media_type=_TYPES[file.suffix])
            yield AppRoute("/" + file.name.removesuffix("index.html"), content, ["GET", "HEAD"])


def _action(handler: Callable[[Request, str], Awaitable[ASGIApp]]) -> ASGIApp:
    async def act(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            response = await handler(request, request.user)
        except Refusal as refused:
            response = refusal(refused.status, str(refused))
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    return act


def _under_prefix(prefix: str, app: ASGIApp) -> ASGIApp:
    """A proxy may pass the prefix on, or strip it. Routes match either way once it is the `root_path`."""

    async def rooted(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] == prefix:  # The page's relative URLs need the slash.
            await RedirectResponse(f"{prefix}/")(scope, receive, send)
        else:
            await app({**scope, "root_path": prefix}, receive, send)

    return rooted


def _with_security_headers(app: ASGIApp) -> ASGIApp:
    async def secured(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await app(scope, receive, with_headers)

    return secured
