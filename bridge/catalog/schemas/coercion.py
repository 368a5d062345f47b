"""Arguments as hosts send them, read as the schema means them wherever that is plain.

A value that the schema allows is never changed. The schemas here are `Schema.essentials`.
"""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from bridge.base import limits, values
from bridge.base.note_mark import defused_json
from bridge.base.values import JsonObject
from bridge.catalog.schemas.subschemas import FIRST_ITEMS, OTHERS, types

_KINDS = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
_ANY = frozenset((*_KINDS.values(), "null"))
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,400})(\.[0-9]{1,400})?([eE][-+]?[0-9]{1,3})?")


def as_meant(value: Any, nodes: list[JsonObject], aliases: dict[str, str]) -> Any:
    """`value` under the page's own names. `nodes` are the schemas that may describe it."""
    if not nodes:
        return value
    if isinstance(value, str):
        value = _from_text(value, nodes)
    if not isinstance(value, list | dict):
        return _own_option(value, list(_branches(nodes, value))) if isinstance(value, str) and "(" in value else value
    given, nodes = nodes, list(_branches(nodes, value))
    if (option := _own_option(value, nodes)) is not value:
        return option
    is_open = any(OTHERS in node or FIRST_ITEMS in node for node in nodes)
    binding = list(_binding(given, value)) if is_open else []
    if isinstance(value, list):
        items = [node["items"] for node in nodes if "items" in node]
        return [as_meant(each, items or _at(n, binding), aliases) for n, each in enumerate(value)]
    declared = (name for node in nodes for name in (*node.get("properties", ()), *node.get("required", ())))
    own_names = {aliases[name]: name for name in declared if name in aliases}
    meant = {}
    for key, each in value.items():
        name = own_names.get(key, key)
        described = [node["properties"][name] for node in nodes if name in node.get("properties", ())]
        # Hosts in OpenAI's strict mode have no other way to leave a field out.
        if each is not None or not described or any("null" in _kinds(node) for node in described):
            meant[name] = as_meant(each, described or [node[OTHERS] for node in binding if OTHERS in node], aliases)
    return meant


def with_defaults(arguments: JsonObject, schema: JsonObject) -> JsonObject:
    """Gives each required field that is missing its default. Raises OverflowError past the limit of arguments."""
    room = limits.ARGUMENT_CHARACTERS

    def fill(value: Any, nodes: list[JsonObject]) -> Any:
        nonlocal room
        if not nodes or not isinstance(value, list | dict):
            return value
        nodes = list(_binding(nodes, value))
        if isinstance(value, list):
            items = [node["items"] for node in nodes if "items" in node]
            return [fill(each, items) for each in value]

        def described(name: str) -> list[JsonObject]:
            return [node["properties"][name] for node in nodes if name in node.get("properties", ())]

        filled = {name: fill(each, described(name)) for name, each in value.items()}
        for name in (name for node in nodes for name in node.get("required", ()) if name not in filled):
            field = list(_parts(described(name)))
            defaults = [node["default"] for node in field if "default" in node]
            if defaults and all(_kind(defaults[0]) in _kinds(node) for node in field):
                filled[name] = defaults[0]
                if (room := room - len(values.dumps(defaults[0]))) < 0:
                    raise OverflowError
        return filled

    return dict(fill(arguments, [schema]))


def changed_numbers(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], int | float]]:
    """Each number that JavaScript would read as another, and where it is."""
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(each, str):
                yield from changed_numbers(each, (*path, str(key)))
    elif isinstance(value, int | float) and not _survives(value):
        yield path, value


def _survives(number: int | float) -> bool:
    if isinstance(number, float):
        # The parser has already rounded 9007199254740993.0, and only a number of 15 digits is sure not to show that.
        return math.isfinite(number) and not (2**53 <= abs(number) < 1e21 and float(f"{number:.15g}") != number)
    # Past 2**53 a page sees the shortest digits that give the same double, as `repr` does.
    return abs(number) <= 2**53 or Decimal(repr(float(Decimal(number)))) == number


