"""A navigation of the agent's, with the question about whatever the page tries to send meanwhile."""

from dataclasses import dataclass

import anyio

from bridge.approvals import write_question
from bridge.approvals.gate import Clearance
from bridge.approvals.questions import Person
from bridge.base.waiting import first
from bridge.browser import timing
from bridge.browser.network.asking import asking_for
from bridge.browser.network.step import Purpose, Step
from bridge.browser.network.transit import Fate
from bridge.browser.tabs import navigation
from bridge.browser.tabs.site import Site
from bridge.browser.tabs.tab import Tab
from bridge.outcomes import load_failures, wording
from bridge.outcomes.types import Effects, Refused, Unreachable


@dataclass(frozen=True)
class Arrival:
    effects: Effects
    refusal: Refused | None = None
    """Why the tab did not go there."""
    remark: str = ""
    """About a write of the page's that did not go out."""


async def go(site: Site | None, tab: Tab, to: navigation.Destination, person: Person) -> Arrival:
    gate = tab.site.gate
    await gate.signal.until(lambda: not gate.forms_with_a_yes, timing.WORK)  # Leaving now would cut them off.
    # An entry of the history can be the result of a POST, which a service worker or the browser may send again.
    if to.entry is not None or (to.reload and "#" in to.url):
        if not (site and await site.prepare_gate(None, may_guard=True)):
            return Arrival(Effects(), Refused(wording.NO_GATE))
        gate.guard_until_next_document(tab)
    with gate.step(Purpose.NAVIGATION, Clearance.NONE) as step:
        async with asking_for(step, gate, person, lambda: tab.page_name):
            effects = await _go_however_long_they_think(tab, to, step)
            asked_about = [each for each in step.passages if each.was_held and each.fate is Fate.SENT]
            await gate.signal.until(lambda: all(each.ending for each in asked_about), timing.WORK)
    await tab.site.update_sockets()
    if any(each.kept_the_page for each in effects.dialogs):
        return Arrival(effects, Refused(wording.KEPT_FOR_A_PERSON, "denied"))
    effects.requests = [each.exchange() for each in asked_about]
    refused = [each.write for each in step.passages if each.fate is Fate.REFUSED]
    if not refused:
        return Arrival(effects)
    said = write_question.refusal(refused, step.no)
    if any(each.carrier == "navigation" or each.address[1] == to.url.partition("?")[0] for each in refused):
        return Arrival(effects, Refused(said, "declined" if step.no else "denied"))
    return Arrival(effects, remark=said)


async def _go_however_long_they_think(tab: Tab, to: navigation.Destination, step: Step) -> Effects:
    """`navigation.go` stops the loading at its deadline, so after a question this takes over just before that."""
    gate, deadline = tab.site.gate, anyio.current_time() + timing.NAVIGATION

    async def has_waited_for_a_person() -> Effects | None:
        await anyio.sleep_until(deadline - timing.CATCH_UP)
        await gate.signal.until(lambda: any(each.was_held for each in step.passages))
        return None

    effects = await first(lambda: navigation.go(tab, to, deadline), has_waited_for_a_person)
    await gate.signal.until(lambda: not step.is_asking and not step.held)
    if effects:
        return effects
    has_arrived = await tab.arrived(anyio.current_time() + timing.NAVIGATION)
    return Effects(landing=await tab.place() if has_arrived else Unreachable(to.url, load_failures.SILENT))
