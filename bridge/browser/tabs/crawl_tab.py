"""A tab of its own for a crawl, which loads no document that the crawl refuses, and no download."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import anyio
from playwright.async_api import CDPSession, Error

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


Reason = TypeVar("Reason")
"""The crawl's own type for why it refuses a document."""


@dataclass(frozen=True)
class DocumentRequest:
    """A document that the tab is about to load. A crawl is asked again if the response turns out to be a download."""

    url: str
    method: str
    in_main_frame: bool
    is_download: bool


@dataclass(frozen=True)
class Stopped(Generic[Reason]):
    """The tab was kept from going to `url`."""

    url: str
    reason: Reason


class CrawlTab(Generic[Reason]):
    def __init__(self, site: Site, refuses: Callable[[DocumentRequest], Reason | None]) -> None:
        self._site, self._refuses = site, refuses
        self._tab: Tab | None = None
        self._stopped: Stopped[Reason] | None = None

    async def visit(self, url: str) -> TabHandle | Stopped[Reason] | Unreachable:
        """Returns once the page is idle. Each URL is loaded afresh, so that nothing of the last route remains."""
        if self._tab and "#" in url + self._tab.url and self._tab.url.partition("#")[0] == url.partition("#")[0]:
            await self.close()
        if self._tab and not (self._tab.usable and await self._tab.responds()):
            await self.close()
        tab = self._tab = self._tab or await self._open()
        self._stopped, before = None, tab.frames.main.document
        deadline = anyio.current_time() + timing.CRAWLED_PAGE
        await navigation.go(tab, navigation.Destination(url), deadline, read=False)
        if not tab.failure and tab.ready:
            await wait_until_idle(tab)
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
            tab.end("frozen")  # A frozen tab is closed even in the user's own Chrome.
            with best_effort(timing.WORK):
                await tab.page.close()

    async def _open(self) -> Tab:
        site = self._site
        with anyio.move_on_after(timing.OPENING):
            while not site.tabs:  # The last page may have taken the browser with it.
                site.wake()
                await anyio.sleep(timing.POLL)
        try:
            services = site.tabs[0].site
            tab = services.adopt(await services.context.new_page())
            await tab.signal.until(lambda: tab.attached or tab.ended)
            tab.dialogs.unattended = True
            # Playwright switches the popup blocker off, so popups are blocked here.
            await tab.page.add_init_script("window.open = () => null")
            # A CDP session has one set of Fetch patterns, and the tab's own may be in use for passwords.
            session = await tab.page.context.new_cdp_session(tab.page)
            top = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
            listen(
                tab.tasks,
                session,
                "Fetch.requestPaused",
                lambda e: tab.tasks.start_soon(self._on_request_paused, session, top, e),
            )
            await session.send("Fetch.enable", {"patterns": _DOCUMENTS})
            # Requests that a service worker makes for the tab would not be intercepted.
            await session.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
            await session.send("Network.setBypassServiceWorker", {"bypass": True})
        except (Error, IndexError, TimeoutError) as error:
            raise BrowserError(f"no tab could be opened for the crawl: {site.failure or summary(error)}") from None
        return tab

    async def _on_request_paused(self, session: CDPSession, top: str, event: Any) -> None:
        request, paused = event["request"], {"requestId": event["requestId"]}
        url = request["url"] + request.get("urlFragment", "")
        is_response = "responseStatusCode" in event or "responseErrorReason" in event
        document = DocumentRequest(url, request["method"], event["frameId"] == top, is_response and _is_file(event))
        reason = self._refuses(document) if document.is_download or not is_response else None
        if reason is not None and document.in_main_frame:
            self._stopped = Stopped(url, reason)
        with suppress(Error):
            if reason is not None:
                await session.send("Fetch.failRequest", paused | {"errorReason": "Aborted"})
            else:
                await session.send("Fetch.continueRequest", paused)


async def wait_until_idle(tab: Tab) -> None:
    """Waits for a single-page app's route, whose tools and links come only after a request or two."""
    with suppress(Error):
        await tab.page.wait_for_load_state("networkidle", timeout=timing.NETWORK_AT_REST * 1000)
    if document := tab.frames.main.document:
        await tab.caught_up(document, await document.try_ask(timing.WORK, "whenAtRest") or 0)
    await tab.arrived(anyio.current_time() + timing.WORK)


def _is_file(response: Any) -> bool:
    headers = {each["name"].lower(): each["value"].lower() for each in response.get("responseHeaders", ())}
    is_page = "html" in headers.get("content-type", "html") and "attachment" not in headers.get(
        "content-disposition", ""
    )
    return 200 <= response.get("responseStatusCode", 0) < 300 and not is_page
