"""An adapter as a script for the page's own world. Its lines keep their numbers."""

import json
from collections.abc import Iterable
from urllib.parse import quote

from bridge.adapters.adapter import Adapter
from bridge.approvals.policy import Policy

# The test of the origin may run in a foreign page that has replaced every built-in, so it calls none. `location` is
# the one thing that a page cannot forge.
_ENDS_WITH = (
    "((text, end) => { if (text.length < end.length) return false; for (let n = 1; n <= end.length; n++) "
    "if (text[text.length - n] !== end[end.length - n]) return false; return true })"
)


def syntax_check(adapter: Adapter) -> str:
    """Throws if the adapter does not compile, and runs none of it."""
    return f"if (false) ({_function(adapter.source)})"


def script(adapter: Adapter, policy: Policy, *, compiles: bool) -> str:
    """One that does not compile only takes the place of its earlier version."""
    tests = [_on(policy.allowed_origins), f"!{_on(policy.forbidden_origins)}"]
    tests += [] if adapter.origins is None else [_on(adapter.origins)]
    url = f"tabbridge-adapter/{adapter.version}/{quote(adapter.path.name, errors='replace')}"
    header = {
        "slot": adapter.slot,
        "url": url,
        "includes": adapter.includes,
        "excludes": adapter.excludes,
        "waitsForDom": adapter.waits_for_dom,
        "inFrames": adapter.in_frames,
    }
    code = _function(adapter.source if compiles else "")
    return f"if ({' && '.join(tests)}) window.__tabbridge_adapt?.({json.dumps(header)}, {code})\n//# sourceURL={url}"


def _function(source: str) -> str:
    # The inner one, so that a script may declare `unsafeWindow` itself.
    return f"(unsafeWindow) => async function () {{{source}\n}}"


def _on(origins: Iterable[str]) -> str:
    return f"({' || '.join(map(_is, sorted(origins))) or 'false'})"


def _is(origin: str) -> str:
    scheme, wild, rest = origin.partition("://*")
    if wild:
        return f"location.protocol === {json.dumps(scheme + ':')} && {_ENDS_WITH}(location.origin, {json.dumps(rest)})"
    if origin.startswith("file:"):
        spelled = (quote(origin, safe=safe) for safe in ("/:", "/:@!$&'()*+,;=[]"))
        return " || ".join(
            f"location.protocol + '//' + location.host + location.pathname === {json.dumps(each)}" for each in spelled
        )
    return f"location.origin === {json.dumps(origin)}"
