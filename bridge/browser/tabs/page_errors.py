"""A tab's record of uncaught errors and of scripts that did not load.

The record comes from CDP, because a page's `error` event hides what a script from a CDN or a file threw, and never says
why a load failed. CDP then also sends every request and console line, so recording starts only when someone asks for
it.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any
from weakref import WeakSet

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import CDPSession, Error

from bridge.base import limits
from bridge.base.origins import origin_of
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.network.loads import LoadRecorder
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.frames import Frames
from bridge.outcomes import load_failures
from bridge.outcomes.page_errors import MODULE_IN_A_FILE, Kind, PageError

_STACK_LINE = re.compile(r"^\s+at (?:.*? \(|async )?([^\s<(]+):(\d+):\d+\)?$", re.MULTILINE)
_NOT_THE_PAGE = ("tabbridge-adapter/", "chrome-extension:")
_REPEATS = 3
_SCRIPTS = 2_000
_RELEASE_EVERY = 500
_moments = count(1)


def now() -> int:
    return next(_moments)


@dataclass(eq=False)
class _Entry:
    error: PageError
    document: Document
    page: str
    """The URL that decides whether it may be shown."""
    moment: int
    thrown: tuple[CDPSession, int] | None


@dataclass(frozen=True)
class _Script:
    url: str
    document: Document
    asker: str
    line: int


class PageErrors:
    def __init__(
        self, frames: Frames, load_recorder: LoadRecorder, tasks: TaskGroup, allows: Callable[[str], bool]
    ) -> None:
        self._frames, self._load_recorder, self._tasks, self._allows = frames, load_recorder, tasks, allows
        self._followed: WeakSet[CDPSession] = WeakSet()
        self._entries: list[_Entry] = []
        self._scripts: dict[str, _Script] = {}
        self._logged = 0

    async def follow(self, session: CDPSession) -> None:
        """Starts recording. Chromium replays the exceptions that it holds, so a late start misses only failed loads."""
        if session in self._followed:
            return
        self._followed.add(session)
        worlds: dict[int, str] = {}
        listeners: dict[str, Callable[[Any], object]] = {
            "Runtime.executionContextCreated": partial(_on_world, worlds),
            "Runtime.executionContextDestroyed": lambda event: worlds.pop(event["executionContextId"], None),
            "Runtime.executionContextsCleared": lambda _: worlds.clear(),
            "Runtime.exceptionThrown": partial(self._on_thrown, session, worlds),
            "Runtime.exceptionRevoked": partial(self._on_revoked, session),
            "Runtime.consoleAPICalled": lambda _: self._release_now_and_then(session),
            "Network.requestWillBeSent": self._on_request,
            "Network.responseReceived": self._on_response,
            "Network.loadingFailed": self._on_failed,
            "Log.entryAdded": self._on_log,
        }
        for event, on in listeners.items():
            listen(self._tasks, session, event, on)
        self._load_recorder.start([session])
        with suppress(Error), anyio.move_on_after(timing.REPLY):
            await session.send("Runtime.enable")
            await session.send("Log.enable")

    async def catch_up(self) -> None:
        """Waits for events that are on their way, by making a round trip: CDP delivers them before its reply."""
        for session in self._frames.sessions():
            await self.follow(session)
            with suppress(Error), anyio.move_on_after(timing.REPLY):
                await session.send("Runtime.evaluate", {"expression": "0"})

    def read(self, since: int | None) -> list[PageError]:
        wanted = (each for each in self._entries if (not each.document.lost if since is None else each.moment > since))
        return list(dict.fromkeys(each.error for each in wanted if self._allows(each.page)))

    def _add(self, document: Document | None, error: PageError, thrown: tuple[CDPSession, int] | None = None) -> None:
        if document is None or document.lost or not self._allows(page := self._frames.owner_url(document)):
            return
        entries = self._entries
        same = [each for each in entries if each.document is document and each.error == error]
        if len(same) >= _REPEATS:
            entries.remove(same[1])
        elif len(entries) >= limits.PAGE_ERRORS:
            # The first errors say what stopped a page, and the last what a call has just done.
            entries.remove(next((each for each in entries if each.document.lost), entries[len(entries) // 2]))
        entries.append(_Entry(error, document, page, now(), thrown))

    def _on_thrown(self, session: CDPSession, worlds: dict[int, str], event: Any) -> None:
        self._release_now_and_then(session)
        details = event["exceptionDetails"]
        thrown = details.get("exception", {})
        described = str(thrown.get("description", thrown.get("value", "")))
        places = [(url, int(line)) for url, line in _STACK_LINE.findall(described[:20_000])]
        frames = details.get("stackTrace", {}).get("callFrames", ())
        places += [(frame["url"], frame["lineNumber"] + 1) for frame in frames if frame.get("url")]
        # What the browser itself throws, as for an import that it cannot resolve, is put at the file's very start.
        placed = details["lineNumber"] or details["columnNumber"]
        url, line = places[0] if places else (details.get("url", ""), details["lineNumber"] + 1 if placed else 0)
        if url.startswith(_NOT_THE_PAGE):
            return
        if thrown.get("subtype") != "error" and (parts := thrown.get("preview", {}).get("properties")):
            described = "{" + ", ".join(f"{part['name']}: {part.get('value', '')}" for part in parts) + "}"
        kind: Kind = "rejection" if "(in promise)" in details["text"] else "exception"
        message = described.partition("\n    at ")[0]
        message = details["text"] if message in details["text"] else f"{details['text']} {message}"
        document = self._frames.document_in(worlds.get(details.get("executionContextId", 0), ""))
        self._add(document, PageError.of(kind, message, url, line), (session, details["exceptionId"]))

    def _on_revoked(self, session: CDPSession, event: Any) -> None:
        """Forgets a rejection that the page has handled after all."""
        self._entries = [each for each in self._entries if each.thrown != (session, event["exceptionId"])]

    def _on_request(self, event: Any) -> None:
        if event.get("type") != "Script" or not (document := self._frames.document_in(event.get("frameId", ""))):
            return
        asker = next(iter(event["initiator"].get("stack", {}).get("callFrames", ())), event["initiator"])
        script = _Script(event["request"]["url"], document, asker.get("url", ""), asker.get("lineNumber", -1) + 1)
        self._scripts.setdefault(event["requestId"], script)
        if len(self._scripts) > _SCRIPTS:
            del self._scripts[next(iter(self._scripts))]

    def _on_response(self, event: Any) -> None:
        if (status := event["response"]["status"]) >= 400:
            self._not_loaded(event["requestId"], f"HTTP {status}")

    def _on_failed(self, event: Any) -> None:
        script = self._scripts.get(event["requestId"])
        if "corsErrorStatus" in event:
            is_file = script and script.url.startswith("file:")
            self._not_loaded(event["requestId"], MODULE_IN_A_FILE if is_file else "its server does not allow it (CORS)")
        elif blocked := event.get("blockedReason"):
            by = "the page's Content Security Policy" if blocked == "csp" else f"the browser ({blocked})"
            self._not_loaded(event["requestId"], f"it is blocked by {by}")
        elif not event.get("canceled"):
            self._not_loaded(event["requestId"], load_failures.cause(event["errorText"]))

    def _on_log(self, event: Any) -> None:
        """A CDP log entry names no frame, so it counts only if its URL identifies a script or a document."""
        entry = event["entry"]
        text, url = entry["text"], entry.get("url", "")
        if entry["level"] != "error":
            return
        if "MIME type" in text or "'integrity' attribute" in text:
            for request, script in list(self._scripts.items()):
                if not script.document.lost and (script.url == url or f"'{script.url}'" in text):
                    kind = re.search(r"""MIME type (?:of |\()["'](.*?)["']""", text)
                    why = f'it is served as "{kind[1]}", not as JavaScript' if kind else "its integrity hash is wrong"
                    self._not_loaded(request, why)
        elif entry["source"] == "security" and "inline script" in text and "report-only" not in text.lower():
            page = url.partition("#")[0]
            document = next((each for each in self._frames.documents() if each.url.partition("#")[0] == page), None)
            message = "An inline script is blocked by the page's Content Security Policy"
            self._add(document, PageError.of("load", message, url, entry.get("lineNumber", -1) + 1))

    def _not_loaded(self, request: str, why: str) -> None:
        if script := self._scripts.pop(request, None):
            message = f"The script {script.url} did not load: {why}"
            error = PageError.of("load", message, script.asker or script.document.url, script.line)
            foreign = script.url.startswith("http") and origin_of(script.url) != origin_of(script.document.url)
            self._add(script.document, replace(error, third_party=foreign))

    def _release_now_and_then(self, session: CDPSession) -> None:
        """Chromium keeps every logged or thrown object alive for the session until it is released."""

        async def release() -> None:
            with suppress(Error):
                await session.send("Runtime.releaseObjectGroup", {"objectGroup": "console"})

        self._logged += 1
        if self._logged % _RELEASE_EVERY == 0:
            self._tasks.start_soon(release)


def _on_world(worlds: dict[int, str], event: Any) -> None:
    world = event["context"]
    if world.get("auxData", {}).get("isDefault"):
        worlds[world["id"]] = world["auxData"]["frameId"]
