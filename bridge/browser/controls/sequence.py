"""Several acts in a row under one yes. This knows nothing of the tool that asks for them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import anyio

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import Person
from bridge.browser.calls.request import Request
from bridge.browser.controls.acts import STALE, Act, Aim
from bridge.browser.controls.control import Control, Performed
from bridge.catalog.tools import PageTool
from bridge.outcomes.facts import Facts
from bridge.outcomes.types import Refused

# No earlier step excuses a change in these.
_IDENTITY = ("element", "origin", "leads_to", "obstacle", "kept", "secret")


@dataclass(frozen=True)
class Planned:
    control: Control
    shown: Aim | None
    """The element before the first step. None for a later step that goes to wherever the focus then is."""

    @property
    def act(self) -> Act:
        return self.control.act


def values_left_alone(aim: Aim, earlier: Sequence[Planned]) -> Aim:
    """Without the values of its form that earlier steps replace."""
    filled = [each.shown for each in earlier if each.shown and each.act.fills]
    names = {name for each in filled for name in (each.element.name, *each.field_names) if name}
    # Each value comes with its field's name first, and may have its label fourth.
    return replace(aim, holds=tuple(held for held in aim.holds if names.isdisjoint((held[0], *held[3:]))))


async def run_acts(steps: Sequence[Planned], tool: PageTool, request: Request, person: Person) -> list[Performed]:
    """Stops after the first that is not `ok`. A yes to one step's write covers the steps that follow."""
    done: list[Performed] = []
    began = anyio.current_time()
    for index, step in enumerate(steps):
        deadline = anyio.current_time() + request.timeout
        aim = step.shown if index == 0 else await step.control.aim(deadline, follows_a_redraw=True)
        assert aim is not None
        if isinstance(aim, Aim) and index:
            aim = _refusal(step, aim, steps[:index], tool, request.clearance) or aim
        if isinstance(aim, Refused):
            return [*done, Performed(Facts(refusal=aim), request.clearance)]
        last = await step.control.perform(
            aim, tool, request, person, deadline, since=began if done else None, is_last=index == len(steps) - 1
        )
        done.append(last)
        if not last.is_ok:
            break
        request = replace(request, clearance=last.clearance)
    return done


def _refusal(
    step: Planned, now: Aim, earlier: Sequence[Planned], tool: PageTool, clearance: Clearance
) -> Refused | None:
    if now.refusal:
        return Refused(now.refusal, "denied")
    if now.origin != tool.origin:
        return Refused("Not run: the focus has moved to a frame of another origin.", "denied")
    if step.shown is None:
        return None
    if not _is_as_shown(step.shown, now, earlier):
        return Refused(STALE)
    held, holds = (values_left_alone(each, earlier).holds for each in (step.shown, now))
    if clearance is Clearance.PERSON and held != holds:
        return Refused("Not run: its form now holds other values than the person was shown. Give this step again.")
    return None


def _is_as_shown(shown: Aim, now: Aim, earlier: Sequence[Planned]) -> bool:
    """Its surroundings, such as its row, may have changed only if an earlier step acted on something else in them.

    A list that reuses its elements would otherwise put the next row's "Delete" under the same reference.
    """
    if shown.destination and not (now.destination and _is_as_shown(shown.destination, now.destination, earlier)):
        return False
    others = [each.shown for each in earlier if each.shown and each.shown.element != shown.element]
    for name in (each.name for each in fields(Aim) if each.name not in ("holds", "destination", "page")):
        was = getattr(shown, name)
        if getattr(now, name) != was and (name in _IDENTITY or all(getattr(each, name) != was for each in others)):
            return False
    return True
