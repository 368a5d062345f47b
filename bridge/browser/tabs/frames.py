"""A tab's frames: which document each one holds, and whether it is on its way to another."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import CDPSession, Error, Page
from playwright.async_api import Frame as PlaywrightFrame

from bridge.base import values
from bridge.base.log import log
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.failures import is_open, summary
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.tab_gate import TabGate
from bridge.outcomes.types import Loss
from bridge.page import scripts


@dataclass
class Departure:
    url: str
    reason: str
    """CDP's reason when the page asked for it, "reload", or "" when the browser did."""
    started: bool = False


@dataclass(eq=False)
class Frame:
    parent: "Frame | None" = None
    url: str = "about:blank"
    unreachable: bool = False
    document: Document | None = None
    departure: Departure | None = None
    aborted_navigations: int = 0
    """How many navigations have ended with no new document."""


class Frames:
    def __init__(
        self,
        page: Page,
        tasks: TaskGroup,
        *,
        admit: Callable[[str], bool],
        changed: Callable[[], None],
        committed: Callable[[], None],
        prepare: Callable[[CDPSession], Awaitable[None]],
        scanned: Callable[[CDPSession], Awaitable[None]],
        takes_files: bool,
        offers_forms: Callable[[str], bool],
        gate: TabGate,
    ) -> None:
        """`admit` says whether a top-level URL may be observed. `committed` is called for each new top-level page."""
        self.main = Frame()
        self.attaching: list[PlaywrightFrame] = []
        """The frames that may be out-of-process, until we know that they are not or have attached to them."""
        self._attached = Signal()
        self._by_id: dict[str, Frame] = {}
        self._page, self._tasks, self._prepare, self._scanned = page, tasks, prepare, scanned
        self._admit, self._changed, self._committed = admit, changed, committed
        self._remote: set[PlaywrightFrame] = set()
        self._inject, self._takes_files = False, takes_files
        self._offers_forms, self._gate = offers_forms, gate
        self.listeners: dict[str, Callable[[dict[str, Any]], None]] = {}
        """The listener for each call's facts, by call id. A fact may arrive after its document was replaced."""

    def sessions(self) -> list[CDPSession]:
        return list({frame.document.session: None for frame in self._by_id.values() if frame.document})

    def reason_for(self, frame_id: str) -> str:
        """Why the frame is on its way to another document."""
        frame = self._by_id.get(frame_id)
        return frame.departure.reason if frame and frame.departure else ""

    def documents(self) -> list[Document]:
        """The top-level one first."""
        return [frame.document for frame in self._by_id.values() if frame.document and not frame.document.lost]

    def document_in(self, frame_id: str) -> Document | None:
        return self._by_id[frame_id].document if frame_id in self._by_id else None

    def frame_of(self, document: Document) -> Frame:
        return self._by_id.get(document.frame_id, self.main)

    def owner_url(self, document: Document) -> str:
        """The URL that decides the document's permissions. A blank or srcdoc frame takes its parent's."""
        owner = self.frame_of(document)
        while owner.parent and (not owner.url or owner.url.startswith("about:")):
            owner = owner.parent
        return owner.url

    def outwards(self, document: Document) -> list[Document]:
        """The document, and then each one around it."""
        found, frame = [document], self.frame_of(document)
        while frame.parent:
            frame = frame.parent
            found += [frame.document] if frame.document else []
        return found

    def lose_all(self, loss: Loss) -> None:
        for document in self.documents():
            document.lose(loss)

    async def attach(self, session: CDPSession, *, late: bool) -> None:
        """`late` is for a tab whose documents loaded before the shim could be put ahead of their scripts."""
        self._inject = late
        listen(self._tasks, self._page, "framenavigated", self._on_playwright_frame)
        await self._follow(session)
        self._follow_remotes()

    async def _follow(self, session: CDPSession) -> None:
        """Follows a session's frames. Events are queued until the tree is read, as one may name an unknown parent."""
        early: list[Callable[[], None]] | None = []

        def hear(on: Callable[[Any], None], event: Any) -> None:
            on(event) if early is None else early.append(partial(on, event))

        handlers: dict[str, Callable[[Any], None]] = {
            "Page.frameNavigated": partial(self._on_navigated, session),
            "Page.documentOpened": partial(self._on_written, session),
            "Page.frameDetached": partial(self._on_detached, session),
            "Page.frameRequestedNavigation": self._on_requested,
            "Page.frameStartedNavigating": self._on_started,
            "Page.frameStoppedLoading": self._on_stopped,
            "Page.navigatedWithinDocument": self._on_route,
            "Page.frameAttached": lambda event: self._gate.note_frame(event["frameId"]),
            "Runtime.bindingCalled": partial(self._on_fact, session),
        }
        for name, on in handlers.items():
            listen(self._tasks, session, name, partial(hear, on))
        await session.send("Page.enable")
        await self._prepare(session)
        await self._scan(session)
        waiting, early = early or [], None
        for handle in waiting:
            handle()
        await self._scanned(session)

    async def _scan(self, session: CDPSession) -> None:
        def held_in(frame_id: str) -> Document | None:
            document = self.document_in(frame_id)
            return document if document and document.session is session else None

        before = {frame_id: held_in(frame_id) for frame_id in self._by_id}
        trees = [(await session.send("Page.getFrameTree"))["frameTree"]]
        # A later event can overtake the reply on its way here.
        overtaken = {frame_id for frame_id in (*before, *self._by_id) if held_in(frame_id) is not before.get(frame_id)}
        for tree in trees:
            described = tree["frame"]
            if described["id"] in overtaken:
                continue
            trees += tree.get("childFrames", [])
            current = self.document_in(described["id"])
            if not current or current.lost or current.loader_id != described["loaderId"]:
                self._on_navigated(session, {"frame": described})

    def _follow_remotes(self) -> None:
        for frame in self._page.frames:
            self._on_playwright_frame(frame)

    def _on_playwright_frame(self, frame: PlaywrightFrame) -> None:
        if frame.parent_frame and frame not in self._remote and self.main.document:
            self.attaching.append(frame)
            self._tasks.start_soon(self._follow_remote, frame)

    async def _follow_remote(self, frame: PlaywrightFrame) -> None:
        """A cross-site frame lives in another process, and needs a session of its own."""

        def on_close(_: object) -> None:
            self._remote.discard(frame)
            for document in self.documents():
                if document.session is session:
                    document.lose("frame_removed")
            self._changed()

        def is_next(inner: PlaywrightFrame = frame) -> bool:
            return (outer := inner.parent_frame) is None or (outer not in self.attaching and is_next(outer))

        try:
            # Recording a frame's document drops its children, so its ancestors are attached first.
            await self._attached.until(is_next)
            # Playwright refuses a frame that shares its parent's process, which is the only way to learn that.
            with suppress(Error):
                session = await self._page.context.new_cdp_session(frame)
                if frame in self._remote:
                    return await session.detach()
                self._remote.add(frame)
                listen(self._tasks, session, "close", on_close)
                listen(self._tasks, session, "Inspector.targetCrashed", on_close)
                await self._follow(session)
        finally:
            self.attaching.remove(frame)
            self._attached.fire()
            self._changed()

    def _on_navigated(self, session: CDPSession, event: Any) -> None:
        described = event["frame"]
        frame = self._by_id.get(described["id"]) or (Frame() if "parentId" in described else self.main)
        self._by_id[described["id"]] = frame
        if frame is not self.main:
            frame.parent = self._by_id.get(described.get("parentId"), self.main)
        self._empty(frame, "reloaded" if frame.departure and frame.departure.reason == "reload" else "navigated")
        frame.departure = None
        frame.unreachable = "unreachableUrl" in described
        frame.url = described.get("unreachableUrl") or described["url"] + described.get("urlFragment", "")
        if not frame.unreachable and (self._admit(frame.url) if frame is self.main else self.main.document):
            frame.document = Document(session, described["id"], described["loaderId"], frame.url)
            frame.document.is_pdf = described.get("mimeType") == "application/pdf"
            self._tasks.start_soon(self._watch, frame.document)
        is_away = not (frame.unreachable or frame.document)
        self._gate.note_frame(described["id"], frame.url, is_tab=frame is self.main, is_away=is_away)
        if event.get("type") == "BackForwardCacheRestore":  # A restored page's frames fire no events.
            self._tasks.start_soon(self.rescan, session)
        if frame is self.main:
            self._committed()
        self._changed()

    def _on_written(self, session: CDPSession, event: Any) -> None:
        """A page can write into a frame that never navigated, or into a blank popup, which then has its address."""
        if self.document_in(event["frame"]["id"]) is None:
            self._on_navigated(session, event)

    async def rescan(self, session: CDPSession) -> None:
        with suppress(Error):
            await self._scan(session)
            self._follow_remotes()

    async def _watch(self, document: Document) -> None:
        try:
            if self._inject and document is self.main.document:
                self._inject = False
                for frame in self._page.frames:
                    with suppress(Error), anyio.move_on_after(timing.REPLY):
                        await frame.evaluate(scripts.IN_THE_PAGE)
            forms = self._offers_forms(self.owner_url(document))
            await document.watch(
                self._changed, takes_files=self._takes_files, forms=forms, prepare_gate=self._gate.prepare_new_document
            )
        except Error as error:
            # The event that says why the document was lost usually follows at once.
            await anyio.sleep(timing.NEXT_EVENT)
            if not document.lost:
                log.debug("document lost", reason=summary(error))
                # When Playwright's driver dies, there is no such event.
                closed = document is self.main.document and not await is_open(document.session)
                document.lose("browser_gone" if closed else self._why_removed())
                self._changed()

    def _why_removed(self) -> Loss:
        """A page that is leaving ends its documents before its successor is announced."""
        leaving = self.main.departure
        return "frame_removed" if not leaving else "reloaded" if leaving.reason == "reload" else "navigated"

    def _empty(self, frame: Frame, loss: Loss) -> None:
        if frame.document:
            frame.document.lose(loss)
            frame.document = None
        for child_id, child in [each for each in self._by_id.items() if each[1].parent is frame]:
            self._empty(child, loss)
            child.departure = None
            del self._by_id[child_id]

    def _on_detached(self, session: CDPSession, event: Any) -> None:
        frame = self._by_id.get(event["frameId"])
        if frame is None or frame is self.main:
            return
        if event.get("reason") != "swap":
            self._empty(frame, self._why_removed())
            frame.departure = None
            del self._by_id[event["frameId"]]
        elif frame.document and frame.document.session is session:
            self._empty(frame, "navigated")
        self._changed()

    def _on_requested(self, event: Any) -> None:
        if (frame := self._by_id.get(event["frameId"])) and event["disposition"] == "currentTab":
            frame.departure = Departure(event["url"], event["reason"])
            self._changed()

    def _on_started(self, event: Any) -> None:
        kind = event["navigationType"].lower()
        if (frame := self._by_id.get(event["frameId"])) is None or "samedocument" in kind:
            return
        if frame.departure is None or frame.departure.url.partition("#")[0] != event["url"].partition("#")[0]:
            frame.departure = Departure(event["url"], "")
        frame.departure.started = True
        if "reload" in kind and not frame.departure.reason.startswith("form"):
            frame.departure.reason = "reload"
        self._changed()

    def _on_stopped(self, event: Any) -> None:
        """Also ends a navigation that brought no document: a download, a 204, a stop."""
        if (frame := self._by_id.get(event["frameId"])) and frame.departure and frame.departure.started:
            frame.departure = None
            frame.aborted_navigations += 1
            self._changed()

    def _on_fact(self, session: CDPSession, event: Any) -> None:
        fact = values.loads(event["payload"]) if event["name"] == scripts.BINDING else {}
        if "call" not in fact:
            sender = next(
                (each for each in self.documents() if each.has_world(session, event["executionContextId"])), None
            )
            self._gate.on_report(fact, sender)
        elif listener := self.listeners.get(fact.pop("call")):
            listener(fact)

    def _on_route(self, event: Any) -> None:
        if frame := self._by_id.get(event["frameId"]):
            if frame.document and event["url"] != frame.url:
                frame.document.href = event["url"]
                frame.document.routes += 1
            frame.url = event["url"]
            if frame.departure and not frame.departure.started:
                frame.departure = None
            self._changed()
