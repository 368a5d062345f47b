"""The values that a held write carries, whatever its encoding, and which of them are secret."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.parser import BytesParser
from email.policy import HTTP
from itertools import chain, islice
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from bridge.approvals.readable import Path, leaves
from bridge.approvals.writes import Write
from bridge.base import values
from bridge.base.redaction import HIDDEN, redact
from bridge.base.secret_names import is_secret_name, may_be_secret

LONGEST_TEXT = 500
"""What `redact` keeps of a text."""
_LONGEST_BODY, _MOST_VALUES, _DEEPEST = 2_000_000, 10_000, 20
_MOST_EMBEDDED = 20
# Socket.IO and SockJS put a packet's type before its JSON, and SignalR ends it with a record separator.
_FRAMED = re.compile(r"(?:\d+-?(?:/[^,]*,)?\d*|a)?([\[{].*?)\x1e?", re.DOTALL)
_FORM_ENCODED = re.compile(r"[\w.%\[\]+-]+=[^&\s]*(&[\w.%\[\]+-]+=[^&\s]*)*")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1d]|\x00(?!\s*$)")
# The name in `name: value`, `"name": "value"`, `name=value` and `<name>value`.
_NAMED_IN_TEXT = re.compile(r"""(?<![\w.-])([\w.-]+)["']? ?[:=>]\s*""")
_NAMING, _HOLDING = ("name", "key", "field", "id", "label", "type"), ("value", "values", "val", "text")
_FORGERY_TOKEN = re.compile(r"csrf|xsrf|(?<!an)nonce|^__VIEWSTATE|^__EVENTVALIDATION", re.IGNORECASE)
_OPAQUE = re.compile(r"\S{12,}|\d{4,}")


@dataclass(frozen=True)
class Value:
    path: Path
    value: Any
    is_file: bool = False
    """Then `value` is the file's name."""
    size: int = 0
    named: str = ""
    """The name that stands beside it, as in {"name": "password", "value": …}."""


@dataclass(frozen=True)
class Content:
    values: list[Value]
    unread: str = ""
    """What else it carries, in the bridge's words."""


@dataclass(frozen=True)
class Known:
    """What the page has told us of the values, which a request's own names may not."""

    secret_names: Collection[str] = ()
    secrets: Collection[str] = ()
    typed: Collection[str] = ()
    """Typed by the agent into fields that take no secret."""


def content_of(write: Write) -> Content:
    # A socket's query belongs to its connection, and not to this message.
    query = "" if write.carrier == "socket" else urlsplit(write.url).query
    body = _body(write)
    found = list(islice(chain(body.values, _form_values(query)), _MOST_VALUES + 1))
    return Content(found[:_MOST_VALUES], "still more, too many to count" if found[_MOST_VALUES:] else body.unread)


def hidden(each: Value, known: Known) -> Any:
    """Its value with secrets taken out, and cut to `LONGEST_TEXT`. HIDDEN if all of it is secret."""
    given = each.value
    if given is None or isinstance(given, bool | dict | list) or given == "":
        return given
    text, names = str(given), [key for key in (*each.path, each.named) if isinstance(key, str) and key]
    if any(name in known.secret_names or _is_secret(name) for name in names):
        return HIDDEN
    if any(_same(text, secret) for secret in known.secrets):
        return HIDDEN
    if text in known.typed:
        return values.shorten(text, LONGEST_TEXT) if isinstance(given, str) else given
    # A name such as "key" or "account number" is as often what a person most needs to see.
    if _OPAQUE.fullmatch(text) and any(may_be_secret(name, text) for name in names[-2:]):
        return HIDDEN
    # Digits alone are as often a time or an id, and a card's number can be told from those.
    if re.fullmatch("[1-9][0-9]{12,18}", text) and not any(secret in text for secret in known.secrets):
        return HIDDEN if redact(int(text)) == HIDDEN else given
    return without_secrets(given, known) if isinstance(given, str) else redact(given)


def without_secrets(text: str, known: Known) -> str:
    for secret in known.secrets:
        text = text.replace(secret, HIDDEN) if len(secret) > 2 else text
    lines = (_without_named_secret(line) for line in text[: 4 * LONGEST_TEXT].split("\n"))
    # The first character keeps `redact` from reading the text as JSON.
    return str(redact("\0 " + "\n".join(lines))).removeprefix("\0 ")


def _without_named_secret(line: str) -> str:
    named = (each for each in _NAMED_IN_TEXT.finditer(line) if each.end() < len(line))
    found = next((each for each in named if _is_secret(each[1])), None)
    return line[: found.end()] + HIDDEN if found else line


def _is_secret(name: str) -> bool:
    return is_secret_name(name) or bool(_FORGERY_TOKEN.search(name))


def _same(one: str, other: str) -> bool:
    """Pages take the gaps out of a card number or a code before they send it."""
    return re.sub(r"[\s-]", "", one) == re.sub(r"[\s-]", "", other)


def _body(write: Write) -> Content:
    body, kind = write.body, write.content_type.partition(";")[0].strip().lower()
    if body is None:
        return Content([], "content that the browser does not show, such as a file")
    if len(body) > _LONGEST_BODY:
        return Content([], f"{len(body):,} bytes, too many to show")
    if kind == "multipart/form-data" and (parts := list(islice(_parts(write.content_type, body), _MOST_VALUES + 1))):
        return Content(parts)
    if (text := _as_text(body)) is None:
        if inner := list(islice(_embedded_values(body), _MOST_VALUES + 1)):
            return Content(inner, f"{len(body):,} bytes in all, of which some are not text")
        return Content([], f"{len(body):,} bytes that are not text")
    if kind == "application/graphql":
        return Content(list(_json_values({"query": text})))
    if (framed := _FRAMED.fullmatch(text.strip(" \r\n"))) and (parsed := _as_json(framed[1])) is not None:
        return Content(list(islice(_json_values(parsed), _MOST_VALUES + 1)))
    if kind == "application/x-www-form-urlencoded" or _FORM_ENCODED.fullmatch(text):
        return Content(list(islice(_form_values(text), _MOST_VALUES + 1)))
    return Content([Value((), text)] if text else [])


