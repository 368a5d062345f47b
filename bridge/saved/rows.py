"""The rows that a saved tool returns: learning their list from one example row, and reading it again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bridge.base.values import dumps, shorten
from bridge.saved import contract, templates
from bridge.saved.examples import Examples
from bridge.saved.recording import CannotSave, Item, PageList
from bridge.saved.targets import same_header
from bridge.saved.tool import Column, Example, Rows, as_text


@dataclass(frozen=True)
class Found:
    rows: list[dict[str, str]]
    is_partial: bool = False
    has_list: bool = True
    """False if the page has no such list at all, as many have none when it would be empty."""


class ListChanged(Exception):
    """The page has rows where the list was, and they cannot be read as they were taught."""


def learn(columns: Mapping[str, Example], lists: Sequence[PageList], origin: str, examples: Examples) -> Rows:
    """`columns` has the values of one row. Raises CannotSave."""
    wanted = {name: as_text(value) for name, value in columns.items()}
    holders = [
        (each, item)
        for each in lists
        for item in each.items
        if all(_places(columns[name], item, each) for name in wanted)
    ]
    if not holders:
        raise CannotSave(_why_no_row(columns, lists))
    # A row may be inside a card, or a list inside a row. The innermost is the one that repeats for these values.
    holders = [one for one in holders if not any(o[0].path.startswith(f"{one[0].path} ") for o in holders)]
    if any(each is not holders[0][0] for each, _ in holders):
        raise CannotSave(
            "the columns could mean two things: two lists have such a row. Add a column, or use another row"
        )
    found, item = holders[0]
    learned = {}
    for name, text in wanted.items():
        first, *others = _places(columns[name], item, found)
        if others and first.path is None:
            raise CannotSave(
                f"the column {name} could mean two things: its row has {dumps(text)} twice. Use another row"
            )
        learned[name] = first
    rows = Rows(
        path=found.path,
        cells=len(item.cells) if any(each.cell for each in learned.values()) else 0,
        frame=contract.frame_pattern(found.frame, origin, examples.texts.values()),
        columns=learned,
    )
    others_like_it = [each for each in lists if each is not found and _has_its_shape(rows, each)]
    if any(each.path == found.path for each in others_like_it) and _has_headers(rows):
        raise CannotSave("the page has two tables that only their position tells apart. Use a page with one of them")
    return rows.model_copy(update={"needs_classes": bool(others_like_it)})


def read(rows: Rows, lists: Sequence[PageList], origin: str) -> Found:
    """Raises ListChanged."""
    lists = [each for each in lists if contract.frame_fits(rows.frame, each.frame, origin)]
    alike = [each for each in lists if _has_its_shape(rows, each)]
    exact = [each for each in alike if each.path == rows.path]
    if not exact and (rows.needs_classes or not alike):
        if any(_has_taken_its_place(rows, each) for each in lists):
            raise ListChanged("its list no longer has the columns that were taught")
        return Found([], has_list=False)
    if not exact and len(alike) > 1:
        raise ListChanged("several lists look like the one that was taught")
    found = [row for each in exact or alike for row in _rows(rows, each, by_tags=not exact)]
    return Found(found, any(each.is_partial for each in exact or alike))


def tags(path: str) -> str:
    return re.sub(r"\.\S*", "", path)


def _is(example: Example, shown: str) -> bool:
    return templates.fits("{example}", {"example": as_text(example)}, shown)


def _places(example: Example, item: Item, page_list: PageList) -> list[Column]:
    def cell(number: int) -> Column:
        headers = page_list.headers if len(page_list.headers) == len(item.cells) else ()
        header = headers[number - 1] if headers and headers.count(headers[number - 1]) == 1 else ""
        return Column(header=header) if header else Column(cell=number)

    if whole := [cell(n) for n, each in enumerate(item.cells, 1) if _is(example, each)]:
        return whole
    places = []
    for n, piece in enumerate(item.pieces):
        if _is(example, piece.text):
            nth = 1 + sum((each.path, each.cell) == (piece.path, piece.cell) for each in item.pieces[:n])
            places.append(
                (cell(piece.cell) if piece.cell else Column()).model_copy(update={"path": piece.path, "nth": nth})
            )
    return places


def _has_headers(rows: Rows) -> bool:
    return any(each.header for each in rows.columns.values())


def _has_taken_its_place(rows: Rows, page_list: PageList) -> bool:
    """In a list with no headers, one lone text may only say that nothing was found."""
    if _has_headers(rows) and page_list.headers and not rows.needs_classes:
        return tags(page_list.path) == tags(rows.path)
    return page_list.path == rows.path and any(len(each.pieces) > 1 for each in page_list.items)


def _has_its_shape(rows: Rows, page_list: PageList) -> bool:
    if _has_headers(rows):
        wanted = [each.header for each in rows.columns.values() if each.header]
        return all(any(same_header(one, other) for other in page_list.headers) for one in wanted)
    if tags(page_list.path) != tags(rows.path):
        return False
    found = _rows(rows, page_list, by_tags=page_list.path != rows.path)
    return any(all(row.values()) for row in found) or (page_list.path == rows.path and bool(found))


def _rows(rows: Rows, page_list: PageList, *, by_tags: bool) -> list[dict[str, str]]:
    """A row with another number of cells, such as a group's title, is not one of them."""
    count = rows.cells or (len(page_list.headers) if _has_headers(rows) else 0)
    items = [each for each in page_list.items if not count or len(each.cells) == count]
    found = [
        {name: _value(column, item, page_list.headers, by_tags=by_tags) for name, column in rows.columns.items()}
        for item in items
    ]
    return [row for row in found if any(row.values())]


def _value(column: Column, item: Item, headers: Sequence[str], *, by_tags: bool) -> str:
    cell = column.cell
    if column.header:
        cell = next(n for n, each in enumerate(headers, 1) if same_header(column.header, each))
    if column.path is None:
        return item.cells[cell - 1] if 0 < cell <= len(item.cells) else ""
    pieces = [each for each in item.pieces if each.cell == cell]
    found = [each.text for each in pieces if each.path == column.path]
    if not found and by_tags:
        found = [each.text for each in pieces if tags(each.path) == tags(column.path)]
        found = found if len(found) == 1 else []
    return found[column.nth - 1] if len(found) >= column.nth else ""


def _why_no_row(columns: Mapping[str, Example], lists: Sequence[PageList]) -> str:
    wanted = [templates.tidy(as_text(each)) for each in columns.values()]
    texts = ([piece.text for piece in item.pieces] for each in lists for item in each.items)
    best = max(texts, key=lambda row: sum(any(one in each for each in row) for one in wanted), default=[])
    hint = (
        f" The nearest row has {shorten(dumps(best), 600)}." if any(o in each for each in best for o in wanted) else ""
    )
    return (
        f"no row of a list on the page has all the values of columns.{hint} Give the whole texts of one row, on a page "
        "that shows at least two"
    )
