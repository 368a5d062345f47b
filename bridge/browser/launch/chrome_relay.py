"""Connecting to a Chrome that is already running.

Playwright takes hold of every tab of a browser that it connects to, and waits for each, asleep or not. So it
connects to a relay in this process, which shows it only the tabs on allowed origins, and those only once they answer.
"""

import json
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import Browser, Error, Playwright
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from bridge.base.errors import BrowserError
from bridge.base.waiting import Signal, first
from bridge.browser import timing
from bridge.browser.failures import best_effort, summary
from bridge.browser.launch import chrome_address
from bridge.browser.launch.consent import REFUSED, UNANSWERED, Consent, NoConsent
from bridge.browser.launch.relayed_fetch import RelayedFetch
from bridge.browser.network.interceptor import WORKERS

# Far above the ids that Playwright counts up from 1.
_OWN_IDS = 1_000_000_000


@asynccontextmanager
async def connected(
    driver: Playwright, address: str, allows: Callable[[str], bool], consent: Consent
) -> AsyncIterator[Browser]:
    chrome = await _connect(address, consent)
    secret = f"/{secrets.token_urlsafe(24)}"

    async def relay(playwright: ServerConnection) -> None:
        if playwright.request and secrets.compare_digest(playwright.request.path.encode(), secret.encode()):
            server.close(close_connections=False)  # The relay serves one connection, so it stops listening.
            await _Relay(chrome, playwright, allows).run()

    async with chrome:
        server = await serve(relay, "127.0.0.1", 0, max_size=None, ping_interval=None, compression=None)
        try:
            port = next(iter(server.sockets)).getsockname()[1]
            browser = await driver.chromium.connect_over_cdp(f"ws://127.0.0.1:{port}{secret}", no_defaults=True)
        except Error as error:
            raise BrowserError(f"cannot attach to Chrome: {summary(error)}") from None
        finally:
            server.close(close_connections=False)
        try:
            yield browser
        finally:
            with best_effort(timing.REPLY):
                await browser.close()  # which only disconnects


async def _connect(address: str, consent: Consent) -> ClientConnection:
    try:
        socket = await anyio.to_thread.run_sync(chrome_address.find, address)
    except BrowserError:
        consent.wait_for_a_call()  # Or a Chrome that is started an hour from now would greet the person with a dialog.
        raise
    with consent.attempt(asks=socket.asks_consent):
        try:
            return await connect(
                socket.url, max_size=None, open_timeout=timing.CONSENT, ping_interval=None, compression=None, proxy=None
            )
        except (OSError, ValueError, WebSocketException) as error:
            if isinstance(error, InvalidStatus) and error.response.status_code == 403:
                raise NoConsent(REFUSED) from None
            if isinstance(error, TimeoutError) and socket.asks_consent:
                raise NoConsent(UNANSWERED) from None
            raise chrome_address.unreachable(error) from None


