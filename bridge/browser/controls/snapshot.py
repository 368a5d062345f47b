"""Playwright's accessibility snapshot of a tab, without what may not be read, and the elements that it names."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any

import anyio
from playwright.async_api import ElementHandle, Error, Frame

from bridge.base.origins import origin_of
from bridge.browser import timing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.elements import Element, Node, without_secrets
from bridge.browser.tabs.tab import Tab

# Playwright numbers each document's elements from 1. Ours never come to mean an element of another page or tab.
_NUMBERS = count(1)


async def take(tab: Tab) -> list[Node] | None:
    """None if the page did not answer, or moved meanwhile."""
    if (main := tab.frames.main.document) is None or not tab.allowed:
        return None
    url, frames = tab.url, {frame: frame.url for frame in tab.page.frames}
    try:
        with anyio.fail_after(timing.SLOW_WORK):
            secrets = await _secrets(tab, main)
            tree = await _tree(tab)
            secrets |= await _secrets(tab, main)
            nodes = [without_secrets(Node.parse(each), secrets) for each in tree]
            for node in _walk(nodes):
                if node.role == "iframe" and not await _may_read(tab, node.ref, frames):
                    node.children, node.text, node.ref = [], "(not shown: not loaded, or not on an allowed origin)", ""
    except (Error, TimeoutError):
        return None
    if main.lost or tab.url != url:
        return None
    known, main.elements = {element: ref for ref, element in main.elements.items()}, {}
    for node in _walk(nodes):
        if node.ref:
            element = Element(node.ref, node.role, node.name, url)
            node.ref = known.get(element) or f"e{next(_NUMBERS)}"
            main.elements[node.ref] = element
    return nodes


async def handle_of(tab: Tab, playwright_ref: str) -> ElementHandle | None:
    """Raises Playwright's Error."""
    locator = tab.page.locator(f"aria-ref={playwright_ref}")
    return await locator.element_handle(timeout=timing.REPLY * 1000) if await locator.count() else None


def _walk(nodes: list[Node]) -> Iterator[Node]:
    """A node's children are looked up after it has been yielded."""
    for node in nodes:
        yield node
        yield from _walk(node.children)


async def _tree(tab: Tab) -> Any:
    """Playwright (1.66) spends all of its time on a lazy frame that has not loaded, and then gives the rest."""
    if not all(frame.url for frame in tab.page.frames):
        with suppress(Error):
            return await tab.page.aria_snapshot_json(mode="ai", timeout=timing.CATCH_UP * 1000)
    return await tab.page.aria_snapshot_json(mode="ai", timeout=timing.WORK * 1000)


async def _secrets(tab: Tab, main: Document) -> set[str]:
    """Waits for frames that have only just come, since Playwright will look into them too."""
    frames = tab.frames
    await tab.signal.until(
        lambda: not frames.attaching and all(each.version for each in frames.documents() if origin_of(each.url)),
        timing.CATCH_UP,
    )
    found: list[Any] = [await document.ask("secretValues") for document in tab.readable_frames.readable(main)]
    return {value for values in found for value in values}


async def _may_read(tab: Tab, ref: str, before: dict[Frame, str]) -> bool:
    if not ref or (owner := await handle_of(tab, ref)) is None:
        return False
    try:
        frame = await owner.content_frame()
        if frame is None or not frame.url or before.get(frame) != frame.url:
            return False
        if frame.url == "about:blank":  # It has the origin of whoever sent it there.
            return bool(await owner.evaluate("frame => !!frame.contentDocument"))
        return frame.url == "about:srcdoc" or tab.site.permissions.allows(frame.url)
    finally:
        await owner.dispose()
