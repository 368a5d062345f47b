"""Looking at a site's pages. No tool is called, nothing is clicked, and what a page tries to write is refused.

Loading a link can act, and nothing in a link says reliably whether it does. So links are followed only in a browser
context that has no sign-in, and only from pages that were loaded there: a signed-in page's link may hold a token.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from urllib.parse import urljoin

from bridge.authoring.crawl.frontier import Frontier, page_key
from bridge.authoring.crawl.links import Skip
from bridge.authoring.crawl.survey import Survey, Visit
from bridge.base import origins, url_credentials
from bridge.base.errors import BridgeError, UsageError
from bridge.browser import DocumentRequest, Link, Stopped, TabHandle
from bridge.catalog.catalog import Sighting
from bridge.config.settings import DEFAULT, Settings
from bridge.outcomes.types import Away, PageView, Unreachable
from bridge.runtime.fresh_bridges import fresh_bridges
from bridge.workspace.live_catalog import LiveCatalog
from bridge.workspace.manifests import read_manifest
from bridge.workspace.planning import Planner
from bridge.workspace.remembered_tools import RememberedTools

Progress = Callable[[str], None]


async def look_at_start_page(live: LiveCatalog, *, once_idle: bool = False) -> Survey:
    """For the catalog's only site."""
    site = live.sites.all[0]
    if not site.tabs:
        raise BridgeError("the tab did not stay open; the page may be crashing the browser")
    tab = site.tabs[0]
    if once_idle and tab.ready:
        await live.sites.inspection.wait_until_idle(tab)
    found = Survey([await _inspect(live, tab, site.plan.url)])
    if isinstance(found.visits[0].place, PageView):
        found.manifest = await read_manifest(live.sites, site)
    return found


async def crawl(settings: Settings, most: int, signed_in_pages: Sequence[str], progress: Progress) -> Survey:
    """Visits at most `most` pages with no sign-in. With `signed_in_pages`, also those and the start page with it."""
    named = [_address_of(page, settings.urls[0]) for page in signed_in_pages]
    async with _surveying(_without_sign_in(settings)) as (live, found):
        if _is_sent_to_sign_in(found.visits[0]):
            found.signed_out_at = found.visits[0].asked
        elif isinstance(found.visits[0].place, PageView):
            await _follow_links(live, found, most, progress)
    if named:
        async with _surveying(settings) as (live, signed_in):
            await _visit_named(live, signed_in, named, progress)
        found = _joined(signed_in, found)
    _remember(settings, found)
    return found


def _address_of(page: str, start: str) -> str:
    url = urljoin(start, page)
    if origins.origin_of(url) != origins.origin_of(start):
        raise UsageError(f"--signed-in takes a page of {origins.origin_of(start)}, not {url_credentials.masked(page)}")
    return url


def _without_sign_in(settings: Settings) -> Settings:
    urls = [url[:] for url in settings.urls]  # A slice is a plain string, without the login that the URL carries.
    nobody = {"ephemeral": True, "profile": None, "cdp_url": None, "basic_auth_file": None, "urls": urls}
    return settings.model_copy(update=nobody)


@asynccontextmanager
async def _surveying(settings: Settings) -> AsyncIterator[tuple[LiveCatalog, Survey]]:
    async with fresh_bridges(settings) as bridges, bridges.next(refuse_writes=True) as bridge:
        found = await look_at_start_page(live := bridge.live, once_idle=True)
        yield live, found
        found.refused_writes = live.sites.inspection.refused_writes(live.sites.all[0])


async def _follow_links(live: LiveCatalog, found: Survey, most: int, progress: Progress) -> None:
    start = found.visits[0]
    frontier = Frontier(start.url, partial(_is_own, live, start.url))
    frontier.see(start.asked)
    frontier.add(map(Link, found.manifest.pages if found.manifest else ()))
    frontier.add(start.links)

    def refuses(url: str) -> Skip | None:
        reason = frontier.refuses(url)
        # A sign-in page's query has a token, or the address of the page that sent the tab there.
        return None if url == start.url or (reason is Skip.ACTS and origins.is_sign_in_page(url)) else reason

    async with _visiting(live, refuses) as visit_at:
        for _ in range(most - 1):
            if (url := frontier.take()) is None:
                break
            progress(url)
            visit = await visit_at(url)
            if _is_sent_to_sign_in(visit):
                frontier.skipped[url] = Skip.SIGN_IN
            elif isinstance(visit, Stopped):
                frontier.skipped[url] = visit.reason
            elif page_key(visit.url) == page_key(url) or frontier.see(visit.url):
                found.visits.append(visit)
                frontier.add(visit.links)
    found.skipped, found.left = frontier.skipped, frontier.left


