"""A job that a user might give an agent. One script serves both servers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic, TypeVar

from benchmarks.apps.agents import Agent
from benchmarks.apps.application import Application

App = TypeVar("App", bound=Application)
Values = Mapping[str, str]


class Job(ABC, Generic[App]):
    name: ClassVar[str]
    request: ClassVar[str]
    """In the user's words, with a blank for each value."""
    path: ClassVar[str] = "/"
    values: ClassVar[tuple[Values, Values]]
    """For doing and teaching it, and for its replay."""
    writes: ClassVar[int] = 1
    """How many of its steps write."""

    @abstractmethod
    async def run(self, agent: Agent, given: Values) -> Sequence[str] | None:
        """Begins with the page at `path` open. A job that only reads returns its answer."""

    @abstractmethod
    def is_done(self, app: App, given: Values, answer: Sequence[str]) -> bool:
        """By the application's own API or files."""

    def columns(self, answer: Sequence[str]) -> Values:
        """For a job that reads: one row of the page, as its saved tool is to return it."""
        return {}

    def arguments(self, given: Values) -> Values:
        """Those of the values that its steps use."""
        return given

    def answer_in(self, rows: Sequence[Values], given: Values) -> Sequence[str]:
        """From the rows that its saved tool returns."""
        return [value for row in rows for value in row.values()]
