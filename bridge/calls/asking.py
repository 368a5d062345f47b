"""Finding a person to answer for a call: at the host, in the visible browser, or at the console."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import anyio

from bridge.approvals import phrasing, standing_writes, write_question
from bridge.approvals.questions import EXPIRED, NOBODY, Answer, Held, Question
from bridge.base.waiting import first
from bridge.browser import TabHandle
from bridge.calls.action import Action
from bridge.calls.call import Call, CallChanged
from bridge.calls.record import WAIVER, AnsweredWrite
from bridge.workspace.workspace import Workspace


@dataclass(frozen=True)
class Asker:
    """The `Person` of one call. Each answer goes on the call's record."""

    call: Call
    workspace: Workspace
    tab: TabHandle | None
    """Where the call runs, if anywhere yet."""
    waives_dialogs: bool = False
    action: Action | None = None
    """None for a question about writes that came between calls. Its answer is not one to the call itself."""

    @property
    def can_use_page(self) -> bool:
        return self.workspace.sites.shows_windows(self.tab) or self.workspace.settings.console

    @contextmanager
    def waiting(self, what: str) -> Iterator[None]:
        try:
            with self.call.waiting(what):
                self.workspace.services.tell(CallChanged(self.call))
                yield
        finally:
            self.workspace.services.tell(CallChanged(self.call))

    def answered_by_hand(self, operator: str = "") -> None:
        self.call.approve(operator or "tab", in_live_view=bool(operator))

    def declined_by_hand(self) -> None:
        self.call.decline("tab")

    @property
    def can_ask_at_host(self) -> bool:
        return self._at_host

    @property
    def can_ask_elsewhere(self) -> bool:
        return self._in_window or self._at_console

    async def ask_about_writes(self, held: Held) -> Answer:
        answer = await self.ask(write_question.about(held, self.action.as_a_step() if self.action else None))
        known = write_question.known_of(held, self.call.record.secret_fields)
        self.call.note_writes(AnsweredWrite(each, answer, known) for each in held.writes)
        if answer.always and self.tab:
            for endpoint in {each.endpoint for each in held.writes if each.endpoint}:
                standing_writes.allow_request(self.tab.plan.principal, self.tab.plan.sign_in, endpoint)
        return answer

    async def ask(self, question: Question) -> Answer:
        if self.waives_dialogs and question.kind == "confirm" and question.tool and not self.call.withdrawn:
            answer = Answer(True, WAIVER)
        elif not (self._at_host or self._in_window or self._at_console):
            answer = NOBODY
        else:
            ways: list[Callable[[], Awaitable[Answer]]] = [partial(self._at_host_or_in_window, question)]
            if self._at_console:
                request, console = self.call.request, self.workspace.services.approvals
                ways.append(partial(console.ask, request.principal, request.caller.client, question, self.tab))
            answer, patience = EXPIRED, self.workspace.settings.person_timeout
            with (
                self.waiting(phrasing.waits_for(question)),
                self.call.asking(question.kind),
                anyio.move_on_after(patience),
            ):
                answer = (await first(*ways)).limited_to(question)
        if self.action and answer.yes:
            self.call.approve(answer.by)
        elif self.action:
            self.call.decline(answer.by)
        return answer

    @property
    def _at_host(self) -> bool:
        return self.call.request.caller.can_elicit and "host" in self.workspace.settings.ask

    @property
    def _in_window(self) -> bool:
        return self.workspace.sites.shows_windows(self.tab) and "window" in self.workspace.settings.ask

    @property
    def _at_console(self) -> bool:
        return self.workspace.settings.console and "console" in self.workspace.settings.ask

    async def _at_host_or_in_window(self, question: Question) -> Answer:
        answer = NOBODY
        if self._at_host:
            also_in = "the window" if self._in_window else "the console" if self._at_console else ""
            if not (answer := await self.call.delivery.ask_host(replace(question, also_in=also_in))).why_none:
                return answer
        if self._in_window and question.kind in ("approval", "site", "write"):
            answer = await self.workspace.sites.ask_in_window(self.tab, question)
            if not (answer.why_none and self._at_console):
                return answer
        if self._in_window or self._at_console:
            # The form or the dialog is there in the tab, and the call notices by itself when it is dealt with.
            await anyio.sleep_forever()
        return answer
