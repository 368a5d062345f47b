"""Reading and writing an origin's local storage and IndexedDB, within a limit and out of the page's reach."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Collection, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import anyio
from playwright.async_api import BrowserContext, CDPSession, Error, Page

from bridge.base import limits
from bridge.base.origins import origin_of
from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.page import scripts
from bridge.sign_in.saved_files import TOO_LARGE, SignInFiles
from bridge.sign_in.storage_parts import Part

T = TypeVar("T")

NOT_READ = "the browser did not hand it over"
_TOO_MANY = f"the origin has more than {limits.DATABASES} databases"


@dataclass(frozen=True)
class ReadPart:
    database: str | None
    state: Literal["new", "same", "large", "unread", "resting"]
    size: int
    digest: str = ""
    text: str = field(default="", repr=False)


def new_parts(origin: str, found: Iterable[ReadPart]) -> list[Part]:
    return [Part(origin, each.database, each.size, each.text) for each in found if each.state == "new"]


class Storage:
    """Call the methods inside `closing_own_tab`. They raise Playwright's Error or TimeoutError."""

    def __init__(self, context: BrowserContext, files: SignInFiles) -> None:
        self._context, self._files = context, files
        self.own_tab: Page | None = None
        """A tab for the origins that no open tab can read. Its requests are answered locally."""
        self._sessions: dict[Page, CDPSession] = {}

    @asynccontextmanager
    async def closing_own_tab(self) -> AsyncIterator["Storage"]:
        try:
            yield self
        finally:
            await self._close_own_tab()

    async def read(
        self,
        origin: str,
        known: Collection[str] = (),
        resting: Collection[str] = (),
        time_limit: float = timing.SLOW_WORK,
    ) -> list[ReadPart]:
        """Warns of what it leaves out. A part whose digest is `known` comes without its text."""
        reading = {
            "limit": self._files.save_options.limit,
            "least": limits.LEAST_STORED_BYTES,
            "databases": limits.DATABASES,
            "stall": timing.DATABASE_STALLS * 1000,
            "patience": time_limit * 1000,
            "known": list(known),
            "resting": list(resting),
        }
        answer, seconds = None, time_limit + timing.SLOW_WORK
        if tab := next((page for page in self._context.pages if origin_of(page.url) == origin), None):
            # Giving up early on a tab that is only slow would open another, and make a busy browser busier.
            with suppress(Error, TimeoutError):  # The tab has crashed, hangs, shows a dialog or is navigating.
                answer = await self._run(tab, origin, "readStorage", reading, time_limit / 2, seconds)
        answer = answer or await self._run_in_own_tab(origin, "readStorage", reading, seconds)
        found = [ReadPart(**each) for each in answer["parts"]]
        for state, reason in (("large", TOO_LARGE), ("unread", NOT_READ)):
            if names := [each.database for each in found if each.state == state]:
                self._files.warn(origin, names, reason)
        if answer["more"]:
            self._files.warn(origin, ["(the last by name)"], _TOO_MANY)
        return found

    async def write(self, origin: str, parts: Iterable[Part]) -> list[str | None]:
        """Replaces one origin's storage, where Playwright would replace all. Returns the parts that were refused."""
        rows = [{"database": each.database, "text": each.text} for each in parts]
        return list(await self._run_in_own_tab(origin, "writeStorage", rows, timing.STORAGE_RESTORED, clear=True))

    async def _run_in_own_tab(
        self, origin: str, name: str, given: object, seconds: float, *, clear: bool = False
    ) -> Any:
        try:
            with anyio.fail_after(timing.LAUNCH):
                if self.own_tab is None:
                    self.own_tab = await self._context.new_page()
                    await self.own_tab.route("**", lambda route: route.fulfill(body="", content_type="text/html"))
                    session = await self._session(self.own_tab)
                    await session.send("Network.enable")
                    await session.send("Network.setBypassServiceWorker", {"bypass": True})
                if clear:
                    stores = {"origin": origin, "storageTypes": "indexeddb,service_workers"}
                    await (await self._session(self.own_tab)).send("Storage.clearDataForOrigin", stores)
                await self.own_tab.goto(origin)
            return await self._run(self.own_tab, origin, name, given, timing.SLOW_WORK, seconds)
        except (Error, TimeoutError):
            await self._close_own_tab()  # The next origin gets a fresh one.
            raise

    async def _run(self, tab: Page, origin: str, name: str, given: object, to_reply: float, seconds: float) -> Any:
        session = await self._reply(self._session(tab), to_reply)
        tree = await self._reply(session.send("Page.getFrameTree"), to_reply)
        where = {"frameId": tree["frameTree"]["frame"]["id"], "worldName": "tabbridge storage"}
        world = await self._reply(session.send("Page.createIsolatedWorld", where), to_reply)
        call = {
            "functionDeclaration": scripts.STORAGE,
            "executionContextId": world["executionContextId"],
            "arguments": [{"value": each} for each in (origin, name, given)],
            "awaitPromise": True,
            "returnByValue": True,
        }
        with anyio.fail_after(seconds):
            reply = await session.send("Runtime.callFunctionOn", call)
        if "exceptionDetails" in reply:  # The exception's text may quote a stored value.
            raise Error("the origin's storage is closed to scripts")
        return reply["result"]["value"]

    async def _reply(self, asking: Awaitable[T], seconds: float) -> T:
        """Raises TimeoutError if the tab has not replied within `seconds`."""
        reply = asyncio.ensure_future(asking)
        try:
            if not (await asyncio.wait([reply], timeout=seconds))[0]:
                # On a busy bridge a reply can wait for seconds behind other messages. They arrive in order, so once
                # the browser has answered a later question, any reply that the tab sent in time is here too.
                with anyio.move_on_after(timing.SLOW_WORK):
                    await self._context.cookies()
            if not reply.done():
                raise TimeoutError
            return reply.result()
        finally:
            reply.cancel()

    async def _session(self, tab: Page) -> CDPSession:
        """Reuses one session for each tab, since every session leaves an isolated world in the page."""
        if tab not in self._sessions:
            session = await self._context.new_cdp_session(tab)
            self._sessions = {page: each for page, each in self._sessions.items() if not page.is_closed()}
            self._sessions[tab] = session
        return self._sessions[tab]

    async def _close_own_tab(self) -> None:
        if self.own_tab:
            with best_effort(timing.REPLY):
                await self.own_tab.close()
            self.own_tab = None
