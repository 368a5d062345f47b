"""Run a suite of cases, in the format of webmcp-evals, against a page. Each case gets a fresh tab.

With no model, a case's calls are replayed, and their results and the page's uncaught errors are checked.
With --model, the model is given the case's messages, and the calls that it chooses are checked.
No saved sign-in is used, and no case sees the storage of another, unless you give --profile or --cdp-url.

The JSON report has version (1), url, suite, model, began, passed, complete, counts and cases. A case has name, status
(passed, failed, skipped or error), reason, pass_rate and runs. A run has status, seconds, calls (name, arguments,
outcome, result, earlier), faults (message, expected, got), notes, error and reply.

Exit codes: 0 passed, 1 a case did not pass or none ran, 2 wrong usage or not a suite, 3 no browser.
"""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.base.errors import UsageError
from bridge.cli import flags, model_flags, running

if TYPE_CHECKING:
    from bridge.authoring.agent.providers import Choice
    from bridge.authoring.suites.findings import CaseResult
    from bridge.authoring.suites.reports import Report
    from bridge.authoring.suites.suite import Case
    from bridge.cli.progress import Progress
    from bridge.config.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("url", metavar="URL")
    add("file", metavar="FILE", type=flags.path, help="the suite, such as evals.json")
    add("--case", metavar="TEXT", action="append", default=[], help="only cases with this in their name; repeatable")
    add("--yes", action="store_true", help="approve consequential tools, submit forms and accept confirm(), unasked")
    add("--tool-timeout", metavar="S", type=model_flags.seconds, default=10, help="to wait for a tool (default: 10)")
    add("--ignore-error", metavar="TEXT", action="append", default=[], help="allow page errors with this; repeatable")
    add("--runs", metavar="N", type=model_flags.count, default=1, help="run each case N times (default: 1)")
    add("--min-pass-rate", metavar="RATE", type=_rate, default=1.0, help="such as 0.8 or 80%% (default: every run)")
    add("--junit", metavar="FILE", type=flags.path, help="write a JUnit XML report")
    add("--json", action="store_true", help="print a JSON report, and the progress on stderr")
    model_flags.add(parser)
    flags.add(parser, browser=flags.BROWSER, policy=flags.POLICY)


def run(arguments: argparse.Namespace) -> int:
    from bridge.authoring.suites import reports
    from bridge.authoring.suites.findings import CaseResult
    from bridge.cli.progress import Progress

    cases, settings, choice = _cases(arguments), _settings(arguments), model_flags.chosen(arguments)
    tallies = [
        CaseResult(case.name, arguments.runs, arguments.min_pass_rate, case.why_skipped(with_model=bool(choice)))
        for case in cases
    ]
    report = reports.Report(settings.urls[0], arguments.file.name, choice.name if choice else None, tallies)
    progress = Progress(report, to_stderr=arguments.json)
    _check_junit(arguments.junit, arguments.file)
    # Writing the report now finds an unwritable path early, and a killed run then leaves no old passing report.
    _write_junit(arguments.junit, report)
    try:
        work = partial(_until_a_signal, arguments, settings, choice, list(zip(cases, tallies, strict=True)), progress)
        signalled = running.run(work, settings.log_level)
    finally:
        try:
            _write_junit(arguments.junit, report)
        finally:
            if arguments.json:
                print(json.dumps(report.as_json(), indent=2))
    progress.end()
    return 128 + signalled if signalled else 0 if report.passed else 1


def _rate(text: str) -> float:
    with suppress(ArithmeticError):
        rate = Decimal(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
        if 0 <= rate <= 1:
            return float(rate)
    raise argparse.ArgumentTypeError(f"give a rate such as 0.8 or 80%, not {text!r}")


def _cases(arguments: argparse.Namespace) -> list["Case"]:
    from bridge.authoring.suites import reports, suite

    if not (cases := suite.load(arguments.file)):
        raise UsageError(f"{arguments.file} has no cases. Write one, or add one with: tabbridge ask --save")
    if not all(text.strip() for text in (*arguments.case, *arguments.ignore_error)):
        raise UsageError("--case and --ignore-error need a text to look for")
    picked = set() if arguments.case else set(range(len(cases)))
    for text in arguments.case:
        exact = {n for n, case in enumerate(cases) if case.name == text}
        if not (found := exact or {n for n, case in enumerate(cases) if text.casefold() in case.name.casefold()}):
            names = reports.one_line("; ".join(case.name for case in cases), 1000)
            raise UsageError(f"no case has {text!r} in its name. The cases are: {names}")
        picked |= found
    for n in sorted(picked):
        for doubt in cases[n].doubts:
            print(f"tabbridge: {arguments.file}, case {n + 1}: {reports.one_line(doubt)}", file=sys.stderr)
    return [cases[n] for n in sorted(picked)]


def _settings(arguments: argparse.Namespace) -> "Settings":
    """A suite should give the same result on any machine, so it gets a saved sign-in only when told to."""
    settings = running.for_a_terminal(running.settings_from(arguments, [arguments.url]))
    ephemeral = not (settings.profile or settings.cdp_url)
    return settings.model_copy(update={"ephemeral": ephemeral, "ask": ["host"], "any_site": False})


def _check_junit(path: Path | None, suite: Path) -> None:
    with suppress(OSError):
        if path and path.samefile(suite):
            raise UsageError(f"--junit would overwrite the suite {suite}; name another file")


def _write_junit(path: Path | None, report: "Report") -> None:
    try:
        if path:
            if not path.parent.exists():
                path.parent.mkdir(parents=True)
            path.write_bytes(report.as_junit())
    except OSError as error:
        raise UsageError(f"cannot write the report {path}: {error.strerror}. Give --junit another file") from None


async def _until_a_signal(
    arguments: argparse.Namespace,
    settings: "Settings",
    choice: "Choice | None",
    cases: Sequence[tuple["Case", "CaseResult"]],
    progress: "Progress",
) -> int:
    """The signal that cut the run short, or 0."""
    from bridge.authoring.suites.runner import CaseRunner, Options
    from bridge.base.waiting import first
    from bridge.runtime.fresh_bridges import FreshBridges, fresh_bridges

    options = Options(arguments.yes, arguments.tool_timeout, arguments.ignore_error, arguments.max_steps)

    async def run_all() -> int:
        async with AsyncExitStack() as stack:
            model = await stack.enter_async_context(model_flags.opened(choice)) if choice else None
            bridges: FreshBridges | None = None
            progress.begin()
            for case, tally in cases:
                progress.begin_case(tally)
                while not tally.finished:
                    began = time.monotonic()
                    bridges = bridges or await stack.enter_async_context(fresh_bridges(settings))
                    async with bridges.next() as bridge:
                        trial = CaseRunner(bridge, case, options, progress.call)
                        await (trial.with_model(model) if model else trial.replay())
                        trial.run.seconds = time.monotonic() - began
                        tally.runs.append(trial.run)
                        progress.end_run(tally, trial.run)
                progress.end_case(tally)
        return 0

    return await first(running.next_signal, run_all)
