"""The checks that come before any route: `Host`, `Origin` and the bearer token."""

import secrets
from collections.abc import Iterable, Mapping
from ipaddress import ip_address
from typing import TypeVar
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bridge.base.origins import is_loopback, origin_of
from bridge.web.open_requests import OpenRequests

T = TypeVar("T")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"error": message}, status, headers)


class HostAndOriginCheck:
    """Refuses DNS rebinding, and requests from any web page but the server's own, even a page in our browser."""

    def __init__(self, app: ASGIApp, bound_to: str, public_url: str | None, allowed_hosts: Iterable[str]) -> None:
        self._app = app
        self._off_loopback = not is_loopback(bound_to)
        self._public_origin = origin_of(public_url or "")
        self._names = {_hostname(each) for each in (*allowed_hosts, bound_to, urlsplit(public_url or "").netloc)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._check(Headers(scope=scope)) or self._app
        await app(scope, receive, send)

    def _check(self, headers: Headers) -> Response | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        name = _hostname(host)
        if not (is_loopback(name) or name in self._names or (self._off_loopback and _is_address(name))):
            return refusal(421, "This Host is not one of the server's. The operator can add it to allowed_hosts.")
        own = (origin_of(f"http://{host}"), origin_of(f"https://{host}"), self._public_origin)
        if origin is not None and not (origin_of(origin) and origin_of(origin) in own):
            return refusal(403, "Requests from other origins are refused.")
        return None


def for_operators(
    app: ASGIApp, operators: Mapping[str, str], open_requests: OpenRequests, *, otherwise: ASGIApp
) -> ASGIApp:
    """A request with an operator's token goes to `app`, which finds the operator's name as `request.user`."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        token = bearer(Headers(scope=scope))
        if (operator := owner_of(token, operators)) is None:
            await otherwise(scope, receive, send)
        else:
            tracked = open_requests.track(app, lambda: operators.get(token) == operator)
            await tracked({**scope, "user": operator}, receive, send)

    return checked


def address_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


def bearer(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def owner_of(token: str, owners: Mapping[str, T]) -> T | None:
    """Looks `token` up without revealing, by timing, how much of it was right."""
    matches = [owner for known, owner in owners.items() if secrets.compare_digest(known.encode(), token.encode())]
    return matches[0] if matches else None


def _hostname(host: str) -> str:
    try:
        return "" if "@" in host or "/" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    """Any IP address is allowed: DNS rebinding needs a name, and probes use addresses that we cannot know."""
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
