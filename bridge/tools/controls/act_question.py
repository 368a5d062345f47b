"""How an act is described to a person."""

from bridge.approvals import form_lines
from bridge.approvals.questions import Question
from bridge.approvals.readable import label, quoted
from bridge.base.values import shorten
from bridge.browser import Act, Aim
from bridge.tools.controls.rules import ACT

_VERBS = {"click": "Click", "type": "Type into", "select": "Choose from", "press": "Press {key} on"}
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
    verb = _VERBS[act.action].format(key="Space" if act.text == " " else act.text)
    action = f"{verb} an unnamed {thing or 'element'}" if not name else f"{verb} the {thing}" if thing else verb
    places = {"dialog": label(aim.dialog), "row": label(aim.row)}
    context = tuple(f"in the {place} {quoted(text)}" for place, text in places.items() if text not in ("", name))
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
