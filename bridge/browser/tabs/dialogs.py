"""A tab's `alert`, `confirm`, `prompt` and `beforeunload` dialogs."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Coroutine, MutableSequence, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import Dialog, Error

from bridge.approvals.policy import SitePermissions
from bridge.approvals.questions import Answer, Question
from bridge.base.origins import origin_of
from bridge.base.values import shorten, well_formed
from bridge.base.waiting import Signal, remaining
from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.launch.context import Context
from bridge.browser.network.step import Step
from bridge.browser.tabs.document import Document
from bridge.outcomes.types import DialogSeen, Effects, Loss

# This many dialogs in `timing.DIALOG_LOOP` are a loop that no answer will end.
_LOOP = 200
_ALERTS, _ALERT_TEXT = 10, 2000


@dataclass(frozen=True)
class Alert:
    id: str
    time: float
    text: str


@dataclass(eq=False)
class OpenDialog:
    dialog: Dialog
    on_stuck: Callable[["OpenDialog"], None]
    origin: str = ""
    """The origin of the frame that opened the dialog. CDP may report it a moment after Playwright's event."""
    fate: Literal["accepted", "dismissed", "nobody"] | None = None
    taken: bool = False
    """True once a call or the live view has taken on answering the dialog."""
    why_none: str = ""

    @property
    def is_question(self) -> bool:
        return self.dialog.type in ("confirm", "prompt")

    @property
    def message(self) -> str:
        return well_formed(self.dialog.message)

    def question(self, tool: str) -> Question:
        kind: Literal["prompt", "confirm"] = "prompt" if self.dialog.type == "prompt" else "confirm"
        return Question(
            kind, self.origin or "The page", tool, self.message, default=well_formed(self.dialog.default_value)
        )

    def seen(self) -> DialogSeen:
        return DialogSeen(self.dialog.type, self.message, self.fate or "dismissed", self.why_none)

    async def answer(self, answer: Answer) -> None:
        self.why_none = answer.why_none
        await self.close("accepted" if answer.yes else "nobody" if answer.why_none else "dismissed", answer.text)

    async def close(self, fate: Literal["accepted", "dismissed", "nobody"], text: str = "") -> None:
        if self.fate is None:
            self.fate = fate
            with best_effort(timing.REPLY):
                try:
                    await (self.dialog.accept(text) if fate == "accepted" else self.dialog.dismiss())
                except Error as error:
                    # Chromium 156 cannot close a dialog that opened just as a navigation was about to commit. The
                    # dialog then blocks both pages.
                    if "Not attached to an active page" in str(error):
                        self.on_stuck(self)


Ask = Callable[[OpenDialog], Coroutine[Any, Any, None]]


class _Activity(Protocol):
    effects: Effects
    takes_dialogs: bool
    by_hand: bool
    step: Step | None


class _Tab(Protocol):
    signal: Signal
    tasks: TaskGroup
    ended: Loss | None

    @property
    def url(self) -> str: ...
    @property
    def allowed(self) -> bool: ...
    @property
    def documents(self) -> list[Document]: ...
    @property
    def activities(self) -> Sequence[_Activity]: ...
    def end(self, loss: Loss) -> None: ...


