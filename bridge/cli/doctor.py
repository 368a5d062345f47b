"""Check this machine and, given a URL, that page and its tools. Each finding comes with its fix.

Exit codes: 0 no problem, 1 problems (with --strict, warnings too), 2 wrong usage.
"""

import argparse
import dataclasses
import json
from functools import partial
from typing import TYPE_CHECKING

from bridge.base.errors import UsageError
from bridge.cli import flags, running, terminal

if TYPE_CHECKING:
    from bridge.authoring.lint.page import Finding

_STYLES = {"ok": "green", "note": "dim", "warning": "yellow", "problem": "red"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", metavar="URL")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--json", action="store_true", help="print a JSON list of {level, subject, text, fix}")
    flags.add_crawl(parser)
    flags.add_signed_in(parser)
    flags.add(parser, browser=flags.BROWSER, policy=flags.PAGES)


def run(arguments: argparse.Namespace) -> int:
    settings = running.for_a_terminal(running.settings_from(arguments, [arguments.url] if arguments.url else []))
    flags.check_signed_in(arguments)
    if arguments.crawl and not settings.urls:
        raise UsageError("--crawl needs a URL to start from")
    from bridge.authoring.doctor import examine

    findings = running.run(
        partial(examine, settings, arguments.crawl, arguments.signed_in, terminal.visiting), settings.log_level
    )
    if arguments.json:
        rows = ({k: v for k, v in dataclasses.asdict(each).items() if k != "page" or v} for each in findings)
        print(json.dumps(list(rows), indent=2))
    else:
        _show(findings)
    failing = ("problem", "warning") if arguments.strict else ("problem",)
    return int(any(finding.level in failing for finding in findings))


def _show(findings: list["Finding"]) -> None:
    heading = ""
    for page, subject in dict.fromkeys((finding.page, finding.subject) for finding in findings):
        if page != heading:
            print(f"\n{terminal.styled(terminal.one_line(page, 200), 'cyan')}" if page else "")
            heading = page
        for finding in (each for each in findings if (each.page, each.subject) == (page, subject)):
            level = terminal.styled(f"{finding.level:8}", _STYLES[finding.level])
            name = terminal.styled(terminal.one_line(subject, 200), "bold")
            print(level, f"{name}: {terminal.one_line(finding.text, 600)}")
            if finding.fix:
                print(f"{'':8} Fix: {terminal.one_line(finding.fix, 600)}")
    counts = {level: sum(finding.level == level for finding in findings) for level in ("problem", "warning")}
    print("\n" + ", ".join(f"{n} {level}{'s' * (n != 1)}" for level, n in counts.items()) + ".")
