"""Arguments to replay a call with, where a case gives only constraints on them."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from itertools import chain
from typing import Any

from jsonschema import Draft202012Validator

from bridge.authoring.suites import constraints, patterns
from bridge.authoring.suites.constraints import BOUNDS, MISSING, inside, is_constraint, matches
from bridge.base.values import JsonObject
from bridge.catalog.schemas.subschemas import types

_ANY = {"$any": True}
_LONGEST = 100_000
_SCHEMA_BOUNDS = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
_FORMATS = {
    "date": "{day}",
    "date-time": "{day}T12:00:00Z",
    "time": "12:00",
    "email": "sample@example.com",
    "uri": "https://example.com/",
    "url": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
}
# Chromium gives the `format` of a form's time, month, week or colour as a pattern. One of these fits each.
_OF_FIELDS = ("12:00", "{day}T12:00", "{day:%Y-%m}", "{day:%G-W%V}", "#336699")
# Chromium gives no format for an email or URL field, and many scripts give none either, so the name decides.
_NAMED = {"date": "date", "email": "e?-?mail$", "url": "(url|website)$"}


class Unsatisfied(Exception):
    def __init__(self, path: str, constraint: JsonObject) -> None:
        self.path, self.constraint = path, constraint


def arguments(expected: JsonObject | None, schema: JsonObject, aliases: dict[str, str] | None = None) -> JsonObject:
    """Plain values stay as they are, right or wrong. With nothing expected, required fields are made up.

    `aliases` are the names that `schema` has for the page's own. Raises Unsatisfied.
    """
    made = _Maker(aliases or {}).value(_ANY if expected is None else expected, schema | {"type": "object"}, "arguments")
    if not isinstance(made, dict):
        raise Unsatisfied("arguments", expected or {})
    return made


class _Maker:
    def __init__(self, aliases: dict[str, str]) -> None:
        self._aliases = aliases

    def value(self, expected: Any, schema: JsonObject, path: str) -> Any:
        if is_constraint(expected):
            return self._satisfying(expected, schema, path)
        if isinstance(expected, dict):
            return {
                key: self.value(each, self._field(schema, key), inside(path, key)) for key, each in expected.items()
            }
        if isinstance(expected, list):
            return [self.value(each, _item(schema), inside(path, n)) for n, each in enumerate(expected)]
        return expected

    def _field(self, schema: JsonObject, key: str) -> JsonObject:
        fields = (each.get("properties", {}).get(self._aliases.get(key, key)) for each in _branches(schema))
        return next((each for each in fields if isinstance(each, dict)), {})

    def _satisfying(self, constraint: JsonObject, schema: JsonObject, path: str) -> Any:
        """A value that meets the constraint, and the schema too if possible. If not, the page gets to judge it."""
        if "$eq" in constraint and matches(constraint, constraint["$eq"]):
            return constraint["$eq"]
        fallback = empty = MISSING
        for branch in _branches(schema):
            for candidate in self._candidates(constraint, branch, path):
                if matches(constraint, candidate):
                    if _allows(branch, candidate):
                        if candidate != "":
                            return candidate
                        empty = candidate  # A list's "Choose one" comes before its choices.
                    fallback = candidate if fallback is MISSING else fallback
        if fallback is MISSING:
            raise Unsatisfied(path, constraint)
        return fallback if empty is MISSING else empty

    def _candidates(self, constraint: JsonObject, schema: JsonObject, path: str) -> Iterator[Any]:
        offered = [schema[key] for key in ("const", "default") if key in schema]
        offered += [*schema.get("examples", ()), *schema.get("enum", ())]
        yield from (each for each in offered if each not in ("", None))
        implied = "number" if constraint.keys() & BOUNDS else "string" * bool(constraint.keys() - {"$any"})
        declared = sorted(types(schema), key=lambda kind: (kind == "null", kind))
        match constraint.get("$type") or implied or next(iter(declared), "string"):
            case "string":
                yield from _strings(constraint, schema, path)
            case "number" | "integer":
                yield from _numbers(constraint, schema)
            case "boolean":
                yield from (True, False)
            case "array":
                count = min(schema.get("minItems", 0), 1000)
                choices = _item(schema).get("enum", [])
                yield choices[:count] if len(choices) >= count else self.value([_ANY] * count, schema, path)
            case "object":
                required = schema.get("required", ())
                yield {key: self.value(_ANY, self._field(schema, key), inside(path, key)) for key in required}
            case "null":
                yield None
        yield from offered


def _strings(constraint: JsonObject, schema: JsonObject, path: str) -> Iterator[str]:
    usual = _usual(schema, path)
    part, shortest = constraint.get("$contains", ""), min(schema.get("minLength", 0), _LONGEST)
    sources = [each for each in (constraint.get("$pattern"), schema.get("pattern")) if each is not None]
    if schema.get("format") in _FORMATS or not sources:
        yield from [part, usual] if part else [usual]
    drafts = chain.from_iterable(zip(*map(patterns.samples, sources), strict=False))
    for draft in chain(drafts, [part, usual]):
        for text in dict.fromkeys([draft, draft + part, part + draft, f"{draft} {part}" if part else draft]):
            if text:
                yield from (text, text.ljust(shortest, "x"), text[: schema.get("maxLength")])
                # It may be the start or the end of something with a format, such as a year or a domain.
                yield from (text + usual[len(text) :], usual[: -len(text)] + text, text + usual, usual + text)
    yield ""


def _usual(schema: JsonObject, path: str) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", path.rpartition(".")[2]).lower()
    named = next((kind for kind, words in _NAMED.items() if re.search(f"(?<![a-z]){words}", name)), "")
    kind, day = schema.get("format", named), date.today() + timedelta(days=1)
    if kind.startswith("^") and not any(constraints.faults(pattern := {"$pattern": kind}, "")):
        return next((text for each in _OF_FIELDS if matches(pattern, text := each.format(day=day))), "sample")
    return _FORMATS.get(kind, "sample").format(day=day)


def _numbers(constraint: JsonObject, schema: JsonObject) -> Iterator[float]:
    edges = [constraint[key] for key in BOUNDS if key in constraint] or [1]
    edges += [schema[key] for key in _SCHEMA_BOUNDS if key in schema]
    step = schema.get("multipleOf") or 1
    with suppress(OverflowError):
        for edge in edges:
            yield from (edge, *(round((math.floor(edge / step) + n) * step, 10) for n in (0, 1, -1)))
        yield from ((one + other) / 2 for one in edges for other in edges)
        yield from (edge * factor for edge in edges for factor in (2, 0.5) if math.isfinite(edge * factor))


def _branches(schema: JsonObject) -> list[JsonObject]:
    whole = {key: value for key, value in schema.items() if key not in ("allOf", "anyOf", "oneOf")}
    for part in schema.get("allOf", ()):
        whole = part | whole
    choices = [branch for each in schema.get("anyOf") or schema.get("oneOf") or () for branch in _branches(each)]
    return [whole | each for each in sorted(choices, key=lambda each: each.get("type") == "null")] or [whole]


def _item(schema: JsonObject) -> JsonObject:
    return next((each["items"] for each in _branches(schema) if isinstance(each.get("items"), dict)), {})


def _allows(schema: JsonObject, value: Any) -> bool:
    """Whether the schema's own keywords allow `value`. `pattern` is checked apart, since it is JavaScript's."""
    keywords = ("type", "enum", "const", "format", "minLength", "maxLength", "minItems", *_SCHEMA_BOUNDS)
    rules = {key: schema[key] for key in keywords if key in schema}
    if schema.get("multipleOf", 0) > 0:
        rules["multipleOf"] = schema["multipleOf"]
    pattern = {"$pattern": schema.get("pattern", "")}
    if isinstance(value, str) and not any(constraints.faults(pattern, "")) and not matches(pattern, value):
        return False
    return Draft202012Validator(rules, format_checker=Draft202012Validator.FORMAT_CHECKER).is_valid(value)
