"""Looking at a site's start page, and at the pages that it links to. No tool is called and nothing is clicked."""

from collections.abc import Callable

from bridge.authoring.crawl.frontier import Frontier, page_key
from bridge.authoring.crawl.links import Skip
from bridge.authoring.crawl.survey import Survey, Visit
from bridge.base import origins
from bridge.base.errors import BridgeError
from bridge.browser import DocumentRequest, Link, Stopped, TabHandle
from bridge.outcomes.types import Away, PageView, Unreachable
from bridge.workspace.live_catalog import LiveCatalog
from bridge.workspace.manifests import read_manifest


async def survey(live: LiveCatalog, pages: int | None, progress: Callable[[str], None] = lambda _: None) -> Survey:
    """Surveys the catalog's only site. Without `pages`, it looks only at the start page as it is now."""
    site = live.sites.all[0]
    if not site.tabs:
        raise BridgeError("the tab did not stay open; the page may be crashing the browser")
    tab = site.tabs[0]
    if pages and tab.ready:
        await live.sites.inspection.wait_until_idle(tab)
    found = Survey([await _inspect(live, tab, site.plan.url)])
    if isinstance(found.visits[0].place, PageView):
        found.manifest = await read_manifest(live.sites, site)
    if pages and _is_sent_to_sign_in(found.visits[0]):
        found.signed_out_at = site.plan.url
    elif pages and isinstance(found.visits[0].place, PageView):
        await _Crawl(live, found).run(pages, progress)
        # The page to send an agent to is the first that had the tool.
        for visit in reversed([each for each in found.visits if each.loaded]):
            live.remember(site.plan, [entry.offer.tool for entry in visit.catalog.entries.values()], visit.url)
    return found


class _Crawl:
    def __init__(self, live: LiveCatalog, found: Survey) -> None:
        self._live, self._found, self._start = live, found, found.visits[0]
        self._frontier = Frontier(self._start.url, self._is_own)
        self._frontier.see(self._start.asked)
        self._tab = live.sites.inspection.crawl_tab(live.sites.all[0], self._refuses)

    async def run(self, pages: int, progress: Callable[[str], None]) -> None:
        found, frontier = self._found, self._frontier
        frontier.add(map(Link, found.manifest.pages if found.manifest else ()))
        frontier.add(self._start.links)
        try:
            for _ in range(pages - 1):
                if found.signed_out_at or (url := frontier.take()) is None:
                    break
                progress(url)
                await self._follow(url)
        finally:
            await self._tab.close()
        found.skipped, found.left = frontier.skipped, frontier.left

    async def _follow(self, url: str) -> None:
        visit, frontier = await self._visit(url), self._frontier
        if self._suggests_signed_out(visit) and await self._has_been_signed_out():
            self._found.signed_out_at = url
        elif _is_sent_to_sign_in(visit):
            frontier.skipped[url] = Skip.SIGN_IN
        elif isinstance(visit, Stopped):
            frontier.skipped[url] = visit.reason
        elif page_key(visit.url) == page_key(url) or frontier.see(visit.url):
            self._found.visits.append(visit)
            frontier.add(visit.links)

    async def _visit(self, url: str) -> Visit | Stopped[Skip]:
        reached = await self._tab.visit(url)
        if isinstance(reached, Stopped):
            return reached
        return Visit(url, reached) if isinstance(reached, Unreachable) else await _inspect(self._live, reached, url)

    def _suggests_signed_out(self, visit: Visit | Stopped[Skip]) -> bool:
        return self._demands_sign_in(visit) or (
            _lacks_sign_out(visit) and not all(map(_lacks_sign_out, self._opened()))
        )

    def _demands_sign_in(self, visit: Visit | Stopped[Skip]) -> bool:
        return _is_sent_to_sign_in(visit) or (_asks_password(visit) and not _asks_password(self._start))

    def _opened(self) -> list[Visit]:
        return [each for each in self._found.visits if each.loaded and not self._demands_sign_in(each)]

    async def _has_been_signed_out(self) -> bool:
        """Whether a page that opened before now wants a sign-in. A new page may want one that the crawl never had."""
        opened = self._opened()
        signed_in = [each for each in opened if not _lacks_sign_out(each)]
        for before in {each.url: each for each in signed_in[-1:] or opened[:1] + opened[-1:]}.values():
            now = await self._visit(before.url)
            if self._demands_sign_in(now) or (signed_in and _lacks_sign_out(now)):
                return True
        return False

    def _refuses(self, request: DocumentRequest) -> Skip | None:
        if request.is_download:
            return Skip.DOWNLOAD
        reason = self._refuses_url(request.url) or (None if request.method == "GET" else Skip.ACTS)
        # A frame is part of its page whatever its origin, so it is refused only if loading it could do harm.
        return reason if request.in_main_frame or reason in (Skip.SIGNS_OUT, Skip.DELETES, Skip.DOWNLOAD) else None

    def _refuses_url(self, url: str) -> Skip | None:
        reason = self._frontier.refuses(url)
        # A sign-in page's query has a token, or the address of the page that sent the tab there.
        is_sign_in = reason is Skip.ACTS and origins.is_sign_in_page(url)
        return None if url == self._start.url or is_sign_in else reason

    def _is_own(self, url: str) -> bool:
        if self._start.url.startswith("file:"):
            return url.startswith("file:") and self._live.permissions.allows(url)
        return origins.origin_of(url) == origins.origin_of(self._start.url)


async def _inspect(live: LiveCatalog, tab: TabHandle, asked: str) -> Visit:
    sites = live.sites
    if not isinstance(place := await sites.read(tab), PageView):
        return Visit(asked, place, live.catalog_of(tab))
    errors, found = await sites.inspection.page_errors(tab), await sites.inspection.links(tab)
    return Visit(asked, place, live.catalog_of(tab), tuple(errors), tuple(found))


def _is_sent_to_sign_in(visit: Visit | Stopped[Skip]) -> bool:
    if isinstance(visit, Stopped):
        return visit.reason is Skip.ELSEWHERE and origins.looks_like_sign_in(visit.url)
    if not isinstance(place := visit.place, PageView):
        return isinstance(place, Away) and place.signs_in
    signs_in = origins.is_sign_in_page(place.url) or (place.asks_password and not visit.catalog.entries)
    moved = page_key(place.url).rstrip("/") != page_key(visit.asked).rstrip("/")
    return place.status == 401 or (signs_in and moved and not origins.is_sign_in_page(visit.asked))


def _asks_password(visit: Visit | Stopped[Skip]) -> bool:
    return isinstance(visit, Visit) and isinstance(visit.place, PageView) and visit.place.asks_password


def _lacks_sign_out(visit: Visit | Stopped[Skip]) -> bool:
    return isinstance(visit, Visit) and visit.loaded and not visit.offers_sign_out
