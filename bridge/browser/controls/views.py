"""What the agent is shown of a tab's elements: a snapshot, a short view of a new page, or what has changed."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bridge.base import limits
from bridge.base.values import dumps, shorten
from bridge.browser import timing
from bridge.browser.controls import changes, snapshot
from bridge.browser.controls.listing import Listing, ancestors, parents_of
from bridge.browser.tabs.elements import Element, Line, Seen, Snapshot
from bridge.browser.tabs.tab import Tab
from bridge.outcomes.types import PageView, Place, Refused

_FAILED = Refused("The page moved or did not answer while its snapshot was taken. Try again.")
_STALE = Refused("That ref is not in the page as it is now. Take a snapshot without it.")
_UNCOVERED = "The dialog or overlay has closed, and the references behind it hold again."
# `find` gives this many rows or cards cell by cell, and more of them a line each.
_MATCHES_IN_DETAIL = 3
# A card or a dialog with more lines than this is named above a match, and not given whole.
_LARGEST_CONTEXT = 25


async def listing(tab: Tab, find: str, ref: str, offset: int) -> str | Refused:
    """A further part comes from the snapshot that the first one did, so that no line is skipped or repeated."""
    if (main := tab.frames.main.document) is None:
        return _FAILED
    if main.is_pdf:
        return "It is a PDF, which has no elements. webmcp_read_page gives its file."
    seen = main.seen
    if not seen.snapshots:
        await main.try_ask(timing.SLOW_WORK, "whenStarted")
    if not (offset and seen.listing and seen.listing[0] == (find, ref) and seen.listing[1].url == tab.url):
        if isinstance(taken := await _narrowed(tab, seen, find, ref), Refused):
            return taken
        seen.listing = (find, ref), taken
    kept = seen.listing[1]
    shown = Listing(kept, seen.references)
    if not kept.lines:
        return "\n".join([_nothing_has(find) if find else "It shows nothing.", *shown.remarks()])
    return shown.part(offset, in_detail=bool(find or ref))


async def with_elements(tab: Tab, place: Place | None, *, after_an_act: bool, find: str = "") -> Place | None:
    """Adds a short view of the page. After an act that left the tab where it was, it adds what has changed.

    If the page has the text `find`, its matches take the place of either.
    """
    if not isinstance(place, PageView) or (main := tab.frames.main.document) is None or tab.dialogs.await_answer:
        return place
    if main.is_pdf:
        return place
    if not main.seen.snapshots:
        await main.try_ask(timing.SLOW_WORK, "whenStarted")
    await main.try_ask(timing.REPLY, "whenStill")
    if main.lost or (now := await snapshot.take(tab)) is None or not (now.lines or main.seen.snapshots):
        return place
    seen, place = main.seen, place if place.framed else replace(place, url=now.url)
    latest = seen.snapshots[-1] if seen.snapshots else None
    before = changes.remember(seen.snapshots, now)
    has_stayed = bool(after_an_act and latest and latest.url == now.url and place.status < 400)
    if find and (found := await _found(tab, seen, before, now, find)):
        return replace(place, elements=found, has_stayed=has_stayed, is_narrowed=True)
    if after_an_act and before and latest and before.url == now.url:
        place = replace(place, elements=_changes(seen, before, latest, now), has_stayed=has_stayed)
    else:
        place = replace(place, elements=_short_view(seen, before, now))
    return replace(place, elements=f"{_nothing_has(find)}\n{place.elements}") if find else place


async def _found(tab: Tab, seen: Seen, before: Snapshot | None, now: Snapshot, find: str) -> str:
    """The matches, after any new alert. Empty if there are none."""
    whole = await snapshot.take(tab, whole=True, find=find) if now.is_abridged else now
    if whole is None or not (lines := await _matches(tab, whole, find, may_expand=False)):
        return ""
    new = changes.between(before.lines, now.lines).new if before else ()
    said = {n for n in changes.messages_among(now.lines, new) if not _has(now.lines[n], _texts(find))}
    page, matches = Listing(now, seen.references), Listing(replace(whole, lines=lines), seen.references)
    parts = [
        page.best(said, limits.CHANGES // 4, float, marks_gaps=False),
        matches.best(range(len(lines)), limits.SHORT_VIEW, float, marks_gaps=False),
        *(_nothing_has(text) for text in _texts(find) if not any(_has(line, [text]) for line in lines)),
        *page.remarks(),
    ]
    return "\n".join(filter(None, parts))


def _nothing_has(find: str) -> str:
    return f"Nothing that is shown has the text {dumps(shorten(find, 200))}."


def _changes(seen: Seen, before: Snapshot, latest: Snapshot, now: Snapshot) -> str:
    found, shown, ranks = (
        changes.between(before.lines, now.lines),
        Listing(now, seen.references),
        changes.ranks(now.lines),
    )
    said = changes.messages_among(now.lines, found.new)
    rest = set(found.new).difference(said)
    has_closed = bool(latest.cover) and latest.cover != now.cover and before is not latest
    parts = [
        shown.best(set(said), limits.CHANGES // 4, ranks.__getitem__, marks_gaps=False),
        shown.best(rest, limits.CHANGES, ranks.__getitem__, marks_gaps=True),
    ]
    lines = [
        _UNCOVERED if has_closed else "",
        "\n".join(["New or changed:", *filter(None, parts)]) if found.new else "",
        changes.what_went(found.gone) if before.cover == now.cover else "",
        *(shown.remarks() if (latest.cover, latest.goes_on) != (now.cover, now.goes_on) and not has_closed else []),
    ]
    return "\n".join(filter(None, lines)) or "No element has changed."


def _short_view(seen: Seen, before: Snapshot | None, now: Snapshot) -> str:
    """After a change of route, what is new goes before the rest, and the links that the agent has are not repeated."""
    lines, shown, ranks = now.lines, Listing(now, seen.references), changes.ranks(now.lines)
    has_moved = before is not None and before.url != now.url
    new = set(changes.between(before.lines, lines).new if before and has_moved else range(len(lines)))
    held = {n for n, line in enumerate(lines) if n not in new and seen.references.was_given(line, now.url)}
    wanted = set(range(len(lines))) - held
    text = shown.best(wanted, limits.SHORT_VIEW, lambda n: ranks[n] + (0 if n in new else 10), marks_gaps=True)
    same = f"({len(held):,} lines are as you saw them before, with the same references.)" if held else ""
    return "\n".join(filter(None, [text, same, *shown.remarks()]))


async def _narrowed(tab: Tab, seen: Seen, find: str, ref: str) -> Snapshot | Refused:
    if ref:
        element = seen.references.element(ref, tab.url) if ref in seen.references else None
        if element is None or element.page != tab.url or (taken := await snapshot.take(tab, element)) is None:
            return _STALE
    else:
        if (taken := await snapshot.take(tab)) is None:
            return _FAILED
        # A search shows too little to stand for the page, so the next act's result still tells what else has changed.
        if not (find and seen.snapshots and seen.snapshots[-1].url == taken.url):
            changes.remember(seen.snapshots, taken)
        if taken.is_abridged and (taken := await snapshot.take(tab, whole=True, find=find)) is None:
            return _FAILED
    return replace(taken, lines=await _matches(tab, taken, find, may_expand=not ref)) if find else taken


async def _matches(tab: Tab, taken: Snapshot, find: str, *, may_expand: bool) -> list[Line]:
    """Each line with one of those texts, with the whole of its row or card."""
    lines, texts = taken.lines, _texts(find)
    parents, blocks, end = parents_of(lines), list[list[Line]](), 0

    def end_of(index: int) -> int | None:
        """None if it has too much in it."""
        after = range(index + 1, index + _LARGEST_CONTEXT + 2)
        return next((n for n in after if n >= len(lines) or lines[n].depth <= lines[index].depth), None)

    named = set[int]()
    for index, line in enumerate(lines):
        if index < end or not _has(line, texts):
            continue
        item = next((n for n in (index, *ancestors(index, parents)) if _is_context(lines[n])), index)
        start = item if item >= end and end_of(item) else index
        end = end_of(start) or start + 1
        if start != item and item not in named:
            blocks.append([lines[item]._replace(depth=0, is_item=False)])
        named.add(item)
        # A field with no label of its own follows the text that a person takes for one.
        if start == index == end - 1 and line.role == "text" and end < len(lines) and lines[end].usable:
            end += lines[end].depth == line.depth
        shift = lines[start].depth - (start != item)
        blocks.append([each._replace(depth=each.depth - shift) for each in lines[start:end]])
    if may_expand and len(blocks) <= _MATCHES_IN_DETAIL:
        blocks = [await _in_detail(tab, block, taken.url) for block in blocks]
    return [line for block in blocks for line in block]


def _is_context(line: Line) -> bool:
    """A shape comes with its drawing, which is where another is dropped."""
    return line.is_item or line.role == "graphic"


def _texts(find: str) -> list[str]:
    """A bar parts several texts. One with a space on both sides is the bar between a row's cells."""
    texts = (" ".join(each.split()) for each in re.split(r"(?<! )\||\|(?! )", find.casefold()))
    return list(filter(None, texts)) or [find]


def _has(line: Line, texts: Sequence[str]) -> bool:
    said = "\n".join([line.name, line.value, *line.options]).casefold()
    return any(text in said for text in texts)


async def _in_detail(tab: Tab, block: list[Line], url: str) -> list[Line]:
    """A row that has several cells on its line is given again, with a reference for each."""
    row = block[0]
    if not (row.is_item and row.number and " | " in row.name):
        return block
    taken = await snapshot.take(tab, Element(row.document, row.number, row.signature, url, row.role, row.name))
    return [line._replace(depth=line.depth + row.depth) for line in taken.lines] if taken else block
