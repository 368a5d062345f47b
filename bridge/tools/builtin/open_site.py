"""`webmcp_open`. Only a person's yes, now or standing, or the operator's `allow_origins` opens an origin."""

from urllib.parse import urlsplit

from bridge.approvals import phrasing, standing_yeses
from bridge.base import limits, origins
from bridge.base.errors import UsageError
from bridge.base.log import log
from bridge.browser import SiteHandle
from bridge.calls.call import Call
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.outcomes.types import Away, Unreachable
from bridge.tools.builtin import navigate
from bridge.tools.fixed import TEXT, FixedTool
from bridge.workspace.browsing import Browsing

_LONGEST_URL = 8000
_HOW_TO_CALL = "If they are not in your list, see webmcp_list_tools and call them with webmcp_call_tool."
_NO_PAGE = (
    "The address gave a download or an empty reply, not a page, so the site is not open. Open one of its pages, and "
    "then get the file with webmcp_navigate."
)


async def _run(browsing: Browsing, call: Call) -> Result:
    opened_sites, permissions = browsing.opened_sites, browsing.live.permissions
    try:
        url = _web_url(call.arguments["url"])
    except ValueError as error:
        return Result.of_text(f"Not opened: {error}.", "denied")
    origin = call.origin = origins.origin_of(url)
    if origins.spellings(origin) & permissions.rules.forbidden_origins:
        return Result.of_text("Not opened: that is the operator's console.", "denied")
    asked = not permissions.rules.allows(url) and not opened_sites.site_at(origin)
    if asked and (refusal := _full(browsing) or await _consent(browsing, call, url)):
        return refusal
    if site := opened_sites.site_at(origin):  # Another call may have opened it while the person was thinking.
        return await navigate.go(browsing, call, site, None, url)
    if refusal := _full(browsing):
        return refusal
    if unrecorded := browsing.record(call):
        return Result.of_text(unrecorded.message, unrecorded.status)
    return await _arrival(browsing, call, opened_sites.open(url, asked=asked))


def _web_url(text: str) -> str:
    if len(text) > _LONGEST_URL:
        raise ValueError(f"the URL is longer than {_LONGEST_URL:,} characters")
    parts = urlsplit(url := origins.normalize(origins.with_scheme(text.strip())))
    if parts.scheme == "file" or text.strip().startswith(("/", "\\")) or not (parts.hostname or "").strip("."):
        raise ValueError("only a website can be opened, by an http: or https: URL")
    if "@" in parts.netloc:
        raise ValueError("leave the user name and password out of the URL. A person signs in")
    return url


def _full(browsing: Browsing) -> Result | None:
    sites, limit = browsing.opened_sites.sites, browsing.settings.max_sites
    if len(sites) < limit:
        return None
    return Result.of_text(
        f"Not opened: the limit of {limit} open sites is reached. Close one with webmcp_close, or the operator can "
        f"raise max_sites. Open: {wording.names([origins.origin_of(site.plan.url) for site in sites])}.",
        "error",
    )


async def _consent(browsing: Browsing, call: Call, url: str) -> Result | None:
    """The refusal, if there is no yes."""
    yes = browsing.opened_sites.yes_to(url)
    try:
        if yes in standing_yeses.given():
            call.approved_by = "standing"
            return None
    except UsageError as error:
        log.warning("standing yeses not read", reason=str(error))
    question = phrasing.opening(url)
    if not (answer := await browsing.people(call).ask(question)).yes:
        return Result.of_text(phrasing.refusal(question, answer), "declined")
    try:
        if answer.always:
            standing_yeses.add(yes)
    except (OSError, UsageError) as error:
        log.warning("standing yes not saved, so it holds once", reason=str(error))
    return None


async def _arrival(browsing: Browsing, call: Call, site: SiteHandle) -> Result:
    await browsing.open([site])
    if not site.tabs or not site.tabs[0].usable:
        return Result.of_text(browsing.why_no_tab(site), "error")
    tab = browsing.focus = site.tabs[0]
    place = await browsing.sites.read(tab, length=limits.LANDING_TEXT)
    if site not in browsing.opened_sites.sites:
        return Result.of_text(wording.SITE_CLOSED, "error")
    if isinstance(place, Away) and not place.origin:
        browsing.opened_sites.close(site)
        return Result.of_text(_NO_PAGE, "error")
    if isinstance(place, Unreachable) and tab.failed:
        browsing.opened_sites.close(site)  # A mistyped address would otherwise be tried for good.
        return Result.of_text(f"Not opened: {wording.place(place, '')}", "error")
    result = navigate.landed(browsing, call, tab, place, [wording.place(place, "Opened")])
    return result.noting(_HOW_TO_CALL if tab.has_tools else "")


TOOL = FixedTool(
    "webmcp_open",
    "Open a website in a tab of its own and get its tools. The person is asked before a new site opens.",
    _run,
    {"url": TEXT},
    required=("url",),
    urls=("url",),
    names_tools=True,
    needs_a_site=False,
    offered=lambda planner: planner.any_site,
)
