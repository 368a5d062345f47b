"""`webmcp_read_page`."""

from dataclasses import replace

from bridge.base import limits
from bridge.browser import TabHandle
from bridge.calls.call import Call
from bridge.outcomes import wording
from bridge.outcomes.results import Result, status_of
from bridge.outcomes.types import PageView
from bridge.tools.fixed import TEXT, FixedTool
from bridge.tools.tab_choice import closed_meanwhile, other_tabs, pick_tab
from bridge.workspace.browsing import Browsing

# For the picture's own block, and the notes that are added later.
_SPARE_BYTES = 2_000


async def _run(browsing: Browsing, call: Call) -> Result:
    offset, links = max(0, int(call.arguments.get("offset", 0))), call.arguments.get("links", False)
    if isinstance(tab := await pick_tab(browsing, call), Result):
        return tab
    place = await browsing.sites.read(tab, offset, limits.PAGE_TEXT, links=links)
    call.seen = [tab.position]
    is_page = isinstance(place, PageView)
    goes_on = isinstance(place, PageView) and offset + len(place.text) < place.length
    result = Result.of_text(wording.place(place, "The tab is on", offset), status_of(place)).noting(
        "That offset counts the links' addresses, so pass links again." if links and goes_on else "",
        wording.why_no_tools(place) if is_page and not tab.has_tools else "",
        browsing.sign_in_hint(tab, place),
        other_tabs(browsing, tab),
    )
    if is_page and call.arguments.get("screenshot"):
        result = await _with_picture(browsing, call, tab, result)
    return closed_meanwhile(browsing, tab) or result


async def _with_picture(browsing: Browsing, call: Call, tab: TabHandle, result: Result) -> Result:
    room, limit = limits.PICTURE_CHARACTERS, call.caller.result_bytes
    if limit is not None:
        room = min(room, limit - call.caller.bytes_of(result.as_mcp()) - _SPARE_BYTES)
    shot = await browsing.sites.screenshot(tab, room)
    if not shot.jpeg:
        return result.noting(f"There is no screenshot: {shot.why_none}.")
    picture = {"type": "image", "data": shot.jpeg, "mimeType": "image/jpeg"}
    blank = f"Frames that are left blank in the screenshot, as not loaded or not allowed: {shot.hidden_frames}."
    return replace(result, own_content=(*result.own_content, picture)).noting(blank if shot.hidden_frames else "")


TOOL = FixedTool(
    "webmcp_read_page",
    "Read the page's URL, title and visible text. Long text comes in parts: pass offset for the next. With several "
    "tabs open, site picks one by a part of its URL.",
    _run,
    {
        "offset": {"type": "integer", "minimum": 0},
        "site": TEXT,
        "links": {"type": "boolean"},
        "screenshot": {"type": "boolean"},
    },
    read_only=True,
)
