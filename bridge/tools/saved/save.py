"""`webmcp_save_tool`."""

from dataclasses import replace

from bridge.approvals import readable
from bridge.approvals.questions import PageName, Person, Question
from bridge.base import limits
from bridge.base.errors import UsageError
from bridge.base.origins import origin_of
from bridge.base.values import JsonObject
from bridge.browser import TabHandle
from bridge.calls.action import Action, Approval
from bridge.calls.permit import ToolUse
from bridge.calls.reports import NotRun, Report
from bridge.catalog.names import safe
from bridge.catalog.permission import Permission
from bridge.catalog.tools import PageTool
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.saved import plain_words
from bridge.saved.building import build
from bridge.saved.recording import CannotSave, Recorded
from bridge.saved.tool import Example, SavedTool
from bridge.tools.controls.rules import ACT, as_tool, has_controls, why_no_controls
from bridge.tools.fixed_tool import TEXT, FixedTool
from bridge.workspace.missing_tools import why_no_tab

SAVE = "webmcp_save_tool"


class _Save(Action):
    _tab: TabHandle
    _tool: SavedTool
    _replaces: SavedTool | None

    async def resolve(self) -> ToolUse:
        workspace = self.workspace
        if (tab := workspace.focused_tab) is None:
            raise NotRun(why_no_tab(workspace, workspace.focused_site))
        self.tab = self._tab = tab
        self.is_about(tab.url)
        origin = origin_of(tab.url)
        return ToolUse(PageTool(SAVE, "", origin, hints=frozenset({"consequentialHint"})), SAVE, origin, tab, False)

    async def check(self) -> None:
        workspace, given = self.workspace, self.arguments
        try:
            steps, parameters, columns = self._steps(), _examples(given, "parameters"), _examples(given, "columns")
            lists = await workspace.sites.page_lists(self._tab) if columns else []
            self._tool = tool = build(given["name"], given["description"], steps, parameters, columns, lists)
        except CannotSave as error:
            raise NotRun(f"Not saved: {error}.") from None
        if refusal := why_no_controls(workspace, tool.origin):
            raise NotRun(refusal, "denied")
        self._check_name()
        self._replaces = workspace.live.saved.store.read().find(tool.origin, tool.name)
        has_secrets = any(each.secret for each in tool.parameters.values())
        self.details = replace(self.details, origin=tool.origin, secrets=("parameters",) if has_secrets else ())

    async def question(self) -> Question:
        tool = self._tool
        is_waived = bool(tool.writes) and self._permission(tool.as_page_tool()) is Permission.WAIVE
        question = Question(
            "approval",
            tool.origin,
            SAVE,
            "",
            page=PageName(tool.origin, ""),
            action="Replace the saved tool" if self._replaces else "Save the tool",
            subject=tool.name,
            fields=(*(["Its name is waived, so it will run unasked"] * is_waived), *plain_words.summary(tool)),
            details=(f"The agent describes it as {readable.quoted(tool.description)}",),
        )
        if len(question.values) > limits.QUESTION_CHARACTERS:
            raise NotRun(f"Not saved: {wording.TOO_LONG_TO_ASK}")
        return question

    async def confirm(self, approval: Approval, person: Person) -> None:
        self._check_name()
        if self.workspace.live.saved.store.read().find(self._tool.origin, self._tool.name) != self._replaces:
            raise NotRun("Not saved: another tool has been saved under that name meanwhile. Call this again.")

    async def run(self, person: Person) -> Report:
        tool, live = self._tool, self.workspace.live
        try:
            live.saved.store.save(tool)
        except UsageError as error:
            raise NotRun(f"Not saved: {error}.") from None
        live.reread_saved()
        return Report(Result.of_text("\n".join([f"Saved {tool.name}.", *plain_words.summary(tool)])))

    def _steps(self) -> list[Recorded]:
        """Raises CannotSave."""
        steps = self.workspace.journal.steps(self._tab, self.workspace.sites.writes_between_calls(self._tab))
        if (first := self.arguments.get("from_step")) is None:
            return steps[max((n for n, each in enumerate(steps) if each.action == "go"), default=0) :] or self._here()
        if all(each.number != first for each in steps):
            have = f"Its steps are {steps[0].number} to {steps[-1].number}" if steps else "It has none"
            raise CannotSave(f"this tab has no step {first}. {have}")
        return [each for each in steps if each.number >= first]

    def _here(self) -> list[Recorded]:
        """Reading the list of the page that the tab was opened on is a job too."""
        return [Recorded("go", self._tab.url)] if self.arguments.get("columns") else []

    def _check_name(self) -> None:
        tool, catalog = self._tool.as_page_tool(), self.workspace.live.catalog
        others = [each.offer.tool for each in (*catalog.entries.values(), *catalog.remembered.values())]
        taken = {safe(each.name).lower() for each in others if each.source != "saved" and each.origin == tool.origin}
        if tool.name.lower() in taken or tool.name in catalog.unusable:
            raise NotRun(f"Not saved: the site has a tool called {tool.name}. Choose another name.")
        if (permission := self._permission(tool)).refuses:
            raise NotRun(f"Not saved: the operator's rules deny a tool called {tool.name}.", "denied")
        # A pattern such as search_* was written for other tools. A waiver of this very name was meant for this one.
        acts_are_free = self._permission(as_tool(tool.origin)) is Permission.WAIVE
        is_named = self.workspace.policy.waives_by_name(tool.name, tool.origin)
        if permission is Permission.WAIVE and tool.consequential and not (is_named or acts_are_free):
            raise NotRun(
                f"Not saved: one of the operator's waivers happens to match {tool.name}, so its writes would go out "
                f"unasked, unlike those of {ACT}. Choose another name.",
                "denied",
            )

    def _permission(self, tool: PageTool) -> Permission:
        return self.workspace.policy.permission(tool, tool.name, tool.origin)


def _examples(given: JsonObject, key: str) -> dict[str, Example]:
    """Raises CannotSave."""
    examples: dict[str, Example] = given.get(key, {})
    for name, each in examples.items():
        if not isinstance(each, Example):
            raise CannotSave(f"{key}.{name} has to be the value itself: a text, a number, true or false")
    return examples


_EXAMPLES = {"type": "object", "additionalProperties": True}

TOOL = FixedTool(
    SAVE,
    "Save the job that you have just done as a tool, which does it again in one call. It takes the steps since the "
    'last webmcp_navigate, or since the job step from_step. parameters maps names to the values that you used: {"payee'
    '": "Bakery"}. To return rows, columns maps names to the values of one row that the page shows now.',
    _Save,
    {
        "name": TEXT,
        "description": TEXT,
        "parameters": _EXAMPLES,
        "columns": _EXAMPLES,
        "from_step": {"type": "integer"},
    },
    required=("name", "description"),
    secrets=("parameters",),
    offered=has_controls,
)
