"""`webmcp_read_page`."""

from bridge.core import limits, origins, wording
from bridge.core.outcomes import PageView
from bridge.core.results import Result, status_of
from bridge.core.values import dumps, shorten
from bridge.service.browsing import Browsing
from bridge.service.call import Call
from bridge.service.tools.tool import TEXT, FixedTool


async def _run(browsing: Browsing, call: Call) -> Result:
    sites, offset, wanted = browsing.sites, int(call.arguments.get("offset", 0)), call.arguments.get("site", "")
    await browsing.open(sites.all if wanted else [browsing.focused_site])
    shown = {tab: tab.url if tab.allowed else origins.origin_of(tab.url) for tab in sites.tabs}
    named = [tab for tab, url in shown.items() if wanted in url or wanted == tab.plan.label]
    if wanted and not named:
        open_tabs = wording.names(list(shown.values()))
        return Result.of_text(f"No open tab matches {dumps(shorten(wanted, 200))}. Open tabs: {open_tabs}.", "error")
    if (tab := named[-1] if wanted else browsing.focused_tab) is None:
        return Result.of_text(browsing.why_no_tab(browsing.focused_site), "error")
    call.origin, browsing.focus = origins.origin_of(tab.url), tab
    if refusal := browsing.record(call):
        return Result.of_text(refusal.message, refusal.status)
    place = await sites.read(tab, max(0, offset), limits.PAGE_TEXT)
    call.seen = [tab.position]
    others = [url for other, url in shown.items() if other is not tab]
    return Result.of_text(wording.place(place, "The tab is on", offset), status_of(place)).noting(
        wording.why_no_tools(place) if isinstance(place, PageView) and not tab.has_tools else "",
        browsing.sign_in_hint(tab, place),
        f"Other open tabs, which site can pick: {wording.names(others)}." if others else "",
    )


TOOL = FixedTool(
    "webmcp_read_page",
    "Read the page's URL, title and visible text. Long text comes in parts: pass offset for the next. With several "
    "tabs open, site picks one by a part of its URL.",
    _run,
    {"offset": {"type": "integer", "minimum": 0}, "site": TEXT},
    read_only=True,
)
