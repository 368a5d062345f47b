"""`webmcp_sign_in`: `tabbridge login` for a person who has no terminal.

The agent can only ask for the window. It names no page, and that browser has no connection to read or type through.
"""

import anyio

from bridge import browser
from bridge.approvals.questions import Person
from bridge.base.errors import BridgeError, innermost
from bridge.calls.action import Action
from bridge.calls.reports import NotRun, Report
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.tools.fixed_tool import FixedTool
from bridge.workspace.missing_tools import troubles
from bridge.workspace.sign_in_hints import can_open_sign_in

_WAITS_FOR = "the person to sign in in the new browser window, and then close that window"
_ALREADY_OPEN = "Not run: a sign-in window is already open. Ask the person to finish there, and to close it."
_EXPIRED = "The sign-in window was not closed in time, so nothing was kept. Ask the person before you open it again."
_NOTHING = "The site stored nothing, so nobody was signed in. Ask the person before you open the window again."
_KEPT = "The person closed the sign-in window. What the site stored there is kept, and the tab has loaded again."


class _SignIn(Action):
    names_tools = True

    async def resolve(self) -> None:
        self.is_about(self.workspace.focused_site.plan.url)
        if self.workspace.services.sign_in_window.locked():
            raise NotRun(_ALREADY_OPEN)

    async def run(self, person: Person) -> Report:
        workspace, site = self.workspace, self.workspace.focused_site
        async with workspace.services.sign_in_window:
            if failure := await _sign_in(workspace.services.browsers, site.plan, person):
                return Report.of_text(failure, "error")
        await workspace.bring_up([site])
        await workspace.sites.offers_reported()
        seen, tools = [tab.position for tab in site.tabs], wording.offered(list(workspace.live.catalog.offered))
        return Report(Result.of_text(_KEPT), [tools, *await troubles(workspace)], seen)


async def _sign_in(browsers: browser.Browsers, plan: browser.Plan, person: Person) -> str:
    """Why nothing was kept, if so."""
    assert plan.profile is not None

    async def expire() -> None:
        await anyio.sleep(browsers.settings.person_timeout)
        raise BridgeError(_EXPIRED)

    try:
        with person.waiting(_WAITS_FOR):
            incoming = await browser.sign_in_by_hand(browsers, plan.profile, plan.url, expire)
        if not (incoming.sign_in.cookies or incoming.sign_in.origins):
            raise BridgeError(_NOTHING)
        await browser.deliver_sign_in(browsers, plan.profile, incoming)
    except* BridgeError as errors:
        failure = str(innermost(errors))
    else:
        failure = ""
    return failure


TOOL = FixedTool(
    "webmcp_sign_in",
    "Open an ordinary browser window for the person to sign in to the site by hand, when they want to. Tell them "
    "first to close it when they are done. You cannot see or use it.",
    _SignIn,
    offered=lambda planner: can_open_sign_in(planner.settings),
)
