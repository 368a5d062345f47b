"""Asking a tab's documents about their elements and lists, in the terms of saved tools."""

from bridge.base import values
from bridge.browser import timing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.tab import Tab
from bridge.saved import templates
from bridge.saved.recording import Candidate, PageList, Touched
from bridge.saved.templates import Texts
from bridge.saved.tool import Target


def documents_of(tab: Tab) -> list[Document]:
    """Those that may be read, and can answer."""
    main = tab.frames.main.document
    return tab.readable_frames.readable(main) if main and tab.allowed and not tab.dialogs.await_answer else []


async def touched(tab: Tab, document: Document, method: str, *arguments: object) -> Touched | None:
    """`method` is one of those in snapshot/isolated/descriptions.js. None if no snapshot would show the element."""
    said = values.loads(await document.try_ask(timing.WORK, method, *arguments) or "null")
    return Touched.parse(said, tab.frame_url(document)) if said else None


async def candidates(tab: Tab, document: Document, target: Target, texts: Texts) -> list[Candidate] | None:
    """At least those that fit the target. One with no role stands for any. None if the document does not answer."""
    own = [target.name or "", target.text]
    around = [each for one in target.within for each in one.templates()]
    parts = ([part for each in these for part in templates.fixed_parts(each, texts)] for these in (own, around))
    said = await document.try_ask(timing.SLOW_WORK, "elementsLike", target.role, *parts)
    return None if said is None else Candidate.parse_all(values.loads(said), tab.frame_url(document))


async def lists(tab: Tab, path: str = "") -> list[PageList] | None:
    """`path` is that of a list which is being looked for. None if the page does not answer."""
    found: list[PageList] = []
    for document in (documents := documents_of(tab)):
        if (said := await document.try_ask(timing.SLOW_WORK, "listsOnPage", path)) is not None:
            found += [PageList.parse(each, tab.frame_url(document)) for each in values.loads(said)]
        elif document is documents[0] or not document.lost:
            return None
    return found if documents else None
