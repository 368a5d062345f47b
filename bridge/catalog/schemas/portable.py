"""A schema without what Gemini and OpenAI refuse. One such schema fails every request that a host makes.

Some hosts check arguments against what we publish, so it allows all that the page's schema does. What cannot be kept
as a keyword is said in the description.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from bridge.base import limits, values
from bridge.base.note_mark import defused
from bridge.base.values import JsonObject
from bridge.catalog.schemas.subschemas import map_children, types

Resolve = Callable[[Any], JsonObject | None]

# Property classes, lookaround, and the rest of what only JavaScript's dialect has.
_REFUSED_PATTERN = re.compile(r"\\[pPk1-9]|\\u\{|\(\?[=!<]")
_ANNOTATIONS = {"title", "description", "default", "examples", "$comment"}
_DEFINITIONS = ("$defs", "definitions")
# Where a subschema that allows more makes the whole allow less, these keywords have to go together.
_CONDITIONAL = {"not": ("not",), "if": ("if", "then", "else"), "contains": ("contains", "minContains", "maxContains")}
# The labels of an ordinary form's `enum`, for the console. A model has them in the description.
_LABELS = "x-tabbridge-labels"
_EMPTY = {"type": "string", "maxLength": 0}


class Rewriter:
    def __init__(self, resolve: Resolve, *, for_providers: bool) -> None:
        """References are always inlined. The rest is done only `for_providers`."""
        self._resolve, self._for_providers = resolve, for_providers
        self._room, self._loosenings = limits.INLINED_CHARACTERS, 0
        self._sizes: dict[int, int] = {}
        self.changes: set[str] = set()
        """How the published schema differs from the page's, for `doctor`."""

    def rewrite(self, root: JsonObject) -> JsonObject:
        rewritten = self._node(root, (self._resolve("#"),), 0)
        # MCP's conformance suite wants the definitions of a schema that names its dialect, though nothing uses them.
        if "$schema" in root and "$defs" in root:
            rewritten["$defs"] = {name: self._node(each, (each,), 1) for name, each in root["$defs"].items()}
        return rewritten

    def _node(self, given: JsonObject, within: tuple[JsonObject | None, ...], depth: int) -> JsonObject:
        """`within` holds the targets of the references that led here."""
        node: JsonObject = {}
        loosened = set()
        for key, value in given.items():
            if key not in ("$ref", *_DEFINITIONS):
                before = self._loosenings
                node |= map_children({key: value}, lambda child: self._node(child, within, depth + 1))
                loosened |= {key} if self._loosenings > before else set()
        for key in sorted(loosened & _CONDITIONAL.keys()):
            node = moved_to_description(node, _CONDITIONAL[key], given)
        if "oneOf" in loosened:  # Several branches may match now.
            choices = {"anyOf": node.pop("oneOf")}
            node = _both(node, choices)
        if self._for_providers:
            node.pop(_LABELS, None)
            node = self._without_empty_choice(self._without_patterns(node))
        if (target := self._resolve(given.get("$ref"))) is not None:
            before = self._loosenings
            node = _both(node, self._inlined(given["$ref"], target, within, depth))
            loosened |= {"$ref"} if self._loosenings > before else set()
        # The `unevaluated*` keywords depend on what the other keywords have matched.
        return moved_to_description(node, ("unevaluatedProperties", "unevaluatedItems"), given) if loosened else node

    def _inlined(
        self, reference: str, target: JsonObject, within: tuple[JsonObject | None, ...], depth: int
    ) -> JsonObject:
        if id(target) not in self._sizes:
            self._sizes[id(target)] = len(values.dumps(target))
        size, name = self._sizes[id(target)], values.shorten(reference.rpartition("/")[2], 80)
        if any(target is each for each in within):
            self.changes.add("a reference that leads back to itself is cut short")
            shape = "the whole" if reference == "#" else f"the {name} that it is part of"
            remark = f"It has the same shape as {shape}."
        elif size > self._room or depth > limits.INLINED_DEPTH:
            self.changes.add("its references are too large or deep to be written out in full")
            fields = values.shorten(", ".join(target.get("properties", ())), 100)
            remark = f"A {name}, with the fields {fields}." if fields else f"A {name}."
        else:
            self._room -= size
            return self._node(target, (*within, target), depth + 1)
        self._loosenings += 1
        kind = {key: target[key] for key in ("type", "nullable") if key in target}
        return with_remark(kind | ({"items": {}} if "array" in types(target) else {}), remark)

    def _without_patterns(self, node: JsonObject) -> JsonObject:
        refused = ["pattern"] if _is_refused(node.get("pattern", "")) else []
        if any(map(_is_refused, node.get("patternProperties", ()))):
            refused += ["patternProperties", "additionalProperties", "unevaluatedProperties"]
        if refused:
            self._loosenings += 1
            self.changes.add("a pattern that OpenAI refuses is in the description instead")
        return moved_to_description(node, refused)

    def _without_empty_choice(self, node: JsonObject) -> JsonObject:
        """The empty string stays allowed, as a string of no length."""
        if node.get("const") == "":
            node = _both({key: value for key, value in node.items() if key != "const"}, _EMPTY)
        if "" not in node.get("enum", ()):
            return node
        self.changes.add("an empty string, which Gemini refuses in an enum, is offered beside it")
        options, others = node["enum"], [each for each in node["enum"] if each != ""]
        node = {key: value for key, value in node.items() if key != "enum"}
        # Chromium (156) lists a select's options twice, the second time with their labels.
        labelled = [(each.get("const", ""), each.get("title")) for each in node.get("anyOf", ())]
        if [value for value, _ in labelled] == options:
            del node["anyOf"]
            labels = [f"{values.dumps(value)}: {label}" for value, label in labelled if label and label != value]
            node = with_remark(node, f"Labels: {'; '.join(labels)}.") if labels else node
        kind = {"type": "string"} if all(isinstance(each, str) for each in others) else {}
        return _both(node, {"anyOf": [kind | {"enum": others}, _EMPTY]} if others else _EMPTY)


