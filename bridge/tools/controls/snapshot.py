"""`webmcp_snapshot`."""

from bridge.approvals.policy import Permission
from bridge.base import limits, origins
from bridge.base.values import shorten
from bridge.browser.controls import acts, elements
from bridge.calls.call import Call
from bridge.outcomes import wording
from bridge.outcomes.results import Result, status_of
from bridge.outcomes.types import PageView
from bridge.tools.fixed import TEXT, FixedTool
from bridge.tools.tab_choice import closed_meanwhile, other_tabs, pick_tab
from bridge.workspace.browsing import Browsing
from bridge.workspace.planning import Planner


def has_controls(planner: Planner) -> bool:
    return any(layer.controls for layer in planner.layers) and not any(layer.read_only for layer in planner.layers)


async def _run(browsing: Browsing, call: Call) -> Result:
    if isinstance(tab := await pick_tab(browsing, call), Result):
        return tab
    place = await browsing.sites.read(tab, length=1)
    call.seen = [tab.position]
    if not isinstance(place, PageView):
        away = Result.of_text(wording.place(place, "The tab is on"), status_of(place))
        return closed_meanwhile(browsing, tab) or away
    origin = origins.origin_of(tab.url)
    if browsing.live.permissions.policy.verdict(acts.as_tool(origin), acts.NAME, origin) is Permission.NOT_READ_ONLY:
        return Result.of_text(f"Not run: {origin} is read-only, so it has no controls. Use webmcp_read_page.", "denied")
    if (nodes := await browsing.sites.snapshot(tab)) is None:
        failed = Result.of_text("The page moved or did not answer while its snapshot was taken. Try again.", "error")
        return closed_meanwhile(browsing, tab) or failed
    part = _part(elements.outline(nodes), max(0, int(call.arguments.get("offset", 0))))
    text = f"The tab is on {shorten(tab.url, 2000)}\nTitle: {place.title}\n{part}"
    return Result.of_text(text).noting(browsing.sign_in_hint(tab, place), other_tabs(browsing, tab))


def _part(whole: str, offset: int) -> str:
    """It ends with a line, so that no reference is cut in two."""
    part = whole[offset : offset + limits.PAGE_TEXT]
    if offset + len(part) >= len(whole):
        return part or f"(The snapshot is {len(whole):,} characters long, so there is nothing at offset {offset}.)"
    part = part[: part.rfind("\n") + 1] or part
    end = offset + len(part)
    return f"{part}({end:,} of {len(whole):,} characters. For more, call webmcp_snapshot with offset {end}.)"


TOOL = FixedTool(
    "webmcp_snapshot",
    "List the page's elements, each with a [ref=…] for webmcp_act. offset and site are as in webmcp_read_page.",
    _run,
    {"offset": {"type": "integer", "minimum": 0}, "site": TEXT},
    read_only=True,
    offered=has_controls,
)
