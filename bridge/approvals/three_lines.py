"""Fitting a question's values under its headline. Claude Code shows three lines, and cuts each at 74 columns."""

from collections.abc import Sequence

from bridge.approvals.readable import columns, cut, fits

WIDTH = 74
# A long value is cut to this, so that those after it are in sight too.
_LONGEST_START, _SHORTEST_START = 48, 20


def fitted(fields: Sequence[str], also_in: str) -> tuple[list[str], list[str]]:
    """At most two lines, and the fields that they do not hold in full. The second line counts those."""
    lines, rest = _packed(fields, [WIDTH, WIDTH])
    if not rest:
        return [line for line in lines if line], []
    lines, rest = _packed(fields, [WIDTH, WIDTH - len(more(len(fields), also_in)) - 1])
    return [lines[0], f"{lines[1]} {more(len(rest), also_in)}".lstrip()], rest


def more(count: int, also_in: str) -> str:
    return (
        f"[{count:,} more; cancel to read in {also_in}]" if also_in else f"[{count:,} more below; if cut off, say no]"
    )


def _packed(fields: Sequence[str], widths: Sequence[int]) -> tuple[list[str], list[str]]:
    lines, begun, placed = [], [], 0
    for number, width in enumerate(widths, 1):
        line = ""
        for field in fields[placed:]:
            lead = f"{line}, " if line else ""
            room = width - columns(lead)
            if not fits(field, room):
                fits_the_next = line and number < len(widths) and fits(field, widths[number])
                if fits_the_next or room < _SHORTEST_START:
                    break
                begun.append(field)
            is_last = placed == len(fields) - 1
            line = lead + (field if fits(field, room) else cut(field, room if is_last else min(room, _LONGEST_START)))
            placed += 1
        lines.append(line)
    return lines, [*begun, *fields[placed:]]
