"""Noticing that a session has ended, and saying how the person can sign in again."""

import sys

from bridge.base import origins
from bridge.browser import Plan, TabHandle, has_display
from bridge.config.settings import Settings
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.outcomes.signed_out import at_sign_in, says_signed_out, sounds_signed_out
from bridge.outcomes.types import Away, PageView, Place
from bridge.workspace.alerts import Alert
from bridge.workspace.workspace import Workspace


def can_open_sign_in(settings: Settings) -> bool:
    """Whether `webmcp_sign_in` is wanted, and has a profile and a person on this machine to work with."""
    elsewhere = settings.ephemeral or settings.cdp_url or settings.principals or settings.browser_endpoints
    return settings.sign_in_tool and not elsewhere and has_display()


def sign_in_hint(workspace: Workspace, tab: TabHandle, place: Place | None, result: Result | None = None) -> str:
    """How the person can sign in, if the page or the result looks like a session that has ended.

    The operator is alerted too, where the signs are strong, until a call goes through again."""
    read = (*result.own_content[:1], *result.notes[: result.is_error]) if result else ()
    texts, failed = [block.get("text", "") for block in read], bool(result and result.is_error)
    said = any(sounds_signed_out(text, failed) for text in texts)
    signed_out = any(says_signed_out(text, failed) for text in texts) or at_sign_in(place, has_tools=tab.has_tools)
    alerts, alert = workspace.services.alerts, Alert("sign_in", workspace.planner.principal, tab.plan.url)
    if signed_out and isinstance(place, Away):
        alerts.suspected[alert] = tab
    elif signed_out or (result and not failed and tab.allowed and not origins.is_sign_in_page(tab.url)):
        alerts.note(alert, signed_out)
    signs = (
        isinstance(place, Away) and place.origin,
        isinstance(place, PageView) and (place.asks_password or place.status == 401),
        said,
    )
    if not any(signs):
        return ""
    tool = can_open_sign_in(workspace.settings)
    login = [] if tool else _login_command(workspace, tab.plan)
    return wording.sign_in(window=tab.visible, console=workspace.settings.console, tool=tool, login=login)


def _login_command(workspace: Workspace, plan: Plan) -> list[str]:
    if plan.profile is None:
        return []
    # A bridge with the sign-in tool was installed as a bundle, so there is no `tabbridge` on the PATH.
    program = [sys.executable, "-P", "-m", "bridge"] if workspace.settings.sign_in_tool else ["tabbridge"]
    named = [] if plan.profile.name == origins.site_of(plan.url) else ["--profile", plan.profile.name]
    # The agent chose the rest of an opened site's URL, and PowerShell runs a `$(…)` even inside quotes.
    opened = any(site.plan is plan for site in workspace.opened_sites.sites)
    return [*program, "login", origins.origin_of(plan.url) if opened else plan.url, *named]
