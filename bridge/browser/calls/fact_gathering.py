"""Putting a call's facts together: what the page told of it, and where the tab went."""

from dataclasses import replace
from typing import Literal

import anyio

from bridge.approvals import write_question
from bridge.approvals.gate import Clearance
from bridge.base import limits, values
from bridge.browser import timing
from bridge.browser.calls.page_report import Said
from bridge.browser.calls.request import Superseded
from bridge.browser.calls.requests import refused_writes, requests_of, set_polling_aside
from bridge.browser.calls.running_call import RunningCall
from bridge.browser.failures import best_effort
from bridge.browser.network.loads import Load
from bridge.browser.network.step import Purpose
from bridge.browser.network.transit import Fate
from bridge.browser.tabs import navigation_effects
from bridge.files import uploads
from bridge.outcomes import wording
from bridge.outcomes.facts import Facts
from bridge.outcomes.types import Answered, Exchange, Failed, PageChanges, PageView, Refused, address

_CHROMIUM_FAILURE = "WebMCP tool execution failed: "
_BY_THE_PAGE = ("scriptInitiated", "anchorClick", "formSubmissionGet", "formSubmissionPost", "reload")


def caused_navigation(call: RunningCall, url: str) -> bool:
    """Whether the call is what has just moved the tab to `url`, perhaps by way of redirects."""
    if call.tab.frames.main.document is call.activity.document:
        return _is_own(call, url)
    return bool(_own_documents(call))


def _is_own(call: RunningCall, url: str) -> bool:
    """The page's scripts know, except of a navigation from another frame or from a task of unknown origin."""
    return call.report.claims.get(address(url), call.report.acted and not call.activity.overlapped)


async def facts_of(call: RunningCall, refusal: Refused | None, *, timed_out: bool) -> Facts:
    """Raises Superseded."""
    tab, document, report, activity = call.tab, call.document, call.report, call.activity
    if report.reply is None and document.lost:  # The reply may be right behind the news that the document has gone.
        await call.signal.until(lambda: report.reply, timing.NEXT_EVENT / 10)
    set_polling_aside(call)
    if not (refusal or report.refusal or timed_out):
        await call.finish_writes(
            waits_for_a_first=not report.answer and call.step.purpose in (Purpose.FORM, Purpose.ACT)
        )
    reply = None if timed_out else report.reply
    facts = Facts(owes_answer=report.owes_answer, form=report.form, effects=activity.effects)
    facts.refusal = refusal or _declined(call) or _refusal(call, timed_out=timed_out)
    facts.answer = await _answer(call, report.answer) if report.answer else None
    if reply is None:
        facts.loss = "frozen" if tab.ended == "frozen" else document.lost or "deadline"
    else:
        await tab.caught_up(document, reply.version)
        facts.postponed = reply.postponed
    await _follow(call, expects_download=bool(reply and reply.download))

    loads = _own_documents(call)
    facts.navigation = _navigation(call, loads)
    facts.errors, facts.asked_password = report.errors, report.asked_password
    facts.choosers = report.choosers
    set_polling_aside(call)
    activity.effects.requests = requests_of(
        call, [*report.requests.values(), *map(_exchange, loads), *_into_new_tabs(call, loads)]
    )
    facts.refused_writes, facts.refusal = refused_writes(call), facts.refusal or _declined(call)
    if report.before and not (facts.answer or facts.refusal):
        facts.changes = await _changes(call, facts)
        if not (activity.effects.landing or document.lost):
            # An act's result shows elements, so the page's text is not needed.
            facts.shown = await tab.place(length=0 if activity.is_act else limits.LANDING_TEXT, document=document)
            facts.loss = facts.loss or tab.ended
    return facts


