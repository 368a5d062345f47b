"""Where controls are on, a result shows a page as elements with references, in place of its text."""

import re
from dataclasses import replace

from bridge.base.origins import origin_of
from bridge.browser import TabHandle
from bridge.outcomes.facts import Facts
from bridge.outcomes.types import PageChanges, PageView, Place
from bridge.tools.controls.rules import has_controls, why_no_controls
from bridge.workspace.workspace import Workspace

# In lines.
_LONGEST_MESSAGE = 3
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


async def with_elements(
    workspace: Workspace, tab: TabHandle, place: Place | None, *, after_an_act: bool = False, find: str = ""
) -> Place | None:
    if not has_controls(workspace.planner) or why_no_controls(workspace, origin_of(tab.url)):
        return place
    return await workspace.sites.with_elements(tab, place, after_an_act=after_an_act, find=find.strip())


async def after_acts(workspace: Workspace, tab: TabHandle, facts: Facts, find: str = "") -> Facts:
    """Call this once, after the last act of a call. It tells all that has changed since the agent last saw the page."""
    effects, opened = facts.effects, []
    for place in effects.tabs:
        there = [each for each in workspace.sites.tabs if isinstance(place, PageView) and each.url == place.url]
        opened.append((await with_elements(workspace, there[-1], place) if there else None) or place)
    landing = await with_elements(workspace, tab, effects.landing, after_an_act=True, find=find)
    shown = await with_elements(workspace, tab, facts.shown, after_an_act=True, find=find)
    changes = _without_repeats(facts.changes, shown)
    return replace(facts, shown=shown, changes=changes, effects=replace(effects, landing=landing, tabs=opened))


def _without_repeats(changes: PageChanges, shown: Place | None) -> PageChanges:
    """Many new lines are a new part of the page, such as a dialog. The elements give those, so they are not quoted."""
    if changes.has_alert or len(changes.said) <= _LONGEST_MESSAGE or not isinstance(shown, PageView):
        return changes
    if shown.is_narrowed:
        return replace(changes, said=changes.said[:_LONGEST_MESSAGE])
    names = _letters("".join(_QUOTED.findall(shown.elements)))
    return replace(changes, said=tuple(line for line in changes.said if _letters(line) not in names))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
