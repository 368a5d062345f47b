"""A call to a saved tool."""

from dataclasses import replace

from bridge.approvals import phrasing
from bridge.approvals.questions import PageName, Person, Question
from bridge.base import limits, values
from bridge.base.values import JsonObject
from bridge.browser import SiteHandle, TabHandle
from bridge.calls.action import Action, Approval
from bridge.calls.permit import ToolUse
from bridge.calls.record import Details
from bridge.calls.reports import NotRun, Report
from bridge.catalog.catalog import Entry
from bridge.catalog.schemas import arguments
from bridge.catalog.schemas.input import Schema
from bridge.outcomes import wording
from bridge.saved import plain_words
from bridge.saved.tool import SavedTool
from bridge.tools.saved import preparing, telling
from bridge.tools.saved.preparing import Job
from bridge.tools.saved.running import Run
from bridge.tools.webmcp.action import PageToolCall
from bridge.workspace.missing_tools import why_no_tab
from bridge.workspace.saved_offers import SavedOn

_CHANGED = "Not run: the tool was saved anew, edited or removed after the call was checked. Call it again."


class NamedToolCall(PageToolCall):
    """A call to any name that is not a fixed tool's."""

    async def chosen(self) -> Action:
        workspace, live, name = self.workspace, self.workspace.live, self.request.name
        if (entry := live.catalog.find(name)) and entry.offer.tool.source != "saved":
            return self
        live.reread_saved()
        # The start page may be about to redirect to the tool's origin.
        if not live.catalog.find(name) and any(name.endswith(each.name) for each in live.saved.contents.tools.values()):
            await workspace.bring_up(workspace.sites.all)
        is_saved = (entry := live.catalog.find(name)) and entry.offer.tool.source == "saved"
        return SavedToolCall(workspace, self.request, self.details) if is_saved else self


class SavedToolCall(Action):
    takes_a_turn = "alone"
    _entry: Entry
    _tool: SavedTool
    _tab: TabHandle
    _job: Job
    _approval = Approval.NOT_NEEDED
    _run: Run | None = None

    @property
    def progress(self) -> str:
        return f"step {self._run.number} of {len(self._tool.steps)}" if self._run else ""

    async def resolve(self) -> ToolUse:
        workspace, name = self.workspace, self.request.name
        entry = workspace.live.catalog.find(name)
        if not (entry and isinstance(place := entry.offer.place, SavedOn) and (site := self._site(place))):
            raise NotRun(_CHANGED)
        if (tool := workspace.live.saved.contents.find(place.origin, entry.offer.tool.name)) is None:
            raise NotRun(_CHANGED)
        self._entry, self._tool = entry, tool
        secrets = [name for name, each in tool.parameters.items() if each.secret]
        self.details = Details(tool.origin, tool.name, "saved", secrets, only_reads=not tool.writes)
        if (tab := await workspace.sites.working_tab(site, workspace.focus)) is None:
            raise NotRun(why_no_tab(workspace, site))
        self.tab = self._tab = tab
        return ToolUse(entry.offer.tool, entry.name, tool.origin, tab, False)

    async def check(self) -> None:
        # The page's list may have options now that it had not when the tool was taught.
        schema = Schema(values.dumps(self._tool.input_schema(with_choices=False)))
        try:
            given: JsonObject = arguments.prepare(schema, self.arguments)
            self._job = await preparing.prepare(self._tool, given, self.workspace, self.request.id)
        except (ValueError, arguments.ArgumentError) as error:
            raise NotRun(wording.bad_arguments(self._entry.name, str(error))) from None
        files = tuple(file.record for each in self._job.acts.values() for file in each.files)
        self.details = replace(self.details, prepared=given, files=files)

    async def question(self) -> Question:
        question = self._about(self._job.given)
        if len(question.values) > limits.QUESTION_CHARACTERS:
            raise NotRun(f"Not run: {wording.TOO_LONG_TO_ASK}")
        return question

    def as_a_step(self) -> Question:
        return self._about(self._job.shown)

    async def voided(self) -> str:
        await self.workspace.live.signal.until(self._has_changed)
        return _CHANGED

    async def confirm(self, approval: Approval, person: Person) -> None:
        self._approval = approval

    async def wait_for_turn(self) -> None:
        self.workspace.live.reread_saved()
        if self._has_changed():
            raise NotRun(_CHANGED)

    async def run(self, person: Person) -> Report:
        self.workspace.focus = self._tab
        self._run = run = Run(self._job, self.workspace, self._tab, self._entry, self._approval, self.request.id)
        try:
            await run.all_steps(person)
        finally:
            self.details = replace(self.details, requests=tuple(telling.lines(run.sent, self._tool.origin)))
        return await telling.report(run, self.workspace, self._tab)

    async def release(self) -> None:
        self.workspace.uploads.release(self.request.id)

    def _site(self, place: SavedOn) -> SiteHandle | None:
        return next((each for each in self.workspace.sites.all if each.plan is place.plan), None)

    def _has_changed(self) -> bool:
        return self.workspace.live.saved.contents.find(self._tool.origin, self._tool.name) != self._tool

    def _about(self, given: JsonObject) -> Question:
        question = phrasing.approval(self._entry.offer.tool, dict(given), [], PageName(self._tool.origin, ""))
        return replace(question, text="", action="Run the saved tool", details=tuple(plain_words.summary(self._tool)))
