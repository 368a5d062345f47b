"""Make a tool of a job by doing it once, in a window that has your sign-in.

Afterwards you say here which values are parameters and what to return, and see the steps before they are saved.
The job really happens, so use values that you can undo. Passwords and codes are never recorded.
"""

import argparse
import sys
from functools import partial
from typing import TYPE_CHECKING

from bridge.base import shell, values
from bridge.base.errors import BridgeError, UsageError
from bridge.cli import flags, running, terminal

if TYPE_CHECKING:
    from bridge.cli.interview import Interview
    from bridge.config.settings import Settings
    from bridge.saved.tool import SavedTool

_NO_WINDOW = "To teach a bridge that has none, start it with --console and use the console's live view"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="the page on which the job begins")
    parser.add_argument("name", metavar="NAME", help="the tool's name, such as add_expense")
    browser = [each for each in flags.BROWSER if each[1]["dest"] not in ("headless", "browser_endpoints")]
    flags.add(parser, browser=browser, policy=flags.ORIGINS)


def run(arguments: argparse.Namespace) -> int:
    from bridge import browser
    from bridge.saved.tool import check_tool_name

    try:
        check_tool_name(arguments.name)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if not terminal.is_interactive():
        raise UsageError("teach asks its questions in a terminal, and its input is not one")
    settings = running.for_a_terminal(running.settings_from(arguments, [arguments.url], headless=False))
    if not (settings.cdp_url or browser.has_display()):
        raise UsageError(f"there is no display to open a window on. {_NO_WINDOW}")
    tool = running.run(partial(_teach, settings, arguments.name), settings.log_level)
    if tool is None:
        print("Nothing was saved.", file=sys.stderr)
        return 130
    examples = {name: "" if each.secret else each.example for name, each in tool.parameters.items()}
    profile = ["--profile", settings.profile] if settings.profile else []
    call = ["tabbridge", "call", settings.urls[0], tool.name, *([values.dumps(examples)] if examples else []), *profile]
    terminal.show(f"Saved. Every bridge on {tool.origin} now offers it. To try it:\n  {shell.command(call)}")
    return 0


async def _teach(settings: "Settings", name: str) -> "SavedTool | None":
    from bridge.base.waiting import first
    from bridge.cli.interview import Interview
    from bridge.config.settings import DEFAULT
    from bridge.runtime.hub import open_hub

    async with open_hub(settings) as hub:
        teaching = await hub.bridges[DEFAULT].teach()
        try:
            if teaching.tab and not teaching.tab.visible:
                raise BridgeError(f"a bridge with no window is using this profile. Stop it first. {_NO_WINDOW}")
            interview = Interview(teaching, name)
            return await first(interview.run, partial(_until_stopped, interview))
        finally:
            await teaching.discard()


async def _until_stopped(interview: "Interview") -> None:
    """One Ctrl-C may be meant to copy a value, and would cost the person their work. It takes two in a row."""
    import signal

    warned_at, signals = None, running.signals()
    while await signals.get() == signal.SIGINT and warned_at != interview.lines_read:
        warned_at = interview.lines_read
        print("\nPress Ctrl-C again to quit without saving, or answer to go on: ", end="", file=sys.stderr, flush=True)
