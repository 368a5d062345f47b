"""One gesture of the mouse or the keyboard: what may be asked for, and the element that it is aimed at."""

import re
from dataclasses import dataclass
from typing import Literal, Protocol

from bridge.approvals.questions import PageName
from bridge.base import limits
from bridge.base.secret_names import is_secret_name, may_be_secret
from bridge.browser.tabs.elements import Element
from bridge.catalog.tools import PageTool
from bridge.files.uploads import Upload

ActName = Literal[
    "click",
    "double_click",
    "right_click",
    "hover",
    "type",
    "select",
    "check",
    "uncheck",
    "press",
    "scroll",
    "drag",
    "upload",
]

STALE = (
    "Not run: that ref is not in the page as it is now. The page has moved, or the element has gone or changed. "
    "Take a new webmcp_snapshot."
)
BUSY = (
    "Not run: another call is under way on this site, and may be waiting for a person. An act cannot answer for them. "
    "Let that call end first."
)
DIALOG_OPEN = "Not run: the page is waiting for a person to answer a dialog. Ask them to."
NO_FOCUS = "Not run: the element does not take the keyboard's focus. Choose a field, a button or a link."

_OBSTACLES = {
    "frame": "Not run: the element is a frame, or holds one. Choose an element that the snapshot shows inside it.",
    "password": "Not run: that is a password field. Never ask for a password: the person has to type it.",
    "file": "Not run: that is a file field. Give it a file with the action upload.",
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
    r"(?P<key>[ -~]|Enter|Tab|Space|Escape|Backspace|Delete|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)"
    r"|F[1-9]|F1[0-2])"
)
_PASTES = re.compile(r".*(Control|Meta)\+(.*\+)?[vV]")
_POINT = re.compile(r" *(?P<x>\d{1,5})(?P<unit>%?) *, *(?P<y>\d{1,5})(?P=unit) *")
_NEED_TEXT = ("type", "select", "press", "scroll", "upload")
_DONE: dict[ActName, str] = {
    "click": "Clicked",
    "double_click": "Double-clicked",
    "right_click": "Right-clicked",
    "hover": "Moved the pointer over",
    "type": "Typed into",
    "select": "Selected in",
    "check": "Checked",
    "uncheck": "Unchecked",
    "press": "Pressed the key on",
    "scroll": "Scrolled at",
    "drag": "Dragged",
    "upload": "Offered the file to",
}


@dataclass(frozen=True)
class Point:
    """Measured from the top left corner of the part of an element that is in view."""

    x: int = 50
    y: int = 50
    in_percent: bool = True

    @classmethod
    def parse(cls, text: str) -> "Point":
        """Raises ValueError."""
        if not text:
            return cls()
        if found := _POINT.fullmatch(text):
            point = cls(int(found["x"]), int(found["y"]), bool(found["unit"]))
            if not point.in_percent or max(point.x, point.y) <= 100:
                return point
        raise ValueError("the text of a drag is a point inside to, such as 30%,60% or, in pixels, 200,120")


@dataclass(frozen=True)
class Act:
    """What is done, whichever element it is done to."""

    action: ActName
    text: str = ""
    files: tuple[Upload, ...] = ()
    """The files at `paths`, once they have been read."""

    @classmethod
    def parse(cls, action: ActName, text: str | None) -> "Act":
        """Raises ValueError."""
        if text is None and action in _NEED_TEXT:
            raise ValueError(f"{action} needs text")
        text = text if text and action in (*_NEED_TEXT, "drag") else ""
        if len(text) > limits.QUESTION_CHARACTERS:
            raise ValueError(f"text is longer than {limits.QUESTION_CHARACTERS:,} characters")
        if action == "press" and not _KEY.fullmatch(text):
            raise ValueError("text must name one key, such as Enter, Tab, Escape, ArrowDown, F2, a or Shift+Tab")
        if action == "press" and _PASTES.fullmatch(text):
            raise ValueError("the clipboard is the person's, so nothing is pasted. Use type")
        if action == "scroll" and text not in ("up", "down", "top", "bottom"):
            raise ValueError("the text of a scroll is up, down, top or bottom")
        if action == "upload" and not text.strip():
            raise ValueError("the text of an upload is a path from webmcp_list_files, or several, one on each line")
        if action == "drag":
            Point.parse(text)
        return cls(action, text)

    @property
    def fills(self) -> bool:
        """Whether it gives a field a value."""
        return self.action in ("type", "select", "check", "uncheck", "upload")

    @property
    def point(self) -> Point:
        """Where a drag ends."""
        return Point.parse(self.text)

    @property
    def paths(self) -> list[str]:
        return [line for line in self.text.splitlines() if line.strip()] if self.action == "upload" else []

    def done_to(self, aim: "Aim") -> str:
        return f"{_DONE[self.action]} {aim.element}{f' to {aim.destination.element}' if aim.destination else ''}."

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
    """Why the form that the element belongs to is out of reach."""
    leads_to: str
    row: str
    """The text of the row or list item that it is in, which tells one "Delete" from the next."""
    dialog: str
    """The text of the dialog that it is in, which says what "Yes" is a yes to."""
    holds: tuple[tuple[str, ...], ...]
    """The values of the form that the act would submit."""
    field_names: tuple[str, ...]
    secret: bool
    destination: "Aim | None" = None
    """Where a drag ends."""

    @property
    def refusal(self) -> str:
        if self.destination and self.destination.refusal:
            return self.destination.refusal
        return _OBSTACLES.get(self.obstacle) or (f"Not run: {self.kept}" if self.kept else "")

    @property
    def takes_a_secret(self) -> bool:
        return self.secret or any(map(is_secret_name, (self.element.name, *self.field_names)))

    @property
    def may_take_a_secret(self) -> bool:
        return self.secret or any(map(may_be_secret, (self.element.name, *self.field_names)))


class FormRules(Protocol):
    """Which forms an act may send."""

    @property
    def forms_are_tools(self) -> bool: ...
    def is_free(self, tool: PageTool) -> bool: ...
    def why_kept(self, name: str, tool: PageTool | None) -> str: ...


def why_not(summary: str, log: str) -> str:
    """From Playwright's error. Its log quotes the page's markup, so that is only searched."""
    reason = next((words for sign, words in _HINDRANCES.items() if sign in log), summary.removeprefix("Error: "))
    return f"Not run: the element did not take it: {reason.rstrip('.')}. Look again with webmcp_snapshot."
