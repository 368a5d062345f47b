"""Serves the Kiln site, with sign-in and orders kept in memory."""

import json
import re
import secrets
import selectors
import socket
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from socketserver import TCPServer

__all__ = ["running_shop"]

_SITE = Path(__file__).with_name("site")
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_PASSWORD = "kiln"
_CODE = "246810"
_MAX_VISITORS = 256
_MAX_ORDERS = 100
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
    account: str | None
    refunded: bool = False

    def describe(self) -> _Json:
        status = "refunded" if self.refunded else "paid"
        gift = {"to": self.to} if self.to else {}
        return {"order": self.number, "total": self.total, "courses": self.courses, "status": status, **gift}


@dataclass
class _Visitor:
    token: str = field(default_factory=secrets.token_urlsafe)
    email: str | None = None
    unverified_email: str | None = None
    orders: deque[_Order] = field(default_factory=lambda: deque(maxlen=_MAX_ORDERS))

    def own_orders(self) -> list[_Order]:
        if self.email is None:
            raise _Refusal("Nobody is signed in. Sign in on the account page first.", HTTPStatus.FORBIDDEN)
        return [order for order in self.orders if order.account == self.email]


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
        self._numbers = count(1001)
        self._lock = threading.Lock()
        self._routes: dict[str, Callable[[_Visitor, _Json], _Json]] = {
            "GET /api/account": self._account,
            "GET /api/orders": self._orders,
            "POST /api/sign-in": self._sign_in,
            "POST /api/verify": self._verify,
            "POST /api/sign-out": self._sign_out,
            "POST /api/checkout": self._checkout,
            "POST /api/gift": self._gift,
            "POST /api/refund": self._refund,
        }

    def answer(self, route: str, token: str, body: _Json) -> tuple[_Json, str]:
        """Return the answer, and the token that the visitor holds from now on."""
        if route not in self._routes:
            raise _Refusal("There is no such page.", HTTPStatus.NOT_FOUND)
        with self._lock:
            visitor = self._visitors.get(token) or _Visitor()
            result = self._routes[route](visitor, body)
            self._visitors.pop(token, None)
            self._visitors[visitor.token] = visitor
            if len(self._visitors) > _MAX_VISITORS:
                self._visitors.popitem(last=False)
            return result, visitor.token

    def _account(self, visitor: _Visitor, body: _Json) -> _Json:
        return {"signedIn": True, "email": visitor.email} if visitor.email else {"signedIn": False}

    def _orders(self, visitor: _Visitor, body: _Json) -> _Json:
        return {"orders": [order.describe() for order in visitor.own_orders()]}

    def _sign_in(self, visitor: _Visitor, body: _Json) -> _Json:
        email = _email(body)
        if body.get("password") != _PASSWORD:
            raise _Refusal(f"That password is wrong. It is “{_PASSWORD}”.", HTTPStatus.FORBIDDEN)
        visitor.unverified_email = email
        return {}

    def _verify(self, visitor: _Visitor, body: _Json) -> _Json:
        if visitor.unverified_email is None:
            raise _Refusal("This sign-in has expired. Reload the page to start again.", HTTPStatus.FORBIDDEN)
        if body.get("code") != _CODE:
            raise _Refusal(f"That code is wrong. It is {_CODE}.", HTTPStatus.FORBIDDEN)
        visitor.email, visitor.unverified_email = visitor.unverified_email, None
        # Whoever knew the guest's token must not be signed in too.
        visitor.token = secrets.token_urlsafe()
        for order in visitor.orders:
            order.account = order.account or visitor.email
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
        order = next((order for order in visitor.own_orders() if order.number == body.get("order")), None)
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
        order = _Order(f"K-{next(self._numbers)}", courses, total, to, visitor.email)
        visitor.orders.append(order)
        return order


class _Handler(BaseHTTPRequestHandler):
    server: "_Server"
    # Browsers open spare connections and never use them; each one holds a thread.
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *args: object, **kwargs: object) -> None:
        pass

    def do_GET(self) -> None:
        file = self.server.files.get(self.path.partition("?")[0])
        if file:
            self._send(HTTPStatus.OK, file.suffix, file.read_bytes())
        else:
            self._call_api()

    def do_POST(self) -> None:
        self._call_api()

    def _call_api(self) -> None:
        # SimpleCookie drops the whole header over one odd cookie, and every local port shares a cookie jar.
        cookie = re.search(rf"(?:^|;\s*){self.server.cookie}=([\w-]+)", self.headers.get("Cookie", ""))
        held = cookie[1] if cookie else ""
        try:
            body = self._read_body() if self.command == "POST" else {}
            result, token = self.server.shop.answer(f"{self.command} {self.path}", held, body)
        except _Refusal as refusal:
            self._send(refusal.status, ".json", json.dumps({"error": str(refusal)}).encode())
        else:
            self._send(HTTPStatus.OK, ".json", json.dumps(result).encode(), token if token != held else None)

    def _read_body(self) -> _Json:
        with suppress(ValueError, RecursionError):
            length = int(self.headers.get("Content-Length", ""))
            body = json.loads(self.rfile.read(length)) if 0 <= length <= _MAX_BODY else None
            # Another site cannot send this media type without a preflight, which gets no consent here.
            if isinstance(body, dict) and self.headers.get_content_type() == "application/json":
                return body
        raise _Refusal(f"Send a JSON object of at most {_MAX_BODY} bytes, as application/json.")

    def _send(self, status: HTTPStatus, suffix: str, content: bytes, token: str | None = None) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{_MEDIA_TYPES[suffix]}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-cache")
        self.send_header("X-Content-Type-Options", "nosniff")
        if token:
            self.send_header("Set-Cookie", f"{self.server.cookie}={token}; Path=/; HttpOnly; SameSite=Lax")
        self.end_headers()
        self.wfile.write(content)


class _Server(ThreadingHTTPServer):
    # A page load opens more connections at once than the default backlog of 5 holds.
    request_queue_size = 64

    def __init__(self, port: int) -> None:
        self.shop = _Shop()
        known = (file for file in _SITE.rglob("*") if file.suffix in _MEDIA_TYPES)
        self.files = {f"/{file.relative_to(_SITE).as_posix()}": file for file in known} | {"/": _SITE / "index.html"}
        super().__init__(("127.0.0.1", port), _Handler)
        self.cookie = f"kiln_session_{self.server_address[1]}"
        """A cookie belongs to a host, whatever its port, and another shop may be running there."""

    def server_bind(self) -> None:
        # HTTPServer looks up the host's name here, which can take seconds on macOS.
        TCPServer.server_bind(self)

    def serve_until_readable(self, stop: socket.socket) -> None:
        """Unlike `serve_forever`, this does not poll: it sleeps while idle and stops at once."""
        with selectors.DefaultSelector() as selector:
            selector.register(self, selectors.EVENT_READ)
            selector.register(stop, selectors.EVENT_READ)
            while all(key.fileobj is not stop for key, _ in selector.select()):
                self.handle_request()


@contextmanager
def running_shop(port: int = 0) -> Iterator[str]:
    """Serve a fresh shop on 127.0.0.1 and yield its address. Port 0 picks a free one."""
    stop, trigger = socket.socketpair()
    with stop, trigger, _Server(port) as server:
        thread = threading.Thread(target=server.serve_until_readable, args=(stop,), name="kiln", daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            trigger.send(b"\0")
            thread.join()
