"""The input of one act, and whether the page then is as the act asked."""

from collections.abc import Sequence
from contextlib import suppress

import anyio
from playwright.async_api import Error

from bridge.browser import timing
from bridge.browser.controls import pointer
from bridge.browser.controls.acts import Act
from bridge.browser.controls.input import Given, Hindered, Located
from bridge.browser.controls.text_entry import TextEntry
from bridge.outcomes.facts import Chooser

_TIMEOUT = timing.ACTIONABLE * 1000


class ActInput:
    def __init__(self, act: Act, target: Located, destination: Located | None) -> None:
        self._act, self._target, self._destination = act, target, destination
        self._entry = TextEntry(target, act.text)
        self._given: Given | None = None

    async def give(self) -> None:
        """Raises Playwright's Error."""
        act, target, given = self._act, self._target, Given()
        match act.action:
            case "click":
                await pointer.click(target)
            case "double_click":
                await pointer.click(target, count=2)
            case "right_click":
                await pointer.click(target, "right")
            case "hover":
                await pointer.hover(target)
            case "check" | "uncheck":
                given = await pointer.set_tick(target, wanted=act.action == "check")
            case "drag":
                assert self._destination is not None
                given = await pointer.drag(target, self._destination, act.point)
            case "scroll":
                given = Given("" if await target.ask("scrollTarget", act.text) else "It goes no further.")
            case "upload":
                await self._upload()
            case "type":
                await self._entry.enter()
            case "select":
                await target.handle.select_option(act.text, timeout=_TIMEOUT)
            case "press" if target.held:
                await target.handle.press(act.text, timeout=_TIMEOUT, no_wait_after=True)
            case "press":
                await target.page.keyboard.press(act.text)
        self._given = given

    async def result(self, choosers: Sequence[Chooser], *, is_secret: bool) -> Given:
        """For when what the input set off has ended."""
        act, target = self._act, self._target
        if act.action == "upload" and sum(each.given for each in choosers) < len(act.files):
            return Given(shortfall="The page did not take every file.")
        if self._given is None and act.action == "drag":
            return Given(shortfall="The drag did not finish.")
        if target.document.lost or act.action not in ("type", "check", "uncheck"):
            return self._given or Given()
        with suppress(Error), anyio.move_on_after(timing.WORK):
            if act.action == "type":
                return Given(shortfall=await self._entry.shortfall(is_secret=is_secret))
            if await target.ask("isTicked") in (None, act.action == "check"):
                return self._given or Given()
            return Given(shortfall=f"It is still not {act.action}ed.")
        return Given() if target.document.lost else Given(shortfall="The page did not say what it now holds.")

    async def _upload(self) -> None:
        filled = await self._target.ask("fillFileField")
        if problem := filled.get("problem"):
            raise Hindered(problem)
        if not filled["is_field"]:
            await pointer.click(self._target)
