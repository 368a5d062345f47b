"""What is put to a person, and what comes back."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, Protocol

from bridge.core.facts import Submission


@dataclass(frozen=True)
class PageName:
    url: str
    title: str
    framed_by: str = ""
    """The tab's URL, when the page is in a frame."""


@dataclass(frozen=True)
class Question:
    kind: Literal["approval", "form", "confirm", "prompt"]
    origin: str
    tool: str
    text: str
    """The tool's description, or the dialog's message. The page wrote it."""
    values: str = ""
    """Exactly what will run or be sent."""
    default: str = ""
    page: PageName | None = None


@dataclass(frozen=True)
class Answer:
    yes: bool
    by: str
    text: str = ""


NOBODY = Answer(False, "nobody")
EXPIRED = Answer(False, "expired")


class Person(Protocol):
    """The way from a running call to whoever can answer for it."""

    @property
    def can_use_page(self) -> bool:
        """Whether someone can click in the page itself: in a window, or through the console."""

    async def ask(self, question: Question) -> Answer: ...

    def answered_by_hand(self) -> None: ...

    def sent(self, form: Submission) -> None:
        """Puts on record what the form went out with."""

    def waiting(self, what: str) -> AbstractContextManager[None]:
        """Marks a time in which the call waits on a person, and so may outlive its host's patience."""
