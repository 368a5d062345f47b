"""A request or a socket message that may change something, and the few kinds that are known not to."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal
from urllib.parse import urlsplit

from bridge.base import values
from bridge.base.origins import origin_of

READING_METHODS = ("GET", "HEAD", "OPTIONS")
SOCKET = "WebSocket"
"""Stands for the method of a socket message."""

Carrier = Literal["request", "navigation", "beacon", "socket"]

_LONGEST_PARSED = 1_000_000
_GRAPHQL_KEYS = {"query", "variables", "operationName", "extensions", "id"}
# Engine.IO, plain text, STOMP, MQTT, SignalR and Phoenix.
_KEEP_ALIVE = re.compile(
    rb'[235]|[23]probe|(?i:ping|pong)|\r?\n|\xc0\x00|\{"type":6\}\x1e|\[null,"\d+","phoenix","heartbeat",\{\}\]'
)
# graphql-ws, DDP, Pusher and the like.
_PING_KEYS, _PINGS = ("type", "msg", "event", "op", "action"), ("ping", "pong", "pusher:ping", "pusher:pong")


@dataclass(frozen=True)
class Endpoint:
    """What can be allowed for always."""

    origin: str
    method: str
    path: str
    operation: str = ""
    """The GraphQL operations or JSON-RPC methods in the body, since one path then stands for many things."""


@dataclass(frozen=True)
class Write:
    method: str
    url: str
    body: bytes | None = field(default=b"", repr=False)
    """None if the browser does not show it, as for a stream."""
    content_type: str = ""
    carrier: Carrier = "request"

    @property
    def origin(self) -> str:
        return origin_of(re.sub("^ws", "http", self.url))

    @property
    def address(self) -> tuple[str, str]:
        """Without the query, which a page may vary with each attempt."""
        return self.method, re.split("[?#]", self.url, maxsplit=1)[0]

    @cached_property
    def fingerprint(self) -> bytes | None:
        """The same for writes with the same method, URL and body."""
        if self.body is None:
            return None
        # A socket's query holds the id of its connection.
        url = self.address[1] if self.carrier == "socket" else self.url
        return hashlib.sha256(f"{self.method} {url} ".encode(errors="replace") + self.body).digest()

    @cached_property
    def endpoint(self) -> Endpoint | None:
        """None for a socket message, since allowing its address would allow the whole socket."""
        if self.carrier == "socket":
            return None
        names = [name for message in self._messages if (name := _operation_name(message))]
        return Endpoint(self.origin, self.method, urlsplit(self.url).path, " ".join(sorted(set(names))))

    @property
    def destination(self) -> Endpoint:
        """As a saved tool's contract has it, which also covers sockets."""
        return self.endpoint or Endpoint(self.origin, self.method, urlsplit(self.url).path)

    @property
    def keeps_alive(self) -> bool:
        """Whether it is only a keep-alive frame. Engine.IO also sends its own by POST."""
        if self.body is None or len(self.body) > 100 or not (self.carrier == "socket" or "EIO=" in self.url):
            return False
        return bool(_KEEP_ALIVE.fullmatch(self.body)) or any(map(_is_ping, self._messages))

    @cached_property
    def only_queries(self) -> bool:
        """Whether it holds nothing but GraphQL operations that read."""
        return self.method in ("POST", SOCKET) and bool(self._messages) and all(map(_is_query, self._messages))

    @cached_property
    def _messages(self) -> list[Any]:
        """The body's JSON value, or those of a batch. A GraphQL operation in a socket's envelope is taken out of it."""
        if not self.body or len(self.body) > _LONGEST_PARSED:
            return []
        text = self.body.decode(errors="replace")
        if self.content_type.partition(";")[0].strip() == "application/graphql":
            return [{"query": text}]
        try:
            value = values.loads(text)
        except (ValueError, RecursionError):
            return []
        is_envelope = self.carrier == "socket" and isinstance(value, dict) and value.keys() == {"id", "type", "payload"}
        value = value["payload"] if is_envelope else value
        return value if isinstance(value, list) else [value]


def _is_ping(message: Any) -> bool:
    if not isinstance(message, dict):
        return False
    said = [(key, value) for key, value in message.items() if value not in (None, {})]
    return len(said) == 1 and said[0][0] in _PING_KEYS and said[0][1] in _PINGS


def _operations(message: Any) -> list[Any]:
    """The GraphQL operations that the message may run. Empty if it is not GraphQL."""
    if not (isinstance(message, dict) and isinstance(message.get("query"), str) and message.keys() <= _GRAPHQL_KEYS):
        return []
    import graphql  # It takes a tenth of a second, and most sites never need it.

    with suppress(graphql.GraphQLError, RecursionError):
        parsed = graphql.parse(message["query"], no_location=True).definitions
        found = [each for each in parsed if isinstance(each, graphql.OperationDefinitionNode)]
        return [each for each in found if each.name and each.name.value == message.get("operationName")] or found
    return []


def _is_query(message: Any) -> bool:
    kinds = {each.operation.value for each in _operations(message)}
    return bool(kinds) and "mutation" not in kinds


def _operation_name(message: Any) -> str:
    if operations := _operations(message):
        # An operation with no name goes by its fields, or allowing one would allow every other.
        names = ([each] if each.name else each.selection_set.selections for each in operations)
        return " ".join(node.name.value if getattr(node, "name", None) else "…" for nodes in names for node in nodes)
    if not isinstance(message, dict):
        return ""
    name = message.get("method" if "jsonrpc" in message or "params" in message else "operationName")
    return name if isinstance(name, str) else ""
