"""List a page's WebMCP tools.

Exit codes: 0 there are tools, 1 there are none, 2 wrong usage, 3 no browser.
"""

import argparse
import json
import sys
from functools import partial
from typing import TYPE_CHECKING

from bridge.cli import flags, running, terminal

if TYPE_CHECKING:
    from bridge.config import Settings
    from bridge.core.catalog import Catalog, Entry


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument("--watch", action="store_true", help="keep running, and show each change")
    parser.add_argument("--json", action="store_true", help="print a JSON list; with --watch, one line for each change")
    flags.add(parser, browser=flags.BROWSER, policy=flags.POLICY)


def run(arguments: argparse.Namespace) -> int:
    settings = running.for_a_terminal(running.settings_from(arguments, [arguments.url]))
    return running.run(partial(_list, settings, arguments.json, arguments.watch), settings.log_level)


async def _list(settings: "Settings", as_json: bool, watch: bool) -> int:
    from bridge.service.local import open_bridge
    from bridge.waiting import first

    async def follow() -> int:
        told = catalog
        while await mirror.announcements.until(lambda: mirror.catalog.since(told.tools, debugging=True)):  # noqa: B023
            if as_json:
                _print_json(mirror.catalog, None)
            else:
                _print_change(mirror.catalog, told)
            told = mirror.catalog
        return 0

    async with open_bridge(settings) as bridge:
        mirror = bridge.mirror
        catalog, notes = mirror.catalog, await bridge.browsing.remarks()
        if as_json:
            _print_json(catalog, None if watch else 2)
        elif catalog.offered:
            print(terminal.table(("TOOL", "ARGUMENTS", "KIND", "DESCRIPTION"), [*map(_row, catalog.offered.values())]))
        sys.stdout.flush()
        for note in notes:
            terminal.show(note, sys.stderr)
        if watch:
            await first(follow, running.next_signal)
    return 0 if watch or catalog.offered else 1


def _print_json(catalog: "Catalog", indent: int | None) -> None:
    print(json.dumps([entry.listing for entry in catalog.offered.values()], indent=indent), flush=True)


def _print_change(now: "Catalog", before: "Catalog") -> None:
    change = now.since(before.tools, debugging=True)
    for sign, style, names in (
        ("-", "red", change.removed),
        ("~", "yellow", change.changed),
        ("+", "green", change.added),
    ):
        for name in names:
            described = terminal.one_line(now.offered[name].offer.tool.description, 80) if name in now.offered else ""
            print(f"{terminal.styled(f'{sign} {name}', style)}  {described}".rstrip(), flush=True)


def _row(entry: "Entry") -> tuple[str, str, str, str]:
    from bridge.core.policy import Verdict

    tool, schema = entry.offer.tool, entry.listing["inputSchema"]
    fields = [name if name in schema.get("required", ()) else f"[{name}]" for name in schema["properties"]]
    marks = {"read-only": tool.read_only, "asks": entry.verdict is Verdict.ASK, "debugging": tool.debugging}
    kind = ", ".join([tool.kind.replace("_", " "), *(mark for mark, holds in marks.items() if holds)])
    return entry.name, " ".join(fields), kind, tool.description
