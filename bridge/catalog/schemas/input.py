"""A page's input schema, repaired so that strict hosts accept it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import Any
from urllib.parse import unquote

from bridge.base import limits, values
from bridge.base.note_mark import defused_json
from bridge.base.values import JsonObject
from bridge.catalog.names import digest
from bridge.catalog.schemas.portable import Rewriter, moved_to_description, with_remark
from bridge.catalog.schemas.subschemas import FIRST_ITEMS, MANY, NAMED, OTHERS, map_children, nodes, types

_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
_DROPPED = ("x-mcp-header", "$id", "id", "$anchor", "$dynamicRef", "$dynamicAnchor", "$vocabulary")
_CONDITIONS = ("not", "if", "then", "else", "enum", "const")
_NOT_AT_ROOT = ("anyOf", "oneOf", "allOf", "$ref", "items", *_CONDITIONS)
_COUNTS = [f"{end}{what}" for end in ("min", "max") for what in ("Length", "Items", "Properties", "Contains")]
_SHAPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("title", "description", "pattern", "format", "$schema", "$comment"), (str,)),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"), (int, float)),
    **dict.fromkeys(_COUNTS, (int,)),
    **dict.fromkeys(("uniqueItems", "readOnly", "writeOnly", "deprecated"), (bool,)),
    **dict.fromkeys(("enum", "examples", "required", *MANY), (list,)),
    **dict.fromkeys(("dependentRequired", *NAMED), (dict,)),
}
_SAFE_PROPERTY = re.compile(r"[A-Za-z0-9_.-]{1,64}")
# A name like this is clear from its alias, so the description need not repeat it.
_LIKE_ITS_ALIAS = re.compile(r"[A-Za-z0-9_.\[\] -]{0,56}")
# References are inlined for checking. These keep a schema whose references multiply from hanging the bridge.
_INLINED_REFERENCES, _INLINED_NODES = 500, 20_000
_WAYS, _RULES_CHARACTERS = 30, 4000


class SchemaError(Exception):
    """The schema is past a limit, so the tool is not offered."""


class Schema:
    def __init__(self, declared: str) -> None:
        try:
            self._declared = values.loads(declared)
        except ValueError as error:
            raise SchemaError(f"its schema is not usable JSON ({error})") from None
        if values.deeper_than(limits.SCHEMA_DEPTH, self._declared):
            raise SchemaError(f"its schema is nested more than {limits.SCHEMA_DEPTH} levels deep")
        self.repairs: set[str] = set()
        """What was wrong with the declared schema, for `doctor`."""
        self._valid = self._repair(self._declared if isinstance(self._declared, dict) else {})
        for node in nodes(self._valid):
            if "$ref" in node and self._resolve(node["$ref"]) is None:
                self.repairs.add(f"the reference {values.shorten(str(node.pop('$ref')), 80)} leads nowhere in it")
        self.aliases = _aliases({name for node in nodes(self._valid) for name in _property_names(node)})
        """The name that a host sees, for each property whose own name a strict host would refuse."""
        self._root = self._as_object(self._valid)
        rewriter = Rewriter(self._resolve, for_providers=True)
        self.portable = rewriter.rewrite(self._root)
        """What every provider takes, still under the page's own names."""
        if values.deeper_than(2 * limits.SCHEMA_DEPTH, self.portable):
            raise SchemaError(f"with its references, its schema is more than {2 * limits.SCHEMA_DEPTH} levels deep")
        self.adaptations = rewriter.changes
        self.published: JsonObject = defused_json(self._rename(self.portable, with_original_names=True))

    @cached_property
    def plain(self) -> JsonObject:
        """As `published`, but with the patterns and choices that only a provider would refuse."""
        rewritten = Rewriter(self._resolve, for_providers=False).rewrite(self._root)
        return dict(defused_json(self._rename(rewritten, with_original_names=False)))

    @property
    def describes_an_object(self) -> bool:
        declared = types(self._resolve(self._valid.get("$ref")) or self._valid)
        return "object" in declared if declared else bool(self._root["properties"])

    @cached_property
    def essentials(self) -> JsonObject:
        """Required fields, defaults, types and enums alone, under the page's own names and with no references left."""
        references, visits = count(), count()

        def reduce(node: Any, depth: int) -> JsonObject:
            reduced = next(visits)
            if not isinstance(node, dict) or depth > limits.SCHEMA_DEPTH // 2:
                return {}
            kept = {key: node[key] for key in ("type", "required", "enum", "const", "default") if key in node}
            if node.get("nullable") is True and isinstance(kept.get("type"), str):
                kept["type"] = [kept["type"], "null"]
            if node.get("properties"):
                kept["properties"] = {name: reduce(each, depth + 1) for name, each in node["properties"].items()}
            if "items" in node and "prefixItems" not in node:
                kept["items"] = reduce(node["items"], depth + 1)
            if "prefixItems" in node:
                kept[FIRST_ITEMS] = [reduce(each, depth + 1) for each in node["prefixItems"]]
            others = node.get("items" if "prefixItems" in node else "additionalProperties")
            if isinstance(others, dict) and "patternProperties" not in node:
                kept[OTHERS] = reduce(others, depth + 1)
            # With patterns and ranges gone, several branches of a oneOf can match.
            if "enum" not in node and (choices := node.get("anyOf") or node.get("oneOf")):
                kept["anyOf"] = [reduce(each, depth + 1) for each in choices]
            parts = list(node.get("allOf", ()))
            if "$ref" in node and next(references) < _INLINED_REFERENCES and reduced < _INLINED_NODES:
                parts.append(self._resolve(node["$ref"]))
            if parts:
                kept["allOf"] = [reduce(each, depth + 1) for each in parts]
            return kept

        return {key: value for key, value in reduce(self._valid, 0).items() if key not in ("type", "enum", "const")}

    @cached_property
    def secrets(self) -> frozenset[str]:
        """The properties that the page marks as secret, under both of their names."""
        properties = [each for node in nodes(self._valid) for each in node.get("properties", {}).items()]
        names = {name for name, each in properties if each.get("writeOnly") or each.get("format") == "password"}
        return frozenset(names | {self.aliases.get(name, name) for name in names})

    def _repair(self, node: Any) -> JsonObject:
        if not isinstance(node, dict):
            if node is not True:
                self.repairs.add("a part of it is not a schema object")
            return self._repair({"type": node}) if node in _TYPES else {}
        kept = {key: value for key, value in node.items() if key not in _DROPPED}
        for key, value in list(kept.items()):
            empty = value == [] and key in ("enum", *MANY)
            if key in _SHAPES and (type(value) not in _SHAPES[key] or empty or (key in _COUNTS and value < 0)):
                self.repairs.add(f"{key} has a value that JSON Schema does not allow")
                del kept[key]
        if "type" in kept:
            self._repair_type(kept)
        if "required" in kept:
            kept["required"] = list(dict.fromkeys(name for name in kept["required"] if isinstance(name, str)))
        for name, each in kept.get("properties", {}).items():
            if isinstance(each, dict) and each.get("required") is True and name not in kept.get("required", ()):
                kept["required"] = [*kept.get("required", ()), name]
        if isinstance(kept.get("items"), list):
            kept["items"] = {"anyOf": kept["items"]} if kept["items"] else {}
        if "array" in types(kept) and not isinstance(kept.get("items"), dict):
            self.repairs.add("an array has no items")
            kept["items"] = {}
        return map_children(moved_to_description(kept, ["dependencies"]), self._repair)

    def _repair_type(self, node: JsonObject) -> None:
        declared = node.pop("type")
        names = [str(each).lower() for each in (declared if isinstance(declared, list) else [declared])]
        if names and all(name in _TYPES for name in names):
            node["type"] = list(dict.fromkeys(names)) if isinstance(declared, list) else names[0]
        else:
            self.repairs.add(f"{values.shorten(str(declared), 40)} is not a JSON Schema type")

    def _resolve(self, reference: Any) -> JsonObject | None:
        """What a reference into this schema points at. A remote one is never fetched."""
        if not isinstance(reference, str) or not (reference == "#" or reference.startswith("#/")):
            return None
        node: Any = self._valid
        for step in reference.split("/")[1:]:
            key = unquote(step).replace("~1", "/").replace("~0", "~")
            children = {str(n): each for n, each in enumerate(node)} if isinstance(node, list) else node
            node = children.get(key) if isinstance(children, dict) else None
        return node if id(node) in self._subschemas else None

    @cached_property
    def _subschemas(self) -> set[int]:
        return {id(node) for node in nodes(self._valid)}

    def _as_object(self, root: JsonObject) -> JsonObject:
        """Strict hosts want a plain object at the root, so the branches' properties are gathered into one."""
        if root.get("type", "object") != "object":
            self.repairs.add("its root is not of type object")
        if any(key in root for key in ("anyOf", "oneOf", "allOf")):
            self.repairs.add("its root uses anyOf, oneOf or allOf")
        variants: dict[str, list[JsonObject]] = {}
        seen: dict[int, list[str]] = {}

        def gather(node: JsonObject | None) -> list[str]:
            if node is None or id(node) in seen or len(seen) > _INLINED_REFERENCES:
                return seen.get(id(node), [])
            required = seen[id(node)] = list(node.get("required", ()))
            for name, each in node.get("properties", {}).items():
                if each not in variants.setdefault(name, []):
                    variants[name].append(each)
            for part in (*node.get("allOf", ()), self._resolve(node.get("$ref"))):
                required += [name for name in gather(part) if name not in required]
            branches = [gather(each) for each in (*node.get("anyOf", ()), *node.get("oneOf", ()))]
            required += [name for name in (branches or [[]])[0] if all(name in each for each in branches)]
            return required

        required = list(dict.fromkeys(gather(root)))
        plain = {key: value for key, value in root.items() if key not in _NOT_AT_ROOT}
        properties = {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in variants.items()}
        plain |= {"type": "object", "properties": properties} | ({"required": required} if required else {})
        rules = values.shorten(" ".join(self._rules(root, count())), _RULES_CHARACTERS)
        return with_remark(plain, rules) if rules else plain

    def _parts(self, node: JsonObject | None, seen: set[int]) -> Iterator[JsonObject]:
        """`node`, and the schemas that apply with it through `allOf` and `$ref`."""
        if node is not None and id(node) not in seen and len(seen) <= _INLINED_REFERENCES:
            seen.add(id(node))
            yield node
            for part in (*node.get("allOf", ()), self._resolve(node.get("$ref"))):
                yield from self._parts(part, seen)

    def _rules(self, root: JsonObject, room: Iterator[int]) -> Iterator[str]:
        """Describes the rules that are lost by merging the root's branches. `room` bounds recursive branches."""
        for part in self._parts(root, set()):
            if conditions := [key for key in _CONDITIONS if key in part]:
                yield moved_to_description({key: part[key] for key in conditions}, conditions)["description"]
            for key in ("anyOf", "oneOf"):
                if len(choices := part.get(key, ())) > 1 and next(room) < _WAYS:
                    ways = [self._describe_branch(each, room) for each in choices[:_WAYS]] + ["…"] * (
                        len(choices) > _WAYS
                    )
                    yield f"Give {'one' if key == 'oneOf' else 'at least one'} of these: {' | '.join(ways)}."

    def _describe_branch(self, branch: JsonObject, room: Iterator[int]) -> str:
        """Describes a branch, as in `{kind = "card", number, note (optional)}`."""
        parts = list(self._parts(branch, set()))
        fields = {name: each for part in parts for name, each in part.get("properties", {}).items()}
        required = [name for part in parts for name in part.get("required", ())]

        def field(name: str) -> str:
            rule = fields.get(name, {})
            options = [rule["const"]] if "const" in rule else rule.get("enum", ())
            value = f" = {values.shorten(' or '.join(map(values.dumps, options)), 100)}" if options else ""
            return f"{self.aliases.get(name, name)}{value}{'' if name in required else ' (optional)'}"

        names = ", ".join(map(field, dict.fromkeys([*fields, *required])))
        about = [part["description"].rstrip(".") for part in parts if part.get("description")]
        return values.shorten(" ".join([f"{{{names}}}", *about, *self._rules(branch, room)]), _RULES_CHARACTERS)

    def _rename(self, node: JsonObject, *, with_original_names: bool) -> JsonObject:
        """Applies the aliases. `with_original_names` adds to a description the name that an alias hides."""
        if not self.aliases:
            return node

        def alias(name: Any) -> Any:
            return self.aliases.get(name, name) if isinstance(name, str) else name

        def told(name: str, field: JsonObject) -> JsonObject:
            hidden = with_original_names and name in self.aliases and not _LIKE_ITS_ALIAS.fullmatch(name)
            return with_remark(field, f"(its name: {values.dumps(values.shorten(name, 200))})") if hidden else field

        node = map_children(node, lambda child: self._rename(child, with_original_names=with_original_names))
        if "properties" in node:
            node["properties"] = {alias(name): told(name, each) for name, each in node["properties"].items()}
        if "required" in node:
            node["required"] = list(map(alias, node["required"]))
        for key in node.keys() & {"dependentRequired", "dependentSchemas"}:
            node[key] = {
                alias(name): list(map(alias, each)) if isinstance(each, list) else each
                for name, each in node[key].items()
            }
        return node


def _property_names(node: JsonObject) -> list[str]:
    return [*node.get("properties", ()), *node.get("required", ())]


def _aliases(names: set[str]) -> dict[str, str]:
    taken, aliases = set(names), {}
    for name in sorted(name for name in names if not _SAFE_PROPERTY.fullmatch(name)):
        alias = re.sub(r"[^A-Za-z0-9_.-]+", "_", name).strip("_")[:56]
        while not alias or alias in taken:
            alias = f"{alias[:56] or 'field'}_{digest(name + alias)}"
        taken.add(alias)
        aliases[name] = alias
    return aliases
