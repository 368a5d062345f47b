"""A call as spans: the whole of it, and inside that each wait for a person and each stretch in the page."""

import time
from typing import Literal

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from bridge import __version__
from bridge.calls.call import Call, CallChanged
from bridge.workspace.events import Event

_Phase = Literal["approval", "page", ""]
_FAILURES = ("error", "unknown")


class Spans:
    def __init__(self, provider: trace.TracerProvider) -> None:
        self._tracer = provider.get_tracer("tabbridge", __version__)
        self._phases: dict[str, list[tuple[_Phase, int]]] = {}
        """What each call has gone on to, and when. Its spans are made from these once it has ended."""

    def observe(self, event: Event) -> None:
        if not isinstance(event, CallChanged):
            return
        call = event.call
        if call.result:
            self._record(call, call.result.status, self._phases.pop(call.id, []))
        else:
            phase: _Phase = "approval" if call.waiting_for else "page" if call.record.reached_page else ""
            phases = self._phases.setdefault(call.id, [])
            if not phases or phases[-1][0] != phase:
                phases.append((phase, time.time_ns()))

    def _record(self, call: Call, outcome: str, phases: list[tuple[_Phase, int]]) -> None:
        ended = time.time_ns()
        # A name that no tool has is whatever the agent wrote.
        tool = call.request.name if call.record.details.secrets is not None else ""
        shared = {"tabbridge.call.id": call.id, "tabbridge.principal": call.request.principal}
        details = {
            "mcp.method.name": "tools/call",
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": tool,
            "tabbridge.outcome": outcome,
            "tabbridge.approved_by": call.record.approved_by,
            "error.type": "tool_error" if outcome in _FAILURES else "",
        }
        parent, *others = _parents(call) or [trace.INVALID_SPAN]
        whole = self._tracer.start_span(
            f"tools/call {tool}".strip(),
            trace.set_span_in_context(parent, Context()),
            trace.SpanKind.SERVER,
            shared | {name: value for name, value in details.items() if value},
            [trace.Link(each.get_span_context()) for each in others],
            int(call.record.began * 1e9),
        )
        inside = trace.set_span_in_context(whole, Context())
        for (phase, start), (_, end) in zip(phases, [*phases[1:], ("", ended)], strict=False):
            if phase == "approval" or (phase == "page" and call.record.details.origin):
                self._tracer.start_span(phase, inside, attributes=shared, start_time=start).end(end)
        if outcome in _FAILURES:
            whole.set_status(trace.StatusCode.ERROR)
        whole.end(ended)


def _parents(call: Call) -> list[trace.Span]:
    """The caller's valid ones, each once."""
    read = TraceContextTextMapPropagator().extract
    spans = [trace.get_current_span(read(carrier, Context())) for carrier in call.request.caller.traces]
    distinct: dict[int, trace.Span] = {}
    for span in spans:
        if span.get_span_context().is_valid:
            distinct.setdefault(span.get_span_context().span_id, span)
    return list(distinct.values())
