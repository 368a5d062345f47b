"""From the observer's reply, or the lack of one, to what really happened."""

from dataclasses import dataclass

import anyio

from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.tabs import aftermath
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.frames import Departure, Frame
from bridge.browser.tabs.tab import Tab, Watch
from bridge.core import limits, values, wording
from bridge.core.outcomes import Answered, Away, Failed, Outcome, PageView, Refused, Silent, Unknown
from bridge.waiting import remaining

# The least time that a call gets to see where it led, and the most that an answered call spends on that.
_FOLLOW_AT_LEAST, _FOLLOW_AT_MOST = 1.0, 20.0
# A script that navigates later than this into an unanswered call is as likely the page's own timer as the tool.
_PROMPTLY = 1.0
_CHROMIUM_FAILURE = "WebMCP tool execution failed: "


class Superseded(Exception):
    """Nothing ran: the page has withdrawn or changed the tool."""


@dataclass(frozen=True)
class Reply:
    kind: str
    text: str
    version: int
    """Of the document's tools, with the changes that the call made."""
    download: bool


@dataclass
class Conclusion:
    tab: Tab
    frame: Frame
    document: Document
    watch: Watch
    is_form: bool
    acted_at: float | None
    """When the tool was started or the form submitted. None for a form that was not."""
    deadline: float

    async def of(self, reply: Reply | None) -> Outcome:
        tab, document = self.tab, self.document
        if reply is None:
            moved = tab.frames.main if tab.frames.main.document is not self.watch.document else self.frame
            arrival = moved.arrival
            await self._follow(self.deadline)
            if arrival and document.lost == "navigated" and self._is_its_answer(arrival):
                return Silent("submitted" if self.is_form else "navigated")
            return Unknown(document.lost or "navigated")
        await tab.caught_up(document, reply.version)
        if reply.kind in ("missing", "replaced"):
            raise Superseded
        if reply.download:
            await aftermath.expect_download(tab, self.watch, anyio.current_time() + _FOLLOW_AT_MOST)
        if reply.kind in ("sent", "taken"):
            return await self._of_unanswered_form(taken=reply.kind == "taken")
        await self._follow(anyio.current_time() + min(_FOLLOW_AT_MOST, remaining(self.deadline)))
        return await self._read(reply.kind, reply.text)

    def _is_astir(self) -> bool:
        return self.document.lost is not None or aftermath.is_astir(self.tab, self.watch, self.frame)

    async def _follow(self, deadline: float) -> None:
        if self._is_astir():
            deadline = max(deadline, anyio.current_time() + _FOLLOW_AT_LEAST)
            await aftermath.follow(self.tab, self.watch, self.frame, self.document, deadline)
        elif self.tab.url != self.watch.url:
            self.watch.effects.route = self.tab.url

    async def _of_unanswered_form(self, *, taken: bool) -> Outcome:
        """`taken` means that the page's own script stopped the browser from sending it."""
        effects = self.watch.effects
        if await self.tab.signal.until(self._is_astir, 0.3):
            await self._follow(self.deadline)
            return Unknown(self.tab.ended) if self.tab.ended else Silent("submitted")
        if taken and any(dialog.kind != "alert" and dialog.fate != "accepted" for dialog in effects.dialogs):
            return Refused(wording.FORM_HELD_BACK, "declined")
        effects.landing = await self.tab.place(document=self.document)
        return Silent("taken" if taken else "submitted")

    def _is_its_answer(self, arrival: Departure) -> bool:
        """Only when nothing else is likely to have moved the page. In doubt, the call's fate is unknown."""
        if self.tab.ended or self.watch.crowded:
            return False
        if self.is_form and arrival.reason.startswith("form"):
            return True
        by_script = arrival.reason in ("scriptInitiated", "anchorClick")
        if not (by_script or arrival.reason.startswith("form")) or self.acted_at is None:
            return False
        here = [url.partition("#")[0] for url in (self.watch.url, self.document.url)]
        reloaded = by_script and arrival.url.partition("#")[0] in here
        landing = self.watch.effects.landing
        signed_out = isinstance(landing, Away) or (isinstance(landing, PageView) and landing.asks_password)
        return arrival.at - self.acted_at < _PROMPTLY and not (reloaded or signed_out)

    async def _read(self, kind: str, text: str) -> Outcome:
        match kind:
            case "text" | "json" | "nothing":
                return Answered(text, kind)
            case "native":
                return Answered(text, "nothing" if text in ("", "undefined") else "json")
            case "masked":
                return Failed(await self._logged_failure() or text)
            case "unreadable":
                return Failed(wording.unreadable(text))
            case "oversize":
                return Failed(wording.oversize(int(text), limits.RESULT_CHARACTERS))
            case "rejected":
                return Refused(wording.form_rejected(text))
            case "reset":
                return Refused(wording.FORM_RESET, "declined")
            case _:
                return Failed(text)

    async def _logged_failure(self) -> str:
        """Chromium masks what an unwrapped tool threw, but writes it to the page's console."""
        with best_effort(timing.CATCH_UP):
            for message in reversed(await self.tab.page.console_messages()):
                if message.text.startswith(_CHROMIUM_FAILURE):
                    return values.well_formed(message.text.removeprefix(_CHROMIUM_FAILURE).removeprefix("Uncaught "))
        return ""
