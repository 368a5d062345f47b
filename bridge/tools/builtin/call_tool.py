"""`webmcp_call_tool`. It is unwrapped before a call begins, so the tool that it names takes the usual path."""

from bridge.approvals.questions import Person
from bridge.base.values import JsonObject
from bridge.calls.action import Action
from bridge.calls.reports import NotRun, Report
from bridge.outcomes import wording
from bridge.tools.fixed_tool import TEXT, FixedTool


def unwrap(given: JsonObject) -> tuple[str, JsonObject]:
    """The name and arguments of the call inside. Raises ArgumentError."""
    wrapped = TOOL.prepare(given)
    return wrapped["name"], wrapped.get("arguments", {})


class _NamesItself(Action):
    """Any other name is unwrapped before the call begins."""

    has_begin_row = False

    async def run(self, person: Person) -> Report:
        raise NotRun(wording.bad_arguments(TOOL.name, "name must be another tool"))


TOOL = FixedTool(
    "webmcp_call_tool",
    "Call one of the page's tools by name, even one that appeared after your tool list was made.",
    _NamesItself,
    {"name": TEXT, "arguments": {"type": "object", "additionalProperties": True}},
    required=("name",),
    secrets=None,
)
