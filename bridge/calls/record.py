"""What is recorded of a call: for the audit log, the console's timeline and the traces."""

import time
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bridge.approvals import write_question
from bridge.approvals.questions import Answer
from bridge.approvals.write_values import Known
from bridge.approvals.writes import Write
from bridge.base.redaction import redact, redact_url
from bridge.base.values import JsonObject, shorten
from bridge.calls.request import CallRequest
from bridge.catalog.schemas.output import OutputSchema
from bridge.files.uploads import FileRecord
from bridge.outcomes.facts import Submission
from bridge.outcomes.types import Status

WAIVER = "waiver"
"""Stands in `approved_by` for the operator's yes in advance."""


@dataclass(frozen=True)
class Details:
    """What the source of a tool has found out about a call to it."""

    origin: str = ""
    page_name: str = ""
    """The page's own name for the tool."""
    source: str = ""
    secrets: Collection[str] | None = None
    """The arguments that the tool marks as secret. None until the tool has been found."""
    urls: Collection[str] = ()
    """The arguments that hold a URL, whatever it looks like."""
    only_reads: bool = False
    output_schemas: tuple[OutputSchema, ...] = ()
    """Those that the tool has been listed with."""
    prepared: JsonObject | None = None
    """The arguments as a script tool or an act gets them."""
    files: tuple[FileRecord, ...] = ()
    sent: Submission | None = None
    requests: tuple[str, ...] = ()
    """The writes that a saved tool has sent, each with its ending."""


@dataclass(frozen=True)
class AnsweredWrite:
    """A write that the gate held, and that a person was asked about during the call."""

    write: Write
    answer: Answer
    known: Known

    def row(self) -> JsonObject:
        decision = {"approved_by" if self.answer.yes else "declined_by": self.answer.by}
        return write_question.recorded(self.write, self.known) | decision


@dataclass(frozen=True)
class Record:
    request: CallRequest
    details: Details
    began: float = field(default_factory=time.time)
    approved_by: str = ""
    in_live_view: bool = False
    """The yes was the page's own button, pressed in the console's live view."""
    declined_by: str = ""
    cancelled_by: str = ""
    writes: tuple[JsonObject, ...] = ()
    """The rows of the writes that were asked about."""
    reached_page: bool = False
    """Its `begin` row has been written, so it may have had an effect."""
    status: Status | None = None
    duration: float = 0.0

    @property
    def tool(self) -> str:
        return self.details.page_name or self.request.name

    @property
    def secret_fields(self) -> set[str]:
        sent = self.details.sent
        marked = [name for name, value in sent.values.items() if value is None] if sent else []
        return {*(self.details.secrets or ()), *marked}

    def row(self) -> JsonObject:
        """The call as the audit log has it. Until it has ended there is no outcome."""
        request, details = self.request, self.details
        row: JsonObject = {
            "event": "end" if self.status else "begin",
            "time": datetime.fromtimestamp(self.began + self.duration, UTC).isoformat(timespec="milliseconds"),
            "id": request.id,
            "principal": request.principal,
            "subject": request.caller.subject or None,
            "client": request.caller.client,
            "origin": details.origin or None,
            "tool": shorten(self.tool, 200),
            "source": details.source or None,
            "arguments": self._redacted(request.arguments | self._corrections),
            "approved_by": self.approved_by or None,
        }
        if self._corrections:
            row["asked_for"] = self._redacted(request.arguments)
        if self.in_live_view:
            row["approved_in"] = "live_view"
        if self.declined_by or self.status == "declined":
            row["declined_by"] = self.declined_by or "page"
        if self.status == "cancelled":
            row["cancelled_by"] = self.cancelled_by or "shutdown"
        if self.writes:
            row["writes"] = list(self.writes)
        if details.requests:
            row["requests"] = list(details.requests)
        if details.files:
            row["files"] = list(details.files)
        if details.sent and not details.sent.blocked:
            row["sent"] = redact(details.sent.values, self.secret_fields)
        elif self.reached_page and details.prepared not in (None, request.arguments):
            row["sent"] = redact(details.prepared, self.secret_fields)
        return row | ({"outcome": self.status, "duration_ms": round(self.duration * 1000, 1)} if self.status else {})

    @property
    def _corrections(self) -> JsonObject:
        sent = self.details.sent
        return {name: sent.values.get(name) for name in sent.edited} if sent else {}

    def _redacted(self, arguments: JsonObject) -> JsonObject:
        """A tool that was not found cannot say which of its arguments are secret, so all are taken to be."""
        details = self.details
        given = {
            name: redact_url(each) if name in details.urls and isinstance(each, str) else each
            for name, each in arguments.items()
        }
        return dict(redact(given, given if details.secrets is None else self.secret_fields))
