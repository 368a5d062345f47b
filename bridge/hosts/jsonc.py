"""Editing JSON with comments and trailing commas, so that every byte outside the edit survives.

Comments and trailing commas are blanked out with spaces. What remains is plain JSON with the same offsets,
so the standard decoder can check it and find the span of each value, and the edit is made in the original.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENTS = re.compile(rf"{_STRING}|(?P<blank>//[^\r\n]*|/\*(?s:.*?)\*/)|/\*(?s:.*)")
_TRAILING_COMMAS = re.compile(rf"{_STRING}|[\[{{]\s*+,|(?P<blank>,)(?=\s*+[\]}}])")
_TOKEN = re.compile(r"[^\s,:]")
_NEWLINE = re.compile(r"\r\n|\n|\r")


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


@dataclass(frozen=True)
class _Member:
    key: str
    start: int
    value_start: int
    end: int
    comma: int | None


@dataclass(frozen=True)
class _Object:
    opening: int
    closing: int
    members: list[_Member]

    def find(self, key: str) -> _Member | None:
        # Of two members with one key, the hosts read the last.
        return next((member for member in reversed(self.members) if member.key == key), None)


def load(text: str) -> Any:
    """The value of `text`. One that holds nothing but comments is an empty object."""
    plain = _blank(_TRAILING_COMMAS, _blank(_COMMENTS, text))
    return _DECODER.decode(plain) if plain.strip() else {}


def without_comments(text: str) -> str:
    return _blank(_COMMENTS, text)


def dump(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def put(text: str, path: Sequence[str], value: Any) -> str:
    """`text` with `value` at `path`. The objects that lead to it must exist."""
    if not _blank(_COMMENTS, text).strip():
        newline = _newline(text)
        text += ("" if not text or text.endswith(newline) else newline) + "{}" + newline
    parent = _locate(text, path[:-1])
    if member := parent.find(path[-1]):
        indent = _indent_before(text, member.start)
        return text[: member.value_start] + _render(text, value, indent) + text[member.end :]
    return _append(text, parent, path[-1], value)


def remove(text: str, path: Sequence[str]) -> str:
    """`text` without the member at `path`. Comments around the member stay."""
    while member := (parent := _locate(text, path[:-1])).find(path[-1]):
        text = _cut(text, parent, member)
    return text


def prune(text: str, path: Sequence[str]) -> str:
    """`text` without the object at `path`, if there is nothing in it, not even a comment."""
    found = _locate(text, path)
    return text if text[found.opening + 1 : found.closing].strip() else remove(text, path)


def _blank(pattern: re.Pattern[str], text: str) -> str:
    # Line breaks stay, so that the decoder's errors name the right line.
    return pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]) if match["blank"] else match[0], text)


def _locate(text: str, path: Sequence[str]) -> _Object:
    with_commas = _blank(_COMMENTS, text)
    plain = _blank(_TRAILING_COMMAS, with_commas)

    def next_token(position: int) -> int:
        return next(_TOKEN.finditer(plain, position)).start()

    def scan(opening: int) -> _Object:
        members = []
        start = next_token(opening + 1)
        while plain[start] != "}":
            key, key_end = _DECODER.raw_decode(plain, start)
            value_start = next_token(key_end)
            end = _DECODER.raw_decode(plain, value_start)[1]
            following = next_token(end)
            comma = with_commas.find(",", end, following)
            members.append(_Member(key, start, value_start, end, comma if comma >= 0 else None))
            start = following
        return _Object(opening, start, members)

    found = scan(next_token(0))
    for key in path:
        found = scan({member.key: member.value_start for member in found.members}[key])
    return found


def _append(text: str, parent: _Object, key: str, value: Any) -> str:
    newline, last = _newline(text), parent.members[-1] if parent.members else None
    # The new member goes below any closing comments, which keeps each comment beside what it describes.
    at = len(text[: parent.closing].rstrip())
    line_break = _NEWLINE.search(text, at, parent.closing)
    at = line_break.start() if line_break else at
    name = json.dumps(key, ensure_ascii=False)
    if last and not line_break:
        added = f" {name}: {_render(text, value, None)}"
    else:
        outer = re.split(r"\S", _line_before(text, parent.opening))[0]
        indent = _indent_before(text, last.start) if last else None
        indent = outer + _indent_unit(text) if indent is None else indent
        added = f"{newline}{indent}{name}: {_render(text, value, indent)}" + ("" if line_break else newline + outer)
    if last is None:
        return text[:at] + added + text[at:]
    if last.comma is not None:
        return f"{text[:at]}{added},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{added}{text[at:]}"


def _cut(text: str, parent: _Object, member: _Member) -> str:
    start, end = member.start, member.end
    comma = member.comma
    if comma is None and len(parent.members) > 1:
        comma = parent.members[-2].comma
    if comma is not None:
        text = text[:comma] + text[comma + 1 :]
        if comma < start:
            start, end = start - 1, end - 1
    before, after = text[:start].rstrip(" \t"), text[end:]
    # The line break before the member goes only with a whole line: it may be what ends a // comment.
    if _NEWLINE.match(after.lstrip(" \t")):
        before = before.removesuffix("\n").removesuffix("\r")
    elif before.endswith(("\n", "\r")):
        before = text[:start]
    if not before[parent.opening + 1 :].strip() and after.lstrip().startswith("}"):
        return before.rstrip() + after.lstrip()
    return before + after


def _render(text: str, value: Any, indent: str | None) -> str:
    """`value` in the style of `text`; on one line where there is no `indent` to follow."""
    if indent is None:
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value, indent=_indent_unit(text), ensure_ascii=False).replace("\n", _newline(text) + indent)


def _newline(text: str) -> str:
    return match[0] if (match := _NEWLINE.search(text)) else "\n"


def _indent_unit(text: str) -> str:
    return match[1] if (match := re.search(r'[\r\n]([ \t]++)"', text)) else "  "


def _line_before(text: str, position: int) -> str:
    return text[max(text.rfind("\n", 0, position), text.rfind("\r", 0, position)) + 1 : position]


def _indent_before(text: str, position: int) -> str | None:
    """The white space before `position`, if nothing else comes before it on its line."""
    line = _line_before(text, position)
    return None if line.strip() else line
