"""What is recorded of a job while an agent or a person does it. Nobody knows yet which values are parameters.

The observer's `snapshot/isolated/descriptions.js` gives the JSON that the `parse` functions here read.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bridge.approvals.writes import Endpoint
from bridge.base.values import JsonObject
from bridge.saved.tool import Action, Kind


@dataclass(frozen=True)
class Around:
    """A row, card or dialog that an element is in, a named part of the page, or the heading that it comes under."""

    kind: Kind
    cells: Sequence[str] = ()
    """A row has a text for each cell, and a card or a dialog one for each thing directly in it."""
    headers: Sequence[str] = ()
    """One for each cell, or none."""
    texts: Sequence[str] = ()
    """Every piece of text in it."""
    values: Sequence[str] = ()
    """What its fields hold, without secrets."""
    is_lone: bool = False
    """No card beside it is laid out like it, so it is more likely a part of the page's layout than a record."""
    slots: Sequence[str] = ()
    """Where each of `texts` is in it, such as "Payee: td a" or "div.title"."""


@dataclass(frozen=True)
class Candidate:
    """An element, by what a person sees of it."""

    role: str
    name: str = ""
    texts: Sequence[str] = ()
    """The pieces of its name."""
    states: Sequence[str] = ()
    """As in a snapshot, such as `checked` or `date`."""
    options: Sequence[str] = ()
    address: str = ""
    """Where a link leads."""
    column: str = ""
    """The header above a cell, or above what is in one."""
    around: Sequence[Around] = ()
    """The nearest first."""
    frame: str = ""
    """The URL of its frame. Empty for the page itself."""
    number: int = 0
    signature: str = ""
    """These two are the observer's, as in `Element`."""

    @classmethod
    def parse_all(cls, said: JsonObject, frame: str = "") -> list["Candidate"]:
        around = [Around(**each) for each in said["around"]]
        return [cls(**each | {"around": [around[n] for n in each["around"]]}, frame=frame) for each in said["elements"]]


@dataclass(frozen=True)
class Touched:
    """The element of a step, just before the step."""

    alike: Sequence[Candidate]
    """It and the others with its role and name, in the order of the page. Numbers in the name may differ."""
    index: int = 0
    suggestion: "Touched | None" = None
    """For a field, the option in its list that has just the field's text."""

    @classmethod
    def parse(cls, said: JsonObject, frame: str = "") -> "Touched":
        """`said` is from the observer's `describeElement` or `describeTouched`."""
        suggestion = cls.parse(said["suggestion"], frame) if said.get("suggestion") else None
        return cls(Candidate.parse_all(said, frame), said["index"], suggestion)

    @property
    def element(self) -> Candidate:
        return self.alike[self.index]


@dataclass(frozen=True)
class Recorded:
    """One step that has worked."""

    action: Action
    page: str
    """The tab's URL before the step. For `go`, the URL that was asked for."""
    target: Touched | None = None
    """None for `go` and `form`, and for a key or a scroll that went to the page itself."""
    text: str = ""
    """As in `webmcp_act`: what was typed, the option, the key and so on. For `form`, the name of its tool."""
    to: Touched | None = None
    """Where a drag ended."""
    is_secret: bool = False
    """`text` may not be stored, so the step can be saved only if all of that is a parameter."""
    values: JsonObject = field(default_factory=dict)
    """A form's arguments."""
    fields: JsonObject = field(default_factory=dict)
    """The `properties` of that form's schema."""
    secret_fields: frozenset[str] = frozenset()
    landed: str = ""
    """Where a `go` ended."""
    confirms: Sequence[str] = ()
    """The messages of the page's `confirm` dialogs that got a yes."""
    writes: Sequence[Endpoint] = ()
    """`Write.destination` of each write that it set off, without the page's polling and analytics."""
    obstacle: str = ""
    """Why no tool can have this step, such as "its element could not be described"."""
    number: int = 0
    """What an error calls it. With none, its place in the list."""


@dataclass(frozen=True)
class Piece:
    """A text in a row or a card."""

    text: str
    path: str
    cell: int = 0
    """From 1. A card has none."""


@dataclass(frozen=True)
class Item:
    cells: Sequence[str] = ()
    pieces: Sequence[Piece] = ()


@dataclass(frozen=True)
class PageList:
    """A table, or another repeated structure."""

    path: str
    headers: Sequence[str] = ()
    items: Sequence[Item] = ()
    is_partial: bool = False
    """It is paged or virtual, or has more rows than the limit."""
    frame: str = ""

    @classmethod
    def parse(cls, said: JsonObject, frame: str = "") -> "PageList":
        """`said` is one of the observer's `listsOnPage`."""
        items = [Item(cells, [Piece(*each) for each in pieces]) for cells, pieces in said["items"]]
        return cls(said["path"], said["headers"], items, said["is_partial"], frame)


class CannotSave(ValueError):
    """The message names the cause and the way out."""
