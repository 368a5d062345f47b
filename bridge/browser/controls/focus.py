"""Finding the element that has the focus, for an act that names none."""

from bridge.browser.tabs.document import Document
from bridge.browser.tabs.elements import Element
from bridge.browser.tabs.tab import Tab


async def find(tab: Tab, document: Document, target: str, asked: list[Document]) -> tuple[Document, Element]:
    """Puts it into the observer's `targets` as `target`, in each document that it adds to `asked`.

    If the focus is in a frame that may not be read, this gives the frame's element, which takes no act. Raises
    Playwright's Error.
    """
    asked.append(document)
    children = tab.readable_frames.children(document)
    found = await document.ask("targetFocus", target, frames=children)
    if found["frame"] >= 0 and tab.readable_frames.may_read(child := children[found["frame"]]):
        return await find(tab, child, target, asked)
    return document, Element(document.id, found["number"], "", tab.url, found["role"], found["name"])
