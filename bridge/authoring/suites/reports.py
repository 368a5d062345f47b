"""A suite's results as text, as JSON and as JUnit XML. Only the JSON shows secrets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from os.path import commonprefix
from typing import Any
from xml.etree import ElementTree

from bridge.authoring.suites.constraints import MISSING
from bridge.authoring.suites.findings import CaseResult, Fault, MadeCall, Run
from bridge.authoring.suites.masking import Mask
from bridge.base.values import JsonObject, dumps, printable, shorten

VERSION = 1
_GRADES = ("passed", "failed", "error", "skipped")
_IN_A_LINE, _IN_A_FAULT = 200, 2000


@dataclass(frozen=True)
class Report:
    url: str
    suite: str
    model: str | None
    cases: Sequence[CaseResult]
    began: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter[str](case.grade for case in self.cases)
        return {grade: counted[grade] for grade in _GRADES}

    @property
    def passed(self) -> bool:
        counts = self.counts
        return bool(counts["passed"]) and not (counts["failed"] or counts["error"])

    @property
    def summary(self) -> str:
        counts, unfinished = self.counts, sum(not case.finished for case in self.cases)
        errors = counts["error"] - unfinished
        parts = {"failed": counts["failed"], "error" if errors == 1 else "errors": errors}
        parts |= {"skipped": counts["skipped"], "not finished": unfinished}
        said = ", ".join([f"{counts['passed']} passed", *(f"{n} {what}" for what, n in parts.items() if n)])
        return f"{said}. Nothing ran, so this is not a pass." if counts["skipped"] == len(self.cases) else said

    def as_json(self) -> JsonObject:
        return {
            "version": VERSION,
            "url": self.url,
            "suite": self.suite,
            "model": self.model,
            "began": self.began.isoformat(timespec="seconds"),
            "passed": self.passed,
            "complete": all(case.finished for case in self.cases),
            "counts": self.counts,
            "cases": [_case(each) for each in self.cases],
        }

    def as_junit(self) -> bytes:
        """`printable` leaves none of the characters that XML forbids."""
        counts, name = self.counts, printable(self.suite)
        totals = {"tests": len(self.cases), "failures": counts["failed"], "errors": counts["error"]}
        shared = {key: str(n) for key, n in totals.items()} | {"time": f"{sum(c.seconds for c in self.cases):.3f}"}
        root = ElementTree.Element("testsuites", shared)
        own = {"name": name, "skipped": str(counts["skipped"]), "timestamp": f"{self.began:%Y-%m-%dT%H:%M:%S}"}
        suite = ElementTree.SubElement(root, "testsuite", own | shared)
        properties = ElementTree.SubElement(suite, "properties")
        for key, value in {"url": self.url, "model": self.model}.items():
            if value:
                ElementTree.SubElement(properties, "property", name=key, value=printable(value))
        for case in self.cases:
            about = {"classname": name, "name": printable(case.name), "time": f"{case.seconds:.3f}"}
            element = ElementTree.SubElement(suite, "testcase", about)
            rate = f"{pass_rate(case)}. " if self.model and case.judged else ""
            if tag := {"failed": "failure", "error": "error", "skipped": "skipped"}.get(case.grade):
                reason = Mask(call for run in case.runs for call in run.calls).text(case.reason)
                said = ElementTree.SubElement(element, tag, message=one_line(rate + reason, _IN_A_FAULT))
                said.text = "\n".join(line for run in case.runs if run.grade != "passed" for line in findings(run))
            told = [rate] if rate else []
            for number, run in enumerate(case.runs, 1):
                told += [f"Run {number}: {run.grade}"] if case.planned > 1 else []
                told += [*map(call_line, run.calls), *findings(run)]
            ElementTree.SubElement(element, "system-out").text = "\n".join(told)
        ElementTree.indent(root)
        return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def one_line(text: str, length: int = _IN_A_LINE) -> str:
    """With no line break, a page cannot write a line of the report."""
    return printable(shorten(" ".join(text[: 4 * length].split()), length))


def pass_rate(case: CaseResult) -> str:
    return f"{case.passes} of {case.judged} runs passed ({case.passes * 100 // case.judged}%)"


def call_line(made: MadeCall) -> str:
    outcome, mask = "" if made.outcome == "ok" else f"{made.outcome}: ", Mask([made])
    arguments, result = _shown(mask.value(made.arguments), _IN_A_FAULT), _shown(mask.value(made.result), 100)
    return f"{'(earlier) ' * made.earlier}{one_line(made.name)} {arguments} -> {outcome}{result}"


def findings(run: Run) -> Iterator[str]:
    mask = Mask(run.calls, run.faults)
    if run.error:
        yield f"Error: {one_line(mask.text(run.error), _IN_A_FAULT)}"
    for fault in run.faults:
        yield one_line(mask.text(fault.message), _IN_A_FAULT)
        yield from _side_by_side(fault, mask)
    if run.reply and run.faults:
        yield f"The model said: {one_line(mask.text(run.reply))}"
    yield from (f"Note: {one_line(mask.text(remark), _IN_A_FAULT)}" for remark in run.remarks)


def _side_by_side(fault: Fault, mask: Mask) -> Iterator[str]:
    """Long values are shown from where they part."""
    sides = {label: each for label, each in (("expected", fault.expected), ("got", fault.got)) if each is not MISSING}
    texts = {label: dumps(mask.value(value)) for label, value in sides.items()}
    alike = len(commonprefix(list(texts.values()))) if len(texts) == 2 else 0  # noqa: RUF071
    skip = alike - 40 if alike > _IN_A_LINE else 0
    for label, text in texts.items():
        yield f"  {label:8}  {'…' * bool(skip)}{printable(shorten(text[skip:], _IN_A_FAULT))}"
    if any(texts[label] != dumps(value) for label, value in sides.items()):
        yield "  What may be secret is left out. --json shows it."


def _shown(value: Any, length: int) -> str:
    return printable(shorten(dumps(value), length))


def _case(case: CaseResult) -> JsonObject:
    return {
        "name": case.name,
        "status": case.grade,
        "reason": case.reason or None,
        "pass_rate": case.rate,
        "runs": [_run(each) for each in case.runs],
    }


def _run(run: Run) -> JsonObject:
    return {
        "status": run.grade,
        "seconds": round(run.seconds, 3),
        "calls": [
            {"name": c.name, "arguments": c.arguments, "outcome": c.outcome, "result": c.result, "earlier": c.earlier}
            for c in run.calls
        ],
        "faults": [_fault(each) for each in run.faults],
        "notes": run.remarks,
        "error": run.error or None,
        "reply": run.reply or None,
    }


def _fault(fault: Fault) -> JsonObject:
    parts = {"message": fault.message, "expected": fault.expected, "got": fault.got}
    return {key: value for key, value in parts.items() if value is not MISSING}
