"""How an act is described to a person."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.approvals import form_lines
from bridge.approvals.questions import Question
from bridge.approvals.readable import label, quoted
from bridge.base.values import shorten
from bridge.browser import Act, Aim, Planned, values_left_alone
from bridge.files import uploads
from bridge.tools.controls.rules import ACT

_VERBS = {
    "click": "Click",
    "type": "Type into",
    "select": "Choose from",
    "press": "Press {key} on",
    "double_click": "Double-click",
    "right_click": "Right-click",
    "hover": "Point at",
    "check": "Tick",
    "uncheck": "Untick",
    "scroll": "Scroll ({key}) at",
    "drag": "Drag",
    "upload": "Upload to",
}
_GIVEN = {"type": "the text", "select": "the option"}
_THINGS = {
    **{role: role for role in ("button", "link", "tab", "switch", "slider", "option", "row", "cell", "heading")},
    **dict.fromkeys(("textbox", "searchbox", "spinbutton"), "field"),
    **dict.fromkeys(("combobox", "listbox"), "list"),
    **dict.fromkeys(("menuitem", "menuitemcheckbox", "menuitemradio"), "menu item"),
    "checkbox": "tick box",
    "radio": "option",
    "img": "picture",
}


def about(act: Act, aim: Aim) -> Question:
    name, thing = label(aim.element.name), _THINGS.get(aim.element.role, "")
    verb = _verb(act)
    action = f"{verb} an unnamed {thing or 'element'}" if not name else f"{verb} the {thing}" if thing else verb
    context = (*_files_and_destination(act, aim), *_places(aim))
    given = [f"{_GIVEN[act.action]} {quoted(act.text)}"] if act.action in _GIVEN else []
    target = [f"which leads to {quoted(shorten(aim.leads_to, 2000))}"] if aim.leads_to else []
    holds = form_lines.lines(aim.holds)
    return Question(
        "approval",
        aim.origin,
        ACT,
        "",
        page=aim.page,
        action=action,
        subject=name,
        fields=(*given, *context, *holds, *target),
        context=context,
        secret_names=form_lines.secret_names(aim.holds),
    )


def about_steps(steps: Sequence[Planned], *, hides_secrets: bool = False) -> Question:
    """`hides_secrets` is for the question at a write, which shows no secret."""
    assert steps[0].shown is not None
    first = about(steps[0].act, steps[0].shown)
    if len(steps) == 1:
        return first
    fields: list[str] = []
    context: list[str] = []
    secret_names, dialog = frozenset[str](), ""
    for index, step in enumerate(steps):
        act, aim, lead = step.act, step.shown, f"{index + 1}. {_verb(step.act)}"
        if aim is None:
            # Nobody knows yet whether that field takes a secret. The question at a write lists what was typed anyway.
            given = f": {quoted(act.text)}" if act.action in _GIVEN and not hides_secrets else ""
            lines, rest = [f"{lead} whatever has the focus{given}"], []
        else:
            # The steps of one dialog quote it once.
            aim, dialog = replace(aim, dialog="" if aim.dialog == dialog else aim.dialog), aim.dialog
            one = about(act, values_left_alone(aim, steps[:index]))
            name = (
                quoted(shorten(one.subject, 200))
                if one.subject
                else f"an unnamed {_THINGS.get(aim.element.role, 'element')}"
            )
            text = "(secret)" if hides_secrets and aim.takes_a_secret else quoted(act.text)
            lines = [f"{lead} {name}" + (f": {text}" if act.action in _GIVEN else ""), *one.context]
            rest = [line for line in one.fields[act.action in _GIVEN :] if line not in one.context]
            secret_names |= one.secret_names
        fields += [*lines, *rest]
        context += lines
    action = f"Take {len(steps)} steps"
    return replace(
        first, action=action, subject="", fields=tuple(fields), context=tuple(context), secret_names=secret_names
    )


def _verb(act: Act) -> str:
    return _VERBS[act.action].format(key="Space" if act.text == " " else act.text)


def _places(aim: Aim) -> list[str]:
    name, places = label(aim.element.name), {"dialog": label(aim.dialog), "row": label(aim.row)}
    return [f"in the {place} {quoted(text)}" for place, text in places.items() if text not in ("", name)]


def _files_and_destination(act: Act, aim: Aim) -> list[str]:
    if (place := aim.destination) is None:
        return [quoted(each) for each in uploads.shown(act.files).values()]
    name = quoted(shorten(label(place.element.name), 200)) if place.element.name else "an unnamed element"
    rows = _places(replace(place, dialog="" if place.dialog == aim.dialog else place.dialog))
    return [" ".join([f"onto {name}", *rows, *([f"at {act.text.strip()}"] if act.text else [])])]
