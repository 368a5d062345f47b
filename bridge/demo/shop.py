"""Serves the Kiln site, with sign-in and orders kept in memory."""

import json
import re
import secrets
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from itertools import count
from pathlib import Path

import uvicorn  # noqa: F401  # Otherwise the shop's thread would import it while the bridge's thread does.
from anyio.from_thread import start_blocking_portal
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bridge.base import values
from bridge.demo import supplies
from bridge.web import listening

__all__ = ["running_shop"]

_SITE = Path(__file__).with_name("site")
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}
_PASSWORD = "kiln"
_CODE = "246810"
_MAX_VISITORS = 256
_MAX_ORDERS = 1000
_MAX_BODY = 8192

_Json = dict[str, object]


class _Refusal(Exception):
    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class _Order:
    number: str
    courses: list[str]
    total: int
    to: str | None
    owner: "str | _Visitor"
    """An account's email, or the guest who placed it, until they sign in."""
    refunded: bool = False

    def describe(self) -> _Json:
        status = "refunded" if self.refunded else "paid"
        gift = {"to": self.to} if self.to else {}
        return {"order": self.number, "total": self.total, "courses": self.courses, "status": status, **gift}


@dataclass(eq=False)
class _Visitor:
    token: str = field(default_factory=secrets.token_urlsafe)
    email: str | None = None
    unverified_email: str | None = None


_Action = Callable[[_Visitor, _Json], _Json]


def _email(body: _Json) -> str:
    email = body.get("email")
    if not isinstance(email, str) or len(email) > 254 or not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise _Refusal("Give an email address, such as you@example.com.")
    return email


class _Shop:
    def __init__(self) -> None:
        catalogue = json.loads((_SITE / "courses.json").read_bytes())
        self._prices: dict[str, int] = {course["id"]: course["price"] for course in catalogue}
        self._visitors: OrderedDict[str, _Visitor] = OrderedDict()
        self._placed: deque[_Order] = deque(maxlen=_MAX_ORDERS)
        self._numbers = count(1001)
        self.routes: list[tuple[str, str, _Action]] = [
            ("GET", "/api/account", self._account),
            ("GET", "/api/orders", self._orders),
            ("POST", "/api/sign-in", self._sign_in),
            ("POST", "/api/verify", self._verify),
            ("POST", "/api/sign-out", self._sign_out),
            ("POST", "/api/checkout", self._checkout),
            ("POST", "/api/gift", self._gift),
            ("POST", "/api/refund", self._refund),
        ]

    def answer(self, action: _Action, token: str, body: _Json) -> tuple[_Json, str]:
        """Return the answer, and the token that the visitor holds from now on."""
        visitor = self._visitors.get(token) or _Visitor()
        result = action(visitor, body)
        self._visitors.pop(token, None)
        self._visitors[visitor.token] = visitor
        if len(self._visitors) > _MAX_VISITORS:
            self._visitors.popitem(last=False)
        return result, visitor.token

    def _account(self, visitor: _Visitor, body: _Json) -> _Json:
        return {"signedIn": True, "email": visitor.email} if visitor.email else {"signedIn": False}

    def _orders(self, visitor: _Visitor, body: _Json) -> _Json:
        return {"orders": [order.describe() for order in self._orders_of(visitor)]}

    def _sign_in(self, visitor: _Visitor, body: _Json) -> _Json:
        email = _email(body)
        if body.get("password") != _PASSWORD:
            raise _Refusal(f"That password is wrong. It is “{_PASSWORD}”.", HTTPStatus.FORBIDDEN)
        visitor.unverified_email = email.lower()
        return {}

    def _verify(self, visitor: _Visitor, body: _Json) -> _Json:
        if visitor.unverified_email is None:
            raise _Refusal("This sign-in has expired. Reload the page to start again.", HTTPStatus.FORBIDDEN)
        if body.get("code") != _CODE:
            raise _Refusal(f"That code is wrong. It is {_CODE}.", HTTPStatus.FORBIDDEN)
        visitor.email, visitor.unverified_email = visitor.unverified_email, None
        # Whoever knew the guest's token must not be signed in too.
        visitor.token = secrets.token_urlsafe()
        for order in self._placed:
            if order.owner is visitor:
                order.owner = visitor.email
        return self._account(visitor, body)

    def _sign_out(self, visitor: _Visitor, body: _Json) -> _Json:
        visitor.email = visitor.unverified_email = None
        return self._account(visitor, body)

    def _checkout(self, visitor: _Visitor, body: _Json) -> _Json:
        name = body.get("name")
        if not isinstance(name, str) or not name.strip():
            raise _Refusal("Give the name to put on the order.")
        _email(body)
        order = self._place(visitor, body, to=None)
        return {"order": order.number, "total": order.total, "courses": order.courses}

    def _gift(self, visitor: _Visitor, body: _Json) -> _Json:
        order = self._place(visitor, body, to=_email(body))
        return {"order": order.number, "to": order.to}

    def _refund(self, visitor: _Visitor, body: _Json) -> _Json:
        order = next((order for order in self._orders_of(visitor) if order.number == body.get("order")), None)
        if order is None:
            raise _Refusal("This account has no such order. my_orders lists the numbers.", HTTPStatus.NOT_FOUND)
        if order.refunded:
            raise _Refusal(f"Order {order.number} is already refunded.", HTTPStatus.CONFLICT)
        order.refunded = True
        return order.describe()

    def _place(self, visitor: _Visitor, body: _Json, to: str | None) -> _Order:
        wanted = body.get("courses")
        if not isinstance(wanted, list) or not wanted or any(str(course) not in self._prices for course in wanted):
            raise _Refusal(f"An order needs one or more of these courses: {', '.join(self._prices)}.")
        courses = list(dict.fromkeys(wanted))
        total = sum(self._prices[course] for course in courses)
        order = _Order(f"K-{next(self._numbers)}", courses, total, to, visitor.email or visitor)
        self._placed.append(order)
        return order

    def _orders_of(self, visitor: _Visitor) -> list[_Order]:
        if visitor.email is None:
            raise _Refusal("Nobody is signed in. Sign in on the account page first.", HTTPStatus.FORBIDDEN)
        return [order for order in self._placed if order.owner == visitor.email]


