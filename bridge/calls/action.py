"""What a source of tools gives the pipeline."""

from abc import ABC, abstractmethod
from dataclasses import replace
from enum import Enum, auto
from typing import ClassVar, Literal

import anyio

from bridge.approvals.questions import Person, Question
from bridge.base.origins import origin_of
from bridge.browser import TabHandle
from bridge.calls.permit import Need
from bridge.calls.record import Details
from bridge.calls.reports import NotRun, PageRun, Report
from bridge.calls.request import CallRequest
from bridge.outcomes import wording
from bridge.workspace.workspace import Workspace


class Approval(Enum):
    NOT_NEEDED = auto()
    WAIVED = auto()
    GIVEN = auto()
    """A person said yes, now or for always."""


class Action(ABC):
    """One call of one tool. The pipeline takes these steps in the order below, and any of them may raise `NotRun`.

    An action decides no permission, asks nobody for approval, writes no record and adds no note.
    """

    has_begin_row: ClassVar[bool] = True
    """False for a tool that only looks at the catalog. The audit log then has just its `end` row."""
    names_tools: ClassVar[bool] = False
    """Its result names every tool, so it needs no note of those that came or went."""
    needs_a_site: ClassVar[bool] = True
    brings_held_writes: ClassVar[bool] = True
    """Whether the question about writes that came between calls is asked ahead of it."""
    takes_a_turn: ClassVar[Literal["no", "shared", "alone"]] = "no"
    """A call that may change a page shares its site with others, and waits for one that needs the site to itself."""

    def __init__(self, workspace: Workspace, request: CallRequest, details: Details) -> None:
        self.workspace, self.request, self.arguments = workspace, request, request.arguments
        self.details = details
        """What it has found out so far. The pipeline records this, however the call ends."""
        self.tab: TabHandle | None = None
        """Where it runs, once that is known. A question is asked beside this tab."""

    def is_about(self, url: str) -> None:
        self.details = replace(self.details, origin=origin_of(url))

    @property
    def progress(self) -> str:
        """What it is busy with, if it has several parts."""
        return ""

    async def chosen(self) -> "Action":
        """The action that takes the call, for a name whose source is known only once the sites have started."""
        return self

    async def resolve(self) -> Need | None:
        """Finds what the call is about, and says what it needs permission for."""
        return None

    async def check(self) -> None:
        """Checks the arguments and the page of a call that policy has not refused."""
        return

    async def question(self) -> Question:
        """What a person is asked, if policy wants a yes."""
        raise NotImplementedError

    async def voided(self) -> str:
        """Returns, with the reason, when a yes to that question would no longer hold."""
        await anyio.sleep_forever()
        raise AssertionError

    async def declined(self) -> None:
        """Comes in place of all that follows, if that question gets no yes."""
        return

    async def confirm(self, approval: Approval, person: Person) -> None:
        """Checks again whatever may have changed while a person was thinking."""
        return

    async def wait_for_turn(self) -> None:
        """Waits for the calls that it may not overlap with. Until this returns, a reload can still cancel it."""
        return

    def as_a_step(self) -> Question | None:
        """Describes the call to a person who is asked about a write that it has set off. It may not ask the page."""
        return None

    @abstractmethod
    async def run(self, person: Person) -> Report | PageRun:
        """`person` answers what the page asks meanwhile."""

    async def release(self) -> None:
        """Always comes last."""
        return

    async def superseded(self) -> NotRun:
        """The ending of a call whose steps have raised `Superseded` too often, or after a person's yes."""
        return NotRun(wording.REPLACED)
