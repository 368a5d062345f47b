"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments) -> exit code`."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from bridge import __version__
from bridge.base.errors import BridgeError

COMMANDS = {
    "serve": "serve the tools of one or more pages to an MCP host",
    "demo": "try it on a bundled course shop",
    "tools": "list a page's tools",
    "call": "call one of a page's tools",
    "test": "run a suite of cases against a page, with or without a model",
    "ask": "give a model a sentence, and watch it use a page's tools",
    "teach": "make a tool of a job by doing it once in a window",
    "saved": "list, show, export, import and remove saved tools",
    "login": "sign in to a site by hand, and keep the sign-in",
    "profiles": "list, remove, export and import saved sign-ins",
    "install": "add tabbridge to a host's MCP config, or take it out",
    "doctor": "say what is wrong with this machine or a page, and how to fix it",
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A page's text is any Unicode, whatever the locale says.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if isinstance(sys.stderr, io.TextIOWrapper):  # Hosts read it as UTF-8, where Windows would write a code page.
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    name = _top_parser().parse_args(words[:1]).command
    # Only the chosen command is imported, and each defers its heavy imports to `run`, so --help answers at once.
    command = importlib.import_module(f"bridge.cli.{name}")
    parser = argparse.ArgumentParser(
        prog=f"tabbridge {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    try:
        return int(command.run(parser.parse_intermixed_args(words[1:])))
    except BridgeError as error:
        print(f"tabbridge: {error}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `tabbridge tools --watch URL | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 141


def _top_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tabbridge",
        description="Turns the WebMCP tools of a live browser tab into ordinary MCP tools.",
        epilog="Run 'tabbridge COMMAND --help' for a command's own flags.",
    )
    parser.add_argument("--version", action="version", version=f"tabbridge {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
