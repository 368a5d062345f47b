"""One call inside a page, from the moment it is sent until all that it set off has ended."""

from functools import partial

import anyio

from bridge.base.origins import domain_of
from bridge.base.values import JsonObject
from bridge.base.waiting import remaining
from bridge.browser import timing
from bridge.browser.calls import fact_gathering, file_transfer
from bridge.browser.calls.form_approval import submit_with_approval
from bridge.browser.calls.request import Superseded
from bridge.browser.calls.running_call import RunningCall
from bridge.browser.network.loads import Load
from bridge.browser.network.step import Purpose
from bridge.browser.tabs.site import Site
from bridge.files import uploads
from bridge.outcomes import wording
from bridge.outcomes.facts import Facts, Submission
from bridge.outcomes.types import Refused

# The page's clock and the browser's are rounded differently, in ms.
_CLOCK_SLACK = 2
_ACT_UNDER_WAY = "Not run: a webmcp_act is still under way in this tab. Let it end first."


class Invocation:
    """`wait_for_turn`, then `run` with nothing awaited in between, and `release` in any case."""

    def __init__(self, site: Site, call: RunningCall, definition: int) -> None:
        """`definition` is the id of the one that policy and arguments were checked against."""
        self._site, self._call, self._definition = site, call, definition
        self._files: list[JsonObject] = []
        self._has_the_form = False

    @property
    def sent(self) -> Submission | None:
        """What its form went out with. This is known even if the call is cancelled."""
        return self._call.report.form

    @property
    def _waits_for_a_yes(self) -> bool:
        """Whether it is a form that does not send itself once it is filled."""
        return self._call.tool.kind == "manual_form" or self._call.tool.source == "form"

    async def wait_for_turn(self) -> Refused | None:
        """Raises Superseded."""
        call, tab, document = self._call, self._call.tab, self._call.document
        if dialog := tab.dialogs.untaken_question():
            return Refused(wording.dialog_open(dialog.message if tab.dialogs.may_quote(dialog) else ""))
        routes = call.request.approved.routes if call.request.approved else tab.routes_of(document)
        if call.tool.kind != "script":
            # A form has one set of fields, so its calls take turns.
            if not await tab.signal.until(lambda: call.tool.name not in document.busy_forms, remaining(call.deadline)):
                return Refused(wording.FORM_BUSY)
            document.busy_forms.add(call.tool.name)
            self._has_the_form = True
            if not await self._site.prepare_gate(document, may_guard=self._waits_for_a_yes) and not document.lost:
                return Refused(wording.NO_GATE)
        files = await file_transfer.stage(call)
        if call.request.approved:
            await call.hear_of_routes()
        # An act's input would pass for a person's on this call's form, or in its modal.
        if not await tab.signal.until(lambda: not tab.is_acted_on, remaining(call.deadline)):
            return Refused(_ACT_UNDER_WAY)
        if document.lost or routes != tab.routes_of(document):
            raise Superseded
        if files is None:
            return Refused(uploads.TOO_SLOW)
        self._files = files
        return None

    async def run(self) -> Facts:
        """Raises Superseded."""
        call, tab, report = self._call, self._call.tab, self._call.report
        order = _order(call, self._definition) | {"files": self._files}
        script = Purpose.READ if call.request.only_reads else Purpose.SCRIPT
        async with call.open(script if call.tool.kind == "script" else Purpose.FORM, fills=self._waits_for_a_yes):
            call.activity.takes_dialogs = True
            call.activity.caused_navigation = partial(fact_gathering.caused_navigation, call)
            tab.dialogs.settle()
            call.post("runCall", order, then=report.take_reply)
            try:
                refusal = await submit_with_approval(call) if call.tool.kind != "script" else None
                finished = refusal is not None or await await_reply(call)
            finally:
                call.activity.takes_dialogs = False
                if report.by_hand:
                    call.person.answered_by_hand(call.pressed_by)
                if not call.has_left_the_page:
                    await call.abort()
            tab.dialogs.settle()
            facts = await fact_gathering.facts_of(call, refusal, timed_out=not finished)
        if facts.answer:
            self._site.note_answer()
        return facts

    def release(self) -> None:
        if self._has_the_form:
            self._call.document.busy_forms.discard(self._call.tool.name)
            self._call.tab.signal.fire()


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
        "domain": domain_of(call.document.origin),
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
    for load in call.activity.loads:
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