async def _read_body(request: Request) -> _Json:
    # Another site cannot send this media type without a CORS preflight, which the shop never grants.
    is_json = request.headers.get("content-type", "").partition(";")[0].strip().lower() == "application/json"
    with suppress(ValueError, ClientDisconnect):
        if is_json and int(request.headers.get("content-length", "")) <= _MAX_BODY:
            body = values.loads((await request.body()).decode())
            if isinstance(body, dict):
                return body
    raise _Refusal(f"Send a JSON object of at most {_MAX_BODY} bytes, as application/json.")


def _app(cookie: str) -> Starlette:
    shop = _Shop()

    async def call_api(action: _Action, request: Request) -> Response:
        held = request.cookies.get(cookie, "")
        result, token = shop.answer(action, held, await _read_body(request) if request.method == "POST" else {})
        response = JSONResponse(result, headers=_HEADERS)
        if token != held:
            response.set_cookie(cookie, token, httponly=True, samesite="lax")
        return response

    routes = [Route(path, partial(call_api, action), methods=[method]) for method, path, action in shop.routes]
    routes += supplies.routes(_read_body)
    # StaticFiles would take media types from Windows' registry, where .js is often text/plain, which breaks modules.
    for file in _SITE.rglob("*"):
        if file.suffix in _MEDIA_TYPES:
            content = Response(file.read_bytes(), headers=_HEADERS, media_type=_MEDIA_TYPES[file.suffix])
            path = f"/{file.relative_to(_SITE).as_posix()}"
            routes += [Route(each, content, methods=["GET"]) for each in {path, path.removesuffix("index.html")}]
    missing = JSONResponse({"error": "There is no such page."}, HTTPStatus.NOT_FOUND, _HEADERS)
    return Starlette(
        routes=routes,
        exception_handlers={404: lambda *_: missing, 405: lambda *_: missing, _Refusal: lambda _, why: _refused(why)},
    )


def _refused(refusal: _Refusal) -> Response:
    return JSONResponse({"error": str(refusal)}, refusal.status, _HEADERS)


@contextmanager
def running_shop(port: int = 0) -> Iterator[str]:
    """Serve a fresh shop from a thread, on that port of 127.0.0.1 or a free one, and yield its address."""
    with listening.bind("127.0.0.1", port, "--port") as listener, start_blocking_portal(name="kiln") as portal:
        # A cookie belongs to a host, whatever its port, and another shop may be running on this host.
        app = _app(cookie=f"kiln_session_{listener.getsockname()[1]}")
        url, serving = f"{listening.address(listener)}/", portal.start_task_soon(listening.serve, app, listener)
        try:
            yield url
        finally:
            serving.cancel()
