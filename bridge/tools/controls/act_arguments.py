"""The arguments of `webmcp_act`: one act, or a list of them."""

from dataclasses import dataclass
from typing import get_args

from bridge.base import limits
from bridge.base.values import JsonObject
from bridge.browser import Act, ActName
from bridge.tools.fixed_tool import TEXT

_ONE_ACT = {"ref": TEXT, "action": {"type": "string", "enum": list(get_args(ActName))}, "text": TEXT, "to": TEXT}
_STEP = {"type": "object", "properties": _ONE_ACT, "required": ["action"]}
PROPERTIES = {"steps": {"type": "array", "items": _STEP}, **_ONE_ACT, "find": TEXT}


@dataclass(frozen=True)
class Step:
    act: Act
    ref: str
    """Empty for the focus."""
    to: str


def parse(given: JsonObject) -> list[Step]:
    """Raises ValueError."""
    if not (listed := given.get("steps")):
        if "action" not in given:
            raise ValueError("give action, or a list of steps")
        return [_step(given)]
    if any(given.get(name) for name in _ONE_ACT):
        raise ValueError("give either steps or one action, not both")
    if len(listed) > limits.ACT_STEPS:
        raise ValueError(f"there are {len(listed):,} steps, and the limit is {limits.ACT_STEPS}")
    steps = []
    for number, each in enumerate(listed, 1):
        try:
            steps.append(_step(each))
        except ValueError as error:
            raise ValueError(f"step {number}: {error}") from None
    if sum(len(each.act.text) for each in steps) > limits.QUESTION_CHARACTERS:
        raise ValueError(f"the steps' texts are longer than {limits.QUESTION_CHARACTERS:,} characters together")
    if sum(len(each.act.paths) for each in steps) > limits.UPLOAD_FILES:
        raise ValueError(f"the steps name more than {limits.UPLOAD_FILES:,} files")
    return steps


def _step(given: JsonObject) -> Step:
    act = Act.parse(given["action"], given.get("text"))
    ref, to = ((given.get(name) or "").strip(" []").removeprefix("ref=") for name in ("ref", "to"))
    if not ref and act.action not in ("type", "press", "scroll"):
        raise ValueError(f"{act.action} needs ref")
    if bool(to) != (act.action == "drag"):
        raise ValueError("only drag takes to" if to else "drag needs to, the ref of the place to drop it")
    return Step(act, ref, to)
