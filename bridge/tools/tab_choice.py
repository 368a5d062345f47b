"""Which tab a tool that reads is meant for."""

from bridge.base import origins
from bridge.base.values import dumps, shorten
from bridge.base.waiting import first
from bridge.browser import TabHandle
from bridge.calls.call import Call
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.workspace.browsing import Browsing

_CLOSED = "The site was closed while it was being read. webmcp_open opens it again."


async def pick_tab(browsing: Browsing, call: Call) -> TabHandle | Result:
    """The one that `site` names, or else the focused one. The call is on record once it has been picked."""
    sites, wanted = browsing.sites, call.arguments.get("site", "")
    if not sites.all:
        return Result.of_text(wording.NO_SITE, "error")
    opening = sites.all if wanted else [browsing.focused_site]

    def all_closed() -> bool:
        return not any(site in sites.all for site in opening)

    async def closed() -> None:
        await sites.signal.until(all_closed)

    await first(lambda: browsing.open(opening), closed)
    if all_closed():
        return Result.of_text(_CLOSED, "error")
    named = [tab for tab in sites.tabs if wanted in _shown(tab) or wanted == tab.plan.label]
    if wanted and not named:
        open_tabs = wording.names([_shown(tab) for tab in sites.tabs])
        return Result.of_text(f"No open tab matches {dumps(shorten(wanted, 200))}. Open tabs: {open_tabs}.", "error")
    if (tab := named[-1] if wanted else browsing.focused_tab) is None:
        return Result.of_text(browsing.why_no_tab(browsing.focused_site), "error")
    call.origin, browsing.focus = origins.origin_of(tab.url), tab
    if refusal := browsing.record(call):
        return Result.of_text(refusal.message, refusal.status)
    return tab


def closed_meanwhile(browsing: Browsing, tab: TabHandle) -> Result | None:
    return None if any(site.plan is tab.plan for site in browsing.sites.all) else Result.of_text(_CLOSED, "error")


def other_tabs(browsing: Browsing, tab: TabHandle) -> str:
    others = [_shown(other) for other in browsing.sites.tabs if other is not tab]
    return f"Other open tabs, which site can pick: {wording.names(others)}." if others else ""


def _shown(tab: TabHandle) -> str:
    return tab.url if tab.allowed else origins.origin_of(tab.url)
