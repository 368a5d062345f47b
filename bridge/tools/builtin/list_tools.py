"""`webmcp_list_tools`, for a host that lists once."""

from bridge.base import values
from bridge.calls.call import Call
from bridge.outcomes.results import Result
from bridge.tools.fixed import FixedTool
from bridge.workspace.browsing import Browsing


async def _run(browsing: Browsing, call: Call) -> Result:
    await browsing.open(browsing.sites.all)
    call.seen = [tab.position for tab in browsing.sites.tabs]
    listed = values.dumps([entry.report for entry in browsing.live.catalog.offered.values()])
    return Result.of_text(listed).noting(*await browsing.remarks())


TOOL = FixedTool(
    "webmcp_list_tools",
    "List the tools that the open pages offer right now, with their schemas. Tools change with the page: use this "
    "when one is missing from your list.",
    _run,
    read_only=True,
    names_tools=True,
    needs_a_site=False,
)
