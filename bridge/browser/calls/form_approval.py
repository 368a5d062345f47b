"""Having a person submit a form that the call has filled."""

from collections import Counter
from dataclasses import replace

from bridge.approvals import phrasing, write_question
from bridge.approvals.gate import Clearance
from bridge.approvals.questions import PageName, Question
from bridge.base import limits
from bridge.base.waiting import remaining
from bridge.browser import timing
from bridge.browser.calls.page_report import Filled
from bridge.browser.calls.running_call import RunningCall
from bridge.browser.network.asking import held
from bridge.files import uploads
from bridge.outcomes import wording
from bridge.outcomes.types import Refused, address

# A person or a lookup may change a form after it was shown, and then it is asked about again, but not for ever.
_QUESTIONS = 4
_NOT_PRESSED = {
    "changed": Refused(wording.FORM_CHANGED),
    "moved": Refused(wording.MOVED, lead="Not run"),
    "disabled": Refused(wording.FORM_DISABLED),
}


async def submit_with_approval(call: RunningCall) -> Refused | None:
    """Returns once the form has been set going, the call is over or out of time, or with why the form was not sent."""
    report = call.report
    for _ in range(_QUESTIONS):
        await call.until(lambda: report.filled or report.form)
        if report.filled is None or report.form or call.is_over:
            return None
        filled, report.filled = report.filled, None
        consent = await _consent(call, filled)
        refusal = consent if isinstance(consent, Refused) else None
        if isinstance(consent, Filled) and not (report.form or call.is_over):
            refusal = await _press(call, consent)
        if refusal:
            call.gate.refuse(call.step.held if call.step.is_filling else [])
            # A person in the tab may have been quicker, and then the form is on its way whatever the answer was.
            await call.document.try_ask(remaining(call.deadline), "withdrawForm", call.request.id)
            return None if report.form else refusal
        if report.filled is None:
            return None
    return Refused(wording.FORM_CHANGED)


async def _consent(call: RunningCall, filled: Filled) -> Refused | Filled | None:
    """The state of the form that may be sent. None if the form was dealt with in the tab, or the call is over."""
    tab, report, routes = call.tab, call.report, call.tab.routes_of(call.document)
    if filled.invalid and not filled.corrected:
        return Refused(wording.form_rejected(filled.invalid))
    if filled.covered:
        is_search = not (call.request.waived or call.request.approved)
        if is_search:
            call.gate.guard_until_next_document(tab)
        _end_filling(call, filled, Clearance.NONE if is_search else call.request.clearance)
        return filled
    if not call.step.is_filling:  # It was to submit itself under an earlier yes, and has changed since.
        call.gate.resume_filling(call.step)
        await call.tab.site.update_sockets()
    shown = [filled]
    question = await _question(call, filled)
    if len(question.values) > limits.QUESTION_CHARACTERS:
        return Refused(wording.TOO_LONG_TO_ASK, lead="Not run")

    async def revised() -> Question:
        await call.signal.until(lambda: report.filled not in (None, shown[-1]))
        latest = report.filled or shown[-1]
        revision = await _question(call, latest)
        shown.append(latest)
        return revision

    def settled() -> bool:
        return report.form is not None or call.is_over or tab.routes_of(call.document) != routes

    answer = None
    while not settled():
        del shown[1:]
        answer = await call.ask(replace(question, revised=revised), lambda: settled() or tab.dialogs.untaken_question())
        call.restart_clock()
        if answer and not answer.yes:
            return Refused(phrasing.why_not_run(question, answer), "declined", "Not run")
        if answer:
            await call.hear_of_routes()
            break
        await call.until(lambda: not tab.dialogs.untaken_question())
    if tab.routes_of(call.document) != routes and not call.is_over:
        return _NOT_PRESSED["moved"]
    if not answer:
        return None
    approved = shown[answer.revision]
    if report.filled is approved:
        report.filled = None
    if report.filled:  # The yes was to values that a person has corrected since.
        return None
    if approved.invalid:
        return Refused(wording.form_rejected(approved.invalid))
    _end_filling(call, approved, Clearance.PERSON)
    return approved


async def _question(call: RunningCall, filled: Filled) -> Question:
    page = PageName(filled.url, filled.title, call.tab.url if call.frame.parent else "")
    question = phrasing.submission(call.tool, [*uploads.shown(call.request.files).items(), *filled.values], page)
    call.step.shown = await call.gate.still_waiting(call.step.held)
    question = write_question.with_held(question, held(call.gate, call.step.shown, page))
    return replace(question, corrected=filled.corrected, obstacle=filled.invalid)


def _end_filling(call: RunningCall, filled: Filled, clearance: Clearance) -> None:
    if filled.needs_its_writes:
        call.gate.end_filling(call.step, clearance, pressed=True)
        call.gate.release_filling(call.step)
    else:
        call.gate.end_filling(call.step, clearance, filled.submits_to)


async def _press(call: RunningCall, filled: Filled) -> Refused | None:
    step, report = call.step, call.report
    await call.until(lambda: report.form or not any(each.was_held and each.is_on_its_way for each in step.passages))
    if not await _settle(call, writes_released=bool(step.submits_to) or not step.awaits_press) or report.form:
        return None
    await call.until(lambda: _gate_has_seen_its_writes(call), timing.CATCH_UP)
    # Another form may be on its way, and if both navigate, this one would cut it off.
    await call.until(
        lambda: not any(each.is_pressed for each in call.gate.forms_with_a_yes if each is not step), timing.WORK
    )
    if call.is_over:
        return None
    step.awaits_press, step.is_pressed = False, True
    await call.tab.site.update_sockets()
    replies: list[str] = []
    report.acted = True  # From here on, a page that is lost may have sent it.
    call.post("submitForm", call.request.id, not call.request.waived, filled.number, then=replies.append)
    await call.until(lambda: replies or report.form)
    if replies and replies[0] != "pressed" and report.form is None:
        report.acted = False
        call.gate.resume_filling(step)
        await call.tab.site.update_sockets()
    elif step.from_the_filling and await _settle(call, writes_released=False):
        # The page may be waiting for one of those writes before it sends the form, or may send nothing else.
        await call.until(lambda: not step.from_the_filling, timing.QUIET)
        call.gate.release_filling(step)
        call.post("settleForm", call.request.id, True)
    return _NOT_PRESSED.get(replies[0]) if replies else None


def _gate_has_seen_its_writes(call: RunningCall) -> bool:
    """The page's word can overtake a write of the filling's, which would then pass for the submission."""
    begun = Counter(each.address for each in call.report.requests.values() if each.writes and not each.ended)
    return begun <= Counter(address(each.write.url) for each in call.step.passages if not each.ending)


async def _settle(call: RunningCall, *, writes_released: bool) -> bool:
    """False if the call is over, or out of time, before what the form has set off has ended."""
    settled: list[None] = []
    call.post("settleForm", call.request.id, writes_released, then=settled.append)
    return await call.until(lambda: settled)
