"""A saved tool's steps for someone who does not program. A page's words and an argument are always in quotes."""

from bridge.approvals import readable
from bridge.base.values import printable, shorten
from bridge.saved import templates
from bridge.saved.templates import Texts
from bridge.saved.tool import SavedTool, Step, Target, Within

_SENTENCES = {
    "click": "Click {target}",
    "double_click": "Double-click {target}",
    "right_click": "Right-click {target}",
    "hover": "Point at {target}",
    "type": "Type {text} into {target}",
    "select": "Choose {text} from {target}",
    "check": "Tick {target}",
    "uncheck": "Untick {target}",
    "press": "Press {text} on {target}",
    "scroll": "Scroll {text} at {target}",
    "drag": "Drag {target} onto {to}",
    "upload": "Upload {text} to {target}",
}
_THINGS = {
    **dict.fromkeys(("textbox", "searchbox", "spinbutton", "combobox"), "field"),
    **dict.fromkeys(("menuitem", "menuitemcheckbox", "menuitemradio"), "menu item"),
    **{role: role for role in ("button", "link", "tab", "switch", "slider", "option", "row", "cell", "heading")},
    "checkbox": "tick box",
    "radio": "option",
}


def steps(tool: SavedTool, texts: Texts | None = None) -> list[str]:
    """A numbered line for each step. With no `texts`, a parameter reads as <name>."""
    texts = placeholders(tool) if texts is None else texts
    return [f"{number}. {step(each, texts)}" for number, each in enumerate(tool.steps, 1)]


def summary(tool: SavedTool) -> list[str]:
    """What it sends, its steps and what it returns: all that a person should see before it is saved."""
    returns = [f"It returns rows with {', '.join(tool.rows.columns)}"] if tool.rows else []
    return [writes(tool), *steps(tool), *returns]


def writes(tool: SavedTool) -> str:
    return printable(f"It sends {', '.join(tool.writes)}") if tool.writes else "It sends nothing"


def placeholders(tool: SavedTool) -> Texts:
    return {name: f"<{name}>" for name in tool.parameters}


def step(each: Step, texts: Texts) -> str:
    if each.action == "go":
        said = f"Go to {_quoted(each.url or '/', texts)}"
    elif each.action == "form":
        values = [
            f"{readable.name(readable.dotted(path))}: "
            + readable.value(templates.filled(value, texts) if isinstance(value, str) else value)
            for path, value in readable.leaves(each.values)
            if path
        ]
        said = f"Submit the form {_quoted(each.form, texts)}" + (f" with {', '.join(values)}" if values else "")
    else:
        text = readable.quoted(templates.filled(each.text, texts))
        said = _SENTENCES[each.action].format(text=text, target=target(each.target, texts), to=target(each.to, texts))
        said += f" if {text}, or else untick it" if each.action == "check" and each.text else ""
    return said + "".join(f", and say yes to {_quoted(one, texts)}" for one in each.confirms)


def target(each: Target | None, texts: Texts) -> str:
    if each is None:
        return "the page"
    thing, name = _THINGS.get(each.role, "element"), each.name or each.text
    said = f"the {thing} {_quoted(name, texts)}" if name else f"the {thing}"
    said += f" (number {each.field})" if each.field else ""
    said += f" under {readable.quoted(each.column)}" if each.column else ""
    places = [f"{'under' if one.kind == 'heading' else 'in'} {within(one, texts)}" for one in each.within]
    return " ".join([said, *places, *([f"in the frame {readable.quoted(each.frame)}"] if each.frame else [])])


def within(each: Within, texts: Texts) -> str:
    return f"the {each.kind} {content(each, texts)}".rstrip()


def content(each: Within, texts: Texts) -> str:
    return ", ".join(_quoted(one, texts) for one in each.templates())


def _quoted(template: str, texts: Texts) -> str:
    template = template.replace(templates.ANYTHING, "…").replace(templates.NUMBER, "#")
    return readable.quoted(shorten(templates.filled(template, texts), 300))
