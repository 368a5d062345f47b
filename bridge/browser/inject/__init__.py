"""The two scripts that run in a page, put together from the files beside this one."""

import json
from pathlib import Path

from bridge.core import limits


def _read(*names: str) -> str:
    folder = Path(__file__).parent
    return "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in ("channel", *names))


# For the page's own world. An insecure origin has no WebMCP, and gets none from us. Two copies of the bridge
# that share a browser both install it.
SHIM = f"""(() => {{
const installed = Symbol.for("tabbridge");
if (!isSecureContext || installed in window) return;
Object.defineProperty(window, installed, {{}});
{_read("shim/stand-in", "shim/registry", "shim/submitting", "shim/early-api", "shim/polyfills")}
}})()"""

_LIMITS = {
    "tools": limits.TOOLS,
    "schema": limits.SCHEMA_CHARACTERS,
    "description": limits.DESCRIPTION_CHARACTERS,
    "result": limits.RESULT_CHARACTERS,
}

# For an isolated world, which the page cannot reach. It evaluates to the object that `Document` calls.
OBSERVER = f"""(() => {{
const LIMITS = {json.dumps(_LIMITS)};
{_read(*(f"observer/{name}" for name in ("tools", "forms", "form-calls", "calls", "reading", "start")))}
return exported;
}})()"""
