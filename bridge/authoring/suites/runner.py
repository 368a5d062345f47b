"""Running a case in a fresh tab: its own calls replayed, or those that a model chooses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import anyio

from bridge.approvals.questions import Answer, Question
from bridge.authoring.agent import loop
from bridge.authoring.agent.steps import Called, Step
from bridge.authoring.lint import supplied
from bridge.authoring.suites import example_arguments, returned, trajectory
from bridge.authoring.suites.findings import Fault, MadeCall, Run
from bridge.authoring.suites.suite import Case, Expected
from bridge.base import shell
from bridge.calls.request import Caller
from bridge.catalog.catalog import Entry
from bridge.catalog.schemas.input import Schema
from bridge.outcomes import wording
from bridge.outcomes.page_errors import PageError
from bridge.outcomes.types import Unreachable
from bridge.runtime.bridge import Bridge
from bridge.workspace.missing_tools import remarks as workspace_remarks
from bridge.workspace.sign_in_hints import sign_in_hint

if TYPE_CHECKING:
    from bridge.authoring.agent.models import Model

_CLIENT = "tabbridge test"
# A call does not wait for the browser's own promises, such as the clipboard's, which reject a moment after its answer.
_LATE_ERRORS = 0.2
_YES = Answer(True, "waiver")
_NOBODY = Answer(False, "nobody", why_none="Nobody answers in a test. The operator can pass --yes")


@dataclass(frozen=True)
class Options:
    yes: bool
    """The operator has said yes in advance to whatever needs a person."""
    tool_timeout: float
    ignored_errors: Sequence[str]
    max_steps: int


class CaseRunner:
    def __init__(self, bridge: Bridge, case: Case, options: Options, on_call: Callable[[MadeCall], None]) -> None:
        self.run = Run()
        self._bridge, self._case, self._options, self._on_call = bridge, case, options, on_call
        self._sites = bridge.live.sites
        self._caller = Caller(_CLIENT, object(), can_elicit=True, excuses=self._excuses)
        self._errors: dict[PageError, None] = {}
        self._supplied: set[str] = set()
        self._left_pending: set[str] = set()
        """The forms that are expected to be filled in and not sent."""
        self._unanswered: Question | None = None

    async def replay(self) -> None:
        if not await self._set_up():
            return
        for call in self._case.expected.calls:
            if not (call.optional or self.run.faults):
                self.run.faults += await self._replay(call)
        await anyio.sleep(_LATE_ERRORS)
        await self._note_errors(count=True)

    async def with_model(self, model: "Model") -> None:
        """Only the model's choices are judged, and the results that the case names."""
        from bridge.authoring.agent.models import ModelError

        if not await self._set_up():
            return None
        bridge, run, expected = self._bridge, self.run, self._case.expected
        if not await bridge.live.signal.until(lambda: bridge.live.catalog.listed, self._options.tool_timeout):
            run.error = " ".join(["The page offers no tools.", *await self._remarks()])
            return await self._note_errors(count=False)
        named = {call.name for call in expected.calls}
        self._left_pending = {call.name for call in expected.calls if call.result == returned.PENDING}
        chosen: list[MadeCall] = []
        aliases: dict[str, str] = {}

        def on_call(name: str, _: str) -> None:
            nonlocal aliases
            aliases = schema.aliases if (schema := _schema(bridge.live.catalog.find(name))) else {}

        def on_result(step: Step) -> None:
            written = {key for call in expected.calls if call.name == step.name for key in call.arguments or ()}
            own = {alias: name for name, alias in aliases.items() if name in written}
            made = self._record(replace(step, arguments={own.get(key, key): v for key, v in step.arguments.items()}))
            if step.name in named or not (step.name in bridge.fixed and bridge.fixed[step.name].read_only):
                chosen.append(made)

        try:
            conversation = await loop.converse(
                bridge,
                model,
                self._case.messages,
                ask=self._answer,
                max_steps=self._options.max_steps,
                fixed_tools=not named.isdisjoint(bridge.fixed),
                client=_CLIENT,
                excuses=self._excuses,
                on_call=on_call,
                on_result=on_result,
            )
        except ModelError as error:
            run.error = str(error)
            return None
        run.reply, run.faults = conversation.text, trajectory.faults(expected, chosen)
        if conversation.ending == "cut_off":
            run.error, run.faults = "The model's reply was cut off, by its limit on length or by a filter", []
        elif conversation.ending == "out_of_steps":
            run.faults.insert(0, Fault(f"The model wanted more than {self._options.max_steps} calls (--max-steps)"))
        held = [each for each in chosen if each.unanswered and each.name not in self._left_pending]
        run.remarks += dict.fromkeys(returned.needs_a_person(each).message for each in held)
        return await self._note_errors(count=False)

    async def _set_up(self) -> bool:
        """Makes the calls in the case's messages, so that the page is where they say. False if there is no page."""
        place = await self._sites.read(tabs[0]) if (tabs := self._sites.tabs) else None
        if place is None or isinstance(place, Unreachable):
            self.run.error = wording.place(place, "The page is") if place else "The tab did not stay open"
            return False
        await self._collect_supplied()
        for message in self._case.messages:
            if isinstance(message, Called):
                faults = await self._replay(Expected(message.name, {"$eq": message.arguments}), earlier=True)
                self.run.remarks += [f"Of the earlier calls, {fault.message}" for fault in faults]
        return True

    async def _replay(self, expected: Expected, *, earlier: bool = False) -> list[Fault]:
        bridge, name = self._bridge, expected.name
        schema = None if name in bridge.fixed else _schema(await self._await_tool(name))
        if not (schema or name in bridge.fixed):
            self.run.remarks += await self._remarks()
            offered = [entry.offer.tool.name for entry in bridge.live.catalog.listed]
            waited = f"{self._options.tool_timeout:g} s (--tool-timeout)"
            return [Fault(f"{name} is not among the page's tools after {waited}", name, offered)]
        try:
            given = example_arguments.arguments(
                expected.arguments, *((schema.plain, schema.aliases) if schema else ({}, {}))
            )
        except example_arguments.Unsatisfied as error:
            message = f"{name}: no value could be made for {error.path}. Write one, or add it to the constraint as $eq"
            return [Fault(message, error.constraint)]
        self._left_pending = {name} if expected.result == returned.PENDING else set()
        await bridge.catalog(self._caller)
        await self._collect_supplied()
        call = bridge.begin(name, given, self._caller)
        result = await call.finished(self._answer)
        made = self._record(Step(name, given, result, secrets=frozenset(call.record.secret_fields)), earlier=earlier)
        await self._collect_errors()
        return list(returned.faults(expected.result, made))

    async def _remarks(self) -> list[str]:
        """The bridge's remarks, with "your session has expired" replaced, since a case starts signed out."""
        workspace = self._bridge.workspace
        remarks = await workspace_remarks(workspace)
        if not workspace.settings.ephemeral:
            return remarks
        hints = [sign_in_hint(workspace, tab, await self._sites.read(tab)) for tab in self._sites.tabs]
        login = shell.command(["tabbridge", "login", workspace.settings.urls[0], "--profile", "tester"])
        advice = f"Each case starts signed out. To sign in, give this command --profile tester, after running: {login}"
        return [advice if remark in hints else remark for remark in remarks]

    async def _await_tool(self, name: str) -> Entry | None:
        live = self._bridge.live
        await live.signal.until(lambda: live.catalog.find(name), self._options.tool_timeout)
        return live.catalog.find(name)

    async def _answer(self, question: Question) -> Answer:
        left_pending = question.kind == "form" and question.tool in self._left_pending
        if self._options.yes and question.kind in ("approval", "form", "confirm") and not left_pending:
            return _YES
        self._unanswered = question
        return _NOBODY

    def _record(self, step: Step, *, earlier: bool = False) -> MadeCall:
        result, question, self._unanswered = step.result, self._unanswered, None
        if question and question.kind == "form" and result.status == "declined":
            value = returned.PENDING
        elif step.name in self._bridge.fixed and not result.is_error:
            value = result.text
        else:
            value = returned.value_of(result)
        unanswered = question.kind if question else ""
        made = MadeCall(step.name, step.arguments, result.status, value, result.text, unanswered, earlier, step.secrets)
        self.run.calls.append(made)
        self._on_call(made)
        return made

    async def _collect_errors(self) -> None:
        """Called after each call, since a tab's errors are lost when it closes."""
        for tab in self._sites.tabs:
            self._errors |= dict.fromkeys(await self._sites.inspection.page_errors(tab, 0))

    async def _collect_supplied(self) -> None:
        """Called before each call too, since that may leave the page."""
        for tab in self._sites.tabs:
            self._supplied |= await self._sites.inspection.supplied(tab)

    def _is_ignored(self, error: PageError | str) -> bool:
        return any(text in str(error) for text in self._options.ignored_errors)

    async def _excuses(self, message: str) -> bool:
        """Whether an error is ignored. A call has only its message, so the tab's record gives its type and file."""
        await self._collect_errors()
        recorded = [
            error for error in self._errors if PageError.of("exception", message, "", 0).message in error.message
        ]
        return all(map(self._is_ignored, recorded)) if recorded else self._is_ignored(message)

    async def _note_errors(self, *, count: bool) -> None:
        await self._collect_errors()
        await self._collect_supplied()
        self.run.remarks += [f"Page: {each.text} {each.fix}" for each in supplied.findings(self._supplied)]
        for error in self._errors:
            if self._is_ignored(error):
                continue
            if count and error.uncaught:
                self.run.faults.append(Fault(f"Page error: {error}"))
            else:
                self.run.remarks.append(f"Page error: {error}")


def _schema(entry: Entry | None) -> Schema | None:
    return entry.offer.tool.schema if entry and isinstance(entry.offer.tool.schema, Schema) else None
