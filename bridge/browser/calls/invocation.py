"""One call inside a page, from the moment it is sent until it has an outcome."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import anyio
from playwright.async_api import Error

from bridge.browser import timing
from bridge.browser.calls.conclusion import Conclusion, Reply, Superseded
from bridge.browser.failures import best_effort
from bridge.browser.tabs.dialogs import OpenDialog
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.tab import Tab, Watch
from bridge.core import limits, wording
from bridge.core.outcomes import Effects, Outcome, Refused, Unknown
from bridge.core.questions import NOBODY, Answer, Person, Question
from bridge.core.tools import PageTool
from bridge.waiting import Signal, first, remaining

# A page that asks again after this many refusals in one call will not take no for an answer.
_REFUSALS = 5


@dataclass(frozen=True)
class Request:
    id: str
    tool: PageTool
    arguments: str
    timeout: float
    person_timeout: float
    registration: int = 0
    """The registration that a person approved."""
    approved: bool = False
    """A person, or the operator's waiver, has said yes to these values, so a manual form is not asked about again."""


class Invocation:
    def __init__(
        self, tab: Tab, document: Document, definition: int, request: Request, person: Person, deadline: float
    ) -> None:
        """`definition` is the id of the one that policy and arguments were checked against."""
        self._definition = definition
        self._tab, self._document, self._request, self._person = tab, document, request, person
        self._frame = tab.frames.holding(document)
        self._deadline = deadline
        self._reply: Reply | None = None
        self._signal = Signal()
        """Follows the tab's, and also fires for the reply, which is no other call's business."""
        self._acted_at: float | None = None
        self._refusals = 0
        self._question = tab.dialogs.untaken_question

    async def run(self) -> tuple[Outcome, Effects]:
        tab, document, tool = self._tab, self._document, self._request.tool
        if dialog := self._question():
            return Refused(wording.dialog_open(dialog.message if tab.dialogs.may_quote(dialog) else "")), Effects()
        if tool.kind == "script":
            return await self._watched()
        # A form has one set of fields, so its calls take turns.
        if not await tab.signal.until(lambda: tool.name not in document.busy_forms, remaining(self._deadline)):
            return Refused(wording.FORM_BUSY), Effects()
        document.busy_forms.add(tool.name)
        try:
            return await self._watched()
        finally:
            document.busy_forms.discard(tool.name)
            tab.signal.fire()

    async def _watched(self) -> tuple[Outcome, Effects]:
        tab, document, kind = self._tab, self._document, self._request.tool.kind
        if document.lost:
            raise Superseded
        self._acted_at = None if kind == "manual_form" else anyio.current_time()
        with tab.watch() as watch, self._sent():
            watch.takes_dialogs = True
            tab.dialogs.settle()
            try:
                refusal = await self._hand_over_form() if kind == "manual_form" else None
                outcome = refusal or await self._await_reply(watch)
            finally:
                watch.takes_dialogs = False
                if self._reply is None and not self._document.lost:
                    await self._abort()
            if tab.ended == "frozen" and self._reply is None:
                return Unknown("frozen"), watch.effects
            tab.dialogs.settle()
            if outcome is None:
                # The answer may be right behind the news that the document has gone.
                await self._signal.until(lambda: self._reply, 0.02)
                ending = Conclusion(tab, self._frame, document, watch, kind != "script", self._acted_at, self._deadline)
                outcome = await ending.of(self._reply)
            return outcome, watch.effects

    @contextmanager
    def _sent(self) -> Iterator[None]:
        def on_reply(future: "asyncio.Future[Any]") -> None:
            # A failure means that the document is gone, and the tab says how.
            with suppress(Error, asyncio.CancelledError):
                self._reply = Reply(**future.result())
                self._signal.fire()

        request = self._request
        call = (request.id, request.tool.name, self._definition, request.arguments, request.registration)
        sending = asyncio.ensure_future(self._document.ask("runCall", *call, self._person.can_use_page))
        sending.add_done_callback(on_reply)
        self._tab.signal.followers.add(self._signal)
        try:
            yield
        finally:
            self._tab.signal.followers.remove(self._signal)
            sending.cancel()

    def _is_over(self) -> bool:
        return self._reply is not None or self._document.lost is not None

    async def _await_reply(self, watch: Watch) -> Outcome | None:
        """None once there is a reply or the document is gone."""
        signal = self._signal
        while True:
            await signal.until(lambda: self._is_over() or self._question(), remaining(self._deadline))
            if self._is_over():
                return None
            if dialog := self._question():
                await self._put(dialog, watch)
            elif self._tab.dialogs.await_answer:  # Another call's question blocks the whole page.
                with self._person.waiting(wording.PAGE_MODAL):
                    await signal.until(lambda: self._is_over() or not self._tab.dialogs.await_answer)
            elif not (self._person.can_use_page and await self._wait_out_modal()):
                return None if self._is_over() else Unknown("deadline")
            self._deadline = anyio.current_time() + self._request.timeout

    async def _wait_out_modal(self) -> bool:
        if not await self._document.try_ask(0.5, "waitsOnPerson", self._request.id):
            return False
        with self._person.waiting(wording.PAGE_MODAL):
            return await self._signal.until(lambda: self._is_over() or self._question(), self._request.person_timeout)

    async def _put(self, dialog: OpenDialog, watch: Watch) -> None:
        dialog.taken = True
        try:
            await self._signal.until(lambda: dialog.origin, 0.2)
            if self._refusals == _REFUSALS:
                return self._tab.end("frozen")
            if not self._tab.dialogs.may_quote(dialog):
                return None
            # With several calls under way, nobody knows whose dialog this is, so no tool's waiver may answer it.
            tool = self._request.tool
            own = not watch.crowded and dialog.origin == tool.origin
            question = dialog.question(tool.name if own else "")
            if answer := await self._ask(question, lambda: dialog.fate or self._document.lost):
                await dialog.close(
                    "accepted" if answer.yes else "nobody" if answer is NOBODY else "dismissed", answer.text
                )
            elif dialog.fate == "accepted":
                self._person.answered_by_hand()
        finally:
            await dialog.close("dismissed")
            self._refusals += dialog.fate != "accepted" and self._tab.dialogs.may_quote(dialog)

    async def _ask(self, question: Question, moot: Callable[[], object]) -> Answer | None:
        """None if the person dealt with it in the tab, or it went away."""

        async def in_the_tab() -> Answer | None:
            await self._signal.until(moot)
            return None

        if self._tab.around.context.visible:
            with best_effort(timing.CATCH_UP):
                await self._tab.page.bring_to_front()
        answer: Answer | None = await first(partial(self._person.ask, question), in_the_tab)
        return answer

    async def _hand_over_form(self) -> Outcome | None:
        """Has a person submit the filled form. An outcome means that it was not sent."""
        request, document = self._request, self._document

        async def interrupted() -> None:
            await self._signal.until(lambda: self._is_over() or self._question())

        filled = await first(
            partial(document.try_ask, remaining(self._deadline), "filledValues", request.id), interrupted
        )
        if filled is None:
            return None
        shown = wording.form_values(filled["values"])
        question = Question("form", request.tool.origin, request.tool.name, request.tool.description, shown)
        if filled["invalid"]:
            return Refused(wording.form_rejected(filled["invalid"]))
        if len(shown) > limits.QUESTION_CHARACTERS:
            return Refused(wording.TOO_LONG_TO_ASK)
        if not request.approved:
            answer = await first(
                partial(self._ask, question, lambda: self._is_over() or self._question()), self._sent_by_hand
            )
            self._deadline = anyio.current_time() + request.timeout
            if answer is None:
                return None
            if not answer.yes:
                return Refused(wording.declined(question, answer), "declined")
        self._acted_at = anyio.current_time()
        pressed = await first(
            partial(document.try_ask, remaining(self._deadline), "submitForm", request.id), interrupted
        )
        refusals = {"changed": wording.FORM_CHANGED, "disabled": wording.FORM_DISABLED}
        return Refused(refusals[pressed]) if pressed in refusals else None

    async def _sent_by_hand(self) -> None:
        """Ends the question the moment the form goes out, so that a late no cannot report it as not sent."""
        if await self._document.try_ask(self._request.person_timeout + 5, "whenSubmitted", self._request.id):
            self._acted_at = anyio.current_time()
            self._person.answered_by_hand()
        else:
            await anyio.sleep_forever()

    async def _abort(self) -> None:
        """Fires the page's abort signal. A page that cannot even hear that is frozen."""
        tab = self._tab
        with anyio.CancelScope(shield=True):
            heard = await self._document.try_ask(1, "abortCall", self._request.id)
            # A page may be busy for a second, but not for all of a call's time as well.
            excused = tab.dialogs.await_answer or self._document.lost or tab.frames.main.departure
            if not (heard or excused or remaining(self._deadline)):
                tab.end("frozen")
