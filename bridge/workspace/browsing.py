"""What the tools of one bridge share: which tab is meant, and why a site has nothing to offer."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from bridge.approvals.policy import Permission
from bridge.base import origins
from bridge.browser import Plan, SiteHandle, Sites, TabHandle, has_display
from bridge.calls.asking import People
from bridge.calls.call import Call
from bridge.catalog.tools import PageTool
from bridge.config.settings import Settings
from bridge.files.resources import Resources
from bridge.files.upload_reader import Uploads
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.outcomes.signed_out import at_sign_in, says_signed_out
from bridge.outcomes.types import Away, PageView, Place, Refused
from bridge.workspace.alerts import Alert
from bridge.workspace.live_catalog import LiveCatalog
from bridge.workspace.opened_sites import OpenedSites
from bridge.workspace.services import Services


def can_open_sign_in(settings: Settings) -> bool:
    """Whether `webmcp_sign_in` is wanted, and has a profile and a person on this machine to work with."""
    elsewhere = settings.ephemeral or settings.cdp_url or settings.principals or settings.browser_endpoints
    return settings.sign_in_tool and not elsewhere and has_display()


@dataclass
class Browsing:
    live: LiveCatalog
    services: Services
    opened_sites: OpenedSites
    record: Callable[[Call], Refused | None]
    """Records that the call is about to reach the page, or says why it may not."""
    uploads: Uploads
    resources: Resources
    focus: TabHandle | None = None
    """The tab that was last used, which is the one meant when none is named."""

    @property
    def settings(self) -> Settings:
        return self.services.settings

    @property
    def sites(self) -> Sites:
        return self.live.sites

    @property
    def focused_site(self) -> SiteHandle:
        return next((site for site in self.sites.all if self.focus in site.tabs), self.sites.all[0])

    @property
    def focused_tab(self) -> TabHandle | None:
        tabs = self.focused_site.tabs
        tab = self.focus if self.focus in tabs else next(iter(tabs), None)
        return tab if tab and tab.usable else None

    def people(self, call: Call, tab: TabHandle | None = None, *, waived: bool = False) -> People:
        return People(call, self.sites, tab, self.settings, self.services.approvals, waived)

    def has_lapsed(self, verdict: Permission, tab: TabHandle, tool: PageTool, name: str, page_origin: str) -> bool:
        """Whether a call that got this verdict would get a stricter one now, or has lost its page."""
        entries, policy = self.live.catalog.entries.values(), self.live.permissions.policy
        name = next(
            (each.name for each in entries if (each.offer.site, each.offer.tool) == (tab.plan.label, tool)), name
        )
        is_there = tab.usable and policy.allows(page_origin)
        return not is_there or policy.verdict(tool, name, page_origin).is_stricter_than(verdict)

    async def open(self, sites: list[SiteHandle]) -> None:
        for site in sites:
            site.wake()
        await self.sites.settled(only=sites)

    async def remarks(self) -> list[str]:
        """What the list of tools does not say for itself."""
        catalog = self.live.catalog
        hidden = len(catalog.entries) - len(catalog.offered)
        return [
            *await self.troubles(),
            *(wording.unusable(name, why) for name, why in list(catalog.unusable.items())[:20]),
            *([wording.withheld(hidden)] if hidden else []),
            *([wording.TOO_MANY_TOOLS] if catalog.overflows else []),
        ]

    async def troubles(self) -> list[str]:
        """Why each site that offers nothing offers nothing, and what else stands in the way."""
        notes = [] if self.sites.all else [wording.NO_SITE]
        for site in self.sites.all:
            if not site.tabs or not site.tabs[0].usable:
                notes.append(self.why_no_tab(site))
                continue
            tab = site.tabs[0]
            place = await self.sites.read(tab)
            if not tab.has_tools:
                notes.append(wording.why_no_tools(place) if tab.ready or site.unanswered else wording.STILL_LOADING)
            elif isinstance(place, PageView):
                notes += wording.adapter_faults(place)
            if isinstance(place, PageView) and place.secure and not place.native:
                notes.append(wording.NO_NATIVE)
            if isinstance(place, PageView) and place.surplus_forms:
                notes.append(wording.too_many_forms(place.surplus_forms))
            notes.append(self.sign_in_hint(tab, place))
        return list(dict.fromkeys(filter(None, notes)))

    def why_no_tab(self, site: SiteHandle) -> str:
        if site not in self.sites.all:
            return wording.SITE_CLOSED
        if site.failure:
            return wording.no_browser(site.plan.url, site.failure)
        return wording.WINDOW_CLOSED if site.closed else wording.STILL_LOADING

    def open_hint(self, call: Call) -> str:
        """For a result that finds a tab on a site that a person could allow."""
        away = (each.url for each in call.seen if each.is_away)
        return next(map(wording.could_open, away), "") if self.opened_sites.planner.any_site else ""

    def sign_in_hint(self, tab: TabHandle, place: Place | None, result: Result | None = None) -> str:
        """How the person can sign in, if the page or the result looks like a session that has ended.

        The operator is alerted too, where the signs are strong, until a call goes through again."""
        read = (*result.own_content[:1], *result.notes[: result.is_error]) if result else ()
        texts, failed = [block.get("text", "") for block in read], bool(result and result.is_error)
        said = any(wording.sounds_signed_out(text, failed) for text in texts)
        signed_out = any(says_signed_out(text, failed) for text in texts) or at_sign_in(place, has_tools=tab.has_tools)
        alert = Alert("sign_in", self.opened_sites.planner.principal, tab.plan.url)
        if signed_out and isinstance(place, Away):
            self.services.alerts.suspected[alert] = tab
        elif signed_out or (result and not failed and tab.allowed and not origins.is_sign_in_page(tab.url)):
            self.services.alerts.note(alert, signed_out)
        signs = (
            isinstance(place, Away) and place.origin,
            isinstance(place, PageView) and (place.asks_password or place.status == 401),
            said,
        )
        if not any(signs):
            return ""
        tool = can_open_sign_in(self.settings)
        login = [] if tool else self._login_command(tab.plan)
        return wording.sign_in(window=tab.visible, console=self.settings.console, tool=tool, login=login)

    def _login_command(self, plan: Plan) -> list[str]:
        if plan.profile is None:
            return []
        # Whoever asks for the tool has no `tabbridge` on their PATH.
        program = [sys.executable, "-P", "-m", "bridge"] if self.settings.sign_in_tool else ["tabbridge"]
        named = [] if plan.profile.name == origins.site_of(plan.url) else ["--profile", plan.profile.name]
        # The agent chose the rest of an opened site's URL, and PowerShell runs a `$(…)` even inside quotes.
        opened = any(site.plan is plan for site in self.opened_sites.sites)
        return [*program, "login", origins.origin_of(plan.url) if opened else plan.url, *named]
