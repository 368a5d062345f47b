"""What an action gives back, and judging what it did in a page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bridge.browser import Position, TabHandle
from bridge.calls.record import Details
from bridge.calls.request import Caller
from bridge.catalog.tools import PageTool
from bridge.files import uploads
from bridge.outcomes import results, wording
from bridge.outcomes.facts import Facts
from bridge.outcomes.judging import judge
from bridge.outcomes.results import Result
from bridge.outcomes.types import Outcome, Place, Refused, Status
from bridge.workspace.workspace import Workspace


@dataclass(frozen=True)
class Shown:
    """The page that a result is about. It is checked for signs that the session has ended."""

    tab: TabHandle
    place: Place | None
    by_its_own_tool: bool = False
    """The result is the page's own answer, so its text is checked too."""


@dataclass(frozen=True)
class Report:
    result: Result
    remarks: Sequence[str] = ()
    """They become notes. Empty ones are left out."""
    seen: Sequence[Position] = ()
    """Where the result tells the caller that tabs are."""
    shown: Shown | None = None

    @classmethod
    def of_text(cls, text: str, status: Status = "ok") -> "Report":
        return cls(Result.of_text(text, status))


class NotRun(Exception):
    """Ends a call before it has had any effect."""

    def __init__(
        self, message: str, status: Status = "error", remarks: Sequence[str] = (), seen: Sequence[Position] = ()
    ) -> None:
        super().__init__(message)
        self.report = Report(Result.of_text(message, status), remarks, seen)

    @classmethod
    def of(cls, refusal: Refused) -> "NotRun":
        return cls(refusal.message, refusal.status)


@dataclass(frozen=True)
class PageRun:
    """A tool or an act has run in a page, and this was seen of it."""

    facts: Facts
    tool: PageTool
    tab: TabHandle
    position: Position
    """The tab's, when the call began."""
    expected_url: str = ""
    """Where the caller believed the tab to be."""
    outcome: Outcome | None = None
    """Where the facts alone do not give it, as when one of several acts has failed."""
    remark: str = ""


async def judged(run: PageRun, details: Details, caller: Caller, workspace: Workspace) -> Report:
    facts, tab, position = run.facts, run.tab, run.position
    if excuses := caller.excuses:
        facts = replace(facts, errors=[message for message in facts.errors if not await excuses(message)])
    outcome = run.outcome or judge(facts)
    result = results.render(outcome, facts.effects, run.tool.origin, facts.shown)
    # Only what the result names is news to the caller. A move in the meantime is for its next call to hear of.
    names_a_place = facts.effects.landing or facts.effects.route or facts.shown
    if isinstance(outcome, Refused):
        return Report(result, [run.remark], [tab.position] if names_a_place else [])
    workspace.focus = tab
    remarks = [
        wording.ran_elsewhere(position.url) if run.expected_url not in ("", position.url) else "",
        wording.corrected(facts.form.edited) if facts.form and facts.form.edited else "",
        *uploads.notes(details.files, facts.choosers, has_folder=workspace.uploads.folder is not None),
        wording.UNTRUSTED if run.tool.untrusted else "",
        run.remark,
    ]
    # A password field that the page had all along says nothing about the session, unless a tool has also failed.
    says_nothing = facts.asked_password and (bool(facts.gesture) or not result.is_error)
    place = facts.effects.landing or (None if says_nothing else facts.shown)
    return Report(result, remarks, [tab.position if names_a_place else position], Shown(tab, place, not facts.gesture))
