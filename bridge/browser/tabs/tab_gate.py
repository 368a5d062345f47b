"""What one tab does for its site's gate: it names its frames, passes on its pages' reports, and holds their sockets."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol
from weakref import WeakSet

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import CDPSession, Error

from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.network.gate import Gate
from bridge.browser.network.sockets import TabSockets
from bridge.browser.tabs.document import Document
from bridge.page import scripts


class Recorder(Protocol):
    """Follows a person who is showing a job on the site."""

    async def prepare(self, document: Document) -> None: ...
    def on_report(self, fact: dict[str, Any], sender: Document) -> None: ...


class TabGate:
    def __init__(
        self,
        gate: Gate,
        tasks: TaskGroup,
        origins: Callable[[], list[str]],
        on_input: Callable[[], None],
        recorder: Callable[[], Recorder | None],
    ) -> None:
        """`origins` are those on which the tab's next document is sure to get an observer."""
        self._gate, self._origins, self._on_input, self._recorder = gate, origins, on_input, recorder
        self.sockets = TabSockets(gate, tasks)
        self._scripts: dict[CDPSession, str] = {}
        """The id of the script that has each session's next documents hold their sockets."""
        self._told = WeakSet[Document]()

    def note_frame(self, frame_id: str, url: str = "", *, is_tab: bool = False, is_away: bool = False) -> None:
        self._gate.note_frame(frame_id, url, is_tab=is_tab, is_away=is_away)

    def on_report(self, fact: dict[str, Any], sender: Document | None) -> None:
        match fact.get("type"):
            case "input":
                self._gate.note_person()
                self._on_input()
            case "submission":
                self._gate.note_submission(fact["url"])
            case "taught" | "taught write" if sender and (recorder := self._recorder()):
                recorder.on_report(fact, sender)
            case "socket" if sender:

                async def release(number: int, sends: bool) -> bool:
                    return bool(await sender.try_ask(timing.WORK, "releaseMessage", number, sends))

                self.sockets.on_held(fact, release, lambda: not sender.lost)

    async def prepare_session(self, session: CDPSession) -> None:
        if self._gate.may_be_guarded and session not in self._scripts:
            script = scripts.holding_sockets_at(self._origins())
            added = await session.send("Page.addScriptToEvaluateOnNewDocument", {"source": script})
            self._scripts[session] = added["identifier"]

    async def prepare_new_document(self, document: Document) -> None:
        """Raises Playwright's Error."""
        if self._gate.may_be_guarded:
            await self._tell(document, holds=self._gate.holds_sockets)
        if recorder := self._recorder():
            await recorder.prepare(document)

    async def hold_sockets(self, documents: Sequence[Document], *, holds: bool) -> None:
        """One that does not answer in time is told later. The browser still reports what its sockets send."""

        async def prepare(document: Document) -> None:
            with suppress(Error), anyio.move_on_after(timing.REPLY):
                await self.prepare_session(document.session)
                await self._tell(document, holds=holds)

        async with anyio.create_task_group() as preparing:
            for document in documents:
                if document.holds_sockets != holds:
                    preparing.start_soon(prepare, document)

    async def let_go(self) -> None:
        """For a tab that outlives the bridge's use of it, as in an attached Chrome. Its sockets must work again."""
        for session, script in self._scripts.items():
            with best_effort(timing.OPTIONAL_REPLY):
                await session.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": script})
        for document in [each for each in self._told if each.holds_sockets]:
            with best_effort(timing.OPTIONAL_REPLY):
                await document.ask("leaveGate")

    async def _tell(self, document: Document, *, holds: bool) -> None:
        """A page gets its messages in order, so the last one that was sent counts, whenever it is answered."""
        document.holds_sockets = holds
        self._told.add(document)
        try:
            await document.ask("prepareGate", holds)
        except Error:
            document.holds_sockets = None
            raise
