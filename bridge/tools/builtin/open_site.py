"""`webmcp_open`. Only a person's yes, now or standing, or the operator's `allow_origins` opens an origin."""

from dataclasses import replace
from urllib.parse import urlsplit

from bridge.approvals import phrasing
from bridge.approvals.questions import Person, Question
from bridge.base import limits, origins
from bridge.calls.action import Approval
from bridge.calls.permit import Need, SiteOpening
from bridge.calls.reports import NotRun, Report
from bridge.outcomes import wording
from bridge.outcomes.types import Away, Unreachable
from bridge.tools.builtin.navigate import Navigate
from bridge.tools.controls import showing
from bridge.tools.fixed_tool import TEXT, FixedTool
from bridge.workspace.missing_tools import why_no_tab

_LONGEST_URL = 8000
_HOW_TO_CALL = "If they are not in your list, see webmcp_list_tools and call them with webmcp_call_tool."
_NO_PAGE = (
    "The address gave a download or an empty reply, not a page, so the site is not open. Open one of its pages, and "
    "then get the file with webmcp_navigate."
)


class _Open(Navigate):
    """A site that is open already is navigated."""

    needs_a_site = False
    _url: str
    _asked = False

    async def resolve(self) -> Need:
        try:
            self._url = _web_url(self.arguments["url"])
        except ValueError as error:
            raise NotRun(f"Not opened: {error}.", "denied") from None
        self.is_about(self._url)
        return SiteOpening(self._url)

    async def check(self) -> None:
        workspace = self.workspace
        sites, limit = workspace.opened_sites.sites, workspace.settings.max_sites
        if len(sites) >= limit and not workspace.opened_sites.site_at(self.details.origin):
            raise NotRun(
                f"Not opened: the limit of {limit} open sites is reached. Close one with webmcp_close, or the operator "
                f"can raise max_sites. Open: {wording.names([origins.origin_of(site.plan.url) for site in sites])}."
            )

    async def question(self) -> Question:
        return phrasing.opening(self._url)

    async def confirm(self, approval: Approval, person: Person) -> None:
        """Other calls may have opened this site, or too many others, while the person was thinking."""
        self._asked = approval is Approval.GIVEN
        await self.check()
        if site := self.workspace.opened_sites.site_at(self.details.origin):
            await self.head_for(self._url, site, None)

    async def run(self, person: Person) -> Report:
        if self.tab:
            return await super().run(person)
        workspace = self.workspace
        await workspace.bring_up([site := workspace.open_site(self._url, asked=self._asked)])
        if not site.tabs or not site.tabs[0].usable:
            return Report.of_text(why_no_tab(workspace, site), "error")
        tab = workspace.focus = site.tabs[0]
        place = await workspace.sites.read(tab, length=limits.LANDING_TEXT)
        if site not in workspace.opened_sites.sites:
            return Report.of_text(wording.SITE_CLOSED, "error")
        if isinstance(place, Away) and not place.origin:
            workspace.close_site(site)
            return Report.of_text(_NO_PAGE, "error")
        if isinstance(place, Unreachable) and tab.failed:
            workspace.close_site(site)  # A mistyped address would otherwise be tried for good.
            return Report.of_text(f"Not opened: {wording.place(place, '')}", "error")
        place = await showing.with_elements(workspace, tab, place) or place
        report = self.landed(tab, place, [wording.place(place, "Opened")])
        return replace(report, remarks=[*report.remarks, _HOW_TO_CALL if tab.has_tools else ""])


def _web_url(text: str) -> str:
    if len(text) > _LONGEST_URL:
        raise ValueError(f"the URL is longer than {_LONGEST_URL:,} characters")
    parts = urlsplit(url := origins.normalize(origins.with_scheme(text.strip())))
    if parts.scheme == "file" or text.strip().startswith(("/", "\\")) or not (parts.hostname or "").strip("."):
        raise ValueError("only a website can be opened, by an http: or https: URL")
    if "@" in parts.netloc:
        raise ValueError("leave the user name and password out of the URL. A person signs in")
    return url


TOOL = FixedTool(
    "webmcp_open",
    "Open a website in a tab of its own and get its tools. The person is asked before a new site opens.",
    _Open,
    {"url": TEXT},
    required=("url",),
    urls=("url",),
    offered=lambda planner: planner.any_site,
)
