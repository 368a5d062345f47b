"""List a page's WebMCP tools.

Exit codes: 0 there are tools, 1 there are none or a crawl was signed out, 2 wrong usage, 3 no browser.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.base.errors import UsageError
from bridge.cli import flags, running, terminal

if TYPE_CHECKING:
    from bridge.catalog.catalog import Catalog, Entry
    from bridge.config.settings import Settings
    from bridge.runtime.bridge import Bridge

_COLUMNS = ("TOOL", "ARGUMENTS", "KIND", "SOURCE", "DESCRIPTION")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    either = parser.add_mutually_exclusive_group()
    flags.add_crawl(either)
    either.add_argument(
        "--watch", action="store_true", help="keep running, show each change, and reload adapters on save"
    )
    flags.add_signed_in(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON list; with --watch, one line for each change")
    flags.add(parser, browser=flags.BROWSER, policy=flags.POLICY)


def run(arguments: argparse.Namespace) -> int:
    settings = running.for_a_terminal(running.settings_from(arguments, [arguments.url]))
    flags.check_signed_in(arguments)
    if arguments.crawl:
        crawl = partial(_crawl, settings, arguments.json, arguments.crawl, arguments.signed_in)
        return running.run(crawl, settings.log_level)
    return running.run(partial(_list, settings, arguments.json, arguments.watch), settings.log_level)


async def _list(settings: "Settings", as_json: bool, watch: bool) -> int:
    from bridge.base.waiting import first
    from bridge.outcomes import wording
    from bridge.runtime.local import open_bridge
    from bridge.workspace.missing_tools import remarks

    async def follow() -> int:
        told = catalog
        while await live.announcements.until(lambda: live.catalog.since(told.tools, debugging=True)):  # noqa: B023
            if as_json:
                _print_json(live.catalog, None)
            else:
                _print_change(live.catalog, told)
            told = live.catalog
        return 0

    async with open_bridge(settings, record_errors=True) as bridge:
        live = bridge.live
        catalog, notes = live.catalog, await remarks(bridge.workspace)
        for tab in () if catalog.entries else live.sites.tabs[:1]:
            if errors := await live.sites.inspection.page_errors(tab):
                notes.append(wording.page_errors(errors))
            notes.append("For what to do, run 'tabbridge doctor' with this URL.")
        if as_json:
            _print_json(catalog, None if watch else 2)
        elif catalog.offered:
            print(_table(sorted(catalog.offered.values(), key=lambda entry: entry.name)))
        sys.stdout.flush()
        for note in notes:
            terminal.show(note, sys.stderr)
        if watch:
            await first(follow, partial(_reload_adapters, bridge), running.next_signal)
    return 0 if watch or catalog.offered else 1


async def _crawl(settings: "Settings", as_json: bool, most: int, signed_in_pages: list[str]) -> int:
    from bridge.authoring.crawl.crawler import crawl
    from bridge.base import shell
    from bridge.outcomes import wording

    found = await crawl(settings, most, signed_in_pages, terminal.visiting)
    tools = found.tools()
    if as_json:
        print(json.dumps([entry.report | {"page": pages[0], "pages": pages} for entry, pages in tools], indent=2))
    elif tools:
        where = [found.short(first) + (f" +{len(others)}" if others else "") for _, (first, *others) in tools]
        print(_table([entry for entry, _ in tools], where))
    sys.stdout.flush()
    notes = [found.summary(), *map(found.trouble, found.visits), *found.remarks(), *found.omissions()]
    if unseen := found.unseen_hints():
        notes.append(f"The site's manifest also names {wording.names(unseen)}.")
    if found.signed_out_at:
        named = ["--profile", settings.profile] if settings.profile else []
        login = shell.command(["tabbridge", "login", settings.urls[0], *named])
        notes.append(f"{found.signed_out()} {found.way_to_sign_in(login)}")
    for note in filter(None, notes):
        terminal.show(note, sys.stderr)
    return 0 if tools and not found.signed_out_at else 1


async def _reload_adapters(bridge: "Bridge") -> None:
    import anyio
    from watchfiles import awatch

    files = bridge.adapters
    if not files.paths:
        await anyio.sleep_forever()
    # An editor that saves by renaming replaces the file, so it is the folder that is watched.
    folders = {path.resolve().parent for path in files.paths}
    complaints: dict[Path, str] = {}
    # Reading at each timeout too finds a save that came before the watch began.
    async for _ in awatch(*folders, watch_filter=None, recursive=False, yield_on_timeout=True, rust_timeout=1000):
        before = files.current
        for path in files.paths:
            try:
                files.read(path)
                complaints.pop(path, None)
            except UsageError as error:
                if complaints.get(path) != str(error):
                    terminal.show(str(error), sys.stderr)
                complaints[path] = str(error)
        for adapter in (each for each in files.current if each not in before):
            terminal.show(f"Reloading {adapter.path.name}", sys.stderr)
        bridge.live.sites.review_adapters()


def _print_json(catalog: "Catalog", indent: int | None) -> None:
    print(json.dumps([entry.report for entry in catalog.offered.values()], indent=indent), flush=True)


def _print_change(now: "Catalog", before: "Catalog") -> None:
    change = now.since(before.tools, debugging=True)
    for sign, style, names in (
        ("-", "red", change.removed),
        ("~", "yellow", change.changed),
        ("+", "green", change.added),
    ):
        for name in names:
            tool = now.tools.get(name)
            source = f"({tool.source}) " if tool and tool.source != "page" else ""
            described = source + terminal.one_line(tool.description, 80) if tool else ""
            print(f"{terminal.styled(f'{sign} {name}', style)}  {described}".rstrip(), flush=True)


def _table(entries: Sequence["Entry"], pages: Sequence[str] = ()) -> str:
    rows = [_COLUMNS, *map(_row, entries)]
    if all(entry.offer.tool.source == "page" for entry in entries):
        at = _COLUMNS.index("SOURCE")
        rows = [row[:at] + row[at + 1 :] for row in rows]
    if pages:
        rows = [(row[0], page, *row[1:]) for row, page in zip(rows, ["PAGE", *pages], strict=True)]
    return terminal.table(rows[0], rows[1:])


def _row(entry: "Entry") -> tuple[str, ...]:
    from bridge.catalog.permission import Permission

    tool, schema = entry.offer.tool, entry.listing["inputSchema"]
    fields = [name if name in schema.get("required", ()) else f"[{name}]" for name in schema["properties"]]
    marks = {"read-only": tool.read_only, "asks": entry.permission is Permission.ASK, "debugging": tool.debugging}
    kind = ", ".join([tool.kind.replace("_", " "), *(mark for mark, holds in marks.items() if holds)])
    return entry.name, " ".join(fields), kind, tool.source, tool.description
