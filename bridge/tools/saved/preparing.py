"""Putting a call's arguments into a saved tool's steps. Whatever is wrong with them shows before any step is taken."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from bridge.base.redaction import HIDDEN
from bridge.base.values import JsonObject
from bridge.browser import Act
from bridge.files.uploads import FOR_A_CHOOSER
from bridge.saved import templates
from bridge.saved.contract import Contract, TaughtWrite
from bridge.saved.tool import SavedTool, Step, as_text
from bridge.workspace.workspace import Workspace


@dataclass(frozen=True)
class Job:
    tool: SavedTool
    given: JsonObject
    texts: dict[str, str]
    urls: Mapping[int, str]
    acts: Mapping[int, Act]
    """These two go by the number of their step."""

    @property
    def shown(self) -> dict[str, str]:
        """`texts`, without secrets."""
        return {name: HIDDEN if self.tool.parameters[name].secret else text for name, text in self.texts.items()}

    @property
    def contract(self) -> Contract:
        counted = (each for step in self.tool.steps if step.action != "type" for each in self.writes_of(step))
        typed = (each for step in self.tool.steps if step.action == "type" for each in self.writes_of(step))
        return Contract(counted, typed)

    def writes_of(self, step: Step) -> list[TaughtWrite]:
        return [TaughtWrite.parse(line, self.tool.origin) for line in step.writes]

    def filled(self, value: Any) -> Any:
        """For a form's values. One that is all a parameter keeps its type."""
        if isinstance(value, dict):
            return {key: self.filled(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.filled(each) for each in value]
        if not isinstance(value, str):
            return value
        return self.given[name] if (name := templates.only_name(value)) else templates.filled(value, self.texts)


async def prepare(tool: SavedTool, given: JsonObject, workspace: Workspace, call: str) -> Job:
    """Raises ValueError or ArgumentError."""
    texts = {name: as_text(given[name]) for name in tool.parameters}
    urls, acts = {}, {}
    for number, step in enumerate(tool.steps, 1):
        try:
            _check_choosers(step, texts)
            if step.action == "go":
                urls[number] = tool.url_of(step, texts)
            elif step.action != "form":
                text = templates.filled(step.text, texts)
                acts[number] = Act.parse("uncheck" if (step.action, text) == ("check", "false") else step.action, text)
        except ValueError as error:
            raise ValueError(f"step {number}: {error}") from None
    files = iter(await workspace.uploads.take(call, [(FOR_A_CHOOSER, p) for act in acts.values() for p in act.paths]))
    acts = {number: replace(act, files=tuple(next(files) for _ in act.paths)) for number, act in acts.items()}
    return Job(tool, given, texts, urls, acts)


def _check_choosers(step: Step, texts: templates.Texts) -> None:
    """An empty argument would choose a row by its empty cell. Raises ValueError."""
    for target in filter(None, (step.target, step.to)):
        around = (each for one in target.within if one.kind != "dialog" for each in one.templates())
        for name in (name for each in (target.name or "", target.text, *around) for name in templates.names_in(each)):
            if not templates.tidy(texts[name]):
                raise ValueError(f"{name} says what to act on, so it cannot be empty")
