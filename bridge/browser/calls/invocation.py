"""One call inside a page, from the moment it is sent until all that it set off has ended."""

from functools import partial

import anyio

from bridge.base.waiting import remaining
from bridge.browser import timing
from bridge.browser.calls import fact_gathering, file_transfer
from bridge.browser.calls.form_approval import hand_over
from bridge.browser.calls.request import Superseded
from bridge.browser.calls.running_call import RunningCall
from bridge.browser.controls import acts
from bridge.browser.network.loads import Load
from bridge.files import uploads
from bridge.outcomes import wording
from bridge.outcomes.facts import Facts
from bridge.outcomes.types import Refused

# The page's clock and the browser's are rounded differently, in ms.
_CLOCK_SLACK = 2


async def invoke(call: RunningCall, definition: int) -> Facts:
    """`definition` is the id of the one that policy and arguments were checked against. Raises Superseded."""
    tab, document, name = call.tab, call.document, call.tool.name
    if dialog := tab.dialogs.untaken_question():
        return Facts(refusal=Refused(wording.dialog_open(dialog.message if tab.dialogs.may_quote(dialog) else "")))
    if call.tool.kind == "script":
        return await _run(call, definition)
    # A form has one set of fields, so its calls take turns.
    routes = tab.routes_of(document)
    if not await tab.signal.until(lambda: name not in document.busy_forms, remaining(call.deadline)):
        return Facts(refusal=Refused(wording.FORM_BUSY))
    if tab.routes_of(document) != routes:
        raise Superseded
    document.busy_forms.add(name)
    try:
        return await _run(call, definition)
    finally:
        document.busy_forms.discard(name)
        tab.signal.fire()


async def _run(call: RunningCall, definition: int) -> Facts:
    tab, report = call.tab, call.report
    routes = call.request.approved.routes if call.request.approved else tab.routes_of(call.document)
    files = await file_transfer.stage(call)
    if call.request.approved:
        await call.hear_of_routes()
    # An act's input would pass for a person's hand on this call's form, or in its modal.
    if not await tab.signal.until(lambda: not tab.is_acted_on, remaining(call.deadline)):
        return Facts(refusal=Refused(acts.UNDER_WAY))
    if call.document.lost or routes != tab.routes_of(call.document):
        raise Superseded
    if files is None:
        return Facts(refusal=Refused(uploads.TOO_SLOW))
    if call.request.on_its_turn:
        await call.request.on_its_turn()
    order = _order(call, definition) | {"files": files}
    with call.open():
        call.watch.takes_dialogs = True
        call.watch.drives = partial(fact_gathering.drives, call)
        tab.dialogs.settle()
        call.post("runCall", order, then=report.take_reply)
        try:
            refusal = await hand_over(call) if call.tool.kind != "script" else None
            finished = refusal is not None or await await_reply(call)
        finally:
            call.watch.takes_dialogs = False
            if report.by_hand:
                call.person.answered_by_hand(call.pressed_by)
            if report.form:
                call.person.sent(report.form)
            if not call.is_over:
                await call.abort()
        tab.dialogs.settle()
        return await fact_gathering.facts_of(call, refusal, timed_out=not finished)


def _order(call: RunningCall, definition: int) -> dict[str, object]:
    request, approved = call.request, call.request.approved
    # Registering the same definition again voids a yes only if another call may have changed what it stands for.
    strict = approved is not None and approved.calls != call.tab.calls
    finished, call.document.finished = call.document.finished, []
    return {
        "id": request.id,
        "finished": finished,
        "name": call.tool.name,
        "definition": definition,
        "input": request.arguments,
        "registration": approved.registration if approved and strict else 0,
        "print": approved.print if approved else "",
        "url": approved.page.url if approved else "" if request.only_reads else call.document.href,
        "waived": request.waived,
        "onlyReads": request.only_reads,
        "attended": call.person.can_use_page,
    }


async def await_reply(call: RunningCall) -> bool:
    """False if time ran out first."""
    report = call.report
    await call.until(lambda: report.answer)
    if report.answer:
        left = min(timing.AFTER_THE_ANSWER, max(timing.CATCH_UP, remaining(call.deadline)))
        call.deadline = anyio.current_time() + left
        await call.until(lambda: False)
    followed: set[Load] = set()
    while report.reply and not call.document.lost and (scripts := _own_scripts(call, followed)):
        followed.update(scripts)
        await _follow(call, scripts)
    return call.is_over


def _own_scripts(call: RunningCall, followed: set[Load]) -> list[Load]:
    """Those that the call has begun to load and did not wait for. What comes after one of them may be its import."""
    reply, answer = call.report.reply, call.report.answer
    if reply is None or call.report.refusal or call.frame.departure or call.tab.frames.main.departure:
        return []
    own: list[Load] = []
    for load in call.watch.loads:
        if not load.is_document and load.frame_id == call.document.frame_id:
            in_own_task = any(start - _CLOCK_SLACK <= load.began <= end + _CLOCK_SLACK for start, end in reply.spans)
            if in_own_task or any(
                each.ended is None or load.began <= each.ended + timing.NEXT_EVENT * 1000 for each in own
            ):
                own.append(load)
    return [load for load in own if load not in followed and not (answer and load.ended and load.ended < answer.at)]


async def _follow(call: RunningCall, scripts: list[Load]) -> None:
    report, earlier = call.report, call.report.reply

    def on_reply(reply: dict[str, object] | None) -> None:
        if reply:
            report.take_reply(reply)
        else:
            report.reply = earlier

    report.reply = None
    call.post("followCall", call.request.id, then=on_reply)
    await call.until(lambda: all(load.ended for load in scripts), timing.SCRIPTS)
    call.post("scriptsLoaded", call.request.id)
    await call.until(lambda: False)
