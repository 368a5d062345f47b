"""The pages that a crawl knows of, and which to visit next."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from bridge.authoring.crawl import links
from bridge.authoring.crawl.links import Skip
from bridge.base import limits
from bridge.browser import Link

_TRACKING = re.compile(r"(utm_\w+|gclid|fbclid)=")


class Frontier:
    def __init__(self, start: str, is_own: Callable[[str], bool]) -> None:
        self.skipped: dict[str, Skip] = {}
        self._is_own = is_own
        self._waiting: dict[str, str] = {}
        self._seen: set[str] = set()
        self._banned: set[str] = set()
        self._shapes, self._folders = Counter[str](), Counter[str]()
        self._home = _shape(start)[0].partition("?")[0] + "/"
        self.see(start)

    @property
    def left(self) -> list[str]:
        return list(self._waiting.values())

    def add(self, found: Iterable[Link]) -> None:
        for link in found:
            key = page_key(link.url)
            if key in self._seen or key in self._banned:
                continue
            reason = links.of_link(link) if self._is_own(link.url) else Skip.ELSEWHERE
            if reason is Skip.DELETES:  # Another link to the same URL may be an icon with no text.
                self._banned.add(key)
                self._waiting.pop(key, None)
            if reason and key not in self._waiting and len(self.skipped) < limits.CRAWL_LINKS:
                self.skipped[key] = reason
            elif not reason and self._has_room(link.url):
                self._waiting.setdefault(key, link.url)
                self.skipped.pop(key, None)

    def refuses(self, url: str) -> Skip | None:
        """Why a URL that a page redirects to may not be loaded, if there is a reason."""
        if not self._is_own(url):
            return Skip.ELSEWHERE
        return self.skipped.get(page_key(url), Skip.ACTS) if page_key(url) in self._banned else links.of_url(url)

    def take(self) -> str | None:
        """The page that is least like those visited, and of those the first found."""
        if url := min(self._waiting.values(), key=self._likeness, default=None):
            self.see(url)
        return url

    def see(self, url: str) -> bool:
        """Marks the page as visited, and returns whether it is new."""
        if (key := page_key(url)) in self._seen:
            return False
        self._seen.add(key)
        self._waiting.pop(key, None)
        self.skipped.pop(key, None)
        shape, folder = _shape(url)
        self._shapes[shape] += 1
        self._folders[folder] += 1
        return True

    def _likeness(self, url: str) -> tuple[int, int]:
        shape, folder = _shape(url)
        # Pages beside or above the start page are the site's sections. Those in one folder below are mostly of a kind.
        return self._shapes[shape], 0 if self._home.startswith(folder) else self._folders[folder]

    def _has_room(self, url: str) -> bool:
        """The last tenth is kept for new kinds of page."""
        share = len(self._waiting) / limits.CRAWL_LINKS
        return share < 0.9 or (share < 1 and self._likeness(url) == (0, 0))


def page_key(url: str) -> str:
    """A key that is the same for every address of one page."""
    parts = urlsplit(url)
    query = "&".join(sorted(each for each in parts.query.split("&") if each and not _TRACKING.match(each)))
    fragment = "" if parts.fragment in ("/", "!/") else parts.fragment
    return parts._replace(path=re.sub(r"/index\.html?$", "/", parts.path), query=query, fragment=fragment).geturl()


@lru_cache(2 * limits.CRAWL_LINKS)
def _shape(url: str) -> tuple[str, str]:
    """Its path and route with no numbers and no values, and the folder that this is in."""
    parts = urlsplit(page_key(url))
    route, _, route_query = parts.fragment.lstrip("!").partition("?")
    path = "".join(
        "/*" if re.search(r"\d", each) else f"/{each}" for each in f"{parts.path}/{route}".split("/") if each
    )
    keys = sorted({each.partition("=")[0] for each in f"{parts.query}&{route_query}".split("&") if each})
    return (f"{path}?{'&'.join(keys)}", f"{path}?") if keys else (path, path.rpartition("/")[0] + "/")
