"""`webmcp_list_tools`, for a host that lists once."""

from bridge.core import values
from bridge.core.results import Result
from bridge.service.browsing import Browsing
from bridge.service.call import Call
from bridge.service.tools.tool import FixedTool


async def _run(browsing: Browsing, call: Call) -> Result:
    await browsing.open(browsing.sites.all)
    call.seen = [tab.position for tab in browsing.sites.tabs]
    listed = values.dumps([entry.report for entry in browsing.mirror.catalog.offered.values()])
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
