"""The sites that were opened in mid-conversation, as against those that the operator named."""

from dataclasses import dataclass, field

from bridge.approvals.standing_yeses import StandingYes
from bridge.base import origins
from bridge.browser import Plan, SiteHandle
from bridge.catalog import names
from bridge.workspace.live_catalog import LiveCatalog
from bridge.workspace.planning import Planner


@dataclass
class OpenedSites:
    live: LiveCatalog
    planner: Planner
    sites: list[SiteHandle] = field(default_factory=list)
    _labels: dict[str, str] = field(default_factory=dict)
    """The origin that each label has stood for, so that no tool's name ever passes to another site."""
    _agreed: set[Plan] = field(default_factory=set)
    """Those that a person agreed to. The others are open because the operator allows their origins."""

    def site_at(self, origin: str) -> SiteHandle | None:
        """The open site that the origin belongs to."""
        own = (site for site in self.live.sites.all if origins.origin_of(site.plan.url) == origin)
        akin = (site for site in self.sites if origin in origins.spellings(origins.origin_of(site.plan.url)))
        return next(own, None) or next(akin, None)

    def yes_to(self, url: str) -> StandingYes:
        return StandingYes(origins.origin_of(url), self.planner.principal, self.planner.sign_in(url))

    def open(self, url: str, *, asked: bool) -> SiteHandle:
        """Where the URL redirects to is not allowed with it: any site's open redirect would let the agent choose."""
        origin = origins.origin_of(url)
        plan = self.planner.plan(url, self._label(origin), follow_redirects=False)
        self.live.permissions.opened[plan] = origins.spellings(origin) if asked else frozenset([origin])
        self._agreed |= {plan} if asked else set()
        self.sites.append(site := self.live.add(plan, remembered_as=f"{origin}/"))
        return site

    def close(self, site: SiteHandle) -> None:
        self.sites.remove(site)
        self._agreed.discard(site.plan)
        del self.live.permissions.opened[site.plan]
        self.live.remove(site)

    def reconsider(self, planner: Planner) -> None:
        """Closes the sites that the new settings would not have opened like this, or open by themselves."""
        self.planner, named = planner, set(map(origins.origin_of, planner.urls))
        for site in list(self.sites):
            url, label = site.plan.url, site.plan.label
            allowed = site.plan in self._agreed or planner.policy(frozenset()).allows(url)
            stays = planner.any_site and allowed and origins.origin_of(url) not in named
            if not (stays and self.live.sites.replan(site, planner.plan(url, label, follow_redirects=False))):
                self.close(site)

    def _label(self, origin: str) -> str:
        taken = {site.plan.label for site in self.live.sites.all}
        return next(
            label
            for label in names.labels_for(origin)
            if label not in taken and self._labels.setdefault(label, origin) == origin
        )
