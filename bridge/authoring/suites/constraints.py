"""Comparing a value with what a suite expects. Operators mean what they would in JavaScript."""

import difflib
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, TypeGuard

import regress

from bridge.base.values import JsonObject, dumps, shorten


class Missing(Enum):
    """No value at all, which is not null."""

    MISSING = "missing"


MISSING = Missing.MISSING
BOUNDS: dict[str, Callable[[float, float], bool]] = {
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}
TYPES = ("string", "number", "boolean", "array", "object", "null")
OPERATORS = ("$pattern", "$contains", *BOUNDS, "$type", "$any", "$eq")
_FLAGS = re.compile(r"\(\?([a-zA-Z]+)\)")


@dataclass(frozen=True)
class Difference:
    path: str
    expected: Any
    got: Any


def is_constraint(expected: Any) -> TypeGuard[JsonObject]:
    return isinstance(expected, dict) and bool(expected) and all(key.startswith("$") for key in expected)


def matches(expected: Any, got: Any) -> bool:
    return next(differences(expected, got, ""), None) is None


def differences(expected: Any, got: Any, path: str) -> Iterator[Difference]:
    """An object may have more keys than are expected. An array has exactly the expected items, in their order."""
    if is_constraint(expected):
        if got is MISSING or not all(_holds(name, operand, got) for name, operand in expected.items()):
            yield Difference(path, expected, got)
    elif isinstance(expected, dict) and isinstance(got, dict):
        for key, each in expected.items():
            yield from differences(each, got.get(key, MISSING), inside(path, key))
    elif isinstance(expected, list) and isinstance(got, list) and len(expected) == len(got):
        for n, each in enumerate(expected):
            yield from differences(each, got[n], inside(path, n))
    elif not _same(expected, got):
        yield Difference(path, expected, got)


def faults(expected: Any, path: str) -> Iterator[tuple[str, str]]:
    """Each operator that is unknown or cannot be applied: where it is, and what is wrong with it."""
    if is_constraint(expected):
        for name, operand in expected.items():
            if fault := _fault(name, operand):
                yield inside(path, name), fault
    elif isinstance(expected, dict | list):
        for key, each in expected.items() if isinstance(expected, dict) else enumerate(expected):
            yield from faults(each, inside(path, key))


def literally(value: Any) -> Any:
    """An expectation that matches `value`, even where its keys look like operators."""
    if is_constraint(value):
        return {"$eq": value}
    if isinstance(value, dict):
        return {key: literally(each) for key, each in value.items()}
    return [literally(each) for each in value] if isinstance(value, list) else value


def type_of(value: Any) -> str:
    kinds = ((bool, "boolean"), (int | float, "number"), (str, "string"), (list, "array"), (dict, "object"))
    return next((name for kind, name in kinds if isinstance(value, kind)), "null" if value is None else "undefined")


def inside(path: str, key: str | int) -> str:
    if isinstance(key, str) and re.fullmatch(r"[\w$@-]+", key):
        return f"{path}.{key}" if path else key
    return f"{path}[{dumps(key)}]"


def split_flags(pattern: str) -> tuple[str, str]:
    """The pattern without a leading `(?i)` or the like, and the flags in that."""
    return (pattern[found.end() :], found[1]) if (found := _FLAGS.match(pattern)) else (pattern, "")


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Callable[[str], bool]:
    source, flags = split_flags(pattern)
    if set(flags) - set("dgimsuvy") or len(set(flags)) < len(flags) or {"u", "v"} <= set(flags):
        raise regress.RegressError(f"(?{flags}) is not a set of its flags")
    regex = regress.Regex(source, flags)
    return lambda text: (found := regex.find(text)) is not None and ("y" not in flags or found.range().start == 0)


def _holds(name: str, operand: Any, got: Any) -> bool:
    match name:
        case "$pattern":
            return isinstance(got, str) and _compiled(operand)(got)
        case "$contains":
            return isinstance(got, str) and operand in got
        case "$type":
            return bool(type_of(got) == operand)
        case "$eq":
            return _same(operand, got)
        case "$any":
            return True
    return type_of(got) == "number" and BOUNDS[name](got, operand)


def _same(one: Any, other: Any) -> bool:
    if type_of(one) != type_of(other):
        return False
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(_same(each, other[key]) for key, each in one.items())
    if isinstance(one, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other)


def _fault(name: str, operand: Any) -> str:
    given = shorten(dumps(operand), 80)
    if name not in OPERATORS:
        near = difflib.get_close_matches(name.lower(), OPERATORS, n=1, cutoff=0.7)
        hint = f"Did you mean {near[0]}?" if near else f"There are {', '.join(OPERATORS)}."
        return f'is not an operator. {hint} For a key that starts with $, put its object in {{"$eq": …}}'
    if name in BOUNDS and type_of(operand) != "number":
        return f"must be a number, not {given}"
    if name == "$type" and operand not in TYPES:
        return f"must be one of {', '.join(TYPES)}, not {given}"
    if name in ("$pattern", "$contains") and not isinstance(operand, str):
        return f"must be a string, not {given}"
    if name == "$pattern":
        try:
            _compiled(operand)
        except regress.RegressError as error:
            return f"is not a JavaScript regular expression: {error}"
    return ""
