"""A call as a job of its own, which a request attends but need not outlast."""

import json
import secrets
import time
from collections.abc import Awaitable, Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

import anyio
import anyio.lowlevel

from bridge.approvals.questions import Answer, Question
from bridge.base.redaction import redact, redact_url
from bridge.base.values import JsonObject, shorten
from bridge.base.waiting import Signal, first, remaining
from bridge.browser.tabs.position import Position
from bridge.files.uploads import Record
from bridge.outcomes.facts import Submission
from bridge.outcomes.results import Result

Elicit = Callable[[Question], Awaitable[Answer]]
"""Puts a question to the person at the host."""


@dataclass(frozen=True)
class Caller:
    client: str
    key: Hashable
    """Tells this caller from the principal's others."""
    can_elicit: bool = False
    subject: str = ""
    """Whom the caller's token was issued to, if it is a JWT."""
    result_bytes: int | None = None
    """The largest result that the caller's transport can carry."""
    operator: str = ""
    """Who makes the call at the console."""
    sees_the_tab: bool = False
    """A person with the live view, who needs no result to tell them where a tab is."""
    has_own_tab: bool = False
    """It is a conversation that does not share its principal's tabs."""
    is_known: bool = True
    """False if another client may have the same `key`. Then no call of one is told or handed to the other."""
    may_give_up: bool = False
    """It may stop waiting for a result without saying so."""
    reads_resources: bool = False
    knows_links: bool = False
    """Its protocol version has `resource_link` blocks."""
    escapes: bool = False
    """Its transport writes JSON in ASCII."""
    traces: tuple[dict[str, str], ...] = field(default=(), compare=False)
    """The W3C trace contexts that came with its request, the nearest first."""
    excuses: Callable[[str], Awaitable[bool]] | None = None
    """Whether the operator has said that an uncaught error with this message is not to count against a call."""

    def bytes_of(self, value: object) -> int:
        return len(json.dumps(value, ensure_ascii=self.escapes, separators=(",", ":")).encode())


