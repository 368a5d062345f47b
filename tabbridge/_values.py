"""What the API gives and takes. Fields may be added, so none can be given by position."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]
    """The JSON Schema of its arguments, as a host gets it."""
    read_only: bool
    asks: bool
    """It needs a yes before it runs."""


@dataclass(frozen=True, kw_only=True)
class Result:
    outcome: Literal["ok", "error", "denied", "declined", "unknown", "cancelled"]
    """After `unknown` or `cancelled`, the action may have happened."""
    text: str
    """What a model would read: the page's answer, then the notes."""
    data: Any
    """The value that the tool returned, or None."""
    notes: tuple[str, ...]

    @property
    def ok(self) -> bool:
        return self.outcome == "ok"

    def __bool__(self) -> bool:
        """Or `assert page.call(…)` could never fail."""
        return self.ok


@dataclass(frozen=True, kw_only=True)
class Change:
    """The names of the tools that came, went, or changed under the same name."""

    added: tuple[str, ...]
    removed: tuple[str, ...]
    changed: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Question:
    kind: Literal["approval", "form", "confirm", "prompt", "site", "write"]
    tool: str
    origin: str
    arguments: dict[str, Any]
    """Those of the call that asks. What a form holds besides them is in `text`."""
    text: str
    """All that a person would be shown: the page, and the values or the dialog's message."""
    offers: Literal["always", "browse", ""] = ""
    """Return this word for a yes that lasts: to this site or request, or to acts that send nothing."""


Reply = bool | str | None
"""True is a yes. A string answers a prompt. To anything else it is a no, unless it is the question's `offers`."""
Approve = Callable[[Question], Reply | Awaitable[Reply]]
