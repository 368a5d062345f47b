"""What goes into a trial, and the calls that come of it."""

from dataclasses import dataclass
from typing import Any, Literal

from bridge.base.values import JsonObject
from bridge.outcomes.results import Result


@dataclass(frozen=True)
class Said:
    role: Literal["user", "model"]
    text: str


@dataclass(frozen=True)
class Called:
    name: str
    arguments: JsonObject


@dataclass(frozen=True)
class Responded:
    name: str
    response: Any


Message = Said | Called | Responded
"""A turn of the conversation before the trial begins."""


@dataclass(frozen=True)
class Step:
    """A call that was made."""

    name: str
    """The page's own name for the tool, which is what a suite has. A host may see it shortened."""
    arguments: JsonObject
    result: Result
    ran: bool = True
    """False if it was refused before it reached the page."""
    approved: bool = False
    """Whether the call needed an approval and got it."""
    secrets: frozenset[str] = frozenset()
    """The fields that the page marks as secret."""
