"""`webmcp_close`."""

from contextlib import suppress

from bridge.browser import SiteHandle
from bridge.core import origins, wording
from bridge.core.results import Result
from bridge.core.values import dumps, shorten
from bridge.service.browsing import Browsing
from bridge.service.call import Call
from bridge.service.tools.tool import TEXT, FixedTool


async def _run(browsing: Browsing, call: Call) -> Result:
    openings, wanted = browsing.openings, call.arguments["site"].strip()
    if (site := _named(browsing, wanted)) not in openings.sites or site is None:
        listed = wording.names([_origin(each) for each in openings.sites]) or "none"
        why = "is the operator's, and stays open" if site else "does not name one open site"
        return Result.of_text(f"Not closed: {dumps(shorten(wanted, 200))} {why}. You can close: {listed}.", "error")
    call.origin = _origin(site)
    if refusal := browsing.record(call):
        return Result.of_text(refusal.message, refusal.status)
    openings.close(site)
    return Result.of_text(f"Closed {call.origin}.")


def _named(browsing: Browsing, wanted: str) -> SiteHandle | None:
    """By its URL, the start of its tools' names, or a part of its origin that no other site shares."""
    with suppress(ValueError):
        if site := browsing.openings.site_at(origins.origin_of(origins.with_scheme(wanted))):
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
