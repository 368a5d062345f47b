"""`webmcp_act`."""

from dataclasses import replace
from typing import get_args

import anyio

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import Person, Question
from bridge.base import origins
from bridge.browser import STALE, Act, ActName, Aim, Control, Request
from bridge.calls.action import Action, Approval
from bridge.calls.permit import ToolUse
from bridge.calls.reports import NotRun, PageRun
from bridge.catalog.permission import Permission
from bridge.outcomes import wording
from bridge.outcomes.types import Refused
from bridge.tools.controls import act_question, showing
from bridge.tools.controls.rules import ACT, CatalogFormRules, as_tool, has_controls, is_browsed, why_no_controls
from bridge.tools.fixed import TEXT, FixedTool

_DONE = {"click": "Clicked", "type": "Typed into", "select": "Selected in", "press": "Pressed the key on"}
_CLEARANCES = {Approval.NOT_NEEDED: Clearance.NONE, Approval.WAIVED: Clearance.POLICY, Approval.GIVEN: Clearance.PERSON}


class _Act(Action):
    _act: Act
    _aim: Aim
    _control: Control
    _clearance = Clearance.NONE

    async def resolve(self) -> ToolUse:
        given = self.arguments
        try:
            self._act = Act.parse(given["ref"], given["action"], given.get("text"))
        except ValueError as error:
            raise NotRun(wording.bad_arguments(ACT, str(error))) from None
        if (
            control := self.workspace.sites.control(self.request.id, self._act, CatalogFormRules(self.workspace))
        ) is None:
            raise NotRun(STALE)
        self._control, self.tab = control, control.tab
        self.is_about(control.tab.url)
        aim = self._aim = await self._look()
        secrets = ("text",) if aim.may_take_a_secret or aim.obstacle == "password" else ()
        prepared = {"element": str(aim.element), **given}
        self.details = replace(self.details, origin=aim.origin, secrets=secrets, prepared=prepared)
        # A waiver covers the act, and not the questions that the page asks because of it.
        tool = as_tool(aim.origin, browsed=is_browsed(self.workspace, control.tab))
        return ToolUse(tool, ACT, origins.origin_of(control.tab.url), control.tab, False)

    async def check(self) -> None:
        if refusal := why_no_controls(self.workspace, origins.origin_of(self._control.tab.url)) or self._aim.refusal:
            raise NotRun(refusal, "denied")

    async def question(self) -> Question:
        browsed = as_tool(self._aim.origin, browsed=True)
        # The operator may want each act asked about, even on a site that is browsed.
        could_browse = self.workspace.policy.permission(browsed, ACT, origins.origin_of(self._control.tab.url))
        return replace(self.as_a_step(), offers="browse" if could_browse is Permission.ALLOW else "")

    def as_a_step(self) -> Question:
        return act_question.about(self._act, self._aim)

    async def declined(self) -> None:
        await self._control.note_declined()

    async def voided(self) -> str:
        await self._control.voided()
        return STALE

    async def confirm(self, approval: Approval, person: Person) -> None:
        self._clearance = _CLEARANCES[approval]
        if approval is Approval.GIVEN and await self._look() != self._aim:
            raise NotRun(STALE)

    async def run(self, person: Person) -> PageRun:
        workspace, aim, tab = self.workspace, self._aim, self._control.tab
        settings, tool = workspace.settings, as_tool(aim.origin)
        request = Request(self.request.id, "", settings.call_timeout, settings.person_timeout, self._clearance)
        workspace.focus, deadline = tab, anyio.current_time() + settings.call_timeout
        with workspace.live.during(tab, ACT):
            facts = await self._control.perform(aim, tool, request, person, deadline)
        facts = await showing.after_acts(workspace, tab, facts)
        gesture = f"{_DONE[self._act.action]} {aim.element}."
        return PageRun(replace(facts, gesture=gesture), tool, tab, tab.position)

    async def release(self) -> None:
        if self.tab:
            await self._control.release()

    async def _look(self) -> Aim:
        aim = await self._control.aim(anyio.current_time() + self.workspace.settings.call_timeout)
        if isinstance(aim, Refused):
            raise NotRun.of(aim)
        return aim


TOOL = FixedTool(
    ACT,
    "Act on an element of webmcp_snapshot, where the page has no tool for the job. A person is asked first. text is "
    "what to type (it replaces the field's value), the option to select, or the key to press, such as Enter.",
    _Act,
    {"ref": TEXT, "action": {"type": "string", "enum": list(get_args(ActName))}, "text": TEXT},
    required=("ref", "action"),
    secrets=("text",),
    offered=has_controls,
)
