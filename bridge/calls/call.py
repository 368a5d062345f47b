"""A call under way: what was asked, what is recorded of it, and how it is delivered."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto

import anyio

from bridge.base.waiting import Signal, remaining
from bridge.calls.delivery import Delivery, Elicit
from bridge.calls.permit import Permit
from bridge.calls.record import AnsweredWrite, Details, Record
from bridge.calls.request import CallRequest
from bridge.outcomes.results import Result
from bridge.workspace.events import Event


class Stage(Enum):
    CHECKING = auto()
    """Nothing has gone to the page yet. It may be waiting for a yes, or for its turn."""
    RUNNING = auto()
    ENDED = auto()


class Call:
    """Only its own methods change it."""

    def __init__(self, request: CallRequest, details: Details) -> None:
        self.request = request
        self.record = Record(request, details)
        self.signal = Signal()
        """Fires whenever the call or its delivery changes."""
        self.delivery = Delivery(self.signal)
        self.stage = Stage.CHECKING
        self.result: Result | None = None
        self.scope = anyio.CancelScope()
        self.waiting_for = ""
        """What a person has to do before it can go on."""
        self.progress: Callable[[], str] = str
        """Says what it is busy with, or nothing."""
        self.asked_at: float | None = None
        """When it last began to wait for a person."""
        self.cancelled_at = ""
        """The kind of the question that was left unanswered when it was cancelled."""
        self.withdrawn = False
        self._permit: Permit | None = None
        self._clock = time.perf_counter()

    @property
    def id(self) -> str:
        return self.request.id

    @property
    def involved_person(self) -> bool:
        return self.asked_at is not None

    @property
    def has_lapsed(self) -> bool:
        """Whether the rules now in force are stricter than those that it was allowed by."""
        return self._permit is not None and self._permit.has_lapsed

    # For the pipeline

    def describe(self, details: Details) -> None:
        if details is not self.record.details:
            self.record = replace(self.record, details=details)

    def permit(self, permit: Permit) -> None:
        self._permit = permit

    def approve(self, by: str, *, in_live_view: bool = False) -> None:
        self.record = replace(self.record, approved_by=by, in_live_view=in_live_view)

    def decline(self, by: str) -> None:
        self.record = replace(self.record, declined_by=by)

    def note_writes(self, writes: Iterable[AnsweredWrite]) -> None:
        self.record = replace(self.record, writes=(*self.record.writes, *(each.row() for each in writes)))

    @contextmanager
    def waiting(self, what: str) -> Iterator[None]:
        if self.withdrawn:
            self.cancel("reload")
        self.waiting_for, self.asked_at = what, anyio.current_time()
        self.signal.fire()
        try:
            yield
        finally:
            self.waiting_for = ""

    @contextmanager
    def asking(self, kind: str) -> Iterator[None]:
        try:
            yield
        except anyio.get_cancelled_exc_class():
            self.cancelled_at = kind if self.scope.cancel_called else ""
            raise

    def begin(self) -> None:
        self.record = replace(self.record, reached_page=True)

    def start(self, progress: Callable[[], str] = str) -> None:
        self.stage, self.progress = Stage.RUNNING, progress

    def end(self, result: Result) -> None:
        self.stage, self.result = Stage.ENDED, result
        self.record = replace(self.record, status=result.status, duration=time.perf_counter() - self._clock)
        self._permit, self.progress = None, str  # They hold on to a tab, and an ended call may be kept for long.
        self.signal.fire()

    # For callers and operators

    def cancel(self, by: str) -> None:
        self.record = replace(self.record, cancelled_by=self.record.cancelled_by or by)
        self.scope.cancel()

    def withdraw(self) -> None:
        """A reload has taken away what it was allowed by. What is running in the page goes on, but can get no yes."""
        self.withdrawn = True
        if self.waiting_for or self.stage is Stage.CHECKING or not self.record.reached_page:
            self.cancel("reload")

    async def wait(self, interrupted: Callable[[], object], patience: float, at_most: float) -> None:
        """Returns when the call ends. One that has waited on a person may take longer, so `patience` bounds that."""
        if self.involved_person:
            await self.signal.until(lambda: self.result or interrupted(), min(at_most, remaining(patience)))
        else:
            await self.signal.until(lambda: self.result or self.involved_person or interrupted(), at_most)

    async def finished(self, ask: Elicit | None = None) -> Result:
        """For a caller in this process, whose request never breaks. `ask` gets the call's questions."""
        with self.delivery.awaited(ask):
            await self.signal.until(lambda: self.result)
        assert self.result is not None
        self.delivery.answer_request(with_result=True)
        return self.result


@dataclass(frozen=True)
class CallChanged(Event):
    """The call has begun, has started or stopped waiting on a person, or has ended. It ends exactly once."""

    call: Call
