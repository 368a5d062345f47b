"""Writes a snapshot's lines as text: a part of them all, or the best of them in a given room."""

from collections.abc import Callable, Collection, Iterator, Sequence
from urllib.parse import urlsplit

from bridge.base import limits
from bridge.base.origins import origin_of
from bridge.base.values import dumps, shorten
from bridge.browser.tabs.elements import Line, References, Snapshot

_COVERED = "(What is behind the open dialog or overlay is left out.)"
_GOES_ON = "(The page goes on below, where nothing is drawn yet. Scroll for more.)"
# What a reference and the line's end add, for weighing a line before it has one.
_REFERENCE_LENGTH = 12


class Listing:
    def __init__(self, snapshot: Snapshot, references: References) -> None:
        self._snapshot, self._lines, self._references = snapshot, snapshot.lines, references

    def part(self, offset: int, *, in_detail: bool) -> str:
        """As many lines from `offset` on as fit in one result."""
        total, written, room = len(self._lines), list[str](), limits.PAGE_TEXT
        if offset and offset >= total:
            return f"(The snapshot has {total:,} lines, so there is nothing at offset {offset}.)"
        for line in self._lines[offset:]:
            text = self._write(line, line.depth, limits.DETAILED_LINE if in_detail else limits.SNAPSHOT_LINE, in_detail)
            if (room := room - len(text) - 1) < 0 and written:
                break
            written.append(text)
        if (end := offset + len(written)) < total:
            written.append(f"({end:,} of {total:,} lines. For more, pass offset {end}, or narrow it with find.)")
        return "\n".join([*written, *self.remarks()])

    def best(self, wanted: Collection[int], room: int, rank: Callable[[int], float], *, marks_gaps: bool) -> str:
        """The wanted lines of lowest rank that fit, in the page's order, each under its row, card or dialog."""
        parents, chosen = parents_of(self._lines), set[int]()
        for index in sorted(wanted, key=rank):
            around = (each for each in ancestors(index, parents) if each in wanted or self._lines[each].is_item)
            added = [each for each in (index, *around) if each not in chosen]
            room -= sum(len(_words(self._lines[each], "", limits.SHORT_LINE)) + _REFERENCE_LENGTH for each in added)
            if room < 0:
                break
            chosen.update(added)
        written, skipped, left_out = [], 0, 0
        for index in sorted({*wanted, *chosen}):
            if index not in chosen:
                skipped, left_out = skipped + 1, left_out + 1
                continue
            if marks_gaps and skipped:
                written.append("…")
            depth, skipped = sum(each in chosen for each in ancestors(index, parents)), 0
            written.append(self._write(self._lines[index], depth, limits.SHORT_LINE, False))
        more = [f"({left_out:,} more lines. webmcp_snapshot has them; narrow it with find.)"] if left_out else []
        return "\n".join([*written, *more])

    def remarks(self) -> list[str]:
        return [*([_COVERED] if self._snapshot.cover else []), *([_GOES_ON] if self._snapshot.goes_on else [])]

    def _write(self, line: Line, depth: int, longest: int, in_detail: bool) -> str:
        url = self._snapshot.url
        ref = self._references.give(line, url) if line.number else ""
        address = f" [url={dumps(_from(url, line.address))}]" if in_detail and line.address else ""
        return " " * depth + _words(line, ref, longest) + address


def parents_of(lines: Sequence[Line]) -> list[int]:
    """For each line, the index of the line that it is under, or -1."""
    parents, path = [], list[int]()
    for index, line in enumerate(lines):
        del path[line.depth :]
        parents.append(path[-1] if path else -1)
        path.append(index)
    return parents


def ancestors(index: int, parents: Sequence[int]) -> Iterator[int]:
    while (index := parents[index]) >= 0:
        yield index


def title(line: Line, longest: int) -> str:
    """Its role and name. Plain text goes without its role."""
    name = dumps(shorten(line.name, longest)) if line.name else ""
    return name if line.role == "text" else f"{line.role} {name}".rstrip()


def _words(line: Line, ref: str, longest: int) -> str:
    marks = "".join(f" [{mark}]" for mark in (*([f"ref={ref}"] if ref else []), *line.states))
    value = f": {dumps(shorten(line.value, longest))}" if line.value else ""
    return f"{title(line, longest)}{marks}{value}{_options(line, longest)}"


def _options(line: Line, room: int) -> str:
    others, shown = [each for each in line.options if each and each != line.value], list[str]()
    for option in others:
        if (room := room - len(option) - 3) < 0:
            break
        shown.append(dumps(option))
    more = [f"{len(others) - len(shown):,} more"] if len(others) > len(shown) else []
    return f" (or {', '.join([*shown, *more])})" if others else ""


def _from(page: str, address: str) -> str:
    """A path is enough for an address on the page's own origin."""
    if not address.startswith("http") or origin_of(address) != origin_of(page):
        return shorten(address, 500)
    return shorten(urlsplit(address)._replace(scheme="", netloc="").geturl(), 500)
