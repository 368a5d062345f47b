"""Which of a principal's saved tools each site offers."""

from collections.abc import Sequence
from dataclasses import dataclass

from bridge.approvals.policy import Policy
from bridge.base.log import log
from bridge.base.origins import origin_of
from bridge.browser import Plan, SiteHandle
from bridge.catalog.catalog import Offer, Sighting
from bridge.catalog.tools import PageTool
from bridge.saved.store import Contents, Store


@dataclass(frozen=True)
class SavedOn:
    """The `place` of a saved tool's offer."""

    plan: Plan
    origin: str


class SavedOffers:
    def __init__(self, store: Store) -> None:
        self.store, self.contents = store, Contents()
        self._tools: list[PageTool] = []

    def reread(self) -> bool:
        """Whether any file has changed."""
        before, self.contents = self.contents, self.store.read()
        if self.contents is before:
            return False
        for path, fault in self.contents.faults.items() - before.faults.items():
            log.warning("a saved tool's file is not used", file=str(path), reason=fault)
        self._tools = [each.as_page_tool() for each in self.contents.tools.values()]
        return bool(self._tools or before.tools)

    def offers(self, sites: Sequence[SiteHandle], policy: Policy) -> list[Offer]:
        """A tool goes to its own first page, so a site that starts on its origin offers it wherever the tab is."""
        if not (self._tools and sites):
            return []
        plans = {origin_of(tab.url): site.plan for site in reversed(sites) for tab in site.tabs}
        plans |= {origin_of(site.plan.url): site.plan for site in reversed(sites)}
        return [
            Offer(tool, plan.label, tool.origin, SavedOn(plan, tool.origin))
            if (plan := plans.get(tool.origin))
            else Offer(tool, sites[0].plan.label, tool.origin, Sighting(f"{tool.origin}/"))
            for tool in self._tools
            if policy.allows(tool.origin)
        ]
