"""What the body of a write's reply says, by protocol and markup."""

import re
from contextlib import suppress
from html.parser import HTMLParser
from typing import Any

from bridge.base import values
from bridge.outcomes.types import Reply

_LONGEST_QUOTE = 500
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_HIDING_STYLE = re.compile(
    r"(^|;)(display:none|visibility:hidden|opacity:0|(width|height):[01](px)?|(left|top):-\d{3,}\w*)(!important)?(;|$)"
)


def is_worth_reading(content_type: str, *, redirected: bool) -> bool:
    """The page waits while a body is read, so a stream must not be."""
    kind = _kind(content_type)
    return kind == "application/json" or kind.endswith("+json") or (redirected and kind == "text/html")


def read(content_type: str, body: bytes) -> Reply:
    text = body.decode("utf-8-sig", errors="replace")
    if _kind(content_type) == "text/html":
        return Reply(asks_to_sign_in=_asks_to_sign_in(text))
    try:
        value = values.loads(text)
    except (ValueError, RecursionError):
        return Reply()
    # A list is a batch of replies only by these protocols. Any other is the site's data, such as a list of past jobs.
    is_batch = isinstance(value, list) and all(map(_is_of_a_protocol, value))
    parts = [_read_one(each) for each in (value if is_batch else [value])]
    said = "; ".join(dict.fromkeys(each.rejection for each in parts if each.rejection))
    return Reply(values.shorten(said, _LONGEST_QUOTE), bool(said) and all(each.is_certain for each in parts))


def _kind(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def _is_of_a_protocol(value: Any) -> bool:
    return isinstance(value, dict) and ("jsonrpc" in value or value.keys() <= {"data", "errors", "extensions"})


def _read_one(value: Any) -> Reply:
    if not isinstance(value, dict):
        return Reply()
    errors, flags = value.get("errors") or value.get("error"), [value.get("success"), value.get("ok")]
    if any(flag is False for flag in flags):
        return Reply(_quote(errors or value), is_certain=True)
    if not errors or any(flag is True for flag in flags):
        return Reply()
    # GraphQL sends what did work beside its errors. Outside these protocols, `error` may be a field of a saved record.
    data = value.get("data")
    has_data = any(each is not None for each in data.values()) if isinstance(data, dict) else data is not None
    return Reply(_quote(errors), is_certain=_is_of_a_protocol(value) and not has_data)


def _quote(errors: Any) -> str:
    """The messages alone where there are some, since a stack trace or a token may be beside them."""

    def message(error: Any) -> str:
        text = error.get("message") if isinstance(error, dict) else error
        return text if isinstance(text, str) and text.strip() else values.dumps(error)

    return values.well_formed("; ".join(map(message, errors if isinstance(errors, list) else [errors])))


def _asks_to_sign_in(html: str) -> bool:
    parser = _FieldsByForm()
    # Python 3.11's parser raises this for a marked section that it does not know, such as `<![x[`.
    with suppress(AssertionError):
        parser.feed(html)
    return any(map(_is_for_signing_in, parser.forms))


def _is_for_signing_in(fields: list[dict[str, str]]) -> bool:
    """The same test as `sign-in-fields.js` makes of a page that is drawn."""
    passwords = [each for each in fields if each.get("type") == "password"]
    if passwords:
        return len(passwords) == 1 and "new-password" not in passwords[0].get("autocomplete", "") and len(fields) <= 4
    return len(fields) == 1 and "username" in fields[0].get("autocomplete", "").split()


class _FieldsByForm(HTMLParser):
    """Collects the fields to type in that the markup itself does not hide. Style sheets are not read."""

    def __init__(self) -> None:
        super().__init__()
        self.forms: list[list[dict[str, str]]] = [[]]
        self._open: list[tuple[str, bool]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: (value or "").lower() for name, value in attrs}
        is_hidden = bool(self._open and self._open[-1][1]) or _hides(tag, given)
        is_typed = given.get("type", "text") in ("text", "email", "tel", "password")
        if tag == "input" and is_typed and not is_hidden and given.get("tabindex") != "-1":
            self.forms[-1].append(given)
        if tag == "form":
            self.forms.append([])
        if tag not in _VOID:
            self._open.append((tag, is_hidden))

    def handle_endtag(self, tag: str) -> None:
        if tag == "form":
            self.forms.append([])
        # The search is bounded, so that a page of unclosed tags does not take quadratic time.
        for depth, (name, _) in enumerate(reversed(self._open[-100:]), 1):
            if name == tag:
                del self._open[-depth:]
                break


def _hides(tag: str, given: dict[str, str]) -> bool:
    is_closed = tag == "template" or (tag == "dialog" and "open" not in given)
    style = re.sub(r"\s", "", given.get("style", ""))
    return is_closed or "hidden" in given or given.get("aria-hidden") == "true" or bool(_HIDING_STYLE.search(style))
