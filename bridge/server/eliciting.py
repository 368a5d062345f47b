"""Putting a question to the person at the host, in both protocol eras."""

import secrets
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext
from pydantic import ValidationError

from bridge.approvals import phrasing
from bridge.approvals.questions import CANCELLED, NOT_SHOWN, Answer, Question
from bridge.base.values import JsonObject
from bridge.calls.call import Call

_KEY = "person"
# These say "decline" for a question that they never showed: Claude Code inside an editor or an app that has no dialog
# for it, and Codex when its approval policy is "never". Any other client's quick no may be a program's real one.
_DECLINES_UNSEEN = ("claude-code", "codex-mcp-client")
_QUICKEST_PERSON = 0.5


def can_elicit(ctx: ServerRequestContext[Any]) -> bool:
    declared = capabilities.elicitation if (capabilities := ctx.session.client_capabilities) else None
    return declared is not None and (declared.form is not None or declared.url is None)


async def by_request(ctx: ServerRequestContext[Any], call: Call, question: Question) -> Answer:
    """Before 2026-07-28, the server sends the client a request."""
    asked_at = anyio.current_time()
    try:
        reply = await ctx.session.elicit_form(phrasing.for_a_host(question), _schema(question), ctx.request_id)
    except (MCPError, ValidationError, anyio.ClosedResourceError, anyio.BrokenResourceError):
        return CANCELLED
    return _answer(call, question, asked_at, reply)


@dataclass(eq=False)
class Ticket:
    """From 2026-07-28, the question is a request's result, and the client repeats the request with the answer."""

    call: Call
    question: Question
    request: tuple[str, JsonObject]
    state: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    asked_at: float = field(default_factory=anyio.current_time)
    answer: Answer | None = None

    def as_result(self) -> types.InputRequiredResult:
        params = types.ElicitRequestFormParams(
            message=phrasing.for_a_host(self.question), requested_schema=_schema(self.question)
        )
        return types.InputRequiredResult(
            input_requests={_KEY: types.ElicitRequest(params=params)},
            request_state=self.state,
            _meta=self.call.request.meta,
        )

    async def answered(self) -> Answer:
        await self.call.signal.until(lambda: self.answer)
        assert self.answer is not None
        return self.answer


class Tickets:
    """Each is good once, and only for the very request that it was issued for."""

    def __init__(self, calls: dict[str, Call]) -> None:
        self._calls = calls
        self._open: dict[str, Ticket] = {}
        self._used: deque[Ticket] = deque(maxlen=64)

    def issue(self, call: Call, question: Question, params: types.CallToolRequestParams) -> Ticket:
        self._open = {state: ticket for state, ticket in self._open.items() if ticket.call.id in self._calls}
        ticket = Ticket(call, question, (params.name, params.arguments or {}))
        self._open[ticket.state] = ticket
        call.signal.fire()
        return ticket

    def redeem(self, params: types.CallToolRequestParams) -> Call | None:
        ticket = self._open.pop(params.request_state or "", None)
        if ticket is None:
            return None
        if ticket.request != (params.name, params.arguments or {}):
            ticket.call.cancel("host")
            return None
        reply = (params.input_responses or {}).get(_KEY)
        ticket.answer = _answer(ticket.call, ticket.question, ticket.asked_at, reply)
        ticket.call.signal.fire()
        self._used.append(ticket)
        return ticket.call

    def broke_off(self, params: types.CallToolRequestParams) -> bool:
        """Whether the request that redeemed this ticket lost its connection."""
        return any(
            each.state == params.request_state and each.call.delivery.broke_off is not None for each in self._used
        )


def _schema(question: Question) -> JsonObject:
    if question.kind == "prompt":
        answer = {"type": "string", "title": "Answer", "default": question.default}
        return {"type": "object", "properties": {"text": answer}}
    # Codex, in its full-access mode, accepts a form with no fields without showing it to anyone.
    approve = {"type": "boolean", "title": "Yes" if question.kind == "confirm" else "Allow once", "default": True}
    if question.offers:
        offer = {"type": "boolean", "title": phrasing.offer(question), "default": False}
        fields = {"approve": approve | {"title": "Allow"}, question.offers: offer}
        return {"type": "object", "properties": fields, "required": ["approve"]}
    return {"type": "object", "properties": {"approve": approve}, "required": ["approve"]}


def _answer(call: Call, question: Question, asked_at: float, reply: object) -> Answer:
    if not isinstance(reply, types.ElicitResult) or reply.action == "cancel":
        return CANCELLED
    is_instant = anyio.current_time() - asked_at < _QUICKEST_PERSON
    if reply.action == "decline" and is_instant and call.request.caller.client in _DECLINES_UNSEEN:
        return NOT_SHOWN
    return _as_given(question, reply)


def _as_given(question: Question, reply: types.ElicitResult) -> Answer:
    fields = reply.content or {}
    yes = reply.action == "accept" and fields.get("approve", True) is True
    # A host that accepts a form unseen sends no values, or the defaults. Neither gives a standing yes.
    ticked = {name for name, value in fields.items() if value is True and "approve" in fields}
    text = str(fields.get("text", question.default))
    return Answer(yes, "host", text, always="always" in ticked, browse="browse" in ticked)
