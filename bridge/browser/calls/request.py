"""What the pipeline asks of a page."""

from dataclasses import dataclass

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import PageName
from bridge.files.uploads import Upload


class Superseded(Exception):
    """Nothing ran: the page has moved, or has withdrawn or changed the tool."""


@dataclass(frozen=True)
class Pin:
    """A tool and its page, as they were when a person was asked."""

    page: PageName
    registration: int
    routes: int
    calls: int
    """The tab's counts at that time."""
    print: str = ""
    """A form's fingerprint."""
    values: tuple[tuple[str, ...], ...] = ()
    """What a form holds besides the call's own values."""
    stale: tuple[str, ...] = ()
    """The fields of a form that would undo an earlier call."""


@dataclass(frozen=True)
class Request:
    id: str
    arguments: str
    timeout: float
    person_timeout: float
    clearance: Clearance
    approved: Pin | None = None
    """What a person has said yes to."""
    waived: bool = False
    """The operator has said yes in advance, so a manual form is not asked about."""
    only_reads: bool = False
    """So it may run even if the page's route changes on its way there."""
    files: tuple[Upload, ...] = ()
