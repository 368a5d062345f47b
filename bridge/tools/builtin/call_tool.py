"""`webmcp_call_tool`. It is unwrapped before a call begins, so the tool that it names takes the usual path."""

from bridge.base.values import JsonObject
from bridge.calls.call import Call
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.tools.fixed import TEXT, FixedTool
from bridge.workspace.browsing import Browsing


def unwrap(given: JsonObject) -> tuple[str, JsonObject]:
    """The name and arguments of the call inside. Raises ArgumentError."""
    wrapped = TOOL.prepare(given)
    return wrapped["name"], wrapped.get("arguments", {})


async def _run(browsing: Browsing, call: Call) -> Result:
    """Reached only when it has named itself."""
    return Result.of_text(wording.bad_arguments(TOOL.name, "name must be another tool"), "error")


TOOL = FixedTool(
    "webmcp_call_tool",
    "Call one of the page's tools by name, even one that appeared after your tool list was made.",
    _run,
    {"name": TEXT, "arguments": {"type": "object", "additionalProperties": True}},
    required=("name",),
)
