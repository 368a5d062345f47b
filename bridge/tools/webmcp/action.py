"""A call to a page's tool."""

from dataclasses import replace

import anyio

from bridge.approvals import phrasing
from bridge.approvals.gate import Clearance
from bridge.approvals.questions import PageName, Person, Question
from bridge.base import limits
from bridge.base.values import JsonObject
from bridge.base.waiting import first, remaining
from bridge.browser import Invocation, Pin, Position, Request, Superseded, Target
from bridge.calls.action import Action, Approval
from bridge.calls.permit import ToolUse
from bridge.calls.record import Details
from bridge.calls.reports import NotRun, PageRun
from bridge.calls.request import CallRequest
from bridge.catalog.catalog import Entry, Sighting
from bridge.catalog.schemas import arguments
from bridge.catalog.schemas.input import Schema
from bridge.files import uploads
from bridge.files.uploads import Upload
from bridge.outcomes import wording
from bridge.saved.recording import Touched
from bridge.tools.controls import recorded_steps
from bridge.tools.controls.rules import has_controls
from bridge.workspace.missing_tools import troubles
from bridge.workspace.workspace import Workspace

# Hosts give a call 60 s, whatever part of it goes to opening the browser.
_HOST_PATIENCE = 55.0
_RESOLVING = 20.0


