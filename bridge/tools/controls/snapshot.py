"""`webmcp_snapshot`."""

from bridge.base import origins
from bridge.base.values import shorten
from bridge.browser import TabHandle
from bridge.calls.reports import NotRun, Report, Shown
from bridge.outcomes import wording
from bridge.outcomes.results import Result, status_of
from bridge.outcomes.types import PageView, Refused
from bridge.tools.controls.rules import has_controls, why_no_controls
from bridge.tools.fixed_tool import TEXT, FixedTool
from bridge.tools.tab_choice import ReadsATab


class _Snapshot(ReadsATab):
    async def read(self, tab: TabHandle) -> Report:
        sites, given = self.workspace.sites, self.arguments
        find, offset = given.get("find", "").strip(), max(0, int(given.get("offset", 0)))
        ref = given.get("ref", "").strip(" []").removeprefix("ref=")
        place, seen = await sites.read(tab, waits=True), [tab.position]
        if not isinstance(place, PageView):
            return Report(Result.of_text(wording.place(place, "The tab is on"), status_of(place)), seen=seen)
        if refusal := why_no_controls(self.workspace, origins.origin_of(tab.url)):
            raise NotRun(refusal, "denied", seen=seen)
        if isinstance(listing := await sites.snapshot(tab, find, ref, offset), Refused):
            return Report(Result.of_text(listing.message, "error"), seen=seen)
        title = [] if find or ref or offset or not place.title else [f"Title: {place.title}"]
        text = "\n".join([f"The tab is on {shorten(tab.url, 2000)}", *title, listing])
        return Report(Result.of_text(text), [self.other_tabs()], seen, Shown(tab, place))


TOOL = FixedTool(
    "webmcp_snapshot",
    "List the page's elements, each with a [ref=…] for webmcp_act. Results of acts and navigations have refs too, so "
    "look there first. find gives only the elements with that text, or with any of several as in name|price|save, each "
    "with its row or card; ref gives only what is inside that element, cell by cell. site is as in webmcp_read_page.",
    _Snapshot,
    {"find": TEXT, "ref": TEXT, "offset": {"type": "integer", "minimum": 0}, "site": TEXT},
    read_only=True,
    offered=has_controls,
)
