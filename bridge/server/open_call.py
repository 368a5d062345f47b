"""One `tools/call` request, which stays open until there is something to answer."""

import math

import anyio
import mcp_types as types

from bridge.approvals import phrasing
from bridge.approvals.questions import NOT_FOR_A_HOST, Answer, Question
from bridge.base.waiting import remaining
from bridge.calls.call import Call
from bridge.calls.undelivered import SHORTEST_PATIENCE
from bridge.outcomes import wording
from bridge.server import eliciting
from bridge.server.host_traits import Context, is_modern
from bridge.tools.builtin import wait

ON_HANGUP = "tabbridge.on_hangup"
"""The key of the ASGI scope that holds a list of what to call if the client hangs up."""

_PROGRESS_EVERY = 1.0
# A question travels with an open request, so one that comes up late keeps that open a little longer.
_TO_SEND_A_QUESTION = 0.5


class OpenCall:
    def __init__(
        self, ctx: Context, params: types.CallToolRequestParams, call: Call, tickets: eliciting.Tickets
    ) -> None:
        self._ctx, self._params, self._call, self._tickets = ctx, params, call, tickets
        self.ticket: eliciting.Ticket | None = None
        self.hung_up = False
        self.owns = params.name != wait.TOOL.name or call.request.name == wait.TOOL.name
        """Giving up on a webmcp_wait leaves the call that it was waiting for alone."""
        self._began = anyio.current_time()

    @property
    def may_be_unread(self) -> bool:
        """Whether the client may have given up on this request without saying so."""
        is_late = anyio.current_time() - self._began > SHORTEST_PATIENCE
        return self._call.delivery.may_be_unread or (is_late and self._call.request.caller.may_give_up)

    async def wait(self, patience: float) -> None:
        """Returns when the call has ended, has a question for the host or has waited `patience` on a person, or when
        the connection has broken."""
        ctx, call, began = self._ctx, self._call, self._began
        reports = ctx.meta is not None and ctx.meta.get("progress_token") is not None
        hangups = ctx.request.scope.get(ON_HANGUP, []) if ctx.request else []
        hangups.append(self._on_hangup)

        def until() -> float:
            return max(began + patience, (call.asked_at or 0) + _TO_SEND_A_QUESTION)

        try:
            with call.delivery.awaited(self._elicit if eliciting.can_elicit(ctx) else None):
                while not (self._is_done() or (call.involved_person and not remaining(until()))):
                    await call.wait(self._is_done, until(), _PROGRESS_EVERY if reports else math.inf)
                    if reports and not self._is_done():
                        message = wording.progress(call.waiting_for or call.progress() or wording.PAGE_AT_WORK)
                        await ctx.session.report_progress(round(anyio.current_time() - began, 3), message=message)
        finally:
            hangups.remove(self._on_hangup)

    def _is_done(self) -> bool:
        return bool(self._call.result or self.ticket or self.hung_up)

    def _on_hangup(self) -> None:
        """From 2026-07-28 that is how a client cancels. Before, it is only a broken stream."""
        self.hung_up = True
        self._call.delivery.break_off()
        if self.owns and is_modern(self._ctx):
            self._call.cancel("host")

    async def _elicit(self, question: Question) -> Answer:
        if phrasing.wants_a_secret(question):  # MCP forbids asking for one in a form.
            return NOT_FOR_A_HOST
        if not is_modern(self._ctx):
            return await eliciting.by_request(self._ctx, self._call, question)
        self.ticket = self._tickets.issue(self._call, question, self._params)
        return await self.ticket.answered()