class PageToolCall(Action):
    needs_a_site, takes_a_turn = False, "shared"
    _entry: Entry
    _position: Position
    _given: JsonObject
    _encoded: str
    _files: tuple[Upload, ...]

    def __init__(self, workspace: Workspace, request: CallRequest, details: Details) -> None:
        super().__init__(workspace, request, details)
        self._began, self._tab_was_used = anyio.current_time(), workspace.focus is not None
        # A caller that has yet to see a tab means the page that is there now, not one that a call ahead of it leads to.
        self._made_for = {tab.position.tab_key: tab.position for tab in workspace.sites.tabs if tab.ready}
        self._made_for.update(request.made_for)
        self._target: Target | None = None
        self._pin: Pin | None = None
        self._form: Touched | None = None
        self._invocation: Invocation | None = None

    @property
    def target(self) -> Target:
        assert self._target is not None
        return self._target

    async def resolve(self) -> ToolUse:
        if self._target:
            await self._target.catch_up()
        if (found := await self._find()) is None:
            raise await self._absent()
        self._entry, self._target = entry, target = found
        self.tab, self._position, tool = target.tab, target.tab.position, entry.offer.tool
        assert isinstance(tool.schema, Schema)
        self.details = Details(
            tool.origin, tool.name, tool.source, tool.schema.secrets, (), target.only_reads, entry.promised
        )
        return ToolUse(tool, entry.name, entry.offer.page_origin, target.tab)

    async def check(self) -> None:
        target, name, tool = self.target, self._entry.name, self._entry.offer.tool
        assert isinstance(tool.schema, Schema)
        prefilled = await target.prefilled() if arguments.lack_a_field(tool.schema, self.arguments) else []
        if not target.tab.allowed:
            raise NotRun(wording.denied(name, read_only=False), "denied")
        position = self._position = target.tab.position
        then = self._made_for.setdefault(position.tab_key, position)
        if position.was_navigated_since(then) and not target.only_reads:
            raise NotRun(wording.navigated_away(name, then.url, target.tab.url), seen=[position])
        try:
            self._given, paths = uploads.named(tool, arguments.prepare(tool.schema, self.arguments, prefilled))
            self._encoded = arguments.encode(self._given)
            self._files = await self.workspace.uploads.take(self.request.id, paths)
        except arguments.ArgumentError as error:
            raise NotRun(wording.bad_arguments(name, str(error))) from None
        if target.tab.position != position:
            raise Superseded
        prepared = self._given if tool.kind == "script" else None
        self.details = replace(self.details, prepared=prepared, files=tuple(each.record for each in self._files))

    async def question(self) -> Question:
        if len(self._encoded) > limits.QUESTION_CHARACTERS:
            raise NotRun(f"Not run: {wording.TOO_LONG_TO_ASK}")
        shown = uploads.shown(self._files) | self._given
        if (pin := await self.target.pin(shown)) is None:
            raise NotRun(wording.NOT_RESPONDING)
        if pin.stale:
            raise NotRun(wording.stale(pin.stale))
        self._pin, held = pin, [each for each in pin.values if each[1] or "ticked" in each[2:3]]
        return phrasing.approval(self._entry.offer.tool, shown, held, pin.page)

    async def voided(self) -> str:
        assert self._pin is not None
        await self.target.voided(self._pin)
        return wording.REPLACED

    async def confirm(self, approval: Approval, person: Person) -> None:
        """The page itself checks that a yes still holds, right before it runs the tool."""
        settings, target = self.workspace.settings, self.target
        deadline = anyio.current_time() + settings.call_timeout
        if approval is not Approval.GIVEN:
            deadline = min(deadline, self._began + max(settings.call_timeout, _HOST_PATIENCE))
        request = Request(
            self.request.id,
            self._encoded,
            settings.call_timeout,
            settings.person_timeout,
            Clearance.PERSON if approval is Approval.GIVEN else Clearance.POLICY,
            self._pin,
            approval is Approval.WAIVED,
            target.only_reads,
            self._files,
        )
        self._form = await target.describe() if has_controls(self.workspace.planner) else None
        self._invocation = target.invocation(request, person, deadline)

    async def wait_for_turn(self) -> None:
        assert self._invocation is not None
        if refusal := await self._invocation.wait_for_turn():
            raise NotRun.of(refusal)

    def as_a_step(self) -> Question:
        page = self._pin.page if self._pin else PageName(self._position.url, "")
        return phrasing.approval(self._entry.offer.tool, uploads.shown(self._files) | self._given, [], page)

    async def run(self, person: Person) -> PageRun:
        assert self._invocation is not None
        tab = self.target.tab
        try:
            with self.workspace.live.during(tab, self._entry.name):
                facts = await self._invocation.run()
        finally:
            if sent := self._invocation.sent:
                self.details = replace(self.details, sent=sent)
        known = self.request.made_for.get(self._position.tab_key)
        expected = known.url if known else tab.plan.url if self._tab_was_used else ""
        tool, numbered = self._entry.offer.tool, ""
        if has_controls(self.workspace.planner):
            step = recorded_steps.of_call(tool, self.arguments, self._position.url, self._form, facts)
            numbered = recorded_steps.keep(self.workspace, tab, [step])
        return PageRun(facts, tool, tab, self._position, expected, remark=numbered)

    async def release(self) -> None:
        self.workspace.uploads.release(self.request.id)
        if self._invocation:
            self._invocation.release()
        self._invocation = self._pin = None

    async def superseded(self) -> NotRun:
        await self.target.catch_up()
        return await self._absent()

    async def _find(self) -> tuple[Entry, Target] | None:
        name, live, sites = self.request.name, self.workspace.live, self.workspace.sites
        deadline = self._began + _RESOLVING

        def find() -> tuple[Entry, Target] | None:
            entry = live.catalog.find(name)
            target = sites.target(entry.offer) if entry and entry.offer.tool.source != "saved" else None
            return (entry, target) if entry and target else None

        async def appears() -> None:
            await live.signal.until(find, remaining(deadline))

        async def cannot_appear() -> None:
            await sites.settled(remaining(deadline), [site for site in sites.all if name.startswith(site.plan.label)])
            await sites.offers_reported()

        if (found := find()) is None:
            for site in sites.all:
                site.wake()
            await first(appears, cannot_appear)
        elif found[1].leaving:
            await found[1].arrived(deadline)
        else:
            return found
        return find()

    async def _absent(self) -> NotRun:
        name, catalog = self.request.name, self.workspace.live.catalog
        now = [entry.name for entry in catalog.listed]
        if catalog.find(name):
            text = wording.REPLACED
        elif name in catalog.unusable:
            text = wording.unusable(name, catalog.unusable[name])
        elif (entry := catalog.remembered.get(name)) and isinstance(where := entry.offer.place, Sighting):
            text = wording.elsewhere(name, where.way, now)
        else:
            text = wording.gone(name, now)
        return NotRun(text, remarks=await troubles(self.workspace))
