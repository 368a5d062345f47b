"""Which of a model's calls become a case of a suite, and when none may."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from bridge.authoring.agent.steps import Step
from bridge.authoring.suites.returned import has_failed
from bridge.base import values
from bridge.base.errors import BridgeError
from bridge.base.secret_names import is_secret_name
from bridge.tools.registry import FIXED

_URL_WITH_PASSWORD = re.compile(r"://[^\s/:@]*:[^\s/@]+@")


class NotSaved(BridgeError):
    def __init__(self, why: str) -> None:
        super().__init__(values.printable(f"not saved: {why}"))


def worth_saving(steps: Sequence[Step]) -> list[Step]:
    """The steps to save, without calls that only read the page or never reached it. Raises NotSaved."""
    for step in steps:
        for field in _secrets(step.arguments, step.secrets):
            raise NotSaved(
                f"{field} of {step.name} is a secret, and a suite is a plain file. "
                "Sign in with `tabbridge login` and pass --profile, or write the case by hand with a test account"
            )
    acts = [step for step in steps if not (step.name in FIXED and FIXED[step.name].read_only)]
    for n, step in enumerate(acts):
        for dialog in step.result.dialogs:
            if dialog.kind == "prompt":
                raise NotSaved(f"{step.name} opened a prompt(), which no test answers, so the case would not pass")
            if (
                dialog.kind == "confirm" and dialog.fate != "accepted"
            ):  # With --yes, a replay would do what was refused.
                raise NotSaved(f"{step.name} asked to confirm and got no yes, so the case would not pass")
        recovered = any(not has_failed(later) and (later.name == step.name or not step.ran) for later in acts[n:])
        if has_failed(step) and not (step.result.status in ("ok", "error") and recovered):
            how = f"ended as {step.result.status}" if step.result.is_error else "reported a failure"
            raise NotSaved(f"the call of {step.name} {how}, so the case would not pass")
    return [step for step in acts if step.ran]


def _secrets(value: Any, marked: Collection[str], field: str = "") -> Iterator[str]:
    """The names of the fields that hold a secret."""
    if value is None or value == "" or isinstance(value, bool):
        return
    if field in marked or is_secret_name(field) or (isinstance(value, str) and _URL_WITH_PASSWORD.search(value)):
        yield field
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _secrets(each, marked, key)
    elif isinstance(value, list):
        for each in value:
            yield from _secrets(each, marked, field)
    elif isinstance(value, str) and value.lstrip().startswith(("{", "[")):  # Models send objects as JSON text too.
        with suppress(ValueError):
            yield from _secrets(values.loads(value), marked, field)
