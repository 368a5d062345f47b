"""Following a person through one site's tabs: their input, the addresses that they enter, dialogs, and the writes."""

import math
import re
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import anyio
from anyio.abc import TaskGroup

from bridge.base.origins import looks_like_sign_in
from bridge.base.values import well_formed
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.failures import best_effort
from bridge.browser.network.transit import Fate, Passage
from bridge.browser.tabs import navigation
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.handles import TabHandle
from bridge.browser.tabs.site import Site, as_tab
from bridge.browser.tabs.tab import Tab
from bridge.browser.teaching.hand_steps import HandStep, after_signing_in, tidied
from bridge.browser.teaching.senders import Tracked, carries, senders
from bridge.saved.recording import Recorded, Touched

_MOST_NOTED = 10_000


@dataclass(eq=False)
class _Noted:
    step: HandStep
    began: float


class Recording:
    def __init__(self, site: Site, url: str, tasks: TaskGroup) -> None:
        self.signal = Signal()
        """Fires whenever the steps may have changed."""
        self._site, self._tasks = site, tasks
        self._tab: Tab | None = None
        self._noted: dict[Hashable, _Noted] = {}
        self._passages: list[Passage] = []
        self._tracked: list[Tracked] = []
        self._loads: list[float] = []
        self._followed: set[Tab] = set()
        self._asked_for: dict[str, float] = {}
        """The addresses that the pages themselves are going to, and since when."""
        self._dialog: Any = None
        self._add(object(), HandStep("go", url))

    @property
    def tab(self) -> Tab | None:
        """The one that the person used last."""
        return next((each for each in (self._tab, *self._site.tabs) if each and each.usable), None)

    @property
    def has_signed_in(self) -> bool:
        return any(each.step.signs_in for each in self._noted.values())

    def steps(self) -> list[Recorded]:
        noted = list(self._noted.values())
        typed = [each.step.text for each in noted if each.step.action == "type"]
        sent = [each for each in self._passages if each.fate is Fate.SENT]
        by_step: list[list[Passage]] = [[] for _ in noted]
        for number, passage in senders(sent, self._tracked, [each.began for each in noted], self._loads, typed):
            own = next(n for n in range(number, -1, -1) if noted[n].step.action)
            # A tool is not held to what a page sends as it is opened.
            if noted[own].step.action != "go" or carries(passage.write, typed):
                by_step[own].append(passage)
        steps = [_with_writes(each.step, passages) for each, passages in zip(noted, by_step, strict=True)]
        after = after_signing_in(steps)
        return [each.recorded() for each in tidied(steps if after is None else after)]

    async def begin_in(self, handle: TabHandle, *, afresh: bool) -> None:
        """`afresh` loads the first step's page, as every later run will, so what that sends is seen too."""
        self._tab = tab = as_tab(handle)
        self._follow(tab)
        if afresh:
            url = next(iter(self._noted.values())).step.text
            to = navigation.Destination(url, reload=url == tab.url)
            await navigation.go(tab, to, anyio.current_time() + timing.NAVIGATION, read=False, by_hand=True)
        self._note_landing(tab)
        for document in [each for tab in self._site.tabs for each in tab.frames.documents() if each.version]:
            with best_effort(timing.WORK):
                await document.ask("startRecording")

    async def catch_up(self) -> None:
        """Waits for the last field's value, and for the writes and the page that the last step may yet bring."""
        await self.ask_all("leaveField")
        await anyio.sleep_until(self._latest.began + timing.CATCH_UP)
        await self._site.gate.signal.until(lambda: not any(each.is_on_its_way for each in self._awaited), timing.WORK)
        if (tab := self.tab) and not tab.dialogs.await_answer:
            await tab.arrived(anyio.current_time() + timing.WORK)

    async def prepare(self, document: Document) -> None:
        """Raises Playwright's Error."""
        if (tab := self._tab_of(document)) is None:
            return
        self._follow(tab)
        self._loads.append(anyio.current_time())
        await document.ask("startRecording")

    def _follow(self, tab: Tab) -> None:
        if tab not in self._followed:
            self._followed.add(tab)
            listen(self._tasks, tab.session, "Page.frameRequestedNavigation", self._on_requested)
            listen(self._tasks, tab.session, "Page.frameStartedNavigating", partial(self._on_started, tab))
            listen(self._tasks, tab.session, "Page.frameNavigated", partial(self._on_navigated, tab))
            listen(self._tasks, tab.session, "Page.navigatedWithinDocument", lambda _: self._amend(navigates=True))
            listen(self._tasks, tab.session, "Page.javascriptDialogOpening", self._on_dialog)
            listen(self._tasks, tab.session, "Page.javascriptDialogClosed", self._on_dialog_closed)

    def on_report(self, fact: dict[str, Any], sender: Document) -> None:
        match fact.pop("type"), self._tab_of(sender):
            case "taught", Tab() as tab:
                self._on_step(fact, tab, sender)
            case "taught route", _:
                self._on_requested(fact)
            case "taught write", _ if fact["method"] != "GET" and len(self._tracked) < _MOST_NOTED:
                address = (fact["method"], re.split("[?#]", fact["url"], maxsplit=1)[0])
                self._tracked.append(Tracked(address, anyio.current_time(), len(self._noted) - 1, fact["is_own"]))

    def _on_step(self, fact: dict[str, Any], tab: Tab, sender: Document) -> None:
        self._tab, key, frame = tab, (sender.id, fact.pop("n")), tab.frame_url(sender)
        said: dict[str, Any] = fact | {
            end: Touched.parse(fact[end], frame) for end in ("target", "to") if fact.get(end)
        }
        if tab.is_acted_on:  # An act's input is trusted, like a person's.
            said["problem"] = "agent"
        elif sender not in tab.readable_frames.readable(tab.frames.main.document or sender):
            said = {each: said[each] for each in ("action", "is_idle") if each in said} | {"problem": "frame"}
        if known := self._noted.get(key):
            known.step = replace(known.step, **said)
            self.signal.fire()
        elif "action" in said:
            self._add(key, HandStep(**said, url=tab.url, document=sender.id))

    def on_write(self, passage: Passage) -> None:
        is_analytics = passage.to_another_site and passage.write.carrier == "beacon"
        if not (is_analytics or self._site.gate.has_a_call):  # During an agent's call it may be the agent's.
            self._passages = [*self._passages[-_MOST_NOTED:], passage]

    @property
    def _latest(self) -> _Noted:
        return next(each for each in reversed(self._noted.values()) if each.step.action)

    @property
    def _awaited(self) -> list[Passage]:
        return [each for each in self._passages if not (each.is_the_pages_own or each.to_another_site)]

    def _add(self, key: Hashable, step: HandStep) -> None:
        if len(self._noted) < _MOST_NOTED:
            self._noted[key] = _Noted(step, anyio.current_time())
        self.signal.fire()

    def _amend(self, **changes: Any) -> None:
        latest = self._latest
        if anyio.current_time() - latest.began < timing.CATCH_UP or "answers" in changes:
            latest.step = replace(latest.step, **changes)
            self.signal.fire()

    def _tab_of(self, document: Document) -> Tab | None:
        return next((tab for tab in self._site.tabs if document in tab.frames.documents()), None)

    async def ask_all(self, method: str) -> None:
        for tab in [tab for tab in self._site.tabs if not tab.dialogs.await_answer]:
            for document in tab.frames.documents():
                await document.try_ask(timing.REPLY, method)

    def _on_requested(self, event: Any) -> None:
        """This comes from the renderer and `_on_started` from the browser, so either may be first."""
        latest = self._latest
        if (
            latest.step.action == "go"
            and anyio.current_time() - latest.began < timing.CATCH_UP
            and latest.step.url
            and latest.step.text == event["url"]
        ):
            latest.step = replace(latest.step, action="")
        else:
            self._asked_for[event["url"]] = anyio.current_time()
        self._amend(navigates=True)

    def _on_started(self, tab: Tab, event: Any) -> None:
        url, main = event["url"], tab.frames.main.document
        if anyio.current_time() - self._asked_for.pop(url, -math.inf) < timing.FIRST_SIGN:
            return
        if (main is None or main.frame_id == event["frameId"]) and tab.site.permissions.allows(url):
            self._tab, returns = tab, event["navigationType"] not in ("sameDocument", "differentDocument")
            problem = "agent" if self._site.gate.has_a_navigation else ""
            self._add(object(), HandStep("go", url, url=tab.url, returns=returns, problem=problem))

    def _on_navigated(self, tab: Tab, event: Any) -> None:
        if "parentId" not in event["frame"]:
            self._note_landing(tab)

    def _note_landing(self, tab: Tab) -> None:
        if not tab.allowed and looks_like_sign_in(tab.url):
            self._add(object(), HandStep("go", signs_in=True))
        elif (latest := self._latest).step.action == "go" and not latest.step.landed:
            latest.step = replace(latest.step, landed=tab.url)

    def _on_dialog(self, event: Any) -> None:
        self._dialog = event

    def _on_dialog_closed(self, event: Any) -> None:
        if (opened := self._dialog) and opened["type"] in ("confirm", "prompt"):
            step, yes = self._latest.step, event["result"]
            agreed = [well_formed(opened["message"])] if yes and opened["type"] == "confirm" else []
            self._amend(answers=(*step.answers, yes), confirms=(*step.confirms, *agreed))
            self._site.gate.note_person()


@asynccontextmanager
async def recording(site: Site, url: str) -> AsyncIterator[Recording]:
    """The job begins at `url`. The site need not have opened yet."""
    async with anyio.create_task_group() as tasks:
        site.recorder = found = Recording(site, url, tasks)
        site.gate.on_write = found.on_write
        site.gate.signal.followers.add(found.signal)
        site.gate.may_be_guarded = True  # Its pages then report forms that are sent by GET.
        try:
            if site.tabs:
                await site.prepare_gate(None, may_guard=True)
                await site.update_sockets()
            yield found
        finally:
            with anyio.move_on_after(timing.WORK, shield=True):
                await found.ask_all("stopRecording")
            site.recorder = site.gate.on_write = None
            site.gate.signal.followers.discard(found.signal)
            tasks.cancel_scope.cancel()


def _with_writes(step: HandStep, passages: list[Passage]) -> HandStep:
    statuses = [each.ending.status if each.ending else 0 for each in passages if not each.to_another_site]
    was_refused = bool(statuses) and all(400 <= status < 500 for status in statuses)
    return replace(step, writes=tuple(each.write.destination for each in passages), was_refused=was_refused)
