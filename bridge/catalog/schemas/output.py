"""A page's `outputSchema`. A client fails a call whose structured content does not fit it, after the action has run.

So it is published in a form that leaves room for whatever else a result may be, and every result is made to fit.
"""

import time
from collections.abc import Callable
from functools import cached_property
from typing import Any

from bridge.base import limits
from bridge.base.note_mark import defused_json
from bridge.base.values import JsonObject
from bridge.catalog.schemas import structured_content
from bridge.catalog.schemas.input import Schema, SchemaError
from bridge.catalog.schemas.portable import moved_to_description
from bridge.catalog.schemas.subschemas import map_children, types

# Every client's validator reads these alike. On formats, patterns, tuples and dialects they differ.
_PORTABLE_KEYWORDS = {
    *("type", "properties", "required", "additionalProperties", "items", "enum", "const", "anyOf", "allOf"),
    *("minimum", "maximum", "minItems", "maxItems", "title", "description"),
}
_AT_THE_ROOT = {"type", "properties", "title", "description"}
_IGNORED = {"$schema", "$defs", "$comment", "nullable"}
# Ajv, which the TypeScript SDK uses, finds these on every object.
_INHERITED = {
    *("constructor", "toString", "toLocaleString", "valueOf", "hasOwnProperty", "isPrototypeOf"),
    *("propertyIsEnumerable", "__proto__", "__defineGetter__", "__defineSetter__"),
    *("__lookupGetter__", "__lookupSetter__"),
}
_OURS = {
    structured_content.NOTES: {"type": "array", "items": {"type": "string"}, "description": "The bridge's notes."},
    structured_content.TEXT: {
        "type": "string",
        "description": "What the result says beside or instead of the other fields.",
    },
}


class OutputSchema:
    def __init__(self, declared: str) -> None:
        """Raises SchemaError."""
        schema = Schema(declared)
        if not schema.describes_an_object:
            raise SchemaError("MCP's structured content is an object, and it describes none")
        # With nothing required and nothing forbidden at the root, our own keys fit it, beside the page's or alone.
        binding = [key for key in schema.portable if key not in _AT_THE_ROOT | _IGNORED]
        root = _with_portable_keywords(moved_to_description(schema.portable, binding))
        root |= {"type": "object", "properties": structured_content.without_our_keys(root["properties"]) | _OURS}
        self.published: JsonObject = defused_json(root)
        self._deadline = 0.0

    def allows(self, data: JsonObject) -> bool:
        """Whether `data` fits. Also False if the check takes too long, since the page wrote both schema and data."""
        validator = self._validator
        self._deadline = time.monotonic() + limits.OUTPUT_CHECK_SECONDS
        try:
            return bool(validator.is_valid(data))
        except (TimeoutError, RecursionError):
            return False

    @cached_property
    def _validator(self) -> Any:
        from jsonschema import Draft202012Validator, validators

        def timed(check: Callable[..., Any]) -> Callable[..., Any]:
            def in_time(*given: Any) -> Any:
                if time.monotonic() > self._deadline:
                    raise TimeoutError
                return check(*given)

            return in_time

        checks = {keyword: timed(check) for keyword, check in Draft202012Validator.VALIDATORS.items()}
        return validators.extend(Draft202012Validator, checks)(self.published)  # type: ignore[no-untyped-call]


def _with_portable_keywords(node: JsonObject) -> JsonObject:
    if "oneOf" in node and "anyOf" not in node:
        node = {"anyOf" if key == "oneOf" else key: value for key, value in node.items()}
    if node.get("nullable") is True and "type" in node:
        node = node | {"type": list(dict.fromkeys([*types(node), "null"]))}
    gone = [key for key in node if key not in _PORTABLE_KEYWORDS | _IGNORED]
    if inherited := _INHERITED & node.get("properties", {}).keys():
        node = node | {"properties": {name: each for name, each in node["properties"].items() if name not in inherited}}
    gone += ["additionalProperties"] if inherited or "patternProperties" in node else []
    gone += ["items"] if "prefixItems" in node else []
    kept = {key: value for key, value in moved_to_description(node, gone).items() if key in _PORTABLE_KEYWORDS}
    return map_children(({"items": {}} if "array" in types(kept) else {}) | kept, _with_portable_keywords)