class Call:
    def __init__(
        self, principal: str, caller: Caller, name: str, arguments: JsonObject, changed: Callable[["Call"], None]
    ) -> None:
        self.id = secrets.token_hex(8)
        self.principal, self.caller, self.name, self.arguments = principal, caller, name, arguments
        self.prepared: JsonObject | None = None
        """The arguments as a script tool gets them."""
        self.began = time.time()
        self.duration = 0.0
        self.origin = self.page_name = self.source = self.approved_by = ""
        self.declined_by = self.cancelled_by = ""
        self.in_live_view = False
        """The yes was the page's own button, pressed there."""
        self.secrets: Collection[str] | None = None
        """The fields that the tool marks as secret. None until the tool has been found."""
        self.urls: Collection[str] = ()
        """The fields that hold a URL, whatever it looks like."""
        self.sent: Submission | None = None
        self.files: list[Record] = []
        self.made_for: dict[Hashable, Position] = {}
        """Where its caller had each tab to be when it made the call."""
        self.seen: list[Position] = []
        """Where its result tells the caller that tabs are."""
        self.result: Result | None = None
        self.waiting_for = ""
        self.involved_person = False
        self.asked_at = 0.0
        self.attendants: list[Elicit | None] = []
        self.collected = False
        self.reached_page = self.only_reads = False
        self.queued = False
        """It has been cleared for the page, and waits its turn there."""
        self.has_lapsed: Callable[[], bool] = lambda: False
        """Whether the rules now in force are stricter than those that it was judged by."""
        self.withdrawn = False
        self.shape: Callable[[Result], Result] = lambda result: result
        """Fits a result to what the tool's listing promises."""
        self.broke_off: float | None = None
        """When the connection of its request broke, until the request is repeated."""
        self.doubted = self.reminded = self.repeated = False
        """Its caller may have stopped listening; has since been told how it ended; has made it a second time."""
        self.put_off = False
        """Its caller has been told that it is still waiting."""
        self._attended_at = 0.0
        self._breaks = 0
        self.scope = anyio.CancelScope()
        self.signal = Signal()
        self._changed = changed
        self._clock = time.perf_counter()

    @property
    def meta(self) -> JsonObject:
        """The `_meta` of each of its results."""
        return {"tabbridge/callId": self.id}

    @property
    def heard(self) -> bool:
        return self.collected and not self.doubted

    @property
    def attended_for(self) -> float:
        """How long its latest request has been open."""
        return anyio.current_time() - self._attended_at if self.attendants else 0.0

    @property
    def redacted_arguments(self) -> JsonObject:
        """A tool that was not found cannot say which of its fields are secret, so all are taken to be."""
        edited = {name: self.sent.values.get(name) for name in self.sent.edited} if self.sent else {}
        given = {
            name: redact_url(each) if name in self.urls and isinstance(each, str) else each
            for name, each in self.arguments.items()
        }
        return dict(redact(given | edited, given if self.secrets is None else self.secret_fields))

    @property
    def secret_fields(self) -> set[str]:
        marked = [name for name, value in self.sent.values.items() if value is None] if self.sent else []
        return {*(self.secrets or ()), *marked}

    def record(self) -> JsonObject:
        """The call as the audit log has it. Until it has ended there is no outcome."""
        row: JsonObject = {
            "event": "end" if self.result else "begin",
            "time": datetime.fromtimestamp(self.began + self.duration, UTC).isoformat(timespec="milliseconds"),
            "id": self.id,
            "principal": self.principal,
            "subject": self.caller.subject or None,
            "client": self.caller.client,
            "origin": self.origin or None,
            "tool": shorten(self.page_name or self.name, 200),
            "source": self.source or None,
            "arguments": self.redacted_arguments,
            "approved_by": self.approved_by or None,
        }
        status = self.result.status if self.result else None
        if self.in_live_view:
            row["approved_in"] = "live_view"
        if self.declined_by or status == "declined":
            row["declined_by"] = self.declined_by or "page"
        if status == "cancelled":
            row["cancelled_by"] = self.cancelled_by or "shutdown"
        if self.files:
            row["files"] = self.files
        if self.sent and not self.sent.blocked:
            row["sent"] = redact(self.sent.values, self.secret_fields)
        elif self.reached_page and self.prepared not in (None, self.arguments):
            row["sent"] = redact(self.prepared, self.secret_fields)
        ending = {"outcome": self.result.status, "duration_ms": round(self.duration * 1000, 1)} if self.result else {}
        return row | ending

    def cancel(self, by: str) -> None:
        self.cancelled_by = self.cancelled_by or by
        self.scope.cancel()

    def withdraw(self) -> None:
        """A reload has taken away what it was allowed by. What is running in the page goes on, but can get no yes."""
        self.withdrawn = True
        if self.waiting_for or self.queued or not self.reached_page:
            self.cancel("reload")

    async def take_its_turn(self) -> None:
        await anyio.lowlevel.checkpoint_if_cancelled()
        self.queued = False

    def break_off(self) -> None:
        self.broke_off, self._breaks = anyio.current_time(), self._breaks + 1
        self.signal.fire()

    def end(self, result: Result) -> None:
        self.result, self.duration = result, time.perf_counter() - self._clock
        self.has_lapsed = lambda: False  # It holds on to a tab, and a call may be kept for long.
        self.signal.fire()

    @contextmanager
    def waiting(self, what: str) -> Iterator[None]:
        if self.withdrawn:
            self.cancel("reload")
        self.waiting_for, self.involved_person, self.asked_at = what, True, anyio.current_time()
        self._changed(self)
        self.signal.fire()
        try:
            yield
        finally:
            self.waiting_for = ""
            self._changed(self)

    @contextmanager
    def attended(self, elicit: Elicit | None) -> Iterator[None]:
        """While a request is open for the call, questions for the host can go out with it."""
        self.attendants.append(elicit)
        self._attended_at, self.doubted = anyio.current_time(), False
        if self.involved_person:
            self.signal.fire()
        try:
            yield
        finally:
            self.attendants.remove(elicit)
            self.signal.fire()

    async def ask_host(self, question: Question) -> Answer:
        await self.signal.until(lambda: any(self.attendants))
        elicit, breaks = next(filter(None, reversed(self.attendants))), self._breaks

        async def again() -> Answer:
            """The question may have been lost with the connection."""
            await self.signal.until(lambda: self._breaks > breaks and elicit not in self.attendants)
            return await self.ask_host(question)

        return await first(lambda: elicit(question), again)

    def collect(self) -> Result:
        assert self.result is not None
        self.collected = True
        self.signal.fire()
        return self.result

    async def wait(self, interrupted: Callable[[], object], patience: float, at_most: float) -> None:
        """Returns when the call ends. One that has waited on a person may take longer, so `patience` bounds that."""
        if self.involved_person:
            await self.signal.until(lambda: self.result or interrupted(), min(at_most, remaining(patience)))
        else:
            await self.signal.until(lambda: self.result or self.involved_person or interrupted(), at_most)

    async def finished(self) -> Result:
        await self.signal.until(lambda: self.result)
        return self.collect()
