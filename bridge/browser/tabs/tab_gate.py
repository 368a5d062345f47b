"""What one tab does for its site's gate: it names its frames, passes on its pages' reports, and holds their sockets."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import CDPSession, Error

from bridge.browser import timing
from bridge.browser.network.gate import Gate
from bridge.browser.network.sockets import TabSockets
from bridge.browser.tabs.document import Document
from bridge.page import scripts


class TabGate:
    def __init__(self, gate: Gate, tasks: TaskGroup, origins: Callable[[], list[str]]) -> None:
        """`origins` are those on which the tab's next document is sure to get an observer."""
        self._gate, self._origins = gate, origins
        self.sockets = TabSockets(gate, tasks)
        self._prepared: set[CDPSession] = set()

    def may_be_guarded(self) -> bool:
        return self._gate.may_be_guarded

    def note_frame(self, frame_id: str, url: str = "", *, is_tab: bool = False) -> None:
        self._gate.note_frame(frame_id, url, is_tab=is_tab)

    def on_report(self, fact: dict[str, Any], sender: Document | None) -> None:
        match fact.get("type"):
            case "input":
                self._gate.note_person()
            case "submission":
                self._gate.note_submission(fact["url"])
            case "socket" if sender:

                async def release(number: int, sends: bool) -> bool:
                    return bool(await sender.try_ask(timing.WORK, "releaseMessage", number, sends))

                self.sockets.on_held(fact, release, lambda: not sender.lost)

    async def prepare_session(self, session: CDPSession) -> None:
        if self._gate.may_be_guarded and session not in self._prepared:
            script = scripts.holding_sockets_at(self._origins())
            await session.send("Page.addScriptToEvaluateOnNewDocument", {"source": script})
            self._prepared.add(session)

    async def prepare_documents(self, documents: Sequence[Document]) -> None:
        """One that does not answer in time is left as it is. The browser still reports what its sockets send."""

        async def prepare(document: Document) -> None:
            with suppress(Error), anyio.move_on_after(timing.REPLY):
                await self.prepare_session(document.session)
                document.is_ready_for_gate = await document.ask("prepareGate")

        async with anyio.create_task_group() as preparing:
            for document in documents:
                if not document.is_ready_for_gate:
                    preparing.start_soon(prepare, document)
