"""The live view of a tab: screencast frames go out, and mouse and keyboard input comes in."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

import anyio
from playwright.async_api import Error
from pydantic import BaseModel, ConfigDict, Field

from bridge.approvals.questions import EXPIRED, Answer, Question
from bridge.base.waiting import Signal, first
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.failures import best_effort
from bridge.browser.tabs import navigation
from bridge.browser.tabs.dialogs import Alert, OpenDialog
from bridge.browser.tabs.handles import TabHandle
from bridge.browser.tabs.tab import Tab

_JPEG = {"format": "jpeg", "quality": 80}
_ALT, _CONTROL, _META, _SHIFT = 1, 2, 4, 8
# Editing commands are sent by name, because the person's keyboard and the browser may be on different systems.
_EDITING = {"a": "selectAll", "c": "copy", "x": "cut", "y": "redo", "z": "undo"}


@dataclass(frozen=True)
class Picture:
    jpeg: str
    """In base64."""
    width: float
    height: float
    """The size of the viewport, in the pixels that `Mouse` uses."""


class _Gesture(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True, defer_build=True
    )


class Mouse(_Gesture):
    type: Literal["mouseMoved", "mousePressed", "mouseReleased", "mouseWheel"]
    x: float
    y: float
    button: Literal["none", "left", "middle", "right"] = "none"
    buttons: int = Field(0, ge=0, le=31)
    modifiers: int = Field(0, ge=0, le=15)
    clickCount: int = Field(0, ge=0, le=3)
    deltaX: float = 0
    deltaY: float = 0

    def command(self) -> tuple[str, dict[str, Any]]:
        return "Input.dispatchMouseEvent", self.model_dump()


class Key(_Gesture):
    type: Literal["keyDown", "keyUp"]
    key: str = Field(max_length=32)
    code: str = Field("", max_length=32)
    windowsVirtualKeyCode: int = Field(0, ge=0, le=255)
    modifiers: int = Field(0, ge=0, le=15)

    def command(self) -> tuple[str, dict[str, Any]]:
        event = self.model_dump()
        if self.type == "keyUp":
            return "Input.dispatchKeyEvent", event
        if not self.modifiers & (_CONTROL | _META):
            event["text"] = "\r" if self.key == "Enter" else self.key if len(self.key) == 1 else ""
        elif not self.modifiers & _ALT and (editing := _EDITING.get(self.key.lower())):
            event["commands"] = ["redo" if editing == "undo" and self.modifiers & _SHIFT else editing]
        return "Input.dispatchKeyEvent", event


class Text(_Gesture):
    """What was pasted, or composed with an input method."""

    type: Literal["text"]
    text: str

    def command(self) -> tuple[str, dict[str, Any]]:
        return "Input.insertText", {"text": self.text}


Gesture = Annotated[Mouse | Key | Text, Field(discriminator="type")]
Ask = Callable[[Question], Awaitable[Answer]]


class Screencast:
    """Shared by everyone who watches the tab. It keeps only the latest picture, and runs only while it is watched."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.picture: Picture | None = None
        self.signal = Signal()
        self._viewers = self._changes = 0
        self._running = False

    @property
    def tab(self) -> TabHandle:
        return self._tab

    @property
    def private(self) -> bool:
        """Whether the page must be hidden, as one off the allowed origins is in the user's own Chrome."""
        return not self._tab.site.context.may_show_page(is_allowed=self._tab.allowed)

    @property
    def available(self) -> bool:
        return self._tab.usable and not self.private

    @property
    def alerts(self) -> Sequence[Alert]:
        return self._tab.dialogs.alerts

    @contextmanager
    def watched(self) -> Iterator[None]:
        if self.available and not self._running:
            self._running = True
            listen(self._tab.tasks, self._tab.session, "Page.screencastFrame", self._on_frame)
            self._tab.tasks.start_soon(self._run)
        self._viewers += 1
        self.signal.fire()
        try:
            yield
        finally:
            self._viewers -= 1
            self.signal.fire()

    async def until_gone(self) -> None:
        await self._tab.signal.until(lambda: not self.available)

    async def go(self, to: Literal["back", "reload", "start"]) -> str:
        """Returns what went wrong, if anything did."""
        tab = self._tab
        found = await navigation.destination(tab, tab.plan.url if to == "start" else to)
        hidden = found and not tab.site.context.may_show_page(is_allowed=tab.site.permissions.allows(found.url))
        if found is None or (to == "back" and (found.url == "about:blank" or hidden)):
            return "There is no page to go back to."
        await navigation.go(tab, found, anyio.current_time() + timing.SLOW_WORK, read=False, by_hand=True)
        return f"The page did not load: {tab.failure}." if tab.failure else ""

    async def perform(self, gestures: Sequence[Gesture], who: str, ask: Ask) -> bool:
        """False if the tab did not take them all. The rest are dropped, so that they never land somewhere else.

        The pictures cannot show a `confirm()` or `prompt()`, so one that these gestures open is put through `ask`.
        """
        self._tab.dialogs.used_by_operator(partial(self._ask_about, ask))

        async def deliver() -> bool:
            with suppress(Error, TimeoutError):
                for gesture in gestures:
                    if not self.available:
                        return False
                    presses = gesture.type not in ("mouseMoved", "mouseWheel")
                    with (
                        anyio.fail_after(timing.WORK),
                        self._tab.live_view_input.pressing(who) if presses else nullcontext(),
                    ):
                        await self._tab.session.send(*gesture.command())
                return True
            return False

        async def opens_a_question() -> bool:
            """Chromium acknowledges a click that opens a dialog only once the dialog is answered."""
            return await self._tab.signal.until(lambda: self._tab.dialogs.await_answer)

        if any(gesture.type != "mouseMoved" for gesture in gestures):
            try:
                return not self._tab.dialogs.await_answer and await first(deliver, opens_a_question)
            finally:
                self._tab.site.context.schedule_save()
        return self._tab.dialogs.await_answer or await deliver()

    async def _ask_about(self, ask: Ask, dialog: OpenDialog) -> None:
        tab = self._tab

        async def withdrawn() -> Answer:
            await tab.signal.until(lambda: tab.dialogs.open is not dialog)
            return EXPIRED

        await tab.signal.until(lambda: dialog.origin, timing.NEXT_EVENT)
        answer = await first(partial(ask, dialog.question("")), withdrawn)
        await dialog.answer(answer)

    async def _run(self) -> None:
        async def unwatched() -> None:
            await self.signal.until(lambda: not self._viewers)

        while await self.signal.until(lambda: self._viewers):
            await first(self._cast, unwatched)
            with best_effort(timing.REPLY):
                await self._tab.session.send("Page.stopScreencast")
            if not self._viewers:
                self.picture = None

    async def _cast(self) -> None:
        """Returns when the screencast should start afresh, which always brings a picture of the page as it is."""
        try:
            await self._tab.session.send("Page.startScreencast", {**_JPEG, "maxWidth": 1920, "maxHeight": 1920})
            if not await self.signal.until(lambda: self.picture, timing.CATCH_UP):
                await self._capture_screenshot()
        except Error:  # The tab is between two processes.
            return await anyio.sleep(timing.PICTURE_AT_REST)
        # Chromium drops frames while earlier ones are unacknowledged, and the last of a burst may be among them.
        while await self._burst() < 2:
            pass
        return None

    async def _burst(self) -> int:
        """Waits for the page to change and come to rest, and says how many pictures that took."""
        before = seen = self._changes
        await self.signal.until(lambda: self._changes > before)
        while seen != self._changes:
            seen = self._changes
            await anyio.sleep(timing.PICTURE_AT_REST)
        return seen - before

    async def _capture_screenshot(self) -> None:
        """For a tab that paints nothing by itself, such as one behind another."""
        viewport = (await self._tab.session.send("Page.getLayoutMetrics"))["cssVisualViewport"]
        shot = await self._tab.session.send("Page.captureScreenshot", _JPEG)
        self._show(Picture(shot["data"], viewport["clientWidth"], viewport["clientHeight"]))

    def _on_frame(self, event: Any) -> None:
        self._tab.tasks.start_soon(self._acknowledge, event["sessionId"])
        self._show(Picture(event["data"], event["metadata"]["deviceWidth"], event["metadata"]["deviceHeight"]))

    async def _acknowledge(self, frame: int) -> None:
        await anyio.sleep(timing.FRAME_ACKNOWLEDGED)
        with suppress(Error):
            await self._tab.session.send("Page.screencastFrameAck", {"sessionId": frame})

    def _show(self, picture: Picture) -> None:
        if self._viewers and self.available and picture != self.picture:
            self.picture = picture
            self._changes += 1
            self.signal.fire()
