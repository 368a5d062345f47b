"""A job that a person has shown, as it is put to them before it becomes a tool."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from urllib.parse import parse_qsl, unquote, urlsplit

from bridge.approvals.readable import quoted
from bridge.base.origins import origin_of
from bridge.base.secret_names import is_secret_name
from bridge.base.values import shorten
from bridge.saved import plain_words
from bridge.saved.building import build
from bridge.saved.recording import Candidate, CannotSave, Item, PageList, Recorded, Touched
from bridge.saved.tool import Example, SavedTool

_MOST_LISTS, _MOST_OF_A_ROW = 2, 12
_CHOSEN = ("option", "radio", "menuitemradio", "link", "treeitem", "tab", "clickable", "cell", "text")


@dataclass(frozen=True)
class Value:
    """An example for a parameter or a column."""

    name: str
    """A suggestion."""
    text: str
    source: str
    """Where it is from, such as "step 2"."""
    was_entered: bool = False
    """It was typed or chosen, so it is most likely meant as a parameter."""


@dataclass(frozen=True)
class ShownJob:
    """The steps are numbered from 1. `without` holds the numbers of those to leave out."""

    steps: Sequence[Recorded] = ()
    lists: Sequence[PageList] = ()
    """Those of the page after the last step."""
    notes: Sequence[str] = ()

    def lines(self) -> list[str]:
        """A numbered line for each step, with what it sent, or why it cannot be saved."""
        return [f"{number}. {self._in_words(step)}" for number, step in enumerate(self.steps, 1)]

    def values(self, without: Collection[int] = ()) -> list[Value]:
        """What could be a parameter. A secret is not among them, since it always is one."""
        found = [value for step in self._kept(without) if not step.obstacle for value in _values_of(step)]
        return _named_apart(sorted(found, key=lambda each: not each.was_entered))

    def row_values(self) -> list[Value]:
        """What could be a column: one row of each of the page's main lists."""
        lists = sorted(filter(_example_row, self.lists), key=_weight, reverse=True)[:_MOST_LISTS]
        lists = [each for each in lists if any(each.headers)] or lists
        return _named_apart(
            Value(_name_of(label, "column"), text, f"list {number}")
            for number, each in enumerate(lists, 1)
            for label, text in _example_row(each)[:_MOST_OF_A_ROW]
        )

    def tool(
        self,
        name: str,
        description: str,
        parameters: Mapping[str, Example],
        columns: Mapping[str, Example] | None = None,
        without: Collection[int] = (),
    ) -> SavedTool:
        """Raises CannotSave."""
        steps, examples = self._kept(without), dict(parameters)
        for n, step in enumerate(steps):
            if step.is_secret and step.target:
                own = _unused(_name_of(step.target.element.name, "secret"), examples)
                steps[n] = replace(step, text=f"\0{own}")
                examples[own] = steps[n].text
        return build(name, description, steps, examples, columns, self.lists)

    def _kept(self, without: Collection[int]) -> list[Recorded]:
        return [replace(step, number=n) for n, step in enumerate(self.steps, 1) if n not in without]

    def _in_words(self, step: Recorded) -> str:
        try:
            alone = ShownJob([Recorded("go", f"{origin_of(self.steps[0].page)}/"), step]).tool("job", "", {})
        except CannotSave as error:
            element = f" {quoted(shorten(step.target.element.name, 100))}" if step.target else ""
            why = re.sub(r"^step \d+: ", "", str(error))
            return f"{step.action.replace('_', '-').capitalize()}{element}. This step cannot be saved: {why}"
        said = plain_words.step(alone.steps[-1], plain_words.placeholders(alone))
        said += ", a secret that each call has to give" if step.is_secret else ""
        return f"{said}. {plain_words.writes(alone)}" if step.writes else said


def _values_of(step: Recorded) -> Iterator[Value]:
    source = f"step {step.number}"
    if step.action == "go":
        url = urlsplit(step.page)
        route, _, query = url.fragment.partition("?")
        segments = f"{url.path}/{route}".split("/")
        for before, segment in pairwise(segments):
            if any(map(str.isdigit, segment)) or "%" in segment:
                yield Value(_name_of(before, "id"), unquote(segment), source)
        for key, text in parse_qsl(f"{url.query}&{query}"):
            if not is_secret_name(key):
                yield Value(_name_of(key, "value"), text, source)
    if step.action in ("type", "select", "upload") and step.target and not step.is_secret:
        yield Value(_name_of(step.target.element.name, "value"), step.text, source, was_entered=True)
    for touched in filter(None, (step.target, step.to)):
        yield from (Value(_name_of(label, "row"), text, source) for label, text in _chosen_by(touched))


def _chosen_by(touched: Touched) -> list[tuple[str, str]]:
    """The texts that tell the element's row from the others, and its own name if it is one of several choices."""
    element = touched.element
    own = [("choice", element.name)] if element.role in _CHOSEN else []
    row = next((each for each in element.around if each.kind in ("row", "card")), None)
    if row is None:
        return own
    labelled = zip(row.headers, row.cells, strict=False) if row.headers else (("", each) for each in row.texts)
    others = [each for each in touched.alike if each is not element]
    shared = {text for text in (*row.cells, *row.texts) if others and all(_shows(each, text) for each in others)}
    texts = [(label, text) for label, text in labelled if text not in shared and (own or text != element.name)]
    # The example of a parameter has to be the title, and not a longer text that quotes it.
    texts.sort(key=lambda each: each[1] != element.name)
    return [*texts[:_MOST_OF_A_ROW], *(each for each in own if each[1] not in shared)]


def _shows(element: Candidate, text: str) -> bool:
    return any(text in (*each.cells, *each.texts) for each in element.around if each.kind in ("row", "card"))


def _example_row(found: PageList) -> list[tuple[str, str]]:
    """The row with the most different texts, since each has to stand for one column."""

    def texts(item: Item) -> list[tuple[str, str]]:
        if len(item.cells) == len(found.headers) and any(found.headers):
            labelled = list(zip(found.headers, item.cells, strict=True))
        else:
            labelled = [("", each) for each in item.cells or [piece.text for piece in item.pieces]]
        return [(label, text) for label, text in labelled if text and [each for _, each in labelled].count(text) == 1]

    return max(map(texts, found.items[:50]), key=len, default=[])


def _weight(found: PageList) -> tuple[bool, bool, int]:
    """Menus are lists too, with one text in each item."""
    return any(found.headers), len(_example_row(found)) > 1, sum(len(each.pieces) for each in found.items)


def _named_apart(values: Iterable[Value]) -> list[Value]:
    kept: dict[str, Value] = {}
    for each in values:
        if each.text.strip() and all(each.text != other.text for other in kept.values()):
            name = _unused(each.name, kept)
            kept[name] = replace(each, name=name)
    return list(kept.values())


def _unused(name: str, taken: Collection[str]) -> str:
    return next(each for n in count(1) if (each := name if n == 1 else f"{name}_{n}") not in taken)


def _name_of(label: str, otherwise: str) -> str:
    plain = unicodedata.normalize("NFKD", label.casefold()).encode("ascii", "ignore").decode().lower()
    return "_".join(re.findall(r"[a-z][a-z0-9]*", plain)[:3])[:40] or otherwise
