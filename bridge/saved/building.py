"""From recorded steps, the examples of the parameters and those of the columns to a tool."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

from pydantic import ValidationError

from bridge.base import limits
from bridge.base.origins import origin_of
from bridge.base.secret_names import is_secret_name
from bridge.base.values import JsonObject, dumps
from bridge.saved import contract, files, rows, targets, templates
from bridge.saved.examples import Examples
from bridge.saved.recording import CannotSave, PageList, Recorded
from bridge.saved.tool import Example, Parameter, SavedTool, Step, as_text

_TICK_BOXES = ("checkbox", "switch", "menuitemcheckbox")
_NEEDS_NO_TARGET = ("go", "form", "press", "scroll")


def build(
    name: str,
    description: str,
    steps: Sequence[Recorded],
    parameters: Mapping[str, Example],
    columns: Mapping[str, Example] | None = None,
    lists: Sequence[PageList] = (),
) -> SavedTool:
    """If the steps do not begin with a `go`, one is put first, to the page of the first step.

    `columns` has the values of one row of `lists`, which are those of the page after the last step. Raises CannotSave.
    """
    if not steps:
        raise CannotSave("there are no steps. Do the job first")
    numbered = [_as_a_setting(replace(each, number=each.number or n)) for n, each in enumerate(steps, 1)]
    numbered = [_as_a_choice(each, numbered[:n], numbered[n + 1 :]) for n, each in enumerate(numbered)]
    if numbered[0].action != "go":
        numbered.insert(0, Recorded("go", steps[0].page, number=numbered[0].number))
    if len(numbered) > limits.SAVED_STEPS:
        raise CannotSave(f"there are {len(numbered)} steps, and the limit is {limits.SAVED_STEPS}. Save a part of them")
    try:
        builder = _Builder(numbered, Examples(parameters))
        built = tuple(map(builder.step, numbered))
        return SavedTool(
            name=name,
            description=description,
            origin=builder.origin,
            parameters=builder.parameters(built),
            steps=built,
            rows=rows.learn(columns, lists, builder.origin, builder.examples) if columns else None,
        )
    except ValidationError as error:
        raise CannotSave(files.fault_in(error)) from None


def _as_a_setting(step: Recorded) -> Recorded:
    """A tick box is set, not toggled."""
    toggles = step.action == "click" or (step.action == "press" and step.text in (" ", "Space"))
    if toggles and step.target and step.target.element.role in _TICK_BOXES:
        return replace(step, action="uncheck" if "checked" in step.target.element.states else "check", text="")
    return step


def _as_a_choice(step: Recorded, earlier: Sequence[Recorded], later: Sequence[Recorded]) -> Recorded:
    """Enter takes whatever a list suggests first, or nothing. A value that is then sent has to be the very one."""
    if step.action != "press" or step.text != "Enter" or not (step.target and step.target.suggestion):
        return step
    follows_typing = bool(earlier) and earlier[-1].action == "type"
    if follows_typing and not step.writes and any(each.writes and each.page == step.page for each in later):
        return replace(step, action="click", target=step.target.suggestion, text="")
    return step


class _Builder:
    def __init__(self, steps: Sequence[Recorded], examples: Examples) -> None:
        self.origin, self.examples = origin_of(steps[0].page), examples
        self._ticks = _tick_parameters(steps, examples.given)
        self._known: dict[str, JsonObject] = {name: {} for name in examples.given}
        """What the controls say of each parameter."""
        self._chosen: list[str] = []

    def step(self, recorded: Recorded) -> Step:
        try:
            return self._step(recorded)
        except CannotSave as error:
            raise CannotSave(f"step {recorded.number}: {error}") from None

    def parameters(self, steps: Sequence[Step]) -> dict[str, Parameter]:
        used = {name for step in steps for each in step.templates() for name in templates.names_in(each)}
        made = {}
        for name, example in self.examples.given.items():
            if name not in used:
                raise CannotSave(
                    f"the example of {name}, {self.examples.shown(name)}, is nowhere in the steps. Give exactly what "
                    "was typed, chosen, put in a URL or shown in the chosen row. "
                    "To have a value returned, make it a column"
                )
            own_type = "boolean" if isinstance(example, bool) else "string" if isinstance(example, str) else "number"
            known: JsonObject = {"type": own_type} | self._known[name]
            if known.get("secret"):
                made[name] = Parameter(secret=True)
            else:
                made[name] = Parameter(**known, example=_as_type(example, known["type"]))
        return made

    def _step(self, recorded: Recorded) -> Step:
        if recorded.obstacle:
            raise CannotSave(recorded.obstacle)
        if recorded.target is None and recorded.action not in _NEEDS_NO_TARGET:
            raise CannotSave("its element could not be described. Do that step in another way")
        examples, made = self.examples, dict[str, Any](action=recorded.action)
        for key, touched in (("target", recorded.target), ("to", recorded.to)):
            if touched:
                made[key] = targets.describe(touched, examples, self.origin, self._chosen)
                if any(templates.names_in(each) for each in made[key].templates()):
                    self._chosen += targets.record_texts(touched)
        match recorded.action:
            case "go":
                made |= self._go(recorded)
            case "form":
                made |= self._form(recorded)
            case "type" | "select" | "upload":
                made["text"] = self._filling(recorded)
            case "check" | "uncheck" if name := self._ticks.get((recorded.number, "")):
                made |= {"action": "check", "text": templates.blank(name)}
            case _ if recorded.is_secret and len(recorded.text) == 1:
                raise CannotSave("it presses a key of a secret, which is never stored. Type it as a parameter")
            case _:
                made["text"] = templates.literal(recorded.text)
        made["confirms"] = tuple(targets.message(each, examples, self._chosen) for each in recorded.confirms)
        lines = [contract.line_for(each, self.origin, examples.texts.values()) for each in recorded.writes]
        return Step(**made, writes=tuple(dict.fromkeys(lines) if recorded.action == "type" else lines))

    def _go(self, recorded: Recorded) -> JsonObject:
        url = re.sub(r"^(\w+://)[^/?#]*@", r"\1", recorded.page)
        if not (origin := origin_of(url)):
            raise CannotSave("it begins on a page that has no URL")
        start = re.match(r"file:[^?#]*|\w+://[^/?#]*", url)
        rest = self.examples.in_url(url[start.end() if start else 0 :])
        for key, value in parse_qsl(re.sub("^[^?#]*[?#]", "", rest).replace("#", "&").replace("?", "&")):
            if is_secret_name(key):
                self._keep_secret(value, f"its URL has {dumps(key)}")
        in_landing = set(templates.names_in(self.examples.in_url(recorded.landed.removeprefix(origin))))
        redirects = bool(recorded.landed) and not in_landing.issuperset(templates.names_in(rest))
        return {"url": rest if origin == self.origin else origin + rest, "redirects": redirects}

    def _filling(self, recorded: Recorded) -> str:
        assert recorded.target is not None
        element, text = recorded.target.element, self.examples.in_typed(recorded.text)
        if recorded.is_secret:
            self._keep_secret(text, f"{dumps(element.name)} takes a secret")
        elif recorded.action == "select" and not templates.only_name(text):
            return templates.literal(recorded.text)
        elif name := templates.only_name(text):
            is_number = element.role in ("spinbutton", "slider")
            choices = element.options if recorded.text in element.options else ()
            self._note(name, "number" if is_number else "string", choices, "date" * ("date" in element.states))
        return text

    def _form(self, recorded: Recorded) -> JsonObject:
        values = {}
        for key, value in recorded.values.items():
            if tick := self._ticks.get((recorded.number, key)):
                values[key] = templates.blank(tick)
                continue
            values[key] = bound = self._form_value(value)
            schema = recorded.fields.get(key, {})
            if key in recorded.secret_fields:
                self._keep_secret(as_text(bound), f"{dumps(key)} takes a secret")
            elif isinstance(bound, str) and (name := templates.only_name(bound)):
                kind = "number" if schema.get("type") in ("number", "integer") else "string"
                self._note(
                    name, kind, list(map(as_text, schema.get("enum", ()))), "date" * (schema.get("format") == "date")
                )
        return {"form": templates.literal(recorded.text), "values": values}

    def _form_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._form_value(each) for each in value]
        if isinstance(value, dict):
            return {key: self._form_value(each) for key, each in value.items() if each is not None}
        if isinstance(value, str):
            return self.examples.in_typed(value)
        name = "" if isinstance(value, bool) else self.examples.whole(as_text(value))
        return templates.blank(name) if name else "" if value is None else value

    def _note(self, name: str, kind: str, choices: Sequence[str], form: str) -> None:
        listed = tuple(dict.fromkeys(filter(None, choices))) if len(choices) <= limits.FORM_CHOICES else ()
        said = {"type": kind, "choices": listed if kind == "string" else (), "format": form}
        self._known[name] = said | self._known[name]

    def _keep_secret(self, template: str, why: str) -> None:
        if name := templates.only_name(template):
            self._known[name]["secret"] = True
        elif template:
            raise CannotSave(f"{why}, which is never stored. Make that value a parameter, or leave the step out")


def _as_type(example: Example, kind: str) -> Example:
    if kind == "number" and isinstance(example, str) and re.fullmatch(r"-?\d+(\.\d+)?", example):
        return float(example) if "." in example else int(example)
    return str(as_text(example)) if kind == "string" else example


def _tick_parameters(steps: Sequence[Recorded], given: Mapping[str, Example]) -> dict[tuple[int, str], str]:
    """The boolean parameters, by the number of their step and, in a form, their field. Raises CannotSave."""
    boxes: dict[tuple[int, str], tuple[str, bool]] = {}
    for step in steps:
        if step.action in ("check", "uncheck") and step.target and step.target.element.role != "radio":
            boxes[step.number, ""] = step.target.element.name, step.action == "check"
        boxes |= {(step.number, key): (key, each) for key, each in step.values.items() if isinstance(each, bool)}
    bound: dict[tuple[int, str], str] = {}
    for name, example in given.items():
        found = [key for key, (_, state) in boxes.items() if state is example]
        if len(found) > 1:
            found = [key for key in found if _letters(name) in _letters(boxes[key][0])] or found
        if len(found) > 1 or (found and found[0] in bound):
            labels = " or ".join(dumps(boxes[key][0]) for key in found[:3])
            raise CannotSave(
                f"the example of {name}, {dumps(example)}, could mean two things: the box {labels}. Name each "
                "parameter after its box"
            )
        bound |= dict.fromkeys(found, name)
    return bound


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
