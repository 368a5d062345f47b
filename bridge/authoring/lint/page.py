"""What is wrong with a page and its tools, for their author."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from bridge.adapters.adapter import Adapter
from bridge.base.values import JsonObject
from bridge.catalog.catalog import Catalog, Entry
from bridge.catalog.names import safe
from bridge.catalog.schemas.input import Schema, SchemaError
from bridge.outcomes import load_failures, wording
from bridge.outcomes.page_errors import MODULE_IN_A_FILE, PageError
from bridge.outcomes.types import Away, PageView, Place, Unreachable

_READS = re.compile(r"(get|list|search|find|read|show|view|lookup)([^a-z]|$)")
_COMMITS = re.compile(r"(buy|pay|purchase|checkout|delete|refund|transfer|send|place.?[oO]rder)([^a-z]|$)")
_ERRORS = 10
_FIXES = {
    MODULE_IN_A_FILE: "Serve the folder, as with: python -m http.server",
    "module specifier": "Import it by a path or a URL, add an import map, or open the built site and not its source.",
    "not as JavaScript": "Check its address, which may get the site's fallback page, and serve it as text/javascript.",
    "Content Security Policy": "Allow it in script-src, with a nonce, a hash or its origin.",
    "(CORS)": "Serve it with Access-Control-Allow-Origin, or from the page's own origin.",
    "integrity hash": "Bring its integrity attribute up to date.",
}
_TO_FILL = {
    "file": "Run the bridge with --upload-dir. For other agents, also take the content or a URL in a text field.",
    "folder": "Also take single files.",
    "custom": "Keep its value in a native input, select or textarea with a name, or register a script tool.",
    "unnamed": "Give it a name attribute.",
    "shared": "Give each of them a name of its own.",
    "other": "Use another type of input, or register a script tool.",
}

Level = Literal["ok", "note", "warning", "problem"]


@dataclass(frozen=True)
class Finding:
    level: Level
    subject: str
    text: str
    fix: str = ""
    page: str = ""
    """The URL that it is about, if it is about one."""


def of_page(
    place: Place, has_tools: bool, login: str, errors: Sequence[PageError] = (), *, needs_tools: bool = True
) -> Iterator[Finding]:
    """`login` is the command that signs in to this page."""
    if isinstance(place, Unreachable):
        yield Finding(
            "problem",
            "page",
            wording.why_no_tools(place),
            "" if ". " in place.reason else "Check the URL, and that the site is up.",
        )
    elif isinstance(place, Away):
        fix = f"If it is not a sign-in page, add --allow-origin {place.origin}. If it is, run: {login}"
        yield Finding("problem", "page", f"It leads to {place.origin}, which is not an allowed origin.", fix)
    elif not place.secure:
        yield Finding(
            "problem", "page", f"{place.url} is an insecure origin, so it has no WebMCP.", load_failures.INSECURE
        )
    else:
        yield from _of_errors(place, errors, has_tools)
        stopped = bool(place.refusals) or not all(error.third_party for error in errors)
        yield from _of_document(place, not has_tools and (needs_tools or stopped), stopped, login)


def _of_errors(page: PageView, errors: Sequence[PageError], has_tools: bool) -> Iterator[Finding]:
    refused = tuple(refusal.partition(": ")[2] for refusal in page.refusals)
    unsaid = [error for error in errors if not (error.kind == "rejection" and error.message.endswith(refused))]
    by_place: dict[object, PageError] = {}
    for error in unsaid:  # A line that throws in a loop is one fault, whatever it says each time.
        by_place.setdefault(error.where if error.uncaught and error.line else error, error)
    unsaid = sorted(by_place.values(), key=lambda error: error.third_party)
    for error in unsaid[:_ERRORS]:
        fix = next((fix for sign, fix in _FIXES.items() if sign in error.message), "")
        fix = fix or ("Correct that: the code after it did not run." if error.uncaught else "Check its address.")
        level: Level = "warning" if has_tools or error.third_party else "problem"
        yield Finding(level, error.where or "page", f"{error.message.removesuffix('.')}.", fix)
    if len(unsaid) > _ERRORS:
        yield Finding("note", "page", "It has more errors than these.")


def _of_document(page: PageView, lacks_tools: bool, stopped: bool, login: str) -> Iterator[Finding]:
    for fault in page.adapter_faults:
        yield Finding("problem", fault.where, fault.message, "Correct the adapter. tools --watch reloads it on save.")
    if lacks_tools:
        text = f"It answered with HTTP {page.status}." if page.status >= 400 else "It registered no tools."
        fix = "Call document.modelContext.registerTool(), or give a form a toolname and a tooldescription."
        fix += " For a site that is not yours, use --forms or --adapter, or serve it with --browse."
        if page.adapter_faults and page.status < 400:
            fix = "Correct the adapter first."
        elif stopped and page.status < 400:
            text, fix = "It registered no tools, and a script of it failed.", "Correct that first."
        elif page.asks_password or page.status in (401, 403):
            text, fix = f"{text} It seems to want a sign-in.", f"Run: {login}"
        if advice := load_failures.advice(page.status, headless=page.headless):
            fix = f"{advice} Otherwise, run: {login}" if page.status in (401, 403) else advice
        yield Finding("problem", "page", text, "Check the URL." if page.status == 404 else fix)
        for origin in dict.fromkeys(page.closed_frames):
            yield Finding(
                "warning", "frame", f"A frame from {origin} may not offer tools.", 'If it should, add allow="tools".'
            )
    for refusal in dict.fromkeys(page.refusals):
        fix = "Give each tool a description, an object as its schema, and a unique name of letters, digits and _ - ."
        yield Finding("problem", "page", f"The browser refused {refusal}", fix)
    for name in page.idle_forms:
        fix = (
            "Give it a tooldescription, and a valid toolname that no other tool has."
            if page.native
            else wording.NO_NATIVE
        )
        yield Finding("problem", name, "This form did not become a tool.", fix)
    for name in page.locked_fields:
        text = f"No agent can fill the field {name}: it is required, empty and read-only."
        yield Finding("warning", "form", text, "Remove readonly, or use a native input such as type=date.")


def of_adapters(adapters: Sequence[Adapter], place: Place) -> Iterator[Finding]:
    if not isinstance(place, PageView):
        return
    for adapter in adapters:
        if not adapter.is_for(place.url):
            text = f"It does not run at {place.url}."
            yield Finding(
                "note", adapter.path.name, text, "If it should, check its @match and its origin in the config."
            )
        elif all(fault.file != adapter.path.name for fault in place.adapter_faults):
            yield Finding("ok", adapter.path.name, "This adapter ran without an error.")


def of_tools(catalog: Catalog) -> Iterator[Finding]:
    for name, why in catalog.unusable.items():
        yield Finding("problem", name, f"It is not offered: {why}.", "Simplify the schema.")
    if catalog.overflows:
        yield Finding("problem", "page", wording.TOO_MANY_TOOLS, "Register only the tools of the current view.")
    for entry in catalog.entries.values():
        yield from _of_tool(entry)


def _of_tool(entry: Entry) -> Iterator[Finding]:
    tool, name = entry.offer.tool, entry.offer.tool.name
    assert isinstance(tool.schema, Schema)
    if entry.name != name:
        fix = "Use only letters, digits, _ and - in it." if safe(name) != name else "Use a short and unique name."
        yield Finding("warning", name, f"Hosts see it as {entry.name}.", fix)
    if len(tool.description.split()) < 3:
        yield Finding("warning", name, "Its description says too little.", "Say what it does and when to use it.")
    if tool.declared_schema in ("null", "{}"):
        fix = 'Declare its arguments, or {type: "object", properties: {}} if it has none.'
        yield Finding("warning", name, "It has no input schema.", fix)
    for repair in sorted(tool.schema.repairs):
        yield Finding(
            "problem", name, f"Strict hosts would refuse its schema: {repair}.", "Correct that in inputSchema."
        )
    for own, alias in tool.schema.aliases.items():
        if not own and tool.kind != "script":
            text = f"A field has no name, so hosts see it as {alias}, and the form does not send its value."
            yield Finding("warning", name, text, _TO_FILL["unnamed"])
            continue
        yield Finding("warning", name, f"Hosts see the field {own} as {alias}.", "Use only letters, digits and _ . -")
    for adaptation in sorted(tool.schema.adaptations):
        yield Finding("note", name, f"Hosts get its schema adapted: {adaptation}.")
    if isinstance(tool.output, SchemaError):
        fix = 'Describe the result as {type: "object", properties: {…}}, and return such an object.'
        yield Finding("warning", name, f"Its outputSchema is not published: {tool.output}.", fix)
    if tool.debugging:
        yield Finding("note", name, "It is marked debugging, so it can be called but is not in a host's list.")
    schema = tool.schema.plain
    if unknown := [field for field in schema.get("required", ()) if field not in schema["properties"]]:
        yield Finding(
            "problem", name, f"It requires {', '.join(unknown)} without declaring that.", "Add it to properties."
        )
    if bare := [
        field for field, each in schema["properties"].items() if not (each.get("description") or each.get("title"))
    ]:
        fix = "Add description to each." if tool.kind == "script" else "Add toolparamdescription or a label to each."
        yield Finding("warning", name, f"These fields have no description: {wording.names(bare)}.", fix)
    for field, each in schema["properties"].items():
        if rejected := _rejected_by_pattern(each):
            yield Finding(
                "problem", name, f"The pattern of {field} rejects its own value {rejected!r}.", "Correct one of them."
            )
        if not _has_a_value(each, field in schema.get("required", ()) and tool.kind != "script"):
            fix = "Give it a choice or a range that a value can meet."
            yield Finding("warning", name, f"No agent can fill the field {field}: it allows no value.", fix)
    for unfillable in tool.unfillable:
        yield Finding("warning", name, f"No agent can fill the field {unfillable}.", _TO_FILL[unfillable.kind])
    if tool.kind == "script" and _READS.match(name) and not tool.read_only:
        fix = "If it changes nothing, add annotations: {readOnlyHint: true}."
        yield Finding("warning", name, "It sounds read-only, but does not say so.", fix)
    if tool.kind != "manual_form" and _COMMITS.match(name) and not tool.consequential:
        fix = "Add annotations: {consequentialHint: true}." if tool.kind == "script" else "Remove toolautosubmit."
        yield Finding("warning", name, "It sounds consequential, but runs without a person.", fix)


def _has_a_value(field: JsonObject, must_not_be_empty: bool) -> bool:
    if field.get("enum") == [] or (must_not_be_empty and field.get("enum") == [""]):
        return False
    bounds = ((field.get(f"min{end}"), field.get(f"max{end}")) for end in ("imum", "Length", "Items"))
    return not any(
        isinstance(low, int | float) and isinstance(high, int | float) and low > high for low, high in bounds
    )


def _rejected_by_pattern(field: JsonObject) -> str | None:
    own = [*field.get("enum", ()), *field.get("examples", ()), field.get("default")]
    try:
        pattern = re.compile(field.get("pattern", ""))
    except re.error:  # JavaScript's dialect has forms that Python's lacks.
        return None
    # Short values only, since a page's pattern can take exponential time.
    return next((each for each in own if isinstance(each, str) and len(each) <= 24 and not pattern.search(each)), None)
