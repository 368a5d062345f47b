"""What a look at one page, or a crawl of many, has found."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from bridge.authoring.crawl.links import Skip
from bridge.base import limits
from bridge.base.origins import origin_of
from bridge.browser import Link
from bridge.catalog.catalog import Catalog, Entry
from bridge.catalog.manifest import Manifest
from bridge.outcomes import wording
from bridge.outcomes.page_errors import PageError
from bridge.outcomes.types import PageView, Place

_EXAMPLES = 5


@dataclass(frozen=True)
class Visit:
    asked: str
    place: Place
    catalog: Catalog = field(default_factory=Catalog)
    errors: tuple[PageError, ...] = ()
    links: tuple[Link, ...] = ()
    supplied: frozenset[str] = frozenset()
    """What the page relies on that only tabbridge supplies."""

    @property
    def url(self) -> str:
        return self.place.url if isinstance(self.place, PageView) else self.asked

    @property
    def loaded(self) -> bool:
        return isinstance(self.place, PageView) and self.place.status < 400


@dataclass
class Survey:
    visits: list[Visit]
    """The visit to the start page comes first."""
    manifest: Manifest | None = None
    skipped: dict[str, Skip] = field(default_factory=dict)
    left: list[str] = field(default_factory=list)
    signed_out_at: str = ""
    signed_in: bool = False
    """Whether some pages were loaded with the sign-in."""
    refused_writes: list[str] = field(default_factory=list)

    def short(self, url: str) -> str:
        """Without the origin, if that is the site's."""
        origin = origin_of(self.visits[0].url)
        return url.removeprefix(origin) if url.startswith(f"{origin}/") else url

    def tools(self) -> list[tuple[Entry, list[str]]]:
        """Each as it was first seen, with its pages. One name is two tools only if they take different arguments."""
        found: dict[tuple[str, ...], tuple[Entry, list[str]]] = {}
        for visit in self.visits:
            for entry in visit.catalog.offered.values():
                key = (entry.name, entry.offer.tool.kind, *sorted(entry.listing["inputSchema"]["properties"]))
                # A site that answers every path with its app may say 404, and still have tools there.
                if key not in found or visit.loaded:
                    found.setdefault(key, (entry, []))[1].append(visit.url)
        return list(found.values())

    def unseen_hints(self) -> list[str]:
        seen = {entry.offer.tool.name for visit in self.visits for entry in visit.catalog.entries.values()}
        return [name for name in (self.manifest.hints if self.manifest else ()) if name not in seen]

    def summary(self) -> str:
        tools = len({entry.name for entry, _ in self.tools()})
        return f"Visited {counted(len(self.visits), 'page')} and found {counted(tools, 'tool')}."

    def remarks(self) -> list[str]:
        """What the list of tools does not say for itself."""
        catalogs = [visit.catalog for visit in self.visits]
        unusable = {name: why for catalog in catalogs for name, why in catalog.unusable.items()}
        hidden = {name for catalog in catalogs for name in catalog.entries if name not in catalog.offered}
        lines = [wording.unusable(name, why) for name, why in list(unusable.items())[:20]]
        lines += [wording.withheld(len(hidden))] if hidden else []
        if len({entry.name for entry, _ in self.tools()}) > limits.REMEMBERED_TOOLS:
            lines.append(f"A profile remembers only the first {limits.REMEMBERED_TOOLS} of them.")
        return lines

    def omissions(self) -> list[str]:
        lines = []
        for reason in Skip:
            if urls := [url for url, why in self.skipped.items() if why is reason]:
                shown = [origin_of(url) for url in urls] if reason is Skip.ELSEWHERE else urls
                lines.append(f"Skipped {counted(len(urls), 'link')} ({reason}): {self.some(shown)}")
        if Skip.SIGN_IN in self.skipped.values():
            lines.append("Links are followed with no sign-in. To load a page with yours, add --signed-in PAGE.")
        if self.refused_writes:
            lines.append(f"Refused the pages' own writes, which a tool may depend on: {self.some(self.refused_writes)}")
        if self.left:
            more = "" if self.signed_out_at else " Raise --crawl to go on."
            lines.append(f"{counted(len(self.left), 'page')} not visited: {self.some(self.left)}.{more}")
        return lines

    def signed_out(self) -> str:
        why = "it is signed out" if self.signed_in else "it follows links with no sign-in"
        return f"The crawl stopped at {self.some([self.signed_out_at])}, because {why}."

    def way_to_sign_in(self, login: str) -> str:
        return f"Run: {login}" if self.signed_in else "Name each page to load with your sign-in: --signed-in PAGE"

    def trouble(self, visit: Visit) -> str:
        """Why a linked page has no tools, unless it simply has none."""
        place = visit.place
        if visit.catalog.entries or (visit.loaded and all(error.third_party for error in visit.errors)):
            return ""
        if isinstance(place, PageView) and visit.loaded:
            return f"{self.short(visit.url)} has no tools. {wording.page_errors(visit.errors)}"
        return wording.why_no_tools(place)

    def some(self, urls: list[str]) -> str:
        """Lists a few URLs without their queries, since the query of a link that acts may hold a token."""
        bare = (urlsplit(url)._replace(query="…" if urlsplit(url).query else "").geturl() for url in urls)
        shown = list(dict.fromkeys(self.short(url)[:200] for url in bare))
        return ", ".join(shown[:_EXAMPLES]) + (f" and {len(shown) - _EXAMPLES} more" if len(shown) > _EXAMPLES else "")


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
