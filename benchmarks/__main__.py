"""Measure the bridge. Each command prints Markdown, and exits with 1 if a result is wrong or a guarantee fails."""

import argparse
import asyncio
import signal
import sys
import traceback

import uvloop

from benchmarks import compare, gate, pages, report, soak, storage, stress, team
from benchmarks.apps import command as apps

COMMANDS = {
    "apps": apps,
    "compare": compare,
    "soak": soak,
    "team": team,
    "stress": stress,
    "storage": storage,
    "gate": gate,
    "pages": pages,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "compare")
    try:
        held = uvloop.run(_run(parser.parse_args(words)))
    except (KeyboardInterrupt, asyncio.CancelledError):
        report.progress("interrupted")
        return 130
    return 0 if held else 1


async def _run(arguments: argparse.Namespace) -> bool:
    # Dying of SIGTERM on the spot would leave the servers and their browsers running.
    if task := asyncio.current_task():
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    held = False
    try:
        held = await COMMANDS[arguments.command].run(arguments)
    except* report.Failure as failures:
        print("".join(traceback.format_exception_only(report.first_of(failures))), file=sys.stderr)
    print(report.machine())
    return held


if __name__ == "__main__":
    sys.exit(main())