async def _visit_named(live: LiveCatalog, found: Survey, urls: Sequence[str], progress: Progress) -> None:
    start = found.visits[0]
    found.signed_in = True
    if _is_sent_to_sign_in(start):
        found.signed_out_at = start.asked
    async with _visiting(live, lambda url: None if live.permissions.allows(url) else Skip.ELSEWHERE) as visit_at:
        for url in {page_key(each): each for each in urls if page_key(each) != page_key(start.asked)}.values():
            if found.signed_out_at:
                found.left.append(url)
                continue
            progress(url)
            visit = await visit_at(url)
            if _is_sent_to_sign_in(visit):
                found.signed_out_at = url
            elif isinstance(visit, Stopped):
                found.skipped[url] = visit.reason
            else:
                found.visits.append(visit)


@asynccontextmanager
async def _visiting(
    live: LiveCatalog, refuses_url: Callable[[str], Skip | None]
) -> AsyncIterator[Callable[[str], Awaitable[Visit | Stopped[Skip]]]]:
    def refuses(request: DocumentRequest) -> Skip | None:
        if request.is_download:
            return Skip.DOWNLOAD
        reason = refuses_url(request.url) or (None if request.method == "GET" else Skip.ACTS)
        # A frame is part of its page whatever its origin, so it is refused only if loading it could do harm.
        return reason if request.in_main_frame or reason in (Skip.DELETES, Skip.DOWNLOAD) else None

    async def visit_at(url: str) -> Visit | Stopped[Skip]:
        reached = await tab.visit(url)
        if isinstance(reached, Stopped):
            return reached
        return Visit(url, reached) if isinstance(reached, Unreachable) else await _inspect(live, reached, url)

    tab = live.sites.inspection.crawl_tab(live.sites.all[0], refuses)
    try:
        yield visit_at
    finally:
        await tab.close()


def _joined(signed_in: Survey, public: Survey) -> Survey:
    """A page that was seen both ways counts as it is with the sign-in."""
    seen = {page_key(visit.asked) for visit in signed_in.visits}
    skipped = {url: why for url, why in public.skipped.items() if page_key(url) not in seen}
    return replace(
        signed_in,
        visits=signed_in.visits + [visit for visit in public.visits if page_key(visit.asked) not in seen],
        skipped=skipped | signed_in.skipped,
        left=signed_in.left + [url for url in public.left if page_key(url) not in seen],
        refused_writes=list(dict.fromkeys(signed_in.refused_writes + public.refused_writes)),
    )


def _remember(settings: Settings, found: Survey) -> None:
    plan = Planner(settings, DEFAULT, settings).plans[0]
    memory = RememberedTools(plan.url, plan.profile)
    # The page to send an agent to is the first that had the tool.
    for visit in reversed([each for each in found.visits if each.loaded]):
        tools = (entry.offer.tool for entry in visit.catalog.entries.values())
        memory.see((tool for tool in tools if tool.source != "form"), Sighting(visit.url))
    if memory.unsaved:
        memory.save()


def _is_own(live: LiveCatalog, start: str, url: str) -> bool:
    if start.startswith("file:"):
        return url.startswith("file:") and live.permissions.allows(url)
    return origins.origin_of(url) == origins.origin_of(start)


async def _inspect(live: LiveCatalog, tab: TabHandle, asked: str) -> Visit:
    sites = live.sites
    if not isinstance(place := await sites.read(tab), PageView):
        return Visit(asked, place, live.catalog_of(tab))
    errors, found = await sites.inspection.page_errors(tab), await sites.inspection.links(tab)
    supplied = await sites.inspection.supplied(tab)
    return Visit(asked, place, live.catalog_of(tab), tuple(errors), tuple(found), supplied)


def _is_sent_to_sign_in(visit: Visit | Stopped[Skip]) -> bool:
    if isinstance(visit, Stopped):
        return visit.reason is Skip.ELSEWHERE and origins.looks_like_sign_in(visit.url)
    if not isinstance(place := visit.place, PageView):
        return isinstance(place, Away) and place.signs_in
    signs_in = origins.is_sign_in_page(place.url) or (place.asks_password and not visit.catalog.entries)
    moved = page_key(place.url).rstrip("/") != page_key(visit.asked).rstrip("/")
    return place.status == 401 or (signs_in and moved and not origins.is_sign_in_page(visit.asked))
