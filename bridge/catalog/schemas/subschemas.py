"""Walking a JSON Schema whose keywords have values of the right shape."""

from collections.abc import Callable, Iterator
from typing import Any

from bridge.base.values import JsonObject

ONE = (
    *("items", "additionalProperties", "unevaluatedProperties", "unevaluatedItems"),
    *("not", "if", "then", "else", "contains", "propertyNames"),
)
MANY = ("anyOf", "oneOf", "allOf", "prefixItems")
NAMED = ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions")
# In `Schema.essentials`: a tuple's first items, and the items or properties that have no schema of their own. They say
# how to read a value, and under these names no validator holds it to them.
FIRST_ITEMS, OTHERS = "x-first-items", "x-others"


def types(node: JsonObject) -> list[str]:
    declared = node.get("type", [])
    return declared if isinstance(declared, list) else [declared]


def map_children(node: JsonObject, change: Callable[[Any], JsonObject]) -> JsonObject:
    mapped = dict(node)
    for key, value in node.items():
        if key in ONE and not isinstance(value, bool):
            mapped[key] = change(value)
        elif key in MANY:
            mapped[key] = [change(each) for each in value]
        elif key in NAMED:
            mapped[key] = {name: change(each) for name, each in value.items()}
    return mapped


def nodes(node: JsonObject) -> Iterator[JsonObject]:
    yield node
    for key, value in list(node.items()):
        children = [value] if key in ONE else value if key in MANY else value.values() if key in NAMED else ()
        for child in children:
            if isinstance(child, dict):
                yield from nodes(child)
