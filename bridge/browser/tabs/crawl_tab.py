"""A tab of its own for a crawl, which loads no document that the crawl refuses, and no download."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import anyio
from playwright.async_api import CDPSession, Error

from bridge.authoring.crawl.links import Link, Skip
from bridge.base import limits
from bridge.base.errors import BrowserError
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.failures import best_effort, summary
from bridge.browser.tabs import navigation
from bridge.browser.tabs.handles import TabHandle
from bridge.browser.tabs.site import Site
from bridge.browser.tabs.tab import Tab
from bridge.outcomes.types import Unreachable

_DOCUMENTS = [{"resourceType": "Document", "requestStage": stage} for stage in ("Request", "Response")]


@dataclass(frozen=True)
class Stopped:
    """The tab was kept from going to `url`."""

    url: str
    reason: Skip


class CrawlTab:
    def __init__(self, site: Site, refuses: Callable[[str], Skip | None]) -> None:
        self._site, self._refuses = site, refuses
        self._tab: Tab | None = None
        self._stopped: Stopped | None = None

    async def visit(self, url: str) -> TabHandle | Stopped | Unreachable:
        """Returns with the page at rest. Each is loaded afresh, so that it has nothing of the route before it."""
        if self._tab and "#" in url + self._tab.url and self._tab.url.partition("#")[0] == url.partition("#")[0]:
            await self.close()
        if self._tab and not (self._tab.usable and await self._tab.responds()):
            await self.close()
        tab = self._tab = self._tab or await self._open()
        self._stopped, before = None, tab.frames.main.document
        deadline = anyio.current_time() + timing.CRAWLED_PAGE
        await navigation.go(tab, navigation.Destination(url), deadline, read=False)
        if not tab.failure and tab.ready:
            await come_to_rest(tab)
        main = tab.frames.main
        # A page that has tools is worth having, though it then tried to go somewhere.
        if self._stopped and (main.document is before or not tab.has_tools):
            return self._stopped
        if not (tab.failure or tab.ended or main.departure or main.document is before) and await tab.responds():
            return tab
        await self.close()
        return Unreachable(url, tab.failure or "it did not finish loading, or stopped responding")

    async def close(self) -> None:
        tab, self._tab = self._tab, None
        if tab:
            tab.end("frozen")  # Which closes it even in the user's own Chrome.
            with best_effort(timing.WORK):
                await tab.page.close()

    async def _open(self) -> Tab:
        site = self._site
        with anyio.move_on_after(timing.OPENING):
            while not site.tabs:  # The last page may have taken the browser with it.
                site.wake()
                await anyio.sleep(timing.POLL)
        try:
            around = site.tabs[0].around
            tab = around.adopt(await around.context.new_page())
            await tab.signal.until(lambda: tab.attached or tab.ended)
            tab.dialogs.unattended = True
            # As a person's browser would, whose popup blocker Playwright switches off.
            await tab.page.add_init_script("window.open = () => null")
            # A session has one set of patterns, and the tab's own may be answering for passwords.
            session = await tab.page.context.new_cdp_session(tab.page)
            top = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
            listen(
                tab.tasks, session, "Fetch.requestPaused", lambda e: tab.tasks.start_soon(self._pass, session, top, e)
            )
            await session.send("Fetch.enable", {"patterns": _DOCUMENTS})
            # What a service worker fetches for the tab would not come by here.
            await session.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
            await session.send("Network.setBypassServiceWorker", {"bypass": True})
        except (Error, IndexError, TimeoutError) as error:
            raise BrowserError(f"no tab could be opened for the crawl: {site.failure or summary(error)}") from None
        return tab

    async def _pass(self, session: CDPSession, top: str, event: Any) -> None:
        request, paused = event["request"], {"requestId": event["requestId"]}
        url = request["url"] + request.get("urlFragment", "")
        if "responseStatusCode" in event or "responseErrorReason" in event:
            reason = Skip.DOWNLOAD if _is_file(event) else None
        else:
            reason = self._refuses(url) or (None if request["method"] == "GET" else Skip.ACTS)
        if event["frameId"] != top:  # A frame is a part of the page, wherever it is from.
            reason = reason if reason in (Skip.SIGNS_OUT, Skip.DELETES, Skip.DOWNLOAD) else None
        elif reason:
            self._stopped = Stopped(url, reason)
        with suppress(Error):
            if reason:
                await session.send("Fetch.failRequest", paused | {"errorReason": "Aborted"})
            else:
                await session.send("Fetch.continueRequest", paused)


async def come_to_rest(tab: Tab) -> None:
    """A single-page app has its frame's tools at once, and its route's tools and links only after a request or two."""
    with suppress(Error):
        await tab.page.wait_for_load_state("networkidle", timeout=timing.NETWORK_AT_REST * 1000)
    if document := tab.frames.main.document:
        await tab.caught_up(document, await document.try_ask(timing.WORK, "whenAtRest") or 0)
    await tab.arrived(anyio.current_time() + timing.WORK)


async def links(tab: Tab) -> list[Link]:
    found = []
    for document in tab.documents:
        if document.version and tab.around.permissions.allows(tab.frames.owner_url(document)):
            told = await document.try_ask(timing.WORK, "pageLinks", limits.CRAWL_LINKS) or []
            found += [Link(**each | {"attributes": tuple(each["attributes"])}) for each in told]
    return found


def _is_file(response: Any) -> bool:
    headers = {each["name"].lower(): each["value"].lower() for each in response.get("responseHeaders", ())}
    is_page = "html" in headers.get("content-type", "html") and "attachment" not in headers.get(
        "content-disposition", ""
    )
    return 200 <= response.get("responseStatusCode", 0) < 300 and not is_page