class Dialogs:
    def __init__(self, tab: _Tab, context: Context, permissions: SitePermissions, alerted: Callable[[], None]) -> None:
        self.open: OpenDialog | None = None
        self.unreported: deque[DialogSeen] = deque(maxlen=10)
        """The dialogs that opened and closed between calls."""
        self.unattended = False
        """The tab is the bridge's alone, so nobody will answer there, even in a window."""
        self.has_a_persons_work = False
        """A person has clicked or typed in this document, so no call leaves it if it warns of unsaved changes."""
        self.alerts: deque[Alert] = deque(maxlen=_ALERTS)
        """The latest alerts, kept for the live view, since a screencast does not show dialogs."""
        self._tab, self._context, self._permissions, self._alerted = tab, context, permissions, alerted
        self._origin = ""
        self._times: deque[float] = deque(maxlen=_LOOP)
        self._operator: tuple[Ask, float] | None = None

    @property
    def await_answer(self) -> bool:
        """The page is blocked by a question that a person may yet answer."""
        return self.open is not None and self.open.is_question and not self.open.fate

    def untaken_question(self) -> OpenDialog | None:
        return self.open if self.open and self.await_answer and not self.open.taken else None

    def may_quote(self, dialog: OpenDialog) -> bool:
        """False for a dialog of a page that is not allowed, or of a third party's frame that offers no tools."""
        tab = self._tab
        offering = {tool.origin for document in tab.documents for tool in document.tools.values()}
        return tab.allowed and (dialog.origin in offering or self._permissions.allows(dialog.origin or tab.url))

    def used_by_operator(self, ask: Ask) -> None:
        """Someone is clicking in the live view, so a question that the page opens now is theirs to answer."""
        self._operator = (ask, anyio.current_time() + timing.AFTER_A_CLICK)

    def settle(self) -> None:
        """Deals with an open dialog that no call is going to put to a person."""
        tab, dialog, context = self._tab, self.open, self._context
        if dialog is None or dialog.taken or dialog.fate or tab.ended:
            return
        attended = context.visible and not self.unattended
        by_hand = any(activity.by_hand for activity in tab.activities)
        if dialog.dialog.type == "beforeunload" and self.has_a_persons_work and not by_hand:
            # Any call may be what is leaving, except one whose form has no yes yet.
            if not all(activity.step and activity.step.is_filling for activity in tab.activities):
                tab.tasks.start_soon(dialog.close, "dismissed")
            elif not attended:
                tab.tasks.start_soon(dialog.close, "accepted")
        elif not dialog.is_question:
            if (
                tab.activities
                or not attended
                or (dialog.dialog.type == "alert" and context.accepts_alerts_in_a_window())
            ):
                tab.tasks.start_soon(dialog.close, "accepted")
        elif tab.allowed and any(activity.takes_dialogs for activity in tab.activities):
            return
        elif self._operator and remaining(self._operator[1]):
            dialog.taken = True
            tab.tasks.start_soon(self._operator[0], dialog)
        elif not attended:
            tab.tasks.start_soon(dialog.close, "nobody")

    def on_opened(self, dialog: Dialog) -> None:
        self.open = OpenDialog(dialog, self._on_stuck, self._origin)
        if dialog.type == "alert" and self._context.may_show_page(is_allowed=self._tab.allowed):
            self.alerts.append(Alert(secrets.token_hex(8), time.time(), shorten(self.open.message, _ALERT_TEXT)))
            self._alerted()
        self._times.append(anyio.current_time())
        if len(self._times) == _LOOP and self._times[-1] - self._times[0] < timing.DIALOG_LOOP:
            self._tab.end("frozen")
        self.settle()
        self._tab.signal.fire()

    def _on_stuck(self, dialog: OpenDialog) -> None:
        async def give_up() -> None:
            if not await self._tab.signal.until(lambda: self.open is not dialog, timing.REPLY):
                self._tab.end("frozen")

        if not self._tab.ended:
            self._tab.tasks.start_soon(give_up)

    def on_origin(self, event: Any) -> None:
        self._origin = origin_of(event["url"]) or origin_of(self._tab.url)
        if self.open and not self.open.origin:
            self.open.origin = self._origin
        self._tab.signal.fire()

    def on_closed(self, event: Any) -> None:
        dialog, self.open, self._origin = self.open, None, ""
        if dialog:
            dialog.fate = dialog.fate or ("accepted" if event["result"] else "dismissed")
            logs: list[MutableSequence[DialogSeen]] = [activity.effects.dialogs for activity in self._tab.activities]
            for seen in logs or [self.unreported]:
                if len(seen) < 20 and self.may_quote(dialog):
                    seen.append(dialog.seen())
        self._tab.signal.fire()
