"""`webmcp_navigate`."""

from dataclasses import replace
from urllib.parse import urljoin

from bridge.approvals.policy import SitePermissions
from bridge.approvals.questions import PageName, Person, Question
from bridge.base import origins
from bridge.base.values import shorten
from bridge.browser import Destination, SiteHandle, TabHandle
from bridge.calls.action import Action
from bridge.calls.permit import Need
from bridge.calls.reports import NotRun, Report, Shown
from bridge.outcomes import wording
from bridge.outcomes.results import Result, status_of
from bridge.outcomes.types import PageView, Place
from bridge.tools.controls import recorded_steps, showing
from bridge.tools.controls.rules import has_controls
from bridge.tools.fixed_tool import TEXT, FixedTool
from bridge.workspace.missing_tools import why_no_tab
from bridge.workspace.workspace import Workspace

_NO_HISTORY = "There is no such page in this tab's history on an allowed origin."


class Navigate(Action):
    names_tools, takes_a_turn = True, "shared"
    _destination: Destination

    async def resolve(self) -> Need | None:
        workspace = self.workspace
        where, site, tab = self.arguments["url"].strip(), workspace.focused_site, workspace.focused_tab
        if where not in ("back", "forward", "reload"):
            where = self._allowed_url(where, tab.url if tab and tab.allowed else site.plan.url)
            site, tab = _site_for(where, workspace), None
        await self.head_for(where, site, tab)
        return None

    async def head_for(self, where: str, site: SiteHandle, preferred: TabHandle | None) -> None:
        workspace = self.workspace
        if (tab := await workspace.sites.working_tab(site, preferred)) is None:
            raise NotRun(why_no_tab(workspace, site))
        destination = await workspace.sites.destination(tab, where)
        if destination is None or not SitePermissions(workspace.live.permissions, site.plan).allows(destination.url):
            raise NotRun(_NO_HISTORY, "denied")
        self.tab, self._destination, workspace.focus = tab, destination, tab
        self.is_about(destination.url)

    def as_a_step(self) -> Question:
        page = PageName(self._destination.url, "")
        return Question("approval", self.details.origin, self.request.name, "", page=page, action="Go to the page")

    async def run(self, person: Person) -> Report:
        assert self.tab is not None
        arrival = await self.workspace.sites.navigate(self.tab, self._destination, person)
        if arrival.refusal:
            raise NotRun.of(arrival.refusal)
        effects = arrival.effects
        if self.tab.ended:
            return Report.of_text(wording.unknown(self.tab.ended), "unknown")
        find = self.arguments.get("find", "")
        landing = await showing.with_elements(self.workspace, self.tab, effects.landing, find=find)
        effects = replace(effects, landing=landing)
        report = self.landed(self.tab, effects.landing, wording.effects(effects))
        remarks = [*report.remarks, wording.requests(effects.requests, self.details.origin), arrival.remark]
        step = recorded_steps.of_navigation(self._destination.url, effects)
        remarks.append(recorded_steps.keep(self.workspace, self.tab, [step]))
        return replace(report, result=replace(report.result, downloads=tuple(effects.downloads)), remarks=remarks)

    def landed(self, tab: TabHandle, place: Place | None, told: list[str]) -> Report:
        own = [each.name for each in self.workspace.live.catalog.listed if each.offer.site == tab.plan.label]
        tools = wording.why_no_tools(place) if isinstance(place, PageView) and not own else wording.offered(own)
        # An agent that has the page's elements needs no word on its tools, unless something has kept them away.
        if isinstance(place, PageView) and place.elements and not own and wording.simply_has_no_tools(place):
            tools = ""
        return Report(Result.of_text("\n\n".join(told), status_of(place)), [tools], [tab.position], Shown(tab, place))

    def _allowed_url(self, given: str, base: str) -> str:
        try:
            url = origins.normalize(given if ":" in given.partition("/")[0] else urljoin(base, given))
        except ValueError as error:
            raise NotRun(f"Not opened: {error}.", "denied") from None
        self.is_about(url)
        if not (policy := self.workspace.policy).allows(url):
            could_open = self.workspace.planner.any_site and url.startswith("http")
            raise NotRun(_origin_refused(url, sorted(policy.allowed_origins), could_open), "denied")
        return url


def _site_for(url: str, workspace: Workspace) -> SiteHandle:
    """The site that the URL belongs to: by its start URL, then by origin, and the focused one among equals."""
    origin, focused = origins.origin_of(url), workspace.focused_site

    def closeness(site: SiteHandle) -> tuple[bool, ...]:
        there = any(origins.origin_of(tab.url) == origin for tab in site.tabs)
        return url == site.plan.url, origins.origin_of(site.plan.url) == origin, there, site is focused

    opened = workspace.opened_sites.site_at(origin)
    return opened if opened in workspace.opened_sites.sites and opened else max(workspace.sites.all, key=closeness)


def _origin_refused(url: str, allowed: list[str], could_open: bool) -> str:
    way_on = (
        "Use webmcp_open, which asks the person" if could_open else "Only the operator can add one, with --allow-origin"
    )
    return f"Not opened: {shorten(url, 300)} is not on an allowed origin ({wording.names(allowed)}). {way_on}."


TOOL = FixedTool(
    "webmcp_navigate",
    "Go to a URL or path on an allowed site, or 'back', 'forward' or 'reload'. Returns the new page and its tools.",
    Navigate,
    {"url": TEXT},
    required=("url",),
    urls=("url",),
)
WITH_CONTROLS = replace(
    TOOL,
    description=f"{TOOL.description} If you know what you need there, give find, as in webmcp_snapshot.",
    properties={**TOOL.properties, "find": TEXT},
    offered=has_controls,
)
