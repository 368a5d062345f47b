"""`webmcp_act`."""

from dataclasses import replace
from functools import partial
from itertools import islice

import anyio

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import Person, Question
from bridge.base import origins
from bridge.base.values import JsonObject
from bridge.base.waiting import first
from bridge.browser import STALE, Aim, Control, Element, Planned, Request, TabHandle, run_acts
from bridge.calls.action import Action, Approval
from bridge.calls.permit import ToolUse
from bridge.calls.reports import NotRun, PageRun
from bridge.catalog.permission import Permission
from bridge.catalog.schemas.arguments import ArgumentError
from bridge.files.uploads import FOR_A_CHOOSER, NO_FOLDER
from bridge.outcomes import wording
from bridge.outcomes.types import Refused
from bridge.tools.controls import act_arguments, act_question, recorded_steps, showing, steps
from bridge.tools.controls.act_arguments import Step
from bridge.tools.controls.rules import ACT, CatalogFormRules, as_tool, has_controls, is_browsed, why_no_controls
from bridge.tools.fixed_tool import FixedTool
from bridge.workspace.missing_tools import why_no_tab

_ELSEWHERE = "Not run: the steps of one call have to be in one tab, and on one origin. Give this one in another call."
_ACROSS_FRAMES = "Not run: a drag has to end in the page or frame in which it begins."
_CLEARANCES = {Approval.NOT_NEEDED: Clearance.NONE, Approval.WAIVED: Clearance.POLICY, Approval.GIVEN: Clearance.PERSON}