async def _changes(call: RunningCall, facts: Facts) -> PageChanges:
    """Asks the call's own document, or the one that has replaced it."""
    report, main, landing = call.report, call.tab.frames.main, facts.effects.landing
    document = call.document
    if landing:
        replaced = main if main.document is not call.activity.document else call.frame
        if not (isinstance(landing, PageView) and replaced.document and call.tab.allowed):
            return PageChanges(tuple(report.said))
        document = replaced.document
    writes = [each for each in facts.effects.requests if each.central and each.writes]
    awaits_sign = bool(report.form and writes) and all(each.is_message and each.succeeded for each in writes)
    told = None
    if not (document.lost or call.tab.dialogs.await_answer):
        told = await document.try_ask(timing.WORK, "readChanges", call.request.id, report.before, awaits_sign)
    if told is None:
        return PageChanges(tuple(report.said))
    said = dict.fromkeys([*(report.said if landing else ()), *told["said"]])
    return PageChanges(**told | {"said": tuple(said), "invalid": tuple(told["invalid"])})


def _declined(call: RunningCall) -> Refused | None:
    """For a call whose write got no yes."""
    refused = [
        each
        for each in call.step.passages
        if each.fate is Fate.REFUSED and (each.was_held or not each.is_the_pages_own)
    ]
    claimed = {each.address for each in call.report.requests.values() if each.central}
    was_its_own = any(each.write.carrier == "navigation" or address(each.write.url) in claimed for each in refused)
    if (answer := call.step.no) and (call.step.is_declined or was_its_own):
        return Refused(write_question.why_not_sent([each.write for each in refused], answer), "declined", "Not sent")
    if refused and call.step.clearance is Clearance.NONE and not call.step.is_filling:
        return Refused(write_question.why_not_sent([each.write for each in refused], None), "denied", "Not sent")
    return None


def _refusal(call: RunningCall, *, timed_out: bool) -> Refused | None:
    said, report, lost = call.report.refusal, call.report, call.document.lost
    if said and said.kind in ("missing", "replaced", "moved"):
        if said.kind == "moved":
            call.document.href = said.text
            if not call.activity.overlapped:  # The move was heard of during this call, but came before it.
                call.tab.position = replace(
                    call.tab.position, last_bridge_navigation=call.activity.last_bridge_navigation
                )
        raise Superseded
    match said:
        case Said("stale", text):
            return Refused(wording.stale(text.split("\n")))
        case Said("rejected", text):
            return Refused(wording.form_rejected(text))
        case Said("not_started", text):
            return Refused(wording.not_started(text))
        case Said("reset"):
            return Refused(wording.FORM_RESET, "declined")
    # Only a manual form is sure not to have gone out by itself, and in a crash a person's last click may be unreported.
    unsent = call.tool.kind == "manual_form" and not report.acted
    if unsent and (lost in ("navigated", "reloaded", "frame_removed") or (lost and not call.person.can_use_page)):
        return Refused(wording.MOVED, lead="Not run")
    return Refused(wording.NOT_RESPONDING, lead="Not run") if unsent and timed_out else None


async def _answer(call: RunningCall, said: Said) -> Answered | Failed:
    kind, text = said.kind, said.text
    match kind:
        case "text" | "json" | "nothing":
            return Answered(text, kind)
        case "native":
            return Answered(text, "nothing" if text in ("", "undefined") else "json")
        case "masked":
            return Failed(await _logged_failure(call) or text)
        case "choosing":
            wrote = any(each.writes for each in call.report.requests.values())
            return Failed(f"{uploads.STILL_CHOOSING} {wording.CHECK}" if wrote else uploads.STILL_CHOOSING)
        case "unreadable":
            return Failed(wording.unreadable(text))
        case "oversize" if text.isdigit():
            return Failed(wording.oversize(int(text), limits.RESULT_CHARACTERS))
        case _:
            return Failed(text)


async def _logged_failure(call: RunningCall) -> str:
    """Chromium masks what an unwrapped tool threw, but writes it to the page's console."""
    with best_effort(timing.CATCH_UP):
        for message in reversed(await call.tab.page.console_messages()):
            if message.text.startswith(_CHROMIUM_FAILURE):
                return values.well_formed(message.text.removeprefix(_CHROMIUM_FAILURE).removeprefix("Uncaught "))
    return ""


