"""A tool as a page declares it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Literal

from bridge.base import limits
from bridge.base.note_mark import defused
from bridge.base.values import JsonObject
from bridge.catalog.form_fields import Field
from bridge.catalog.schemas.input import Schema, SchemaError
from bridge.catalog.schemas.output import OutputSchema

Kind = Literal["script", "form", "manual_form"]
Source = Literal["page", "adapter", "form", "saved"]
"""Who made it a tool: the site, the operator's script, or the bridge out of an ordinary form or a taught job."""


@dataclass(frozen=True)
class PageTool:
    name: str
    description: str
    origin: str
    title: str = ""
    declared_schema: str | None = "null"
    """JSON text, or None when it is past the limit."""
    declared_output: str | None = "null"
    """The same for `outputSchema`."""
    kind: Kind = "script"
    hints: frozenset[str] = frozenset()
    fields: tuple[Field, ...] = ()
    """Those of a form that the browser does not fill."""
    source: Source = "page"

    @classmethod
    def parse(cls, definition: JsonObject, origin: str) -> "PageTool":
        return cls(
            name=str(definition["name"])[:128],
            description=defused(str(definition["description"])),
            origin=origin,
            title=defused(str(definition["title"])[:500]),
            declared_schema=definition["schema"],
            declared_output=definition.get("output", "null"),
            kind=definition["kind"],
            hints=frozenset(hint for hint in definition["hints"] if hint in _HINTS),
            fields=tuple(map(Field.parse, definition.get("fields", ()))),
            source=definition.get("source", "page"),
        )

    def definition(self) -> JsonObject:
        """The inverse of `parse`."""
        return {
            "name": self.name,
            "description": self.description,
            "title": self.title,
            "schema": self.declared_schema,
            "output": self.declared_output,
            "kind": self.kind,
            "hints": sorted(self.hints),
            "fields": [asdict(each) for each in self.fields],
            "source": self.source,
        }

    @property
    def unfillable(self) -> list[Field]:
        return [each for each in self.fields if each.kind != "upload"]

    @property
    def consequential(self) -> bool:
        return "consequentialHint" in self.hints

    @property
    def read_only(self) -> bool:
        return "readOnlyHint" in self.hints and not self.consequential and "destructiveHint" not in self.hints

    @property
    def untrusted(self) -> bool:
        return "untrustedContentHint" in self.hints

    @property
    def debugging(self) -> bool:
        return "debugging" in self.hints

    @cached_property
    def output(self) -> OutputSchema | SchemaError | None:
        if self.declared_output is None:
            return SchemaError(f"it is not JSON of at most {limits.SCHEMA_CHARACTERS:,} characters")
        try:
            return None if self.declared_output in ("null", "{}") else OutputSchema(self.declared_output)
        except SchemaError as error:
            return error

    @cached_property
    def schema(self) -> Schema | SchemaError:
        if self.declared_schema is None:
            return SchemaError(f"its schema is longer than {limits.SCHEMA_CHARACTERS:,} characters")
        try:
            return Schema(self.declared_schema)
        except SchemaError as error:
            return error


@dataclass(frozen=True)
class Change:
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)


_HINTS = {"readOnlyHint", "consequentialHint", "untrustedContentHint", "destructiveHint", "idempotentHint", "debugging"}
