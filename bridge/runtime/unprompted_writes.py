"""Asking in the window or at the console about a write that a guarded site tries to send between calls.

The question is a call of the bridge's own, so that the timeline, the alerts and the audit log have it like any other.
"""

import anyio

from bridge.approvals import write_question
from bridge.approvals.questions import Person
from bridge.base.waiting import first
from bridge.browser import HeldWrites
from bridge.calls import pipeline
from bridge.calls.action import Action
from bridge.calls.asking import Asker
from bridge.calls.call import Call
from bridge.calls.caller_views import CallerViews
from bridge.calls.record import Details
from bridge.calls.reports import Report
from bridge.calls.request import Caller, CallRequest
from bridge.workspace.workspace import Workspace

_NAME = "held_write"
_CALLER = Caller("the page", object())
# The page may be about to send more, and the agent's next call, which can ask at the host too, may be on its way.
_PATIENCE = 1.0


class _AskAboutHeldWrites(Action):
    brings_held_writes = False
    held: HeldWrites

    async def resolve(self) -> None:
        self.tab = self.held.tab
        self.is_about(self.held.site.plan.url)

    async def run(self, person: Person) -> Report:
        async def taken_over() -> None:
            await self.workspace.sites.gate_signal.until(lambda: self.held.site in self.workspace.asking_at_host)

        if (answered := await first(lambda: self.held.ask(person), taken_over)) is None:
            return Report.of_text("The question was withdrawn, or has gone to the host.", "cancelled")
        held, answer = answered
        if answer.yes:
            return Report.of_text("It was sent.")
        return Report.of_text(write_question.refusal(held.writes, answer), "declined")


async def keep_asking(workspace: Workspace, calls: dict[str, Call]) -> None:
    """Runs for as long as the workspace does. `calls` are its principal's, which an operator can cancel."""

    def new_call() -> Call:
        return Call(CallRequest(workspace.planner.principal, _CALLER, _NAME, {}), Details(secrets=()))

    def unasked() -> HeldWrites | None:
        for held in workspace.sites.held_between_calls():
            if held.site not in workspace.asking_at_host and Asker(new_call(), workspace, held.tab).can_ask_elsewhere:
                return held
        return None

    while await workspace.sites.gate_signal.until(unasked):
        await anyio.sleep(_PATIENCE)
        if held := unasked():
            call = new_call()
            calls[call.id] = call
            action = _AskAboutHeldWrites(workspace, call.request, call.record.details)
            action.held = held
            try:
                await pipeline.run(call, action, CallerViews())
            finally:
                del calls[call.id]
            if call.scope.cancel_called:
                held.refuse()
