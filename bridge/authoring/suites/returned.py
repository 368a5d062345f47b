"""A call's result as `webmcp-evals` gives it to a suite, and whether a replay can accept it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bridge.authoring.agent.steps import Step
from bridge.authoring.suites import constraints
from bridge.authoring.suites.constraints import MISSING
from bridge.authoring.suites.findings import Fault, MadeCall
from bridge.base import limits, values
from bridge.outcomes.results import Result
from bridge.outcomes.types import PageView

PENDING = "pending form submission"
"""The result of a form that is filled in and left for a person to submit."""
NO_VALUE = "Success"

_ERROR_PREFIX = re.compile(r"\s*error[:\s]", re.IGNORECASE)
_MARKS = ("error", "isError", "success")
_NEEDS = {
    "approval": "needs a person's approval. Pass --yes to give it",
    "form": "is a form that a person has to submit. Pass --yes to submit it",
    "confirm": "asked a person to confirm. Pass --yes to accept",
}


def value_of(result: Result) -> Any:
    """JSON text is parsed, MCP content gives its first text, and a failure is `{"error": text}`."""
    if result.answer is None or result.answer.kind == "nothing":
        if result.is_error:
            return {"error": result.text if result.answer else _own_text(result)}
        return _linked_data(result.landing) if not result.answer and isinstance(result.landing, PageView) else NO_VALUE
    value = _parsed(result.data)
    if values.deeper_than(limits.VALUE_DEPTH, value):
        value = result.answer.text
    if isinstance(value, dict):
        content = value.get("content")
        text = content[0].get("text") if isinstance(content, list) and content and isinstance(content[0], dict) else ""
        if value.get("isError"):
            said = text or value.get("error")
            return value | {"error": said if isinstance(said, str) else values.dumps(value)}
        value = text or value
    return {"error": result.text} if result.is_error and not reports_failure(value) else value


def _linked_data(page: PageView) -> list[Any]:
    """What Chromium answers with for a form that leads to another page: a list of that page's JSON-LD."""
    found, scripts, decoder = [], page.json_ld, json.JSONDecoder()
    with suppress(ValueError, RecursionError):
        while scripts := scripts.lstrip():
            end = decoder.raw_decode(scripts)[1]
            found.append(values.loads(scripts[:end]))
            scripts = scripts[end:]
    return found


def reports_failure(value: Any) -> bool:
    if isinstance(value, str) and _ERROR_PREFIX.match(value):
        return True
    value = _parsed(value)
    return isinstance(value, dict) and bool(value.get("success") is False or value.get("isError") or value.get("error"))


def needs_a_person(made: MadeCall) -> Fault:
    return Fault(f"{made.name} {_NEEDS.get(made.unanswered, 'asked a question that only a person can answer')}")


def faults(expected: Any, made: MadeCall) -> Iterator[Fault]:
    """`expected` is the call's `result` in the suite."""
    if made.unanswered and not (expected == made.result == PENDING):
        yield needs_a_person(made)
    elif made.outcome not in ("ok", "error") and not made.unanswered:
        yield Fault(f"{made.name} ended as {made.outcome}", got=made.text)
    elif reports_failure(made.result) and not _expects_failure(expected, made.result):
        yield Fault(f"{made.name} failed", expected, made.result)
    elif expected is not MISSING:
        yield from (Fault.of(made.name, each) for each in constraints.differences(expected, made.result, "result"))


def _expects_failure(expected: Any, value: Any) -> bool:
    """Whether the case expects the failure. An expectation such as `$any`, which success meets too, does not."""
    if expected is MISSING:
        return False
    if isinstance(value, dict):
        if not constraints.matches(expected, value):
            return isinstance(expected, dict) and any(expected.get(key) not in (None, "") for key in _MARKS[:2])
        return not constraints.matches(expected, {key: each for key, each in value.items() if not _mark(key, each)})
    bare = _ERROR_PREFIX.sub("", value, count=1) if _ERROR_PREFIX.match(value) else re.sub("|".join(_MARKS), "", value)
    return constraints.matches(expected, value) and not constraints.matches(expected, bare)


def _mark(key: str, value: Any) -> bool:
    return key in _MARKS and reports_failure({key: value})


def _parsed(value: Any) -> Any:
    with suppress(ValueError):
        return values.loads(value) if isinstance(value, str) else value
    return value


def _own_text(result: Result) -> str:
    return "\n".join(block["text"] for block in result.own_content if "text" in block)


def has_failed(step: Step) -> bool:
    """Whether a replay would count the call as failed, as it does for `{"success": false}`."""
    return step.result.is_error or reports_failure(value_of(step.result))
