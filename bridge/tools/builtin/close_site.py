"""`webmcp_close`."""

from contextlib import suppress

from bridge.approvals.questions import Person
from bridge.base import origins
from bridge.base.values import dumps, shorten
from bridge.browser import SiteHandle
from bridge.calls.action import Action
from bridge.calls.reports import NotRun, Report
from bridge.outcomes import wording
from bridge.tools.fixed_tool import TEXT, FixedTool
from bridge.workspace.workspace import Workspace


class _Close(Action):
    _site: SiteHandle

    async def resolve(self) -> None:
        opened, wanted = self.workspace.opened_sites.sites, self.arguments["site"].strip()
        if (site := _named(self.workspace, wanted)) not in opened or site is None:
            listed = wording.names([_origin(each) for each in opened]) or "none"
            why = "is the operator's, and stays open" if site else "does not name one open site"
            raise NotRun(f"Not closed: {dumps(shorten(wanted, 200))} {why}. You can close: {listed}.")
        self._site = site
        self.is_about(site.plan.url)

    async def run(self, person: Person) -> Report:
        self.workspace.close_site(self._site)
        return Report.of_text(f"Closed {self.details.origin}.")


def _named(workspace: Workspace, wanted: str) -> SiteHandle | None:
    """By its URL, the start of its tools' names, or a part of its origin that no other site shares."""
    with suppress(ValueError):
        if site := workspace.opened_sites.site_at(origins.origin_of(origins.with_scheme(wanted))):
            return site
    sites = workspace.sites.all if wanted else []
    matches = [site for site in sites if site.plan.label == wanted] or [s for s in sites if wanted in _origin(s)]
    return matches[0] if len(matches) == 1 else None


def _origin(site: SiteHandle) -> str:
    return origins.origin_of(site.plan.url)


TOOL = FixedTool(
    "webmcp_close",
    "Close a site that webmcp_open opened, given its URL or host name.",
    _Close,
    {"site": TEXT},
    required=("site",),
    urls=("site",),
    offered=lambda planner: planner.any_site,
)
