"""A click, some typing, a choice or a key: what may be asked for, and how it reads to a person and to the agent."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from bridge.approvals import phrasing
from bridge.approvals.policy import Permission
from bridge.approvals.questions import PageName, Question
from bridge.base import limits
from bridge.base.redaction import HIDDEN, redact
from bridge.base.values import dumps, shorten
from bridge.browser.controls.elements import Element
from bridge.catalog.catalog import Entry
from bridge.catalog.tools import PageTool
from bridge.outcomes import wording

NAME = "webmcp_act"
Action = Literal["click", "type", "select", "press"]

STALE = (
    "Not run: that ref is not in the page as it is now. The page has moved, or the element has gone or changed. "
    "Take a new webmcp_snapshot."
)
BUSY = (
    "Not run: another call is under way on this site, and may be waiting for a person. An act cannot answer for them. "
    "Let that call end first."
)
UNDER_WAY = "Not run: a webmcp_act is still under way in this tab. Let it end first."
DIALOG_OPEN = "Not run: the page is waiting for a person to answer a dialog. Ask them to."
NO_FOCUS = "Not run: the element does not take the keyboard's focus. Choose a field, a button or a link."

_OBSTACLES = {
    "frame": "Not run: the element is a frame, or holds one. Choose an element that the snapshot shows inside it.",
    "password": "Not run: that is a password field. Never ask for a password: the person has to type it.",
    "file": "Not run: that is a file field. Files go only through a page's tools.",
}
_HINDRANCES = {
    "intercepts pointer events": "another element covers it",
    "not enabled": "it is disabled",
    "not editable": "it is read-only",
    "not visible": "it is not visible",
    "not stable": "it keeps moving",
    "did not find some options": "it has no such option",
}
_KEY = re.compile(
    r"((Shift|Control|Alt|Meta|ControlOrMeta)\+)*"
    r"(?P<key>[ -~]|Enter|Tab|Space|Escape|Backspace|Delete|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right))"
)
_PASTES = re.compile(r".*(Control|Meta)\+(.*\+)?[vV]")
_VERBS = {"click": "click", "type": "type into", "select": "select in", "press": "press a key on"}
_DONE = {"click": "Clicked", "type": "Typed into", "select": "Selected in", "press": "Pressed the key on"}


@dataclass(frozen=True)
class Act:
    ref: str
    action: Action
    text: str

    @classmethod
    def parse(cls, ref: str, action: Action, text: str | None) -> "Act":
        """Raises ValueError."""
        if text is None and action != "click":
            raise ValueError(f"{action} needs text")
        text = "" if text is None or action == "click" else text
        if len(text) > limits.QUESTION_CHARACTERS:
            raise ValueError(f"text is longer than {limits.QUESTION_CHARACTERS:,} characters")
        if action == "press" and not _KEY.fullmatch(text):
            raise ValueError("text must name one key, such as Enter, Tab, Escape, ArrowDown, a or Shift+Tab")
        if action == "press" and _PASTES.fullmatch(text):
            raise ValueError("the clipboard is the person's, so nothing is pasted. Use type")
        return cls(ref.strip(" []").removeprefix("ref="), action, text)

    @property
    def key(self) -> str:
        """The one that is pressed, without its modifiers."""
        return found["key"] if self.action == "press" and (found := _KEY.fullmatch(self.text)) else ""


@dataclass(frozen=True)
class Aim:
    """An element and its page. A yes holds for as long as all of this does."""

    element: Element
    origin: str
    page: PageName
    obstacle: str
    kept: str
    """Why the act may not send the form that it would submit."""
    leads_to: str
    row: str
    """The text of the row or list item that it is in, which tells one "Delete" from the next."""
    holds: tuple[tuple[str, str], ...]
    """The values of the form that the act would submit."""
    field_names: tuple[str, ...]
    secret: bool

    @property
    def refusal(self) -> str:
        return _OBSTACLES.get(self.obstacle) or (f"Not run: {self.kept}" if self.kept else "")

    @property
    def takes_a_secret(self) -> bool:
        names = (self.element.name, *self.field_names)
        named_so = HIDDEN in redact(dict.fromkeys(names, "")).values()
        return self.secret or named_so or phrasing.names_a_secret(" ".join(names))


@dataclass(frozen=True)
class FormRules:
    """Which forms an act may send."""

    entries_of: Callable[[PageTool], Sequence[Entry]]
    every_form: bool
    """Ordinary forms wait for a person too."""

    def is_free(self, tool: PageTool) -> bool:
        """Whether policy adds no question to those that the form itself needs."""
        entries = self.entries_of(tool)
        return bool(entries) and all(each.verdict in (Permission.ALLOW, Permission.WAIVE) for each in entries)

    def why_kept(self, name: str, tool: PageTool | None) -> str:
        entries = self.entries_of(tool) if tool else ()
        if offered := next((each for each in entries if not each.verdict.refuses), None):
            return wording.kept_form(name, offered.name, waived=offered.verdict is Permission.WAIVE)
        return wording.kept_form(name, "", waived=False)


def as_tool(origin: str) -> PageTool:
    """To policy, an act is a consequential tool of the page that it touches."""
    return PageTool(NAME, "", origin, hints=frozenset({"consequentialHint"}))


def question(act: Act, aim: Aim) -> Question:
    element = aim.element
    brief = f"{element.role} {dumps(shorten(element.name, 40))}" if element.name else element.role
    text = [] if act.action == "click" else [f"text: {dumps(act.text)}"]
    row = [f"in: {dumps(shorten(aim.row, 60))}"] if aim.row not in ("", element.name) else []
    target = [f"to: {dumps(aim.leads_to)}"] if aim.leads_to else []
    held = [f"{dumps(name)}: {dumps(value)}" for name, value in aim.holds]
    fields = (f"{_VERBS[act.action]} {brief}", *text, *row, *target, *held)
    values = shorten("\n".join(fields), 2 * limits.QUESTION_CHARACTERS)
    return Question("approval", aim.origin, NAME, element.name or element.role, values, page=aim.page, fields=fields)


def done(act: Act, aim: Aim) -> str:
    return f"{_DONE[act.action]} {aim.element}."


def why_not(summary: str, log: str) -> str:
    """From Playwright's error. Its log quotes the page's markup, so that is only searched."""
    reason = next((words for sign, words in _HINDRANCES.items() if sign in log), summary.removeprefix("Error: "))
    return f"Not run: the element did not take it: {reason.rstrip('.')}. Look again with webmcp_snapshot."
