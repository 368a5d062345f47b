"""A document together with the frames in it that may be read."""

from collections.abc import Callable

import anyio

from bridge.browser import timing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.frames import Frames
from bridge.outcomes.types import PageView


class ReadableFrames:
    def __init__(self, frames: Frames, allows: Callable[[str], bool]) -> None:
        self._frames, self._allows = frames, allows

    def children(self, document: Document) -> list[Document]:
        frames, frame = self._frames, self._frames.frame_of(document)
        return [each for each in frames.documents() if frames.frame_of(each).parent is frame]

    def may_read(self, framed: Document) -> bool:
        """Whether a frame of a readable document is readable. A blank one with no origin holds its parent's text."""
        if not framed.version:
            return False
        return self._allows(framed.origin) if framed.origin else framed.url.startswith("about:")

    def readable(self, document: Document) -> list[Document]:
        """The document, then its readable frames. Frames inside one that may not be read are left out with it."""
        return [document, *(each for child in self._open(document) for each in self.readable(child))]

    async def read(self, document: Document, offset: int, length: int, *, links: bool) -> PageView | None:
        framed = await self._framed(document, links=links) if length else {}
        return await document.read(offset, length, links, framed)

    def _open(self, document: Document) -> list[Document]:
        return [child for child in self.children(document) if self.may_read(child)]

    async def _framed(self, document: Document, *, links: bool) -> dict[Document, str]:
        texts: dict[Document, str] = {}

        async def read(child: Document) -> None:
            inner = await self._framed(child, links=links)
            text = await child.try_ask(timing.REPLY, "readFrame", links, list(inner.values()), frames=list(inner))
            if not child.lost:
                texts[child] = "(This frame is not responding.)" if text is None else text

        async with anyio.create_task_group() as reading:
            for child in self._open(document):
                reading.start_soon(read, child)
        return texts
