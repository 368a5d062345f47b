"""What the terminal shows while a suite runs."""

import sys

from bridge.authoring.suites.findings import CaseResult, MadeCall, Run
from bridge.authoring.suites.reports import Report, call_line, findings, one_line, pass_rate
from bridge.cli import terminal

_COLOURS = {"passed": "green", "failed": "red", "error": "red", "skipped": "yellow"}


class Progress:
    def __init__(self, report: Report, *, to_stderr: bool) -> None:
        self._report, self._stream = report, sys.stderr if to_stderr else sys.stdout
        self._number = 0

    def begin(self) -> None:
        report = self._report
        how = f"with {report.model}" if report.model else "replayed without a model"
        self._say(one_line(f"{report.suite} on {report.url}, {how}", 1000))

    def begin_case(self, case: CaseResult) -> None:
        self._number += 1
        self._say(f"\n[{self._number}/{len(self._report.cases)}] {one_line(case.name)}", "bold")

    def call(self, made: MadeCall) -> None:
        self._say(f"  > {call_line(made)}", "dim")

    def end_run(self, case: CaseResult, run: Run) -> None:
        for line in findings(run):
            self._say(f"  {line}")
        if case.planned > 1:
            self._say(f"  run {len(case.runs)} of {case.planned}: {run.grade}")

    def end_case(self, case: CaseResult) -> None:
        rated = (self._report.model or case.planned > 1) and case.judged
        detail = case.skipped or (pass_rate(case) if rated else "")
        self._say(f"  {case.grade.upper()}{': ' * bool(detail)}{detail}", _COLOURS[case.grade])

    def end(self) -> None:
        self._say("")
        for case in self._report.cases:
            if case.finished and case.grade in ("failed", "error"):
                self._say(f"{case.grade.upper()}: {one_line(case.name)}", "red")
        self._say(self._report.summary, "green" if self._report.passed else "red")

    def _say(self, line: str, style: str = "") -> None:
        styled = style and self._stream.isatty()
        print(terminal.styled(line, style) if styled else line, file=self._stream, flush=True)
