"""Call one of a page's tools. The page's result goes to stdout, and the bridge's notes to stderr.

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 no browser, 4 denied or declined, 5 the action may have happened.
"""

import argparse
import json
import sys
from functools import partial
from typing import TYPE_CHECKING

from bridge.base import values
from bridge.base.errors import UsageError
from bridge.cli import flags, running, terminal

if TYPE_CHECKING:
    from bridge.config.settings import Settings
    from bridge.outcomes.results import Result

_EXIT_CODES = {"ok": 0, "error": 1, "denied": 4, "declined": 4, "unknown": 5, "cancelled": 5}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument("tool", metavar="TOOL")
    parser.add_argument("input", metavar="JSON", nargs="?", default="{}", help="the arguments, or - to read them")
    parser.add_argument("--json", action="store_true", help="print the whole MCP result as JSON")
    flags.add(parser, browser=flags.BROWSER, policy=flags.POLICY)


def run(arguments: argparse.Namespace) -> int:
    given = _parse(arguments.input)
    settings = running.for_a_terminal(running.settings_from(arguments, [arguments.url]))
    result = running.run(partial(_call, settings, arguments.tool, given), settings.log_level)
    if arguments.json:
        print(json.dumps(result.as_mcp(), indent=2))
    else:
        for block in result.own_content:
            terminal.show(block.get("text", json.dumps(block)), sys.stderr if result.is_error else sys.stdout)
        for block in result.notes:
            terminal.show(block["text"], sys.stderr)
    return _EXIT_CODES[result.status]


def _parse(text: str) -> values.JsonObject:
    example = """Give an object, as in '{"query": "tea"}'."""
    try:
        given = values.loads(sys.stdin.buffer.read().decode("utf-8-sig") if text == "-" else text.lstrip("\ufeff"))
    except ValueError as error:
        raise UsageError(f"the arguments are not JSON in UTF-8 ({error}). {example}") from None
    if not isinstance(given, dict):
        raise UsageError(f"the arguments are not a JSON object. {example}")
    return given


async def _call(settings: "Settings", tool: str, given: values.JsonObject) -> "Result":
    from bridge.calls.request import Caller
    from bridge.runtime.local import open_bridge

    caller = Caller("tabbridge call", None, can_elicit=terminal.is_interactive())
    async with open_bridge(settings) as bridge:
        call = bridge.begin(tool, given, caller)
        return await call.finished(terminal.ask)
