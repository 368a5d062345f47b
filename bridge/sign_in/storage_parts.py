"""Local storage and IndexedDB, in parts that are kept whole or left out whole."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from bridge.base import limits
from bridge.base.values import JsonObject

_DROPPED = object()
_RECORD_KEYS = frozenset(("key", "keyEncoded", "value", "valueEncoded"))


@dataclass(frozen=True)
class Part:
    """One database, or an origin's local storage. Half a database could tell its app that all of it is there."""

    origin: str
    database: str | None
    size: float
    """The bytes that the part counts for against the limit."""
    text: str = field(repr=False)
    """The part's JSON in a Playwright storage state. Parsed, it would take ten times the memory."""


def parts_of(origins: Iterable[JsonObject]) -> list[Part]:
    parts = []
    for each in origins:
        parts += [_part(each["origin"], None, each["localStorage"])] if each["localStorage"] else []
        parts += [_part(each["origin"], database["name"], database) for database in each.get("indexedDB", [])]
    return parts


def origins_of(parts: Iterable[Part]) -> list[JsonObject]:
    origins: dict[str, JsonObject] = {}
    for part in parts:
        entry = origins.setdefault(part.origin, {"origin": part.origin, "localStorage": [], "indexedDB": []})
        if part.database is None:
            entry["localStorage"] = json.loads(part.text)
        else:
            entry["indexedDB"].append(json.loads(part.text))
    return list(origins.values())


def within(limit: int, parts: Iterable[Part]) -> tuple[list[Part], list[Part]]:
    """Splits parts into kept and left out. The smallest are kept first, since sign-ins are in small ones."""
    kept, left_out, total = list[Part](), list[Part](), 0.0
    for part in sorted(parts, key=lambda each: (each.size, each.origin, each.database or "")):
        total += part.size
        (kept if total <= limit else left_out).append(part)
    return kept, left_out


class OversizeFilter:
    """An `object_hook` that bounds the memory for parsing a storage state of any size.

    It drops the records of a database that is past the limit while they are parsed, and `parts_of` then gives that
    database an infinite size.
    """

    def __init__(self, limit: int) -> None:
        self._limit, self._size = limit, 0
        self._databases: list[tuple[int, JsonObject]] = []

    def __call__(self, found: JsonObject) -> object:
        if found.keys() <= _RECORD_KEYS and ("value" in found or "valueEncoded" in found):
            if self._size > self._limit:
                return _DROPPED
            self._size += max(len(repr(found)), limits.LEAST_STORED_BYTES)
        elif found.keys() == {"name", "version", "stores"}:
            self._databases = sorted([*self._databases, (self._size, found)], key=itemgetter(0))
            self._size = 0
            while sum(size for size, _ in self._databases) > self._limit:
                self._databases.pop()[1]["stores"] = _DROPPED
        return found


def _part(origin: str, database: str | None, content: Any) -> Part:
    try:
        # A lone surrogate cannot be encoded as UTF-8, and its Python escape is also valid JSON.
        data = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
    except TypeError:
        return Part(origin, database, float("inf"), "")
    records = 1
    with suppress(KeyError, TypeError):  # A malformed imported database is left for the browser to refuse.
        records += sum(len(store["records"]) for store in content["stores"])
    return Part(origin, database, max(len(data), records * limits.LEAST_STORED_BYTES), data.decode())
