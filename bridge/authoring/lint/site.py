"""What is wrong with a site as a whole: its pages one by one, the crawl of them, and its manifest."""

from collections.abc import Iterator
from dataclasses import replace

from bridge.authoring.crawl.frontier import page_key
from bridge.authoring.crawl.survey import Survey, Visit, counted
from bridge.authoring.lint import page, supplied
from bridge.authoring.lint.page import Finding
from bridge.catalog.manifest import Hint, Manifest
from bridge.catalog.schemas.input import Schema
from bridge.catalog.tools import PageTool
from bridge.outcomes import wording
from bridge.outcomes.types import PageView

_MANIFEST = "manifest"


def of_pages(survey: Survey, login: str) -> Iterator[Finding]:
    """What several pages have in common is said once, for the first."""
    pages: dict[Finding, list[str]] = {}
    site_has_tools = any(visit.catalog.entries for visit in survey.visits)
    for visit in survey.visits:
        is_start = visit is survey.visits[0]
        for finding in dict.fromkeys(_of_visit(visit, login, is_start, needs_tools=is_start and not site_has_tools)):
            pages.setdefault(finding, []).append(visit.url)
    for finding, (first, *others) in pages.items():
        more = f" Also on {survey.some(others)}." if others else ""
        yield replace(finding, text=finding.text + more, page=first)


def of_crawl(survey: Survey, login: str) -> Iterator[Finding]:
    yield Finding("ok", "crawl", survey.summary())
    for line in survey.omissions():
        yield Finding("note", "crawl", line)
    if survey.signed_out_at:
        yield Finding("problem", "crawl", survey.signed_out(), survey.way_to_sign_in(login))


def of_manifest(survey: Survey, *, crawled: bool) -> Iterator[Finding]:
    """Nothing is a problem here, since nothing says what a manifest has to be."""
    if (manifest := survey.manifest) is None:
        return
    if manifest.fault:
        fix = 'Publish JSON such as {"tools": [{"name", "description", "inputSchema", "pages"}]}.'
        yield Finding("warning", _MANIFEST, f"{manifest.url}: {manifest.fault}.", fix)
    if manifest.hints:
        text = f"{manifest.url} names {counted(len(manifest.hints), 'tool')}. Reading it is provisional."
        yield Finding("ok", _MANIFEST, text)
        yield from _of_hints(survey, manifest, crawled)
    for visit in survey.visits:
        if not visit.loaded and visit.asked in manifest.pages:
            text = f"It names the page {survey.short(visit.asked)}, which did not load."
            yield Finding("warning", _MANIFEST, text, "Correct the address there.")


def _of_visit(visit: Visit, login: str, is_start: bool, *, needs_tools: bool) -> Iterator[Finding]:
    place, names = visit.place, list(visit.catalog.entries)
    if not (is_start or visit.loaded):
        why = f"It answered with HTTP {place.status}." if isinstance(place, PageView) else wording.why_no_tools(place)
        yield Finding("warning", "link", why, "Correct the page, or the link to it.")
        if not names:
            return
    if names:
        yield Finding("ok", "page", f"{visit.asked if is_start else visit.url} offers {wording.names(names)}.")
    elif not needs_tools and visit.loaded and all(error.third_party for error in visit.errors):
        yield Finding("ok", "page", f"{visit.url} has no tools.")
    yield from page.of_page(place, bool(names), login, visit.errors, needs_tools=needs_tools)
    yield from supplied.findings(visit.supplied)
    yield from page.of_tools(visit.catalog)


def _of_hints(survey: Survey, manifest: Manifest, crawled: bool) -> Iterator[Finding]:
    live: dict[str, list[PageTool]] = {}
    on_page: dict[str, set[str]] = {}
    for visit in survey.visits:
        tools = [entry.offer.tool for entry in visit.catalog.entries.values() if entry.offer.tool.source == "page"]
        for tool in tools:
            live.setdefault(tool.name, []).append(tool)
        if visit.loaded:
            on_page[page_key(visit.asked)] = on_page[page_key(visit.url)] = {tool.name for tool in tools}
    unplaced = []
    for name, hint in manifest.hints.items():
        if lacking := [page for page in hint.pages if name not in on_page.get(page_key(page), {name})]:
            text = f"It puts {name} on {wording.names([*map(survey.short, lacking)])}, where there is no such tool."
            yield Finding("warning", _MANIFEST, text, "Register it there, or correct the manifest.")
        elif name not in live:
            unplaced.append(name)
        if name in live and all(differences := [_difference(hint, tool) for tool in live[name]]):
            text = f"Its {name} differs from the page's in {differences[0]}."
            yield Finding("warning", _MANIFEST, text, "Make both from one definition.")
    if unplaced and crawled and not (survey.left or survey.signed_out_at):
        text = f"It names {wording.names(unplaced)}, which no page that was visited has."
        yield Finding("warning", _MANIFEST, text, "Unless it appears only after a call or a sign-in, take it out.")
    elif unplaced:
        text = f"It names {wording.names(unplaced)}, not seen so far."
        yield Finding("note", _MANIFEST, text, f"{'Raise' if crawled else 'Add'} --crawl N to look at more pages.")
    if missing := [name for name, tools in live.items() if name not in manifest.hints and not tools[0].debugging]:
        yield Finding("warning", _MANIFEST, f"It leaves out {wording.names(missing)}.", "Add each to its tools.")


def _difference(hint: Hint, tool: PageTool) -> str:
    """How the manifest's fields differ from the tool's. Descriptions are ignored: manifests often shorten them."""
    if hint.tool.declared_schema == "null":
        return ""
    theirs, ours = _fields(hint.tool), _fields(tool)
    differing = [name for name in theirs | ours if theirs.get(name) != ours.get(name)]
    return f"these fields: {wording.names(differing)}" if differing else ""


def _fields(tool: PageTool) -> dict[str, object]:
    assert isinstance(tool.schema, Schema)
    schema = tool.schema.plain
    return {
        name: (each.get("type"), sorted(map(repr, each.get("enum", ()))), name in schema.get("required", ()))
        for name, each in schema["properties"].items()
    }
