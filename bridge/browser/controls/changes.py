"""What differs between two snapshots, and which lines matter most when not all of them fit."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from bridge.browser.controls.listing import ancestors, parents_of, title
from bridge.browser.tabs.elements import Line, Snapshot

_MESSAGES = ("alert", "status")
_IN_FRONT = ("dialog", "alertdialog", "menu", "listbox")
_GONE_NAMED = 3


@dataclass(frozen=True)
class Changes:
    new: Sequence[int]
    """The indices of the lines that were added or have changed."""
    gone: Sequence[Line]
    """Without those that were inside another of them."""


def between(before: Sequence[Line], now: Sequence[Line]) -> Changes:
    known = {_identity(line): line for line in before}
    new, present = [], set[Hashable]()
    for index, line in enumerate(now):
        old = known.pop(_identity(line), None) if line.number else known.get(_identity(line))
        if old is None or _content(old) != _content(line):
            new.append(index)
            present.add((line.role, line.name))
        if not line.number:
            present.add(_identity(line))
    gone, depth_gone = [], None
    for line in before if known else ():
        if depth_gone is not None and line.depth > depth_gone:
            continue
        depth_gone = None
        # A page that draws a list anew has not taken away the rows that it draws again.
        if _identity(line) in known and _identity(line) not in present and (line.role, line.name) not in present:
            gone.append(line)
            depth_gone = line.depth
    return Changes(new, gone)


def remember(snapshots: list[Snapshot], now: Snapshot) -> Snapshot | None:
    """Puts `now` on the stack of `Seen.snapshots`. Returns the one to compare it with: the latest under its cover."""
    index = next((n for n, each in enumerate(snapshots) if each.cover == now.cover), None)
    before = snapshots[index] if index is not None else snapshots[-1] if snapshots else None
    # No dialog is open over a page that is in sight, and few are ever open over each other.
    snapshots[:] = [*(snapshots[:index][:4] if now.cover else []), now]
    return before


def what_went(gone: Sequence[Line]) -> str:
    named = ", ".join(title(line, 40) for line in gone[:_GONE_NAMED])
    more = f" and {len(gone) - _GONE_NAMED:,} more" if len(gone) > _GONE_NAMED else ""
    return f"Gone: {named}{more}" if gone else ""


def messages_among(lines: Sequence[Line], indices: Sequence[int]) -> list[int]:
    """The lines that are in an alert or a status."""
    parents = parents_of(lines)
    return [n for n in indices if any(lines[each].role in _MESSAGES for each in (n, *ancestors(n, parents)))]


def ranks(lines: Sequence[Line]) -> list[int]:
    """Lower is better: what is in front, in view and can be used, and the first few of each list."""
    ranked, front_depth = [], None
    for line, parent in zip(lines, parents_of(lines), strict=True):
        if front_depth is None or line.depth <= front_depth:
            front_depth = line.depth if line.role in _IN_FRONT or line.role in _MESSAGES else None
        is_prose = not (
            line.usable or line.is_item or line.role == "heading" or (parent >= 0 and lines[parent].is_item)
        )
        costs = max(0, line.repeat - 6), 8 * (not line.in_view), 2 * is_prose, 6 * (front_depth is None)
        ranked.append(sum(costs))
    return ranked


def _identity(line: Line) -> Hashable:
    return (line.document, line.number or line.name or line.role)


def _content(line: Line) -> object:
    return line.signature, line.name, line.states, line.value, line.options
