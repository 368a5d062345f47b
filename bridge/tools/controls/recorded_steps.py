"""Putting the steps that have worked in the journal, from which `webmcp_save_tool` makes a tool."""

from collections.abc import Sequence

from bridge.approvals.writes import Endpoint
from bridge.base.secret_names import is_secret_name
from bridge.base.values import JsonObject
from bridge.browser import Performed, TabHandle
from bridge.catalog.schemas.input import Schema
from bridge.catalog.tools import PageTool
from bridge.outcomes import results
from bridge.outcomes.facts import Facts
from bridge.outcomes.judging import judge
from bridge.outcomes.types import Effects, Outcome, PageView, Refused
from bridge.saved.recording import Recorded, Touched
from bridge.tools.controls.rules import has_controls
from bridge.workspace.workspace import Workspace


def keep(workspace: Workspace, tab: TabHandle, steps: Sequence[Recorded | None]) -> str:
    """Gives the remark that numbers them. None stands for a step that has failed."""
    if not has_controls(workspace.planner):
        return ""
    numbers = [workspace.journal.add(tab, each) for each in steps if each]
    if len(numbers) > 1:
        return f"Job steps {numbers[0]} to {numbers[-1]}."
    return f"Job step {numbers[0]}." if numbers else ""


def of_navigation(url: str, effects: Effects) -> Recorded | None:
    landing = effects.landing
    if isinstance(landing, PageView) and landing.status < 400:
        return Recorded("go", url, landed=landing.url, writes=_writes(effects))
    return Recorded("go", url) if effects.downloads else None


def of_act(done: Performed) -> Recorded | None:
    if (taken := done.taken) is None or _has_failed(done.outcome):
        return None
    act, aim, effects = taken.act, taken.aim, done.facts.effects
    is_described = (taken.target or taken.is_at_focus) and (taken.to or not aim.destination)
    return Recorded(
        act.action,
        taken.page,
        taken.target,
        act.text,
        taken.to,
        aim.takes_a_secret and act.action in ("type", "press"),
        confirms=_confirms(effects, done.facts.earlier_dialogs),
        writes=_writes(effects),
        obstacle="" if is_described else "its element could not be described. Do that step in another way",
    )


def of_call(tool: PageTool, given: JsonObject, page: str, part: Touched | None, facts: Facts) -> Recorded | None:
    """`part` is the button or the field that its form is known by."""
    if _has_failed(judge(facts)) or (tool.kind == "script" and tool.read_only):
        return None
    assert isinstance(tool.schema, Schema)
    obstacle = ""
    if tool.kind == "script":
        obstacle = f"it calls {tool.name}, which is a tool already. Give from_step to begin after it"
    elif facts.form and facts.form.edited:
        obstacle = "a person changed its form by hand. Do the job again"
    elif tool.source == "form" and not part:
        obstacle = "its form shows no button or field to be known by. Do that step with webmcp_act"
    hidden = [name for name, value in facts.form.values.items() if value is None] if facts.form else []
    return Recorded(
        "form",
        page,
        part,
        tool.name,
        values={name: value for name, value in given.items() if value is not None},
        fields=tool.schema.published.get("properties", {}),
        secret_fields=frozenset({*tool.schema.secrets, *hidden, *filter(is_secret_name, given)}),
        confirms=_confirms(facts.effects, 0),
        writes=_writes(facts.effects),
        obstacle=obstacle,
    )


def _has_failed(outcome: Outcome) -> bool:
    """A step whose outcome is unknown was taken all the same, and the steps after it build on it."""
    return isinstance(outcome, Refused) or results.render(outcome, Effects()).status == "error"


def _writes(effects: Effects) -> list[Endpoint]:
    return [each.write for each in effects.requests if each.write and each.central]


def _confirms(effects: Effects, earlier: int) -> list[str]:
    return [each.message for each in effects.dialogs[earlier:] if each.kind == "confirm" and each.fate == "accepted"]
