"""Noticing what needs a person, also while nobody is calling."""

import math
from dataclasses import dataclass

import anyio

from bridge.base.log import log
from bridge.base.origins import is_sign_in_page
from bridge.base.waiting import next_tick
from bridge.browser import SiteHandle, TabHandle
from bridge.calls.call import CallChanged
from bridge.outcomes.signed_out import at_sign_in
from bridge.outcomes.types import Away, Unreachable
from bridge.runtime.bridge import Bridge
from bridge.runtime.hub import Hub
from bridge.workspace.alerts import Alert
from bridge.workspace.events import Event
from bridge.workspace.workspace import Workspace

_INTERVAL = 2.0
# A silent renewal passes through the sign-in page too.
_SIGN_IN_DELAY = 2.0
# An identity provider loads a page or several before it sends the tab back.
_SIGN_IN_DELAY_ELSEWHERE = 10.0
# A page without tools can put up its password field at any time, and nothing tells of that.
_RECHECK = 15.0
# A browser that dies as soon as it has started is not back.
_STEADY = 5.0


@dataclass
class _SignInCheck:
    """The state of the check for a sign-in page in a site's main tab."""

    tab: TabHandle
    url: str
    has_tools: bool
    due: float
    at_start: bool
    signed_out: bool = False


class AlertChecks:
    def __init__(self, hub: Hub) -> None:
        self._hub, self._alerts = hub, hub.alerts
        self._checks: dict[SiteHandle, _SignInCheck] = {}
        self._suspected_since: dict[Alert, float] = {}
        self._outages: dict[str, tuple[float, float]] = {}
        """When each principal was first and last seen without a browser."""
        hub.observers.append(self._observe)

    async def run(self) -> None:
        hub = self._hub
        async with anyio.create_task_group() as tasks:
            while not hub.draining:
                self._forget_removed()
                self._settle_suspicions()
                for bridge in hub.bridges.values():
                    self._check_browser(bridge)
                    for workspace, site in _sites(bridge):
                        if check := self._due_check(site):
                            tasks.start_soon(self._check_sign_in, bridge.name, workspace, site, check)
                await next_tick(_INTERVAL)
                # On a desktop that notifies nobody, the person is at the window and every result tells the agent.
                await hub.reloaded.until(lambda: hub.settings.notify or hub.settings.transport == "http")

    def _observe(self, event: Event) -> None:
        if isinstance(event, CallChanged) and (call := event.call).involved_person:
            alert = Alert("approval", call.request.principal, call.id, call.record.tool)
            self._alerts.note(alert, bool(call.waiting_for))

    def _forget_removed(self) -> None:
        bridges, alerts = self._hub.bridges, self._alerts
        sites = {site: name for name, bridge in bridges.items() for _, site in _sites(bridge)}
        there = {Alert("sign_in", name, site.plan.url) for site, name in sites.items()}
        there |= {Alert("browser", name) for name in bridges}
        alerts.active -= {alert for alert in alerts.active - there if alert.kind != "approval"}
        self._checks = {site: check for site, check in self._checks.items() if site in sites}
        self._outages = {name: times for name, times in self._outages.items() if name in bridges}

    def _settle_suspicions(self) -> None:
        """Raises each suspected alert whose tab stayed away. The tab may have closed with its session by now."""
        now = anyio.current_time()
        for alert, tab in list(self._alerts.suspected.items()):
            if now - self._suspected_since.setdefault(alert, now) >= _SIGN_IN_DELAY_ELSEWHERE or tab.allowed:
                del self._alerts.suspected[alert], self._suspected_since[alert]
                if not tab.allowed:
                    self._alerts.note(alert, True)

    def _check_browser(self, bridge: Bridge) -> None:
        hub, name, now = self._hub, bridge.name, anyio.current_time()
        sites = [site for workspace, site in _sites(bridge) if workspace.awake]
        if (hub.stands_by and not hub.ready) or any(not (site.closed or site.has_browser) for site in sites):
            since, _ = self._outages.get(name, (now, now))
            self._outages[name] = since, now
            if now - since >= hub.settings.browser_lost_after:
                self._alerts.note(Alert("browser", name), True)
        elif name in self._outages and now - self._outages[name][1] >= _STEADY:
            del self._outages[name]
            self._alerts.note(Alert("browser", name), False)

    def _due_check(self, site: SiteHandle) -> _SignInCheck | None:
        tab, check, now = next(iter(site.tabs), None), self._checks.get(site), anyio.current_time()
        if tab is None or not tab.usable or tab.failed or not tab.url.startswith("http"):
            return None
        if tab.allowed and not tab.ready:
            return None
        if check is None or (check.tab, check.url, check.has_tools) != (tab, tab.url, tab.has_tools):
            at_start = not tab.allowed and (check is None or check.tab is not tab or check.at_start)
            was_out = bool(check and check.signed_out)
            due = now + (_SIGN_IN_DELAY if tab.allowed else _SIGN_IN_DELAY_ELSEWHERE)
            self._checks[site] = _SignInCheck(tab, tab.url, tab.has_tools, due, at_start, was_out)
            return None
        if now < check.due:
            return None
        check.due = now + _RECHECK if tab.allowed and not tab.has_tools else math.inf
        return check

    async def _check_sign_in(self, principal: str, workspace: Workspace, site: SiteHandle, check: _SignInCheck) -> None:
        if check.has_tools:
            signed_out = is_sign_in_page(check.url)
        else:
            try:
                place = await workspace.sites.read(check.tab)
            except Exception:  # Nothing that a page does may end the bridge.
                log.exception("a page could not be looked at", principal=principal)
                return
            # A redirect at start to a site that asks for a password is never allowed, so it counts as a sign-in page
            # whatever its URL.
            turned_away = check.at_start and isinstance(place, Away) and workspace.focus is not check.tab
            signed_out = turned_away or at_sign_in(place, has_tools=False)
            # Neither place shows that the sign-in is good: the tab may be passing through another site.
            if isinstance(place, Unreachable | Away) and not signed_out:
                return
        # An ordinary page does not end an alert that a call's result began, unless it comes after a sign-in page.
        if self._checks.get(site) is check and (signed_out or check.signed_out):
            check.signed_out = signed_out
            self._alerts.note(Alert("sign_in", principal, site.plan.url), signed_out)


def _sites(bridge: Bridge) -> list[tuple[Workspace, SiteHandle]]:
    return [(workspace, site) for workspace in bridge.workspaces for site in workspace.live.sites.all]