async def _follow(call: RunningCall, *, expects_download: bool) -> None:
    """Waits for the navigations, tabs and downloads that have begun."""
    tab, activity, frame = call.tab, call.activity, call.frame
    deadline = max(call.deadline, anyio.current_time() + timing.CATCH_UP)

    def has_activity() -> bool:
        return call.document.lost is not None or navigation_effects.has_activity(tab, activity, frame)

    if expects_download:
        await navigation_effects.expect_download(tab, activity, deadline)
    if call.report.submissions:
        await call.signal.until(
            lambda: has_activity() or _own_documents(call) or tab.url != activity.url, timing.FIRST_SIGN
        )
    for load in _own_documents(call):
        if load.frame_id not in _own_frames(call):
            await navigation_effects.follow_target(tab, activity, load, deadline)
    if has_activity():
        await navigation_effects.follow(tab, activity, frame, call.document, deadline)
    elif tab.url != activity.url:
        activity.effects.route = tab.url


def _own_frames(call: RunningCall) -> tuple[str, str]:
    return call.document.frame_id, call.activity.document.frame_id if call.activity.document else ""


def _own_documents(call: RunningCall) -> list[Load]:
    """In the tool's frame or the top one, its navigation and whatever that went on to. Elsewhere, a form's target."""
    own: list[Load] = []
    leading: dict[str, bool] = {}
    for load in call.activity.loads:
        if not load.is_document:
            continue
        if load.frame_id in _own_frames(call):
            if leading.setdefault(load.frame_id, load.reason in _BY_THE_PAGE and _is_own(call, load.url)):
                # One that replaces the call's before any reply has come may be another call's.
                cuts_in = any(each.frame_id == load.frame_id and not each.status for each in own[-1:])
                leading[load.frame_id] = not cuts_in or _is_own(call, load.url)
            if leading[load.frame_id]:
                own.append(load)
        elif any(address(each.url) == address(load.url) for each in call.report.submissions):
            own.append(load)
    # A navigation that another has replaced before its reply came says nothing, unless it carried a form.
    return [load for load in own if load is own[-1] or load.status or load.method != "GET"]


def _navigation(call: RunningCall, loads: list[Load]) -> Literal["own", "reload", "other"] | None:
    if call.activity.effects.landing is None and call.document.lost not in ("navigated", "reloaded"):
        return None
    first = next((load for load in loads if load.frame_id in _own_frames(call)), None)
    if first is None or call.tab.ended or _was_replaced(call, loads):
        return "other"
    here = [url.partition("#")[0] for url in (call.activity.url, call.document.href)]
    return "reload" if first.url in here and not first.reason.startswith("form") else "own"


def _was_replaced(call: RunningCall, loads: list[Load]) -> bool:
    """Whether the call's last navigation had no reply, because one that is not the call's took its place."""
    last = [load for load in loads if load.frame_id in _own_frames(call)][-1]
    in_its_frame = [load for load in call.activity.loads if load.is_document and load.frame_id == last.frame_id]
    return not last.status and in_its_frame[-1] is not last


def _exchange(load: Load) -> Exchange:
    return Exchange(load.method, load.url, True, True, load.ended is not None, load.status, load.landed, load.failure)


def _into_new_tabs(call: RunningCall, loads: list[Load]) -> list[Exchange]:
    """A form's request into a new tab is over before the bridge has hold of that, so its page has to tell."""
    seen = {address(load.url) for load in loads}
    unseen = [each for each in call.report.submissions if address(each.url) not in seen]
    return [
        replace(
            each, ended=True, status=place.status, landed="" if address(place.url) == address(each.url) else place.url
        )
        for each, place in zip(unseen, call.activity.effects.tabs, strict=False)
        if isinstance(place, PageView) and place.status
    ]