def _embedded_values(body: bytes) -> Iterator[Value]:
    """Binary protocols often have JSON objects between their lengths and offsets."""
    text, position = body.decode(errors="replace"), 0
    for _ in range(_MOST_EMBEDDED):
        if (start := text.find('{"', position)) < 0:
            return
        position = start + 1
        with suppress(ValueError, RecursionError):
            _, position = json.JSONDecoder().raw_decode(text, start)
            yield from _json_values(_as_json(text[start:position]))


def _as_text(data: bytes) -> str | None:
    with suppress(UnicodeError):
        return None if _CONTROL.search(text := data.decode()) else text
    return None


def _as_json(text: str) -> Any:
    """The object or list that the text spells, or None."""
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return None if values.deeper_than(_DEEPEST, parsed := values.loads(text)) else parsed
    return None


def _form_values(text: str) -> Iterator[Value]:
    for key, given in parse_qsl(text, keep_blank_values=True):
        if not given and len(key) > 24:  # A bare token, which has no name to judge it by.
            yield Value((), HIDDEN)
        elif not given and key.isdecimal():  # Such as the time, which keeps a reply out of caches.
            yield Value(("query",), key)
        else:
            yield from _json_values(given, (key,))


def _parts(content_type: str, body: bytes) -> Iterator[Value]:
    with suppress(ValueError, LookupError, RecursionError):
        message = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
        for part in message.iter_parts():
            disposition, data = part["content-disposition"], part.get_payload(decode=True)
            path = (disposition.params.get("name", "") if disposition else "",)
            data = data if isinstance(data, bytes) else b""
            if (file := part.get_filename()) or (text := _as_text(data)) is None:
                yield Value(path, file or "", is_file=True, size=len(data))
            else:
                yield from _json_values(text, path)


def _json_values(given: Any, start: Path = ()) -> Iterator[Value]:
    """JSON that is inside a text is taken apart too, or its secrets would have no names."""
    plain = _with_graphql_read(given)
    for path, leaf in leaves(plain):
        whole = (*start, *path)
        if isinstance(leaf, str) and len(whole) < _DEEPEST and (inner := _as_json(leaf)):
            yield from _json_values(inner, (*whole, name) if (name := _name_beside(plain, path)) else whole)
        elif whole or leaf:
            yield Value(whole, leaf, named=_name_beside(plain, path))


def _name_beside(root: Any, path: Path) -> str:
    """For {"name": "password", "value": …} and ["password", …]."""
    names, holder = [], root
    for key in path:
        if isinstance(key, int):
            names += [holder[0]] if key == 2 == len(holder) else []
        elif key in _HOLDING:
            names += [holder.get(each) for each in _NAMING]
        holder = holder[key - 1 if isinstance(key, int) else key]
    return next((name for name in names if isinstance(name, str) and len(name) <= 40 and _is_secret(name)), "")


def _with_graphql_read(given: Any) -> Any:
    """A message, a batch or a socket's envelope, with each GraphQL document replaced by what it calls, with what."""
    if isinstance(given, list):
        return [_graphql_calls(each) for each in given]
    if isinstance(given, dict) and "payload" in given:
        return given | {"payload": _graphql_calls(given["payload"])}
    return _graphql_calls(given)


def _graphql_calls(message: Any) -> Any:
    if not (isinstance(message, dict) and isinstance(message.get("query"), str) and "{" in message["query"]):
        return message
    import graphql  # It takes a tenth of a second, and most sites never need it.

    calls: list[dict[str, Any]] = []
    variables = dict(message["variables"]) if isinstance(message.get("variables"), dict) else {}

    class Reader(graphql.Visitor):
        def enter_variable_definition(self, node: Any, *_: Any) -> None:
            default = node.default_value and graphql.value_from_ast_untyped(node.default_value)
            variables.setdefault(node.variable.name.value, default)

        def enter_field(self, node: Any, *_: Any) -> None:
            if node.arguments or id(node) in outermost:
                arguments = node.arguments or ()
                given = {each.name.value: graphql.value_from_ast_untyped(each.value, variables) for each in arguments}
                calls.append({"action": node.name.value, **({"with": given} if given else {})})

    try:
        document = graphql.parse(message["query"], no_location=True)
        outermost = set(map(id, _outermost_fields(document.definitions)))
        graphql.visit(document, Reader())
    except (graphql.GraphQLError, RecursionError):
        return message
    rest = {key: each for key, each in message.items() if key not in ("query", "variables", "operationName")}
    return (calls[0] if len(calls) == 1 else {"steps": calls}) | ({"also": rest} if rest else {})


def _outermost_fields(definitions: Sequence[Any]) -> Iterator[Any]:
    """Those say what an operation does. A field inside one, unless it has arguments, only picks a part of the reply."""
    fragments = {each.name.value: each for each in definitions if each.kind == "fragment_definition"}
    waiting = [each for each in definitions if each.kind == "operation_definition"]
    while waiting:
        for each in waiting.pop().selection_set.selections:
            if each.kind == "field":
                yield each
            elif inner := each if each.kind == "inline_fragment" else fragments.pop(each.name.value, None):
                waiting.append(inner)
