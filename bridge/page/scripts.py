"""The scripts that run in a page, from the bundles that `npm run build` makes of src/."""

import json
from pathlib import Path

from bridge.base import limits
from bridge.base.words import WORDS
from bridge.page import timing

BINDING = "tellBridge"
"""The function through which the observer sends a call's facts."""

_BUNDLES = Path(__file__).parent / "bundles"
_TIMING = {name: seconds * 1000 for name, seconds in timing.IN_THE_PAGE.items()}
_LIMITS = {
    "items": limits.GENERATED_ITEMS,
    "tools": limits.TOOLS,
    "forms": limits.FORMS,
    "choices": limits.FORM_CHOICES,
    "rows": limits.SAVED_ROWS,
    "schema": limits.SCHEMA_CHARACTERS,
    "description": limits.DESCRIPTION_CHARACTERS,
    "result": limits.RESULT_CHARACTERS,
}
_CONSTANTS = f"const TIMING = {json.dumps(_TIMING)}, LIMITS = {json.dumps(_LIMITS)};"
_WORDS = f"const WORDS = {json.dumps(WORDS)};"
# A page's own `const URL` or `class Event` would otherwise take the place of the browser's in our scripts too.
_GLOBALS = """{
AbortController, AbortSignal, Array, DOMException, Date, Element, Error, Event, EventTarget, FormData, HTMLFormElement,
JSON, KeyboardEvent, Map, Math, Number, Object, ProgressEvent, Promise, Proxy, Reflect, Request, Set, ShadowRoot,
String, Symbol, TypeError, URL, URLSearchParams, WeakMap, WeakSet, addEventListener, dispatchEvent, queueMicrotask,
Blob, OffscreenCanvas, TextDecoder, Uint8Array, atob, btoa, createImageBitmap,
}"""


def _read(name: str) -> str:
    return f"{_CONSTANTS}\n{(_BUNDLES / f'{name}.js').read_text(encoding='utf-8')}"


def _exports(name: str, before: str = "") -> str:
    """An expression that runs the bundle, and evaluates to what its entry exports."""
    return f"(() => {{\n{before}\n{_read(name)}\nreturn bundle;\n}})()"


# For the page's own world, ahead of its scripts. An insecure origin has no WebMCP, and gets none from us. Copies of the
# bridge that share a browser each try, and the first serves them all, so this cannot depend on settings. The shim takes
# its globals after the tracker has wrapped them.
IN_THE_PAGE = f"""(() => {{
const installed = Symbol.for("tabbridge");
if (!isSecureContext || installed in window) return;
Object.defineProperty(window, installed, {{}});
{_exports("tracker", f"const {_GLOBALS} = window;")};
{_exports("shim", f"const {_GLOBALS} = window;")};
}})();"""

# For an isolated world, which the page cannot reach. It evaluates to the object that `dispatcher` is called on.
OBSERVER = f"({{ ...{_exports('observer', _WORDS)}, parts: new Set() }})"
# For another isolated world. It evaluates to a function.
PUBLISHED_FILE = f"{_exports('published-file')}.publishedFile"
# For an isolated world too. The tab may have moved since it was chosen for its origin.
STORAGE = f"""function (expected, name, given) {{
if (self.origin !== expected) throw new Error("another origin");
return {_exports("storage")}[name](given);
}}"""

PART_OF: dict[str, str] = json.loads((_BUNDLES / "parts.json").read_text(encoding="utf-8"))
"""For each method that the observer starts without, the part that has it."""
_PARTS = {part: _WORDS + _read(part) for part in set(PART_OF.values())}
_BUILDS_ON = {"observer-teaching": "observer-controls"}  # As in src/build.mjs.


def holding_sockets_at(origins: list[str]) -> str:
    """For a guarded tab's next documents. A page on another origin gets no observer, which would let messages go."""
    return f"""if ({json.dumps(origins)}.includes([location.origin, ...location.ancestorOrigins].at(-1)))
Object.defineProperty(window, Symbol.for("tabbridge.holdsSockets"), {{}})"""


def dispatcher(part: str | None) -> str:
    """A function that calls a method of the observer. It first adds `part`, unless another call has just done so."""
    # The arguments go as one JSON string, since Playwright walks every value and Chromium compiles each argument.
    call = "const [name, all] = JSON.parse(asked); return this[name](...all, ...nodes)"
    return f"function (asked, ...nodes) {{ {_adding(part)}{call} }}"


def _adding(part: str | None) -> str:
    if part is None:
        return ""
    return f"""{_adding(_BUILDS_ON.get(part))}
if (!this.parts.has("{part}")) {{
const module = {{}};
((require) => {{
{_PARTS[part]}
}})((path) => this.modules[path]);
const {{ modules, ...methods }} = module.exports;
Object.assign(this.modules, modules);
Object.assign(this, methods).parts.add("{part}");
}}
"""
