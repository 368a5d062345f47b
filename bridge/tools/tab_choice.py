"""The start of each tool that reads a tab: choosing which one is meant."""

from abc import abstractmethod

from bridge.approvals.questions import Person
from bridge.base import origins
from bridge.base.values import dumps, shorten
from bridge.base.waiting import first
from bridge.browser import TabHandle
from bridge.calls.action import Action
from bridge.calls.reports import NotRun, Report
from bridge.outcomes import wording
from bridge.workspace.missing_tools import why_no_tab

_CLOSED = "The site was closed while it was being read. webmcp_open opens it again."


class ReadsATab(Action):
    """The tab that the argument `site` names, or else the focused one."""

    async def resolve(self) -> None:
        workspace, sites, wanted = self.workspace, self.workspace.sites, self.arguments.get("site", "")
        opening = sites.all if wanted else [workspace.focused_site]

        def all_closed() -> bool:
            return not any(site in sites.all for site in opening)

        async def closed() -> None:
            await sites.signal.until(all_closed)

        await first(lambda: workspace.bring_up(opening), closed)
        if all_closed():
            raise NotRun(_CLOSED)
        named = [tab for tab in sites.tabs if wanted in _shown(tab) or wanted == tab.plan.label]
        if wanted and not named:
            open_tabs = wording.names([_shown(tab) for tab in sites.tabs])
            raise NotRun(f"No open tab matches {dumps(shorten(wanted, 200))}. Open tabs: {open_tabs}.")
        if (tab := named[-1] if wanted else workspace.focused_tab) is None:
            raise NotRun(why_no_tab(workspace, workspace.focused_site))
        self.tab = workspace.focus = tab
        self.is_about(tab.url)

    async def run(self, person: Person) -> Report:
        assert self.tab is not None
        report = await self.read(self.tab)
        is_open = any(site.plan is self.tab.plan for site in self.workspace.sites.all)
        return report if is_open else Report.of_text(_CLOSED, "error")

    @abstractmethod
    async def read(self, tab: TabHandle) -> Report: ...

    def other_tabs(self) -> str:
        others = [_shown(other) for other in self.workspace.sites.tabs if other is not self.tab]
        return f"Other open tabs, which site can pick: {wording.names(others)}." if others else ""


def _shown(tab: TabHandle) -> str:
    return tab.url if tab.allowed else origins.origin_of(tab.url)
