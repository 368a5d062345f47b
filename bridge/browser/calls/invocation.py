"""One call inside a page, from the moment it is sent until all that it set off has ended."""

from functools import partial

import anyio

from bridge.browser import timing
from bridge.browser.calls import staging, witness
from bridge.browser.calls.hand_over import hand_over
from bridge.browser.calls.line import Line
from bridge.browser.calls.request import Superseded
from bridge.browser.tabs.traffic import Load
from bridge.core import acts, uploads, wording
from bridge.core.facts import Facts
from bridge.core.outcomes import Refused
from bridge.waiting import remaining

# The page's clock and the browser's are rounded differently, in ms.
_CLOCK_SLACK = 2


async def invoke(line: Line, definition: int) -> Facts:
    """`definition` is the id of the one that policy and arguments were checked against. Raises Superseded."""
    tab, document, name = line.tab, line.document, line.tool.name
    if dialog := tab.dialogs.untaken_question():
        return Facts(refusal=Refused(wording.dialog_open(dialog.message if tab.dialogs.may_quote(dialog) else "")))
    if line.tool.kind == "script":
        return await _run(line, definition)
    # A form has one set of fields, so its calls take turns.
    routes = tab.routes_of(document)
    if not await tab.signal.until(lambda: name not in document.busy_forms, remaining(line.deadline)):
        return Facts(refusal=Refused(wording.FORM_BUSY))
    if tab.routes_of(document) != routes:
        raise Superseded
    document.busy_forms.add(name)
    try:
        return await _run(line, definition)
    finally:
        document.busy_forms.discard(name)
        tab.signal.fire()


async def _run(line: Line, definition: int) -> Facts:
    tab, ledger = line.tab, line.ledger
    routes = line.request.approved.routes if line.request.approved else tab.routes_of(line.document)
    files = await staging.stage(line)
    if line.request.approved:
        await line.hear_of_routes()
    # An act's input would pass for a person's hand on this call's form, or in its modal.
    if not await tab.signal.until(lambda: not tab.is_acted_on, remaining(line.deadline)):
        return Facts(refusal=Refused(acts.UNDER_WAY))
    if line.document.lost or routes != tab.routes_of(line.document):
        raise Superseded
    if files is None:
        return Facts(refusal=Refused(uploads.TOO_SLOW))
    if line.request.on_its_turn:
        await line.request.on_its_turn()
    order = _order(line, definition) | {"files": files}
    with line.open():
        line.watch.takes_dialogs = True
        line.watch.drives = partial(witness.drives, line)
        tab.dialogs.settle()
        line.post("runCall", order, then=ledger.take_reply)
        try:
            refusal = await hand_over(line) if line.tool.kind != "script" else None
            finished = refusal is not None or await await_reply(line)
        finally:
            line.watch.takes_dialogs = False
            if ledger.by_hand:
                line.person.answered_by_hand(line.pressed_by)
            if ledger.form:
                line.person.sent(ledger.form)
            if not line.is_over:
                await line.abort()
        tab.dialogs.settle()
        return await witness.facts_of(line, refusal, timed_out=not finished)


def _order(line: Line, definition: int) -> dict[str, object]:
    request, approved = line.request, line.request.approved
    # Registering the same definition again voids a yes only if another call may have changed what it stands for.
    strict = approved is not None and approved.calls != line.tab.calls
    finished, line.document.finished = line.document.finished, []
    return {
        "id": request.id,
        "finished": finished,
        "name": line.tool.name,
        "definition": definition,
        "input": request.arguments,
        "registration": approved.registration if approved and strict else 0,
        "print": approved.print if approved else "",
        "url": approved.page.url if approved else "" if request.only_reads else line.document.href,
        "waived": request.waived,
        "onlyReads": request.only_reads,
        "attended": line.person.can_use_page,
    }


async def await_reply(line: Line) -> bool:
    """False if time ran out first."""
    ledger = line.ledger
    await line.until(lambda: ledger.answer)
    if ledger.answer:
        left = min(timing.AFTER_THE_ANSWER, max(timing.CATCH_UP, remaining(line.deadline)))
        line.deadline = anyio.current_time() + left
        await line.until(lambda: False)
    followed: set[Load] = set()
    while ledger.reply and not line.document.lost and (scripts := _own_scripts(line, followed)):
        followed.update(scripts)
        await _follow(line, scripts)
    return line.is_over


def _own_scripts(line: Line, followed: set[Load]) -> list[Load]:
    """Those that the call has begun to load and did not wait for. What comes after one of them may be its import."""
    reply, answer = line.ledger.reply, line.ledger.answer
    if reply is None or line.ledger.refusal or line.frame.departure or line.tab.frames.main.departure:
        return []
    own: list[Load] = []
    for load in line.watch.loads:
        if not load.is_document and load.frame_id == line.document.frame_id:
            in_own_task = any(start - _CLOCK_SLACK <= load.began <= end + _CLOCK_SLACK for start, end in reply.spans)
            if in_own_task or any(
                each.ended is None or load.began <= each.ended + timing.NEXT_EVENT * 1000 for each in own
            ):
                own.append(load)
    return [load for load in own if load not in followed and not (answer and load.ended and load.ended < answer.at)]


async def _follow(line: Line, scripts: list[Load]) -> None:
    ledger, earlier = line.ledger, line.ledger.reply

    def on_reply(reply: dict[str, object] | None) -> None:
        if reply:
            ledger.take_reply(reply)
        else:
            ledger.reply = earlier

    ledger.reply = None
    line.post("followCall", line.request.id, then=on_reply)
    await line.until(lambda: all(load.ended for load in scripts), timing.SCRIPTS)
    line.post("scriptsLoaded", line.request.id)
    await line.until(lambda: False)
