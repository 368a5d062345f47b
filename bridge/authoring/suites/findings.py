"""What came of running a suite's cases."""

from dataclasses import dataclass, field
from typing import Any, Literal

from bridge.authoring.suites.constraints import MISSING, Difference
from bridge.base.values import JsonObject
from bridge.outcomes.types import Status

Grade = Literal["passed", "failed", "error", "skipped"]
"""An error says nothing of the tools or of the model's choice: the page did not load, or the model did not answer."""


@dataclass(frozen=True)
class MadeCall:
    """A call that was made, in the form that a case is compared with."""

    name: str
    arguments: JsonObject
    outcome: Status = "ok"
    result: Any = MISSING
    """What a suite's `result` is compared with."""
    text: str = ""
    """What an agent would read."""
    unanswered: str = ""
    """The kind of question that it had for a person, and that got no yes."""
    earlier: bool = False
    """Whether the call comes from the case's messages, and only sets the page up."""
    secret_fields: frozenset[str] = frozenset()
    """The arguments that the page marks as secret."""


@dataclass(frozen=True)
class Fault:
    message: str
    expected: Any = MISSING
    got: Any = MISSING
    path: str = ""
    """Where in a call's arguments or result the two differ."""

    @classmethod
    def of(cls, tool: str, difference: Difference) -> "Fault":
        how = "is missing" if difference.got is MISSING else "differs"
        return cls(f"{tool}: {difference.path} {how}", difference.expected, difference.got, difference.path)


@dataclass
class Run:
    calls: list[MadeCall] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What is worth knowing, and decides nothing."""
    error: str = ""
    reply: str = ""
    """The model's last words."""
    seconds: float = 0.0

    @property
    def grade(self) -> Grade:
        return "error" if self.error else "failed" if self.faults else "passed"


@dataclass
class CaseResult:
    """The runs of one case."""

    name: str
    planned: int
    min_rate: float = 1.0
    skipped: str = ""
    """Why the case is not run."""
    runs: list[Run] = field(default_factory=list)

    @property
    def passes(self) -> int:
        return sum(run.grade == "passed" for run in self.runs)

    @property
    def judged(self) -> int:
        return sum(not run.error for run in self.runs)

    @property
    def rate(self) -> float | None:
        return self.passes / self.judged if self.judged else None

    @property
    def finished(self) -> bool:
        return bool(self.skipped) or len(self.runs) == self.planned

    @property
    def grade(self) -> Grade:
        if self.skipped:
            return "skipped"
        if self.judged < self.planned:
            return "error"
        return "passed" if self.passes / self.judged >= self.min_rate else "failed"

    @property
    def reason(self) -> str:
        """Why the case did not pass."""
        if self.grade == "error":
            return next((run.error for run in self.runs if run.error), "The run ended before this case was done")
        if self.grade == "failed":
            return next(fault.message for run in self.runs for fault in run.faults)
        return self.skipped

    @property
    def seconds(self) -> float:
        return sum(run.seconds for run in self.runs)
