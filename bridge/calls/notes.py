"""The one place where the bridge adds its notes to a result. An agent reads them in the order below."""

from dataclasses import replace

from bridge.calls import attachments
from bridge.calls.action import Action
from bridge.calls.call import Call, Stage
from bridge.calls.caller_views import News
from bridge.calls.reports import Report
from bridge.catalog.tools import Change
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.outcomes.types import PageView
from bridge.workspace.sign_in_hints import sign_in_hint
from bridge.workspace.workspace import Workspace

_REPEATED = (
    "This repeats an earlier call that you had no result for, so it was not run again: this is that call's result. "
    "To do it a second time, call it again."
)


def for_the_report(report: Report, earlier: list[str], news: News, call: Call, action: Action) -> Result:
    workspace, shown = action.workspace, report.shown
    answer = report.result if shown and shown.by_its_own_tool else None
    change = Change(changed=news.tools.changed) if action.names_tools else news.tools
    away = [each.url for each in report.seen if each.is_away]
    late = workspace.sites.take_late_writes() if action.brings_held_writes else []
    result = report.result.noting(
        *report.remarks,
        *earlier,
        wording.late_writes(late) if late else "",
        sign_in_hint(workspace, shown.tab, shown.place, answer) if shown else "",
        _lost_state(call, news, workspace),
        wording.change(change) if change else "",
        wording.could_open(away[0]) if away and workspace.planner.any_site else "",
    )
    if shown and isinstance(shown.place, PageView):
        pdfs = [each for each in shown.place.pdfs if each not in result.downloads]
        result = replace(result, downloads=(*result.downloads, *pdfs))
    return attachments.attach(result, call, workspace.resources)


def for_a_cancellation(call: Call) -> Result:
    if call.stage is Stage.CHECKING:
        text = wording.CANCELLED_UNBEGUN
    elif call.cancelled_at == "form" and not call.record.details.sent:
        text = wording.CANCELLED_AT_A_FORM
    else:
        text = wording.CANCELLED_AT_A_WRITE if call.cancelled_at == "write" else wording.CANCELLED
    return Result.of_text(text, "cancelled").noting(wording.WITHDRAWN if call.record.cancelled_by == "reload" else "")


def for_delivery(result: Result, call: Call, reminders: list[str]) -> Result:
    """These depend on the request that is answered, so they are not kept with the call."""
    return result.noting(_REPEATED if call.result and call.delivery.repeated else "", *reminders)


def _lost_state(call: Call, news: News, workspace: Workspace) -> str:
    if call.request.caller.has_own_tab and workspace.was_closed:
        workspace.was_closed = False
        return wording.TAB_WAS_IDLE
    return wording.TAB_WAS_REOPENED if news.last_result_at < workspace.reopened_at else ""
