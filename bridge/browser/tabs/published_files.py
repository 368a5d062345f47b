"""Reading a file that a site publishes. The tab asks for it, so that its sign-in, proxy and certificates hold."""

import json
from contextlib import suppress

import anyio
from playwright.async_api import Error

from bridge.base.origins import origin_of
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.site import Site
from bridge.page import scripts

_PAGES_PASSED = 5


async def read(site: Site, changed: Signal, path: str, most: int) -> tuple[str, str] | None:
    """Returns the file's URL and its text, which may be empty. None if the site has no page to fetch from."""
    for _ in range(_PAGES_PASSED):
        await changed.until(lambda: _document(site) or not site.awaited, timing.OPENING)
        if (document := _document(site)) is None or not document.url.startswith("http"):
            break
        url = origin_of(document.url) + path
        with suppress(Error), anyio.move_on_after(timing.SLOW_WORK):
            return url, await _fetch(document, url, most)
        if not await changed.until(lambda: document.lost, timing.NEXT_EVENT):
            break
    return None


async def _fetch(document: Document, url: str, most: int) -> str:
    world = {"frameId": document.frame_id, "worldName": "tabbridge-file", "contentSecurityPolicy": "connect-src *"}
    request = {
        "expression": f"{scripts.PUBLISHED_FILE}(...{json.dumps([url, most])})",
        "contextId": (await document.session.send("Page.createIsolatedWorld", world))["executionContextId"],
        "awaitPromise": True,
    }
    return str((await document.session.send("Runtime.evaluate", request))["result"].get("value", ""))


def _document(site: Site) -> Document | None:
    tab = next(iter(site.tabs), None)
    if tab is None or not tab.allowed or origin_of(tab.url) in tab.site.permissions.shared.on_trial:
        return None
    document = tab.frames.main.document
    return document if document and document.version and not document.lost else None
