"""`webmcp_wait`. Waiting for a call is no call of its own: the request waits for the one that it names."""

import math
from collections.abc import Iterable

from bridge.approvals.questions import Person
from bridge.base.values import JsonObject, dumps, shorten
from bridge.calls.action import Action
from bridge.calls.call import Call
from bridge.calls.reports import NotRun, Report
from bridge.calls.request import Caller
from bridge.config.settings import Settings
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.tools.fixed_tool import TEXT, FixedTool

NO_SUCH_CALL = "No such call is waiting: its result was already collected, or has expired."
NOTHING_TO_WAIT_FOR = "No call is waiting. Give call (from a waiting result) or tool (a name to wait for)."


def pending(calls: Iterable[Call], given: JsonObject, caller: Caller) -> Call | None:
    """The call that the caller means to wait for."""
    waiting = [
        call
        for call in calls
        if call.request.caller.subject == caller.subject
        and not call.delivery.is_delivered
        and (call.involved_person or call.delivery.broke_off is not None or call.delivery.may_be_unread)
    ]
    if given.get("call"):
        return next((call for call in waiting if call.id == given["call"]), None)
    own = [call for call in waiting if call.request.caller.key == caller.key and not call.delivery.collected]
    return max(own, key=lambda call: call.record.began) if own and caller.is_known and not given.get("tool") else None


def patience(settings: Settings, given: JsonObject) -> float:
    """How long one request may stay open."""
    asked, most = given.get("seconds"), settings.still_waiting_after or settings.call_timeout
    return min(most, max(0.0, asked) if isinstance(asked, int | float) else math.inf)


def still_waiting(call: Call) -> Result:
    return Result.of_text(
        f"Still waiting for {call.waiting_for or wording.PAGE_AT_WORK}. This is not the result: do not call the tool "
        f'again. Tell the person, then call webmcp_wait with {{"call": "{call.id}"}} to collect it.'
    )


class _WaitForTool(Action):
    """A wait for a call never gets here, unless there is no such call."""

    needs_a_site, has_begin_row = False, False

    async def run(self, person: Person) -> Report:
        live, name = self.workspace.live, self.arguments.get("tool")
        if not name:
            raise NotRun(NO_SUCH_CALL if self.arguments.get("call") else NOTHING_TO_WAIT_FOR)
        for site in live.sites.all:
            site.wake()

        def offered() -> bool:
            entry = live.catalog.find(name)
            return entry is not None and not entry.permission.refuses

        if await live.announcements.until(offered, patience(self.workspace.settings, self.arguments)):
            return Report.of_text(f"{name} is available.")
        now = wording.offered([entry.name for entry in live.catalog.listed])
        return Report.of_text(f"{dumps(shorten(name, 130))} has not appeared yet. {now}", "error")


TOOL = FixedTool(
    "webmcp_wait",
    "Wait for the result of a call that is waiting on a person (call), or for a tool to appear (tool).",
    _WaitForTool,
    {"call": TEXT, "tool": TEXT, "seconds": {"type": "number"}},
    read_only=True,
)