def _own_option(value: Any, nodes: list[JsonObject]) -> Any:
    """Maps a published choice back to the page's own, which differs if it contains the note mark."""
    options = [each for node in nodes for each in _options(node)]
    return value if value in options else next((each for each in options if defused_json(each) == value), value)


def _options(node: JsonObject) -> list[Any]:
    return [node["const"]] if "const" in node else list(node.get("enum", ()))


def _at(index: int, tuples: list[JsonObject]) -> list[JsonObject]:
    return [
        node[FIRST_ITEMS][index] if index < len(node[FIRST_ITEMS]) else node.get(OTHERS, {})
        for node in tuples
        if FIRST_ITEMS in node
    ]


def _from_text(text: str, nodes: list[JsonObject]) -> Any:
    bare = text.strip()
    if bare.startswith(("{", "[")):
        kind = "object" if bare[0] == "{" else "array"
    elif len(bare) <= 5 and bare.lower() in ("true", "false"):
        kind = "boolean"
    elif _NUMBER.fullmatch(bare):
        kind = "number"
    else:
        return text
    wanted = {each for node in nodes for each in _kinds(node, implied=True)}
    if "string" in wanted or kind not in wanted:
        return text
    if kind == "boolean":
        return bare.lower() == "true"
    if kind == "number":
        exact = Decimal(bare)
        return int(exact) if exact == int(exact) else float(exact) or text
    try:
        value = values.loads(text)
    except ValueError:
        return text
    return text if values.deeper_than(limits.VALUE_DEPTH, value) else value


def _kind(value: Any) -> str:
    return _KINDS.get(type(value), "null")


def _kinds(node: JsonObject, *, implied: bool = False) -> frozenset[str]:
    """The kinds of value that it allows. With `implied`, properties or items stand for a missing type."""
    kinds = frozenset("number" if each == "integer" else each for each in types(node))
    if not kinds and implied and ("properties" in node or "items" in node):
        kinds = frozenset(["object" if "properties" in node else "array"])
    kinds = kinds or _ANY
    if "enum" in node or "const" in node:
        kinds &= set(map(_kind, node.get("enum", [node.get("const")])))
    if "anyOf" in node:
        kinds &= {kind for each in node["anyOf"] for kind in _kinds(each, implied=implied)}
    return kinds.intersection(*(_kinds(each, implied=implied) for each in node.get("allOf", ())))


def _branches(nodes: list[JsonObject], value: Any) -> Iterator[JsonObject]:
    """The schemas that may describe `value`. Of a union, only the branches that its fields select, if any."""
    for node in _parts(nodes):
        yield node
        if choices := node.get("anyOf"):
            named = [each for each in choices if (tags := _tags(value, each)) and all(tags)]
            yield from _branches(named or choices, value)


def _parts(nodes: list[JsonObject]) -> Iterator[JsonObject]:
    for node in nodes:
        yield node
        yield from _parts(node.get("allOf", []))


def _binding(nodes: list[JsonObject], value: Any) -> Iterator[JsonObject]:
    """The schemas that certainly apply to `value`. A union's branch counts only if no other could match."""
    for node in _parts(nodes):
        yield node
        open_to_it = [
            each for each in node.get("anyOf", ()) if _kind(value) in _kinds(each) and all(_tags(value, each))
        ]
        if len(open_to_it) == 1:
            yield from _binding(open_to_it, value)


def _tags(value: Any, branch: JsonObject) -> list[bool]:
    """For each given field that has choices in this branch of a union, whether it is one of them."""
    given = value if isinstance(value, dict) else {}
    fields = (each for part in _parts([branch]) for each in part.get("properties", {}).items() if each[0] in given)
    return [given[name] in options for name, field in fields for rule in _parts([field]) if (options := _options(rule))]
