"""The scripts that run in a page, put together from the files beside this one."""

import json
from pathlib import Path

from bridge.base import limits
from bridge.browser import timing

BINDING = "tellBridge"
"""The function through which the observer sends a call's facts."""

_TIMING = f"const TIMING = {json.dumps({name: seconds * 1000 for name, seconds in timing.IN_THE_PAGE.items()})};"
_LIMITS = {
    "items": limits.GENERATED_ITEMS,
    "tools": limits.TOOLS,
    "forms": limits.FORMS,
    "choices": limits.FORM_CHOICES,
    "schema": limits.SCHEMA_CHARACTERS,
    "description": limits.DESCRIPTION_CHARACTERS,
    "result": limits.RESULT_CHARACTERS,
}
# A page's own `const URL` or `class Event` would otherwise take the place of the browser's in our scripts too.
_GLOBALS = """{
AbortController, AbortSignal, Array, DOMException, Date, Element, Error, Event, EventTarget, FormData, HTMLFormElement,
JSON, KeyboardEvent, Map, Math, Number, Object, ProgressEvent, Promise, Proxy, Reflect, Request, Set, ShadowRoot,
String, Symbol, TypeError, URL, URLSearchParams, WeakMap, WeakSet, addEventListener, dispatchEvent, queueMicrotask,
Blob, OffscreenCanvas, TextDecoder, Uint8Array, atob, btoa, createImageBitmap,
}"""


def _read(folder: str, names: str) -> str:
    files = ["json", "channel", "describe", "execute-tool", *(f"{folder}/{name}" for name in names.split())]
    return "\n".join((Path(__file__).parent / f"{file}.js").read_text(encoding="utf-8") for file in files)


def _once(mark: str, script: str) -> str:
    """An insecure origin has no WebMCP, and gets none from us. Copies of the bridge that share a browser each try."""
    return f"""(() => {{
const installed = Symbol.for("{mark}");
if (!isSecureContext || installed in window) return;
Object.defineProperty(window, installed, {{}});
{{
const {_GLOBALS} = window;
{script}
}}
}})();"""


_SHIM = f"const LIMITS = {json.dumps(_LIMITS)}; {_TIMING}" + _read(
    "shim", "binary returned schemas stand-in adapters registry documents submitting zod early-api polyfills mcp-b"
)
# For the page's own world, ahead of its scripts. The witness comes first, so that the shim uses what it has wrapped.
IN_THE_PAGE = _once(
    "tabbridge.witness",
    _TIMING + _read("witness", "causes scheduling outgoing requests holding runs choosers steering"),
) + _once("tabbridge", _SHIM)

_OBSERVER = """
tools forms form-fields form-files form-values alerts form-calls form-signs form-kinds form-pickers form-arguments
form-offers calls rendered reading picture acts adapters survey start
"""
# For an isolated world, which the page cannot reach. It evaluates to the object that `Document` calls.
OBSERVER = f"""(() => {{
const LIMITS = {json.dumps(_LIMITS)};
{_TIMING}
{_read("observer", _OBSERVER)}
return exported;
}})()"""
# For another isolated world. It evaluates to a function.
PUBLISHED_FILE = f"""(() => {{
{_TIMING}
{(Path(__file__).parent / "observer/published.js").read_text(encoding="utf-8")}
return publishedFile;
}})()"""

_STORAGE = "".join(
    (Path(__file__).parent / "storage" / f"{name}.js").read_text(encoding="utf-8")
    for name in ("values", "read", "write")
)
# For an isolated world too. The tab may have moved since it was chosen for its origin.
STORAGE = f"""function (expected, name, given) {{
{_STORAGE}
if (self.origin !== expected) throw new Error("another origin");
return {{ readStorage, writeStorage }}[name](given);
}}"""
