"""Looking into a site's pages for their author: what crawls, `doctor`, suites and manifests need of a tab."""

from collections.abc import Callable

from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.tabs import crawl_tab, links, page_errors, published_files
from bridge.browser.tabs.crawl_tab import CrawlTab, DocumentRequest, Reason
from bridge.browser.tabs.handles import SiteHandle, TabHandle
from bridge.browser.tabs.links import Link
from bridge.browser.tabs.site import as_site, as_tab
from bridge.outcomes.page_errors import PageError


class Inspection:
    def __init__(self, changed: Signal) -> None:
        """`changed` fires at every change to a site or a tab."""
        self.records_errors = False
        """Set this before a tab opens, for `page_errors` to cover that tab from its first script on."""
        self._changed = changed

    async def page_errors(self, handle: TabHandle, since: int | None = None) -> list[PageError]:
        """The distinct errors, oldest first: of the current documents, or all since an `error_mark` (0 for all)."""
        tab, self.records_errors = as_tab(handle), True
        if tab.usable and not tab.dialogs.await_answer:
            await tab.errors.catch_up()
        return tab.errors.read(since)

    async def error_mark(self, tab: TabHandle) -> int:
        """A mark of the present moment to give `page_errors` as `since`. It is valid for other tabs too."""
        await self.page_errors(tab)
        return page_errors.now()

    async def supplied(self, handle: TabHandle) -> frozenset[str]:
        """The names of what the tab's pages rely on, and only our page scripts supply."""
        tab, names = as_tab(handle), set[str]()
        if tab.allowed and not tab.dialogs.await_answer and (main := tab.frames.main.document):
            for document in tab.readable_frames.readable(main):
                names.update(await document.try_ask(timing.REPLY, "suppliedFeatures") or ())
        return frozenset(names)

    async def links(self, tab: TabHandle) -> list[Link]:
        return await links.read(as_tab(tab))

    async def wait_until_idle(self, tab: TabHandle) -> None:
        """Waits, briefly, for the tools and links that a page adds after it has loaded."""
        await crawl_tab.wait_until_idle(as_tab(tab))

    def crawl_tab(self, site: SiteHandle, refuses: Callable[[DocumentRequest], Reason | None]) -> CrawlTab[Reason]:
        """A separate tab to crawl in, since the site's own may be a person's. Close it after the last visit."""
        return CrawlTab(as_site(site), refuses)

    def refuse_writes(self, site: SiteHandle) -> None:
        """Call this before the site opens."""
        as_site(site).gate.refuse_every_write()

    def refused_writes(self, site: SiteHandle) -> list[str]:
        """The addresses that its pages have tried to write to since `refuse_writes`."""
        return list(as_site(site).gate.refused_outright or ())

    async def published_file(self, site: SiteHandle, path: str, most: int) -> tuple[str, str] | None:
        """The URL and text of a file on the origin that the site's tab is on, cut soon after `most` bytes."""
        return await published_files.read(as_site(site), self._changed, path, most)

    def browser_version(self, tab: TabHandle) -> str:
        return as_tab(tab).site.context.version

    async def discard(self, handle: TabHandle) -> None:
        """Closes a tab that the bridge opened only to look at, even in the user's own Chrome."""
        tab = as_tab(handle)
        await tab.site.context.discard(tab.page)
