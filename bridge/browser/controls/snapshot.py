"""Asks each of a tab's documents for its lines, and puts a frame's in its place if it may be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import anyio

from bridge.base import values
from bridge.base.origins import origin_of
from bridge.browser import timing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.elements import Element, Line, Snapshot, without_secrets
from bridge.browser.tabs.tab import Tab

# An application often sets its route while it starts, and the lines must be those of one route.
_TRIES = 3
_NOT_LOADED = "missing: it has not loaded"
_NOT_ALLOWED = "not shown: its origin is not allowed"
_SILENT = "missing: it is not responding"


@dataclass
class _Read:
    lines: list[Line] = field(default_factory=list)
    covers: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    goes_on: bool = False
    is_abridged: bool = False


async def take(tab: Tab, within: Element | None = None, *, whole: bool = False, find: str = "") -> Snapshot | None:
    """Long lists are abridged, unless it is `whole`. Rows that cannot have the text `find` may be left out then.

    None if the page did not answer or moved meanwhile, or if `within` has gone or changed.
    """
    frames = tab.frames
    if (main := frames.main.document) is None or not tab.allowed or tab.dialogs.await_answer:
        return None
    await tab.signal.until(
        lambda: not frames.attaching and all(each.version for each in frames.documents() if origin_of(each.url)),
        timing.CATCH_UP,
    )
    document = document_of(tab, within) if within else main
    asked = {
        "within": within and (within.number, within.signature),
        "rows": "all" if whole else "watched",
        "find": find,
    }
    for _ in range(_TRIES):
        url = tab.url
        read = await _read(tab, document, asked, timing.SLOW_WORK) if document else None
        if read is None or main.lost:
            break
        if tab.url == url:
            return Snapshot(
                without_secrets(read.lines, read.secrets), url, " ".join(read.covers), read.goes_on, read.is_abridged
            )
    return None


def document_of(tab: Tab, element: Element) -> Document | None:
    """None if it has gone, or may no longer be read."""
    main = tab.frames.main.document
    readable = tab.readable_frames.readable(main) if main and tab.allowed else []
    return next((each for each in readable if each.id == element.document and not each.lost), None)


async def _read(tab: Tab, document: Document, asked: Mapping[str, object], seconds: float) -> _Read | None:
    children = tab.readable_frames.children(document)
    if (reply := await document.try_ask(seconds, "snapshotLines", asked, frames=children)) is None:
        lost_a_frame = any(each.lost for each in children) and not document.lost
        return await _read(tab, document, asked, seconds) if lost_a_frame else None
    if (said := values.loads(reply)) is None:
        return None
    lines = [Line._make((*each, document.id)) for each in said["lines"]]
    framed: dict[int, _Read | None] = {}

    async def read_frame(index: int) -> None:
        framed[index] = await _read(tab, children[index], {**asked, "within": None}, timing.WORK)

    async with anyio.create_task_group() as reading:
        for line in lines:
            if line.frame >= 0 and tab.readable_frames.may_read(children[line.frame]):
                reading.start_soon(read_frame, line.frame)

    covers = [f"{document.id}:{said['cover']}"] if said["cover"] else []
    read = _Read([], covers, said["secrets"], said["goes_on"], said["is_abridged"])
    for line in lines:
        if line.role != "iframe":
            read.lines.append(line)
        elif line.frame in framed and children[line.frame].is_pdf:
            read.lines.append(line._replace(number=0, states=["PDF"]))
        elif (inner := framed.get(line.frame)) and inner.lines:
            read.lines += [line._replace(states=["more below"] if inner.goes_on else [])]
            read.lines += [each._replace(depth=each.depth + line.depth + 1) for each in inner.lines]
            read.covers += inner.covers
            read.is_abridged |= inner.is_abridged
            read.secrets += inner.secrets
        elif why := _why_empty(line, children[line.frame] if line.frame >= 0 else None, framed):
            read.lines.append(line._replace(number=0, states=[why]))
    return read


def _why_empty(line: Line, document: Document | None, framed: dict[int, _Read | None]) -> str:
    """Empty for a frame that has loaded and shows nothing."""
    if document is None or not document.version:
        return _NOT_LOADED
    if document.url in ("", "about:blank") and "has address" in line.states:
        return _NOT_LOADED
    if line.frame not in framed:
        return _NOT_ALLOWED
    return "" if framed[line.frame] else _SILENT