def _is_refused(pattern: str) -> bool:
    """Whether a pattern cannot be published. Taking the note mark out of one would change its meaning."""
    return bool(_REFUSED_PATTERN.search(pattern)) or defused(pattern) != pattern


def moved_to_description(node: JsonObject, keys: Iterable[str], original: JsonObject | None = None) -> JsonObject:
    """`node` with those keywords in its description, as `original` has them."""
    if not (gone := [key for key in keys if key in node]):
        return node
    rules = [f"{key}: {_spelled((original or node).get(key, node[key]))}" for key in gone]
    return with_remark({key: value for key, value in node.items() if key not in gone}, f"({'; '.join(rules)})")


def with_remark(node: JsonObject, remark: str) -> JsonObject:
    return node | {"description": f"{node.get('description', '')} {remark}".lstrip()}


def _spelled(value: Any) -> str:
    return values.shorten(value if isinstance(value, str) else values.dumps(value), 2000)


def _both(node: JsonObject, other: JsonObject) -> JsonObject:
    """One schema where the two can be merged, since providers follow that better than an `allOf`."""
    if any(node[key] != other[key] for key in (node.keys() & other.keys()) - _ANNOTATIONS) or _interfere(node, other):
        return node | {"allOf": [*node.get("allOf", ()), other]}
    descriptions = dict.fromkeys(each["description"] for each in (node, other) if "description" in each)
    return other | node | ({"description": " ".join(descriptions)} if descriptions else {})


def _interfere(node: JsonObject, other: JsonObject) -> bool:
    """Whether a keyword of one would change what a keyword of the other means."""
    families = (
        {"properties", "patternProperties", "additionalProperties", "unevaluatedProperties"},
        {"items", "prefixItems", "unevaluatedItems"},
        *map(set, _CONDITIONAL.values()),
    )
    return any(node.keys() & family and other.keys() & family for family in families)
