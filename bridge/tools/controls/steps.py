"""What the audit log and the agent are told of a call's steps."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.base.redaction import HIDDEN
from bridge.base.values import JsonObject
from bridge.browser import Performed, Planned
from bridge.outcomes import results
from bridge.outcomes.facts import Facts
from bridge.outcomes.types import Effects, Finding, Outcome, Refused


def recorded(step: Planned, *, is_secret: bool) -> JsonObject:
    """The text is called `input`, because the log hides every `text` of a call that has one secret."""
    aim, act = step.shown, step.act
    row = {"element": str(aim.element) if aim else "the focus", "action": act.action}
    row |= {"input": HIDDEN if is_secret else act.text} if act.text else {}
    return row | ({"to": str(aim.destination.element)} if aim and aim.destination else {})


def ending(done: Sequence[Performed], count: int) -> tuple[Facts, Outcome | None]:
    """The facts of the whole call, and its outcome if those facts alone would not give it."""
    last = done[-1]
    if count == 1:
        return last.facts, last.outcome if last.shortfall else None
    facts = _together(done)
    if last.is_ok:
        return replace(facts, gesture=" ".join([f"Did all {count} steps.", *_remarks(done)])), None
    told = results.render(last.outcome, Effects())
    text = _stopped_at(len(done), count) + told.own_content[0]["text"]
    match told.status:
        case "denied" | "declined" as status:
            return facts, Refused(text, status)
        case status:
            return facts, Finding("error" if status == "error" else "unknown", text)


def _stopped_at(number: int, count: int) -> str:
    earlier = {1: "", 2: " Step 1 was done."}.get(number, f" Steps 1 to {number - 1} were done.")
    return f"Stopped at step {number} of {count}.{earlier} Step {number}: "


def _remarks(done: Sequence[Performed]) -> list[str]:
    return [f"Step {number}: {each.remark}" for number, each in enumerate(done, 1) if each.remark]


def _together(done: Sequence[Performed]) -> Facts:
    """The last step's facts, with the effects of them all. Each step's dialogs have been judged with that step."""
    each_facts, effects = [each.facts for each in done], Effects()
    for facts in each_facts:
        effects.requests += facts.effects.requests
        effects.frames += facts.effects.frames
        effects.tabs += facts.effects.tabs
        effects.dialogs += facts.effects.dialogs
        effects.downloads += facts.effects.downloads
        effects.landing = facts.effects.landing or effects.landing
        effects.route = facts.effects.route or effects.route
    shown = None if effects.landing else next((each.shown for each in reversed(each_facts) if each.shown), None)
    choosers = [chooser for each in each_facts for chooser in each.choosers]
    whole = replace(each_facts[-1], effects=effects, shown=shown, choosers=choosers)
    return replace(whole, earlier_dialogs=len(effects.dialogs), typed=any(each.typed for each in each_facts))
