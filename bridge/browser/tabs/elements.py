"""The lines of a snapshot, and the references that the agent has been given for their elements."""

import re
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from bridge.base import limits
from bridge.base.redaction import HIDDEN
from bridge.base.values import dumps, shorten

# A secret this short could be part of any word.
_SHORT = 4
# One series for the whole process, so that a reference never comes to mean an element of another page or tab.
_NUMBERS = count(1)


class Line(NamedTuple):
    """An element or a run of text. All but the last field come from snapshot/isolated/lines.js, in this order."""

    depth: int
    number: int
    """The observer's number for the element. 0 for text that has no element to itself."""
    signature: str
    """Changes with the element's role or name."""
    role: str
    name: str
    states: Sequence[str] = ()
    value: str = ""
    options: Sequence[str] = ()
    address: str = ""
    """Where a link leads, if that is another page or route."""
    usable: bool = False
    is_item: bool = False
    """It is a row, a card or a dialog, which gives meaning to what is in it."""
    repeat: int = 0
    """How many like it come before, in the longest list that it is in."""
    in_view: bool = True
    frame: int = -1
    """Which of its document's frames it holds."""
    document: str = ""
    """The `id` of its document."""


@dataclass(frozen=True)
class Snapshot:
    lines: Sequence[Line]
    url: str = ""
    cover: str = ""
    """Identifies the dialog or overlay behind which the rest of the page is left out."""
    goes_on: bool = False
    """The page can be scrolled well past the last thing that is drawn."""
    is_abridged: bool = False
    """Of a long list, it has only the first rows and those that have changed or been acted on."""


@dataclass(frozen=True)
class Element:
    """What a reference stands for."""

    document: str
    number: int
    signature: str
    page: str
    """The tab's URL when it was shown. Empty for a link, which leads to the same place from any route."""
    role: str
    name: str

    def __str__(self) -> str:
        return f"{self.role} {dumps(shorten(self.name, 200))}" if self.name else self.role


class References:
    """Those of one top-level document and its frames. An element gets one only when it is shown, so they stay short."""

    def __init__(self) -> None:
        self._elements: dict[str, Element] = {}
        self._refs: dict[Hashable, str] = {}

    def __contains__(self, ref: str) -> bool:
        return ref in self._elements

    def element(self, ref: str, url: str) -> Element:
        """`url` is the tab's. Raises KeyError."""
        element = self._elements[ref]
        return replace(element, page=element.page or url)

    def give(self, line: Line, url: str) -> str:
        page = _page_of(line, url)
        if (key := (line.document, line.number, line.signature, page)) not in self._refs:
            if len(self._refs) == limits.REFERENCES:
                del self._elements[self._refs.pop(next(iter(self._refs)))]
            self._refs[key] = ref = f"e{next(_NUMBERS)}"
            self._elements[ref] = Element(*key, line.role, shorten(line.name, 1000))
        return self._refs[key]

    def was_given(self, line: Line, url: str) -> bool:
        return (line.document, line.number, line.signature, _page_of(line, url)) in self._refs


@dataclass
class Seen:
    """What the agent has been shown of one top-level document."""

    references: References = field(default_factory=References)
    snapshots: list[Snapshot] = field(default_factory=list)
    """The latest one of the page, and then the latest of each dialog that is open over it."""
    listing: tuple[tuple[str, str], Snapshot] | None = None
    """The `find` and `ref` of the latest `webmcp_snapshot`, and its lines, for its further parts."""


def _page_of(line: Line, url: str) -> str:
    return "" if line.address else url


def without_secrets(lines: Sequence[Line], secrets: Collection[str]) -> Sequence[Line]:
    """The observer leaves out a secret field's value. This is for a page that repeats it elsewhere."""
    plain = sorted(filter(None, map(_plain, secrets)), key=len, reverse=True)
    if not plain:
        return lines
    pattern = re.compile("|".join(re.escape(s) if len(s) >= _SHORT else rf"(?<!\S){re.escape(s)}(?!\S)" for s in plain))

    def hidden(line: Line) -> Line:
        value = HIDDEN if _plain(line.value) in plain else line.value
        return line._replace(name=pattern.sub(HIDDEN, line.name), value=value)

    return [hidden(line) if line.value or pattern.search(line.name) else line for line in lines]


def _plain(text: str) -> str:
    """As the observer writes a name."""
    return " ".join(re.sub("[\u200b\u00ad\ufeff]", "", text).split())
