"""`webmcp_close`."""

from contextlib import suppress

from bridge.base import origins
from bridge.base.values import dumps, shorten
from bridge.browser import SiteHandle
from bridge.calls.call import Call
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.tools.fixed import TEXT, FixedTool
from bridge.workspace.browsing import Browsing


async def _run(browsing: Browsing, call: Call) -> Result:
    opened_sites, wanted = browsing.opened_sites, call.arguments["site"].strip()
    if (site := _named(browsing, wanted)) not in opened_sites.sites or site is None:
        listed = wording.names([_origin(each) for each in opened_sites.sites]) or "none"
        why = "is the operator's, and stays open" if site else "does not name one open site"
        return Result.of_text(f"Not closed: {dumps(shorten(wanted, 200))} {why}. You can close: {listed}.", "error")
    call.origin = _origin(site)
    if refusal := browsing.record(call):
        return Result.of_text(refusal.message, refusal.status)
    opened_sites.close(site)
    return Result.of_text(f"Closed {call.origin}.")


def _named(browsing: Browsing, wanted: str) -> SiteHandle | None:
    """By its URL, the start of its tools' names, or a part of its origin that no other site shares."""
    with suppress(ValueError):
        if site := browsing.opened_sites.site_at(origins.origin_of(origins.with_scheme(wanted))):
            return site
    sites = browsing.sites.all if wanted else []
    matches = [site for site in sites if site.plan.label == wanted] or [s for s in sites if wanted in _origin(s)]
    return matches[0] if len(matches) == 1 else None


def _origin(site: SiteHandle) -> str:
    return origins.origin_of(site.plan.url)


TOOL = FixedTool(
    "webmcp_close",
    "Close a site that webmcp_open opened, given its URL or host name.",
    _run,
    {"site": TEXT},
    required=("site",),
    urls=("site",),
    offered=lambda planner: planner.any_site,
)
