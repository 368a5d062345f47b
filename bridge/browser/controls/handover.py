"""From a reference's element, which the observer holds, to a handle that Playwright can give input to."""

import secrets

from playwright.async_api import ElementHandle, Frame

from bridge.browser.tabs.document import Document
from bridge.browser.tabs.elements import Element
from bridge.browser.tabs.tab import Tab

# Runs in the page's world. controls/isolated/handover.js answers while the event is being dispatched.
_FETCH = """key => {
    let element = null;
    window.performance.addEventListener(key + ":element", event => element = event.relatedTarget, {once: true});
    window.performance.dispatchEvent(new window.Event(key));
    return element;
}"""


async def handle_of(tab: Tab, document: Document, element: Element, target: str) -> ElementHandle | None:
    """Also puts the element into the observer's `targets` as `target`, until `dropTarget`.

    None if it has gone or changed. Raises Playwright's Error.
    """
    if (frame := await _frame_of(tab, document)) is None:
        return None
    key = secrets.token_hex(8)
    if not await document.ask("offerTarget", key, target, element.number, element.signature):
        return None
    if handle := await _fetch(frame, key):
        await handle.dispatch_event(target)
    return handle


async def _frame_of(tab: Tab, document: Document) -> Frame | None:
    if not (around := tab.frames.outwards(document)[1:]):
        return tab.page.main_frame
    if (outer := await _frame_of(tab, around[0])) is None:
        return None
    await around[0].ask("offerFrame", key := secrets.token_hex(8), frames=[document])
    if (owner := await _fetch(outer, key)) is None:
        return None
    try:
        return await owner.content_frame()
    finally:
        await owner.dispose()


async def _fetch(frame: Frame, key: str) -> ElementHandle | None:
    return (await frame.evaluate_handle(_FETCH, key)).as_element()