class _Act(Action):
    takes_a_turn = "shared"
    _steps: list[Planned]
    _controls: tuple[Control, ...] = ()
    _aim: Aim
    _control: Control
    """These two are the first step's. All steps are in one tab and on one origin."""
    _clearance = Clearance.NONE

    async def resolve(self) -> ToolUse:
        try:
            given = await self._with_files(act_arguments.parse(self.arguments))
        except (ValueError, ArgumentError) as error:
            raise NotRun(wording.bad_arguments(ACT, str(error))) from None
        self.tab = tab = self._tab_of(given)
        self.is_about(tab.url)
        self._controls = tuple(self._control_for(tab, given, index) for index in range(len(given)))
        self._control = self._controls[0]
        self._aim = await self._look(0)
        self._steps = [Planned(self._control, self._aim)]
        for index, step in enumerate(given[1:], 1):
            self._steps.append(Planned(self._controls[index], await self._look(index) if step.ref else None))
        self._describe()
        # A waiver covers the act, and not the questions that the page asks because of it.
        tool = as_tool(self._aim.origin, browsed=is_browsed(self.workspace, tab))
        return ToolUse(tool, ACT, origins.origin_of(tab.url), tab, False)

    async def check(self) -> None:
        if refusal := why_no_controls(self.workspace, origins.origin_of(self._control.tab.url)):
            raise NotRun(refusal, "denied")
        for index, aim in enumerate(each.shown for each in self._steps):
            if aim and aim.refusal:
                raise NotRun(_because_of(index, len(self._steps), aim.refusal), "denied")
            if aim and aim.origin != self._aim.origin:
                raise NotRun(_because_of(index, len(self._steps), _ELSEWHERE))

    async def question(self) -> Question:
        browsed = as_tool(self._aim.origin, browsed=True)
        # The operator may want each act asked about, even on a site that is browsed.
        could_browse = self.workspace.policy.permission(browsed, ACT, origins.origin_of(self._control.tab.url))
        return replace(
            act_question.about_steps(self._steps), offers="browse" if could_browse is Permission.ALLOW else ""
        )

    def as_a_step(self) -> Question:
        return act_question.about_steps(self._steps, hides_secrets=True)

    async def declined(self) -> None:
        await self._control.note_declined()

    async def voided(self) -> str:
        await first(*(each.voided for each in self._controls))
        return STALE

    async def confirm(self, approval: Approval, person: Person) -> None:
        self._clearance = _CLEARANCES[approval]
        for index, step in enumerate(self._steps if approval is Approval.GIVEN else ()):
            if step.shown and await self._look(index) != step.shown:
                raise NotRun(_because_of(index, len(self._steps), STALE))

    async def run(self, person: Person) -> PageRun:
        workspace, tab = self.workspace, self._control.tab
        settings, tool = workspace.settings, as_tool(self._aim.origin)
        request = Request(self.request.id, "", settings.call_timeout, settings.person_timeout, self._clearance)
        workspace.focus = tab
        with workspace.live.during(tab, ACT):
            done = await run_acts(self._steps, tool, request, person)
        facts, outcome = steps.ending(done, len(self._steps))
        numbered = recorded_steps.keep(workspace, tab, [recorded_steps.of_act(each) for each in done])
        # What went wrong could be anywhere in the page.
        find = self.arguments.get("find", "") if done[-1].is_ok else ""
        facts = await showing.after_acts(workspace, tab, facts, find)
        return PageRun(facts, tool, tab, tab.position, outcome=outcome, remark=numbered)

    async def release(self) -> None:
        self.workspace.uploads.release(self.request.id)
        for control in self._controls:
            await control.release()

    async def _with_files(self, given: list[Step]) -> list[Step]:
        """Raises ArgumentError."""
        paths = [(FOR_A_CHOOSER, path) for each in given for path in each.act.paths]
        if paths and self.workspace.uploads.folder is None:
            raise ArgumentError(f"upload takes files, and {NO_FOLDER}")
        files = iter(await self.workspace.uploads.take(self.request.id, paths))
        return [replace(each, act=replace(each.act, files=tuple(islice(files, len(each.act.paths))))) for each in given]

    def _tab_of(self, given: list[Step]) -> TabHandle:
        workspace = self.workspace
        for index, step in enumerate(given):
            if step.ref:
                if (found := workspace.sites.element(step.ref)) is None:
                    raise NotRun(_because_of(index, len(given), STALE))
                return found[0]
        if (tab := workspace.focused_tab) is None:
            raise NotRun(why_no_tab(workspace, workspace.focused_site))
        return tab

    def _control_for(self, tab: TabHandle, given: list[Step], index: int) -> Control:
        sites, step, because = self.workspace.sites, given[index], partial(_because_of, index, len(given))

        def element_of(ref: str) -> Element | None:
            if not ref:
                return None
            if (found := sites.element(ref)) is None or found[0] is not tab:
                raise NotRun(because(_ELSEWHERE if found else STALE))
            return found[1]

        element, to = element_of(step.ref), element_of(step.to)
        if element and to and element.document != to.document:
            raise NotRun(because(_ACROSS_FRAMES))
        key = f"{self.request.id}-{index}" if index else self.request.id
        if (control := sites.control(tab, key, step.act, CatalogFormRules(self.workspace), element, to)) is None:
            raise NotRun(STALE)
        return control

    def _describe(self) -> None:
        hidden = [_is_secret(each) for each in self._steps]
        if self.arguments.get("steps"):
            rows = [steps.recorded(each, is_secret=secret) for each, secret in zip(self._steps, hidden, strict=True)]
            prepared: JsonObject = {"steps": rows}
        else:
            place = self._aim.destination
            prepared = {"element": str(self._aim.element), **self.arguments}
            prepared |= {"to": str(place.element)} if place else {}
        files = tuple(file.record for each in self._steps for file in each.act.files)
        secrets = ("text",) if any(hidden) else ()
        self.details = replace(self.details, origin=self._aim.origin, secrets=secrets, prepared=prepared, files=files)

    async def _look(self, index: int) -> Aim:
        aim = await self._controls[index].aim(anyio.current_time() + self.workspace.settings.call_timeout)
        if isinstance(aim, Refused):
            raise NotRun(_because_of(index, len(self._controls), aim.message), aim.status)
        return aim


def _because_of(index: int, count: int, message: str) -> str:
    return message if count == 1 else f"{message} That is step {index + 1} of {count}, and no step was run."


def _is_secret(step: Planned) -> bool:
    if (aim := step.shown) is None:  # Nobody knows yet which field this text or character goes to.
        return step.act.action == "type" or len(step.act.key) == 1
    return aim.may_take_a_secret or aim.obstacle == "password"


TOOL = FixedTool(
    ACT,
    "Act on elements by ref, where the page has no tool for the job. Put all the acts whose refs you know in steps, "
    "such as a form's fields and then its button: that is one call and one question to the person, and stops at the "
    "first failure. text is what to type (it replaces the value), the option to select, the key to press, "
    "up, down, top or bottom to scroll, or the path to upload. With no ref, type and press go to the focus. "
    "drag ends on the ref to, or at a point in it: text 30%,60%. If you know what you need next, give find, as in "
    "webmcp_snapshot: the result then shows only that, in place of all that changed.",
    _Act,
    act_arguments.PROPERTIES,
    secrets=("text", "steps"),
    offered=has_controls,
)
