"""The fields that Chromium leaves out of a form's schema: file fields, and those that nothing can fill."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bridge.base import values
from bridge.base.note_mark import defused
from bridge.base.values import JsonObject

_WHY = {
    "file": "a file field; the operator can allow it with --upload-dir",
    "folder": "a folder field",
    "custom": "a custom element",
    "widget": "a widget that the page's script draws",
    "unnamed": "a field without a name",
    "shared": "several fields with one name",
    "other": "a kind of field that the browser does not fill",
}
_NAMED = 20


@dataclass(frozen=True)
class Field:
    name: str
    kind: Literal["upload", "file", "folder", "custom", "widget", "unnamed", "shared", "other"]
    """An `upload` is a file field of a bridge that has an upload folder."""
    required: bool = False

    @classmethod
    def parse(cls, described: JsonObject) -> "Field":
        return cls(described["name"], described["kind"], described["required"])

    def __str__(self) -> str:
        return f"{values.dumps(values.shorten(self.name, 80))} ({'required, ' * self.required}{_WHY[self.kind]})"


def with_uploads(definition: JsonObject) -> JsonObject:
    """A tool's definition, with its file fields as arguments."""
    files = [each for each in definition["fields"] if each["kind"] == "file"]
    if not files or definition["schema"] is None:
        return definition
    schema = values.loads(definition["schema"]) or {"type": "object"}
    schema["properties"] = schema.get("properties", {}) | {each["name"]: _property(each) for each in files}
    schema["required"] = [*schema.get("required", ()), *(each["name"] for each in files if each["required"])]
    fields = [each | {"kind": "upload"} if each in files else each for each in definition["fields"]]
    return definition | {"schema": values.dumps(schema), "fields": fields}


def _property(field: JsonObject) -> JsonObject:
    what = "Paths of files" if field["multiple"] else "The path of a file"
    sentences = [
        f"{field['description'].rstrip('.:')}." if field["description"] else "",
        f"{what} in the upload folder; webmcp_list_files has them.",
        f"Accepts {field['accept']}." if field["accept"] else "",
    ]
    shape = {"type": "array", "items": {"type": "string"}} if field["multiple"] else {"type": "string"}
    return shape | {"description": " ".join(filter(None, sentences))}


def remark(unfillable: Sequence[Field]) -> str:
    """What to add to the tool's description."""
    if not unfillable:
        return ""
    more = f" and {len(unfillable) - _NAMED} more" if len(unfillable) > _NAMED else ""
    named = ", ".join(map(str, unfillable[:_NAMED]))
    return defused(f"\n\nA call cannot fill these fields of the form: {named}{more}.")
