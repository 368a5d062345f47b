"""The approval step: getting the yes that policy wants, before anything runs."""

from bridge.approvals import phrasing, standing_writes, standing_yeses
from bridge.approvals.questions import Answer, Person
from bridge.approvals.standing_yeses import StandingYes
from bridge.base.errors import UsageError
from bridge.base.log import log
from bridge.base.waiting import first
from bridge.calls.action import Action, Approval
from bridge.calls.call import Call
from bridge.calls.permit import Need, SiteOpening, ToolUse
from bridge.calls.record import WAIVER
from bridge.calls.reports import NotRun
from bridge.catalog.permission import Permission


async def approve(call: Call, action: Action, need: Need | None, permission: Permission, person: Person) -> Approval:
    """Raises NotRun if there is no yes."""
    if permission is Permission.WAIVE and isinstance(need, ToolUse):
        # The record names the waiver only where it has taken the place of a question.
        call.approve(WAIVER if need.tool.consequential or need.tool.kind == "manual_form" else "")
        return Approval.WAIVED
    if permission is not Permission.ASK:
        return Approval.NOT_NEEDED
    standing = action.workspace.opened_sites.yes_to(need.url) if isinstance(need, SiteOpening) else None
    if standing and _was_given(standing):
        call.approve("standing")
        return Approval.GIVEN
    question = await action.question()
    answer: Answer | str = await first(lambda: person.ask(question), action.voided)
    if isinstance(answer, str):
        raise NotRun(answer)
    if not answer.yes:
        await action.declined()
        raise NotRun(f"Not run: {phrasing.why_not_run(question, answer)}", "declined")
    if standing and answer.always:
        _keep(standing)
    if answer.browse and isinstance(need, ToolUse):
        standing_writes.allow_browsing(need.tab.plan.principal, need.tab.plan.sign_in, need.page_origin)
    return Approval.GIVEN


def _was_given(yes: StandingYes) -> bool:
    try:
        return yes in standing_yeses.given()
    except UsageError as error:
        log.warning("standing yeses not read", reason=str(error))
        return False


def _keep(yes: StandingYes) -> None:
    try:
        standing_yeses.add(yes)
    except (OSError, UsageError) as error:
        log.warning("standing yes not saved, so it holds once", reason=str(error))
