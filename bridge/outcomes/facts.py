"""What was seen of one call in a page. `judging.judge` says what it amounts to."""

from dataclasses import dataclass, field
from typing import Literal

from bridge.base.values import JsonObject
from bridge.outcomes.types import Answered, Effects, Exchange, Failed, Loss, PageChanges, Place, Refused


@dataclass(frozen=True)
class Submission:
    """A form, as it was when it was set going."""

    values: JsonObject = field(default_factory=dict)
    """What went out, by field. A secret is None."""
    edited: tuple[str, ...] = ()
    """The fields that a person changed before they submitted it by hand."""
    searches: bool = False
    """It only looks something up, so a page that shows other text has done what it was asked."""
    signs_in: bool = False
    """It has a password field."""
    blocked: bool = False
    """The bridge stopped it, because its values were no longer the approved ones."""


@dataclass(frozen=True)
class Chooser:
    """A file chooser that a call opened."""

    wants: Literal["files", "folder"]
    given: int
    """How many of the call's files it got, in their order. With none it was cancelled."""


@dataclass
class Facts:
    answer: Answered | Failed | None = None
    owes_answer: bool = True
    """False for a form that has not promised one."""
    refusal: Refused | None = None
    """Why the tool was not started, or its form not submitted."""
    loss: Loss | None = None
    """What ended the call before it was over."""
    form: Submission | None = None
    navigation: Literal["own", "reload", "other"] | None = None
    """What replaced the page or its frame: the call, the call with the very same page, or something else."""
    errors: list[str] = field(default_factory=list)
    """The uncaught exceptions that it set off."""
    changes: PageChanges = field(default_factory=PageChanges)
    """For a form or an act that gave no answer."""
    postponed: bool = False
    """It has set a timer that was too long to wait for."""
    asked_password: bool = False
    """The page did before the call."""
    shown: Place | None = None
    """The page that it was made on, if that is still there and it gave no answer."""
    gesture: str = ""
    """For an act, the sentence that says what was done."""
    typed: bool = False
    """The act, or one of the call's acts, typed into a field."""
    kept_form: str = ""
    """Why a form that an act set going was stopped."""
    earlier_dialogs: int = 0
    """How many of an act's `effects.dialogs` came before it."""
    refused_writes: list[Exchange] = field(default_factory=list)
    """What the page tried to send, and the gate did not let out."""
    choosers: list[Chooser] = field(default_factory=list)
    effects: Effects = field(default_factory=Effects)
