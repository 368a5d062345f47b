"""`webmcp_list_tools`, for a host that lists once."""

from bridge.approvals.questions import Person
from bridge.base import values
from bridge.calls.action import Action
from bridge.calls.reports import Report
from bridge.outcomes.results import Result
from bridge.tools.fixed_tool import FixedTool
from bridge.workspace.missing_tools import remarks


class _ListTools(Action):
    names_tools, needs_a_site, has_begin_row = True, False, False

    async def run(self, person: Person) -> Report:
        workspace = self.workspace
        await workspace.bring_up(workspace.sites.all)
        workspace.live.reread_saved()
        seen = [tab.position for tab in workspace.sites.tabs]
        listed = values.dumps([entry.report for entry in workspace.live.catalog.offered.values()])
        return Report(Result.of_text(listed), await remarks(workspace), seen)


TOOL = FixedTool(
    "webmcp_list_tools",
    "List the tools that the open pages offer right now, with their schemas. Tools change with the page: use this "
    "when one is missing from your list.",
    _ListTools,
    read_only=True,
)
