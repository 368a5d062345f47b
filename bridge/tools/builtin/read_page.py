"""`webmcp_read_page`."""

from dataclasses import replace

from bridge.base import limits
from bridge.browser import TabHandle
from bridge.calls.reports import Report, Shown
from bridge.outcomes import wording
from bridge.outcomes.results import Result, status_of
from bridge.outcomes.types import PageView
from bridge.tools.fixed_tool import TEXT, FixedTool
from bridge.tools.tab_choice import ReadsATab

# For the picture's own block, and the notes that are added later.
_SPARE_BYTES = 2_000


class _ReadPage(ReadsATab):
    async def read(self, tab: TabHandle) -> Report:
        offset, links = max(0, int(self.arguments.get("offset", 0))), self.arguments.get("links", False)
        place = await self.workspace.sites.read(tab, offset, limits.PAGE_TEXT, links=links)
        is_page = isinstance(place, PageView)
        goes_on = isinstance(place, PageView) and offset + len(place.text) < place.length
        said = [
            "That offset counts the links' addresses, so pass links again." if links and goes_on else "",
            wording.why_no_tools(place) if is_page and not tab.has_tools else "",
            self.other_tabs(),
        ]
        result = Result.of_text(wording.place(place, "The tab is on", offset), status_of(place))
        report = Report(result, said, [tab.position], Shown(tab, place))
        return await self._with_picture(tab, report) if is_page and self.arguments.get("screenshot") else report

    async def _with_picture(self, tab: TabHandle, report: Report) -> Report:
        result, caller, room = report.result, self.request.caller, limits.PICTURE_CHARACTERS
        if caller.result_bytes is not None:
            room = min(room, caller.result_bytes - caller.bytes_of([result.as_mcp(), report.remarks]) - _SPARE_BYTES)
        shot = await self.workspace.sites.screenshot(tab, room)
        if not shot.jpeg:
            return replace(report, remarks=[*report.remarks, f"There is no screenshot: {shot.why_none}."])
        picture = {"type": "image", "data": shot.jpeg, "mimeType": "image/jpeg"}
        blank = f"Frames that are left blank in the screenshot, as not loaded or not allowed: {shot.hidden_frames}."
        result = replace(result, own_content=(*result.own_content, picture))
        return replace(report, result=result, remarks=[*report.remarks, blank if shot.hidden_frames else ""])


TOOL = FixedTool(
    "webmcp_read_page",
    "Read the page's URL, title and visible text. Long text comes in parts: pass offset for the next. With several "
    "tabs open, site picks one by a part of its URL.",
    _ReadPage,
    {
        "offset": {"type": "integer", "minimum": 0},
        "site": TEXT,
        "links": {"type": "boolean"},
        "screenshot": {"type": "boolean"},
    },
    read_only=True,
)
