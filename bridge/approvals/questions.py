"""What is put to a person, and what comes back."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, Protocol

from bridge.approvals.writes import Write


@dataclass(frozen=True)
class PageName:
    url: str
    title: str
    framed_by: str = ""
    """The tab's URL, when the page is in a frame."""


@dataclass(frozen=True)
class Question:
    kind: Literal["approval", "form", "confirm", "prompt", "site", "write"]
    origin: str
    tool: str
    text: str
    """The tool's description, or the dialog's message. The page wrote it."""
    _: KW_ONLY
    default: str = ""
    page: PageName | None = None
    action: str = ""
    """What the agent does, in our words: "Click the button"."""
    subject: str = ""
    """The page's name for what it is done to."""
    fields: tuple[str, ...] = ()
    """What will run or be sent, one line each, with the page's text quoted."""
    details: tuple[str, ...] = ()
    """More such lines, which a person can decide without."""
    context: tuple[str, ...] = ()
    """The lines that name an act's dialog and row."""
    secret_names: frozenset[str] = frozenset()
    """Those of a form's fields that hold a secret."""
    goes_to: tuple[str, ...] = ()
    """The origins that held writes are for."""
    also_in: str = ""
    """Where it is put if the host cancels it."""
    offers: Literal["always", "browse", ""] = ""
    """What the person can add to a yes: see `Answer`."""
    corrected: bool = False
    """A person has been at the form since the agent filled it."""
    obstacle: str = ""
    """Why the page would not take that form as it is now."""
    revised: Callable[[], Awaitable["Question"]] | None = field(default=None, compare=False, repr=False)
    """Waits until a person has corrected the form again, for a place that can change a question while it shows it."""

    @property
    def values(self) -> str:
        return "\n".join([*self.fields, *self.details])


@dataclass(frozen=True)
class Answer:
    yes: bool
    by: str
    text: str = ""
    why_none: str = ""
    """Why no person has answered."""
    always: bool = False
    """For a site or a write: do not ask about it again."""
    browse: bool = False
    """For an act: from now on, ask on this site only when something is about to be sent."""
    revision: int = 0
    """How often the question had been `revised` when the person read it."""

    def limited_to(self, question: Question) -> "Answer":
        """Without what the question did not offer, or what came with a no."""
        offered = question.offers if self.yes else ""
        return replace(self, always=self.always and offered == "always", browse=self.browse and offered == "browse")


@dataclass(frozen=True)
class Secret:
    """Kept only to be recognised in a request, whatever name the page gives it there."""

    text: str = field(repr=False)


@dataclass(frozen=True)
class Held:
    """Writes that share one question."""

    writes: Sequence[Write]
    page: PageName
    typed: Sequence[tuple[str, str | Secret]] = ()
    """What acts have put in the page since the last yes, by the name of the control."""
    was_declined: bool = False
    """One of them has had a no before, so the page may only be trying it again."""


WAIVER = "name the tool under waive_tools in the config"
_WAYS = "The operator can use --headed or --console"
NOBODY = Answer(
    False,
    "nobody",
    why_none=f"There is nobody to ask: no host or terminal takes questions, and no window or console is open. {_WAYS}",
)
CANCELLED = Answer(
    False,
    "nobody",
    why_none="Nobody answered: the host closed the question, which may never have been shown, and no window or "
    f"console is open. Ask the person before you try again. {_WAYS}",
)
NOT_SHOWN = Answer(
    False,
    "nobody",
    why_none="Nobody answered: the host turned the question down by itself, too soon for a person to have read it, "
    f"and no window or console is open. {_WAYS}",
)
NOT_FOR_A_HOST = Answer(
    False,
    "nobody",
    why_none="It asks for a secret, which may not pass through the host or through you, and no window or console is "
    f"open to type it in. {_WAYS}",
)
EXPIRED = Answer(False, "expired", why_none="Nobody answered in time")


class Person(Protocol):
    """The way from a running call to whoever can answer for it."""

    @property
    def can_use_page(self) -> bool:
        """Whether someone can click in the page itself: in a window, or through the console."""

    async def ask(self, question: Question) -> Answer: ...

    async def ask_about_writes(self, held: Held) -> Answer:
        """For writes that the gate holds, and that no yes covers."""

    def answered_by_hand(self, operator: str = "") -> None:
        """`operator` is who did so through the live view, if that is known."""

    def declined_by_hand(self) -> None: ...

    def waiting(self, what: str) -> AbstractContextManager[None]:
        """Marks a time in which the call waits on a person, and so may outlive its host's patience."""
