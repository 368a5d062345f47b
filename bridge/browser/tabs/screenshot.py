"""A picture of what a tab shows, without the frames that may not be read."""

import secrets
from contextlib import suppress
from dataclasses import dataclass

import anyio
from playwright.async_api import Error

from bridge.base import limits
from bridge.browser import timing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.tab import Tab

_TRIES = 3
_JPEG = {"format": "jpeg", "quality": 80}


@dataclass(frozen=True)
class Screenshot:
    jpeg: str = ""
    """In base64."""
    hidden_frames: int = 0
    why_none: str = ""


async def take(tab: Tab, room: int) -> Screenshot:
    """Takes a screenshot of at most `room` characters of base64."""
    for _ in range(_TRIES):
        await tab.signal.until(lambda: not tab.frames.attaching, timing.CATCH_UP)
        if (main := tab.frames.main.document) is None or not tab.allowed or tab.ended:
            return Screenshot(why_none="the tab has left the page")
        if shot := await _attempt(tab, main):
            if not shot.jpeg:
                return shot
            fitted = await main.try_ask(timing.WORK, "fitPicture", shot.jpeg, limits.PICTURE_SIDE, room)
            if fitted == "":
                return Screenshot(why_none="it does not fit beside the text in this host's limit on a result")
            if fitted:
                return Screenshot(fitted, shot.hidden_frames)
    return Screenshot(why_none="the page is not responding, or its frames kept changing")


async def _attempt(tab: Tab, main: Document) -> Screenshot | None:
    """Returns None if the frames changed meanwhile, so that the picture may show one that was not checked."""
    key, readable_frames = secrets.token_hex(8), tab.readable_frames
    documents = readable_frames.readable(main)
    before, hidden, jpeg, held = _layout(tab, documents), 0, "", []
    try:
        for document in documents:
            children = readable_frames.children(document)
            readable = [child in documents for child in children]
            if (count := await document.try_ask(timing.REPLY, "hideFrames", key, readable, frames=children)) is None:
                return None
            if count < 0:
                return Screenshot(why_none="a frame of an origin that is not allowed could not be hidden")
            hidden += count
        with suppress(Error), anyio.move_on_after(timing.WORK):
            jpeg = (await tab.session.send("Page.captureScreenshot", _JPEG))["data"]
    finally:
        with anyio.CancelScope(shield=True):
            for document in documents:
                held.append(await document.try_ask(timing.REPLY, "showFrames", key))
    if not jpeg:
        return Screenshot(why_none="the browser drew none in time, as happens when its window is hidden")
    if not all(held) or not tab.allowed or any(each.lost for each in documents):
        return None
    steady = _layout(tab, documents) <= before
    return Screenshot(jpeg, hidden) if steady else None


def _layout(tab: Tab, readable: list[Document]) -> set[object]:
    """The frames, apart from those inside another site's. Playwright hears of one before it has a document."""
    allows = tab.site.permissions.allows
    parents = ((frame, frame.parent_frame) for frame in tab.page.frames)
    known = {frame for frame, parent in parents if parent and (allows(parent.url) or parent.url.startswith("about:"))}
    return {*known, *(child.frame_id for document in readable for child in tab.readable_frames.children(document))}