class _Relay:
    def __init__(self, chrome: ClientConnection, playwright: ServerConnection, allows: Callable[[str], bool]) -> None:
        self._chrome, self._playwright, self._allows = chrome, playwright, allows
        self._tasks: TaskGroup = anyio.create_task_group()
        self._signal = Signal()
        self._ids = count(_OWN_IDS)
        self._answered: dict[int, bool] = {}
        self._shown: dict[str, str] = {}
        """Target ids by session id, here and in `_waking`."""
        self._waking: dict[str, str] = {}
        self._requested: set[str] = set()
        self._creating: set[int] = set()
        self._start_id: int | None = None
        self._fetch = RelayedFetch(self._send)
        self._browser_sessions: set[str] = set()
        self._replies_to: dict[int, str] = {}
        """The browser session that is owed the reply to each command that went to another session."""
        self._workers: dict[str, str] = {}
        """The URL of each shared or service worker that we are not attached to, by its target id."""
        self._worker_sessions: set[str] = set()

    async def run(self) -> None:
        async with self._tasks:
            await first(self._towards_chrome, self._towards_playwright)
            self._tasks.cancel_scope.cancel()

    async def _towards_chrome(self) -> None:
        with suppress(ConnectionClosed):
            async for text in self._playwright:
                message = json.loads(text)
                if "sessionId" not in message and message["method"] == "Target.createTarget":
                    self._creating.add(message["id"])
                if "sessionId" not in message and message["method"] == "Target.setAutoAttach":
                    self._start_id = message["id"]
                if message["method"].startswith("Fetch.") and message.get("sessionId") in self._browser_sessions:
                    await self._on_fetch_command(message)
                else:
                    await self._chrome.send(text)

    async def _on_fetch_command(self, command: Any) -> None:
        reply = {"id": command["id"], "sessionId": command["sessionId"]}
        if command["method"] == "Fetch.enable":
            await self._fetch.enable(command["sessionId"], command["params"])
            await self._playwright.send(json.dumps(reply | {"result": {}}))
        elif session := self._fetch.session_for(command):
            self._replies_to[command["id"]] = command["sessionId"]
            await self._chrome.send(json.dumps(command | {"sessionId": session}))
        else:
            await self._playwright.send(json.dumps(reply | {"error": {"message": "Invalid InterceptionId."}}))

    async def _towards_playwright(self) -> None:
        with suppress(ConnectionClosed):
            async for text in self._chrome:
                message = json.loads(text)
                if client := self._replies_to.pop(message.get("id"), None):
                    await self._playwright.send(json.dumps(message | {"sessionId": client}))
                elif "sessionId" in message and "method" in message and (event := self._fetch.as_the_clients(message)):
                    await self._playwright.send(json.dumps(event))
                elif await self._passes(message):
                    await self._playwright.send(text)

    async def _passes(self, message: Any) -> bool:
        if (number := message.get("id")) is not None:
            self._creating.discard(number)
            if number in self._answered:
                self._answered[number] = True
                self._signal.fire()
            if number == self._start_id:
                self._tasks.start_soon(self._finish_start, message)
            return bool(number < _OWN_IDS and number != self._start_id)
        method, event = message["method"], message["params"]
        if method == "Target.detachedFromTarget":
            self._fetch.remove(event["sessionId"])
            self._worker_sessions.discard(event["sessionId"])
        if "sessionId" in message:
            if method == "Target.attachedToTarget" and event["targetInfo"]["type"] == "iframe":
                await self._fetch.add(event["sessionId"])
            return message["sessionId"] not in self._waking and message["sessionId"] not in self._worker_sessions
        if method == "Target.targetDestroyed":
            self._workers.pop(event["targetId"], None)
        if method == "Target.attachedToTarget":
            return await self._on_attached(message)
        if method == "Target.detachedFromTarget":
            self._waking.pop(event["sessionId"], None)
            return self._shown.pop(event["sessionId"], None) is not None
        if method == "Target.targetInfoChanged" and self._wanted(target := event["targetInfo"]):
            self._requested.add(target["targetId"])
            await self._send("Target.attachToTarget", {"targetId": target["targetId"], "flatten": True})
        return not method.startswith("Target.")

    def _wanted(self, target: Any) -> bool:
        known = target["targetId"] in (*self._shown.values(), *self._waking.values(), *self._requested)
        return target["type"] == "page" and not target.get("subtype") and self._allows(target["url"]) and not known

    async def _on_attached(self, message: Any) -> bool:
        event = message["params"]
        session, target, is_new = event["sessionId"], event["targetInfo"], event["waitingForDebugger"]
        self._requested.discard(target["targetId"])
        made_by_us = self._creating and target["url"] in ("", "about:blank") and "openerId" not in target
        ours = target["type"] == "page" and (made_by_us or target.get("openerId") in self._shown.values())
        if target["type"] == "browser":
            self._shown[session] = target["targetId"]
            self._browser_sessions.add(session)
            return True
        if is_new and (ours or self._wanted(target)):
            self._shown[session] = target["targetId"]
            await self._take_up(session)
            return True
        if self._wanted(target):
            self._waking[session] = target["targetId"]
            await self._take_up(session)
            self._tasks.start_soon(self._show_once_awake, session, message)
        elif target["type"] in WORKERS and self._allows(target["url"]):
            self._worker_sessions.add(session)
            await self._fetch.add(session)
            await self._send("Runtime.runIfWaitingForDebugger", {}, session)
        else:
            if target["type"] in WORKERS:
                self._workers[target["targetId"]] = target["url"]
            await self._send("Runtime.runIfWaitingForDebugger", {}, session)
            await self._send("Target.detachFromTarget", {"sessionId": session})
        return False

    async def _take_up(self, session: str) -> None:
        """For a tab that is ours from now on. Its origin may have been allowed after its workers had started."""
        await self._fetch.add(session)
        for target_id in [target_id for target_id, url in self._workers.items() if self._allows(url)]:
            del self._workers[target_id]
            await self._send("Target.attachToTarget", {"targetId": target_id, "flatten": True})

    async def _show_once_awake(self, session: str, announcement: Any) -> None:
        with suppress(ConnectionClosed):
            await self._send("Page.setWebLifecycleState", {"state": "active"}, session)
            self._answered[ping := next(self._ids)] = False
            await self._chrome.send(json.dumps({"id": ping, "method": "Page.getFrameTree", "sessionId": session}))
            await self._signal.until(lambda: self._answered[ping] or session not in self._waking)
            del self._answered[ping]
            if target := self._waking.pop(session, None):
                self._shown[session] = target
                await self._playwright.send(json.dumps(announcement))
            self._signal.fire()

    async def _finish_start(self, reply: Any) -> None:
        """Playwright counts the tabs that are announced before this reply as the ones that were open."""
        with suppress(ConnectionClosed):
            await self._signal.until(lambda: not self._waking, timing.TABS_WAKE)
            await self._playwright.send(json.dumps(reply))
            await self._send("Target.setDiscoverTargets", {"discover": True})

    async def _send(self, method: str, params: Any, session: str | None = None) -> None:
        message = {"id": next(self._ids), "method": method, "params": params}
        await self._chrome.send(json.dumps(message | ({"sessionId": session} if session else {})))
