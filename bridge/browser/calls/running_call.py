"""One call while it runs in a page: what is sent, what comes back, and the dialogs that it meets meanwhile."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Any

import anyio
from playwright.async_api import Error

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import Answer, Person, Question
from bridge.base.waiting import Signal, first, remaining
from bridge.browser import timing
from bridge.browser.calls.page_report import PageReport
from bridge.browser.calls.request import Request
from bridge.browser.failures import best_effort
from bridge.browser.network.asking import asking_for
from bridge.browser.network.step import Purpose, Step
from bridge.browser.tabs.dialogs import OpenDialog
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.tab import Activity, Tab
from bridge.catalog.tools import PageTool
from bridge.outcomes import wording

# A page that asks again after this many refusals in one call will not take no for an answer.
_REFUSALS = 5


class RunningCall:
    def __init__(
        self, tab: Tab, document: Document, tool: PageTool, request: Request, person: Person, deadline: float
    ) -> None:
        self.tab, self.document, self.tool, self.request, self.person = tab, document, tool, request, person
        self.frame = tab.frames.frame_of(document)
        self.report = PageReport(is_form=tool.kind != "script")
        self.deadline = deadline
        self.signal = Signal()
        """Follows the tab's, and also fires for the call's facts, which are no other call's business."""
        self.gate = tab.site.gate
        self.activity: Activity
        self.step: Step
        self.pressed_by = ""
        """The operator who sent the form from the live view."""
        self.is_followed = False
        """Another act follows at once and takes over any late write, so this one need not wait for one."""
        self._began = anyio.current_time()
        self._sent: list[asyncio.Future[Any]] = []
        self._refusals = 0

    @property
    def is_over(self) -> bool:
        """The page has nothing more to tell, or a person has said no to what it wanted to send."""
        return self.has_left_the_page or self.step.is_declined

    @property
    def has_left_the_page(self) -> bool:
        return self.report.reply is not None or self.document.lost is not None

    @asynccontextmanager
    async def open(self, purpose: Purpose, *, fills: bool = False) -> AsyncIterator[None]:
        """`fills` is for a form that may not be sent until `Gate.end_filling`."""
        clearance = Clearance.NONE if fills else self.request.clearance
        try:
            with self.gate.step(purpose, clearance, fills=fills) as self.step, self._listening():
                self.step.tab, self.step.polls = self.tab, self.report.polls
                async with asking_for(self.step, self.gate, self.person, lambda: self.tab.page_name):
                    yield
        finally:
            if self.gate.may_be_guarded:
                with anyio.CancelScope(shield=True):
                    await self.tab.site.update_sockets()

    @contextmanager
    def _listening(self) -> Iterator[None]:
        tab, listeners = self.tab, self.tab.frames.listeners
        with tab.record_activity() as self.activity:
            self.activity.step = self.step
            listeners[self.request.id] = self._on_fact
            tab.signal.followers.add(self.signal)
            self.gate.signal.followers.add(self.signal)
            # A form's target may be a frame in another process.
            tab.load_recorder.start(
                tab.frames.sessions() if self.tool.kind != "script" else [tab.session, self.document.session]
            )
            try:
                yield
            finally:
                tab.load_recorder.stop()
                tab.signal.followers.remove(self.signal)
                self.gate.signal.followers.remove(self.signal)
                del listeners[self.request.id]
                self.document.finished.append(self.request.id)
                for sent in self._sent:
                    sent.cancel()

    def post(self, method: str, *arguments: object, then: Callable[[Any], None] = lambda _: None) -> None:
        """Asks the observer without waiting. A failure means that the document is gone, and the tab says how."""

        async def ask() -> None:
            with suppress(Error):
                then(await self.document.ask(method, *arguments))
                self.signal.fire()

        self._sent.append(asyncio.ensure_future(ask()))

    def restart_clock(self) -> None:
        """A person's time does not count."""
        self.deadline = anyio.current_time() + self.request.timeout

    async def until(self, holds: Callable[[], object], seconds: float = math.inf) -> bool:
        """Deals with the page's dialogs meanwhile. False if the call is over, or out of time, before it holds."""
        dialogs, limit = self.tab.dialogs, anyio.current_time() + seconds
        while True:
            await self.signal.until(
                lambda: holds() or self.is_over or dialogs.untaken_question() or self.step.is_asking,
                remaining(min(limit, self.deadline)),
            )
            if holds() or self.is_over:
                return bool(holds())
            if dialog := dialogs.untaken_question():
                await self._put(dialog)
            elif self.step.is_asking:
                await self.signal.until(lambda: self.is_over or not self.step.is_asking)
            elif dialogs.await_answer:  # Another call's question blocks the whole page.
                with self.person.waiting(wording.PAGE_MODAL):
                    await self.signal.until(lambda: self.is_over or not dialogs.await_answer)
            elif not remaining(limit) or not await self._wait_out_modal(holds):
                return bool(holds())
            self.restart_clock()

    async def finish_writes(self, *, waits_for_a_first: bool) -> None:
        """Once the page has replied: waits for the writes that it cannot see, and for a person's answer about them."""
        step, main = self.step, self.tab.frames.main
        if not self.gate.is_watching or step.is_filling:
            return
        self.gate.release_filling(step)

        def is_leaving() -> bool:
            """A navigation may yet be held, and only its document or its failure shows that it was not."""
            is_closed = self.gate.is_guarded and step.clearance is not Clearance.PERSON
            return is_closed and any(each.departure and each.departure.started for each in (main, self.frame))

        def is_busy() -> bool:
            return not (step.is_declined or self.tab.ended) and (step.is_busy or is_leaving())

        if waits_for_a_first and not self.is_followed:
            await self.signal.until(lambda: self.has_sent_something or is_busy(), timing.QUIET)
        while is_busy():
            in_time = await self.signal.until(lambda: step.is_asking or not is_busy(), remaining(self.deadline))
            if step.is_asking:
                await self.signal.until(lambda: not step.is_asking)
                self.restart_clock()
            elif not in_time:
                return
            elif not step.is_declined:  # The page needs a moment to show the reply, or to send what follows from it.
                await self.signal.until(is_busy, timing.HELD_TOGETHER)
        step.has_waited = not self.tab.ended

    @property
    def has_sent_something(self) -> bool:
        navigated = self.document.lost or self.frame.departure or self.tab.frames.main.departure
        return bool(navigated) or any(not each.is_the_pages_own for each in self.step.passages)

    async def ask(self, question: Question, moot: Callable[[], object]) -> Answer | None:
        """None if the person dealt with it in the tab, or it went away."""

        async def in_the_tab() -> Answer | None:
            await self.signal.until(moot)
            return None

        if self.tab.visible:
            with best_effort(timing.CATCH_UP):
                await self.tab.page.bring_to_front()
        answer: Answer | None = await first(partial(self.person.ask, question), in_the_tab)
        return answer

    async def hear_of_routes(self) -> None:
        """For after a yes: a route may have changed, and changed back, with the events still on their way."""
        for session in {each.session for each in self.tab.frames.outwards(self.document)}:
            await self.tab.responds(session)

    async def abort(self) -> None:
        """Fires the page's abort signal. A page that cannot even hear that is frozen."""
        tab = self.tab
        with anyio.CancelScope(shield=True):
            heard = await self.document.try_ask(timing.CATCH_UP, "abortCall", self.request.id)
            # A page may be busy for a second, but not for all of a call's time as well.
            excused = tab.dialogs.open or self.document.lost or tab.frames.main.departure
            if not (heard or excused or remaining(self.deadline)):
                tab.end("frozen")

    def _on_fact(self, fact: dict[str, Any]) -> None:
        by_hand = self.report.by_hand
        if started := self.report.write_started_by(fact):
            self.gate.causes.note_claim(self.step, started)
        if fact["type"] == "input_ended":
            self.activity.gives_input = False
        self.report.add(fact)
        if self.report.by_hand and not by_hand:
            self.activity.by_hand = True
            self.pressed_by = self.tab.live_view_input.who_pressed(self._began, has_window=self.tab.visible)
            self.gate.note_person()
            self.gate.end_filling(self.step, Clearance.PERSON, pressed=True)
        self.signal.fire()

    async def _wait_out_modal(self, holds: Callable[[], object]) -> bool:
        attended = self.person.can_use_page and not self.report.answer
        if not (attended and await self.document.try_ask(timing.OPTIONAL_REPLY, "waitsOnPerson", self.request.id)):
            return False
        with self.person.waiting(wording.PAGE_MODAL):
            return await self.signal.until(
                lambda: holds() or self.is_over or self.tab.dialogs.untaken_question(), self.request.person_timeout
            )

    async def _put(self, dialog: OpenDialog) -> None:
        dialog.taken = True
        try:
            await self.signal.until(lambda: dialog.origin, timing.NEXT_EVENT)
            if self._refusals == _REFUSALS:
                return self.tab.end("frozen")
            if not self.tab.dialogs.may_quote(dialog):
                return None
            # With several calls under way, nobody knows whose dialog this is, so no tool's waiver may answer it.
            own = not self.activity.overlapped and dialog.origin == self.tool.origin
            question = dialog.question(self.tool.name if own else "")
            if answer := await self.ask(question, lambda: dialog.fate or self.document.lost):
                await dialog.answer(answer)
            elif dialog.fate == "accepted":
                self.person.answered_by_hand()
            elif dialog.fate == "dismissed" and self.tab.visible and not self.document.lost:
                self.person.declined_by_hand()
        finally:
            await dialog.close("dismissed")
            self._refusals += dialog.fate != "accepted" and self.tab.dialogs.may_quote(dialog)
