"""`webmcp_navigate`."""

from dataclasses import replace
from urllib.parse import urljoin

from bridge.approvals.policy import SitePermissions
from bridge.base import origins
from bridge.base.values import shorten
from bridge.browser import SiteHandle, TabHandle
from bridge.calls.call import Call
from bridge.outcomes import wording
from bridge.outcomes.results import Result, status_of
from bridge.outcomes.types import PageView, Place
from bridge.tools.fixed import TEXT, FixedTool
from bridge.workspace.browsing import Browsing

_NO_HISTORY = "There is no such page in this tab's history on an allowed origin."


async def _run(browsing: Browsing, call: Call) -> Result:
    policy = browsing.live.permissions.policy
    where, site, tab = call.arguments["url"].strip(), browsing.focused_site, browsing.focused_tab
    if where not in ("back", "forward", "reload"):
        try:
            base = tab.url if tab and tab.allowed else site.plan.url
            where = origins.normalize(where if ":" in where.partition("/")[0] else urljoin(base, where))
        except ValueError as error:
            return Result.of_text(f"Not opened: {error}.", "denied")
        call.origin = origins.origin_of(where)
        if not policy.allows(where):
            could_open = browsing.opened_sites.planner.any_site and where.startswith("http")
            return Result.of_text(_origin_refused(where, sorted(policy.allowed_origins), could_open), "denied")
        site, tab = _site_for(where, browsing), None
    return await go(browsing, call, site, tab, where)


async def go(browsing: Browsing, call: Call, site: SiteHandle, tab: TabHandle | None, where: str) -> Result:
    sites = browsing.sites
    if (tab := await sites.working_tab(site, tab)) is None:
        return Result.of_text(browsing.why_no_tab(site), "error")
    destination = await sites.destination(tab, where)
    if destination is None or not SitePermissions(browsing.live.permissions, site.plan).allows(destination.url):
        return Result.of_text(_NO_HISTORY, "denied")
    call.origin, browsing.focus = origins.origin_of(destination.url), tab
    if refusal := browsing.record(call):
        return Result.of_text(refusal.message, refusal.status)
    effects = await sites.navigate(tab, destination)
    if tab.ended:
        return Result.of_text(wording.unknown(tab.ended), "unknown")
    result = landed(browsing, call, tab, effects.landing, wording.effects(effects))
    return replace(result, downloads=tuple(effects.downloads))


def landed(browsing: Browsing, call: Call, tab: TabHandle, place: Place | None, told: list[str]) -> Result:
    call.seen = [tab.position]
    own = [each.name for each in browsing.live.catalog.listed if each.offer.site == tab.plan.label]
    return Result.of_text("\n\n".join(told), status_of(place)).noting(
        wording.why_no_tools(place) if isinstance(place, PageView) and not own else wording.offered(own),
        browsing.sign_in_hint(tab, place),
    )


def _site_for(url: str, browsing: Browsing) -> SiteHandle:
    """The site that the URL belongs to: by its start URL, then by origin, and the focused one among equals."""
    origin, focused = origins.origin_of(url), browsing.focused_site

    def closeness(site: SiteHandle) -> tuple[bool, ...]:
        there = any(origins.origin_of(tab.url) == origin for tab in site.tabs)
        return url == site.plan.url, origins.origin_of(site.plan.url) == origin, there, site is focused

    opened = browsing.opened_sites.site_at(origin)
    return opened if opened in browsing.opened_sites.sites and opened else max(browsing.sites.all, key=closeness)


def _origin_refused(url: str, allowed: list[str], could_open: bool) -> str:
    way_on = (
        "Use webmcp_open, which asks the person" if could_open else "Only the operator can add one, with --allow-origin"
    )
    return f"Not opened: {shorten(url, 300)} is not on an allowed origin ({wording.names(allowed)}). {way_on}."


TOOL = FixedTool(
    "webmcp_navigate",
    "Go to a URL or path on an allowed site, or 'back', 'forward' or 'reload'. Returns the new page's text and tools.",
    _run,
    {"url": TEXT},
    required=("url",),
    urls=("url",),
    names_tools=True,
)
