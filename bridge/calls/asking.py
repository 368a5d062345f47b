"""Finding a person to answer for a call: at the host, in the visible browser, or at the console."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial

import anyio

from bridge.approvals import phrasing
from bridge.approvals.questions import EXPIRED, NOBODY, Answer, Question
from bridge.base.waiting import Signal, first
from bridge.browser import Sites, TabHandle
from bridge.calls.call import Call
from bridge.config.settings import Settings
from bridge.outcomes.facts import Submission

_ANSWERS_KEPT = 100


@dataclass(eq=False)
class Pending:
    principal: str
    client: str
    question: Question
    tab: TabHandle | None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    answer: Answer | None = None


class Approvals:
    """The queue of questions that the console shows."""

    def __init__(self) -> None:
        self.pending: dict[str, Pending] = {}
        self.answered: dict[str, Answer] = {}
        """The latest answers, for a console that missed the reply to its own."""
        self.signal = Signal()

    async def ask(self, principal: str, client: str, question: Question, tab: TabHandle | None) -> Answer:
        pending = Pending(principal, client, question, tab)
        self.pending[pending.id] = pending
        self.signal.fire()
        try:
            await self.signal.until(lambda: pending.answer)
        finally:
            self.pending.pop(pending.id, None)
            self.signal.fire()
        assert pending.answer is not None
        return pending.answer

    def answer(self, question_id: str, answer: Answer) -> bool:
        """False if the question has been answered or withdrawn."""
        if pending := self.pending.pop(question_id, None):
            pending.answer, self.answered[question_id] = answer, replace(answer, text="")
            if len(self.answered) > _ANSWERS_KEPT:
                del self.answered[next(iter(self.answered))]
            self.signal.fire()
        return pending is not None


@dataclass
class People:
    """The `Person` of one call."""

    call: Call
    sites: Sites
    tab: TabHandle | None
    """Where the call runs, if anywhere yet."""
    settings: Settings
    approvals: Approvals
    waived: bool

    @property
    def can_use_page(self) -> bool:
        return self.sites.shows_windows(self.tab) or self.settings.console

    def waiting(self, what: str) -> AbstractContextManager[None]:
        return self.call.waiting(what)

    def answered_by_hand(self, operator: str = "") -> None:
        self.call.approved_by, self.call.in_live_view = operator or "tab", bool(operator)

    def declined_by_hand(self) -> None:
        self.call.declined_by = "tab"

    def sent(self, form: Submission) -> None:
        self.call.sent = form

    async def ask(self, question: Question) -> Answer:
        if self.waived and question.kind == "confirm" and question.tool and not self.call.withdrawn:
            answer = Answer(True, "waiver")
        elif not (self._at_host or self._in_window or self._at_console):
            answer = NOBODY
        else:
            ways: list[Callable[[], Awaitable[Answer]]] = [partial(self._nearby, question)]
            if self._at_console:
                call = self.call
                ways.append(partial(self.approvals.ask, call.principal, call.caller.client, question, self.tab))
            answer = EXPIRED
            with self.waiting(phrasing.waits_for(question)), anyio.move_on_after(self.settings.person_timeout):
                answer = await first(*ways)
        if answer.yes:
            self.call.approved_by = answer.by
        else:
            self.call.declined_by = answer.by
        return answer

    @property
    def _at_host(self) -> bool:
        return self.call.caller.can_elicit and "host" in self.settings.ask

    @property
    def _in_window(self) -> bool:
        return self.sites.shows_windows(self.tab) and "window" in self.settings.ask

    @property
    def _at_console(self) -> bool:
        return self.settings.console and "console" in self.settings.ask

    async def _nearby(self, question: Question) -> Answer:
        answer = NOBODY
        if self._at_host:
            also_in = "the window" if self._in_window else "the console" if self._at_console else ""
            if not (answer := await self.call.ask_host(replace(question, also_in=also_in))).why_none:
                return answer
        if self._in_window and question.kind in ("approval", "site"):
            answer = await self.sites.ask_in_window(self.tab, question)
            if not (answer.why_none and self._at_console):
                return answer
        if self._in_window or self._at_console:
            # The form or the dialog is there in the tab, and the call notices by itself when it is dealt with.
            await anyio.sleep_forever()
        return answer
