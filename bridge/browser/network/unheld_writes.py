"""Hearing what a site's shared and service workers send where nothing can hold it, so that results tell it.

That is their socket messages, and in an attached Chrome (156) the requests of a shared worker that was already running.
"""

import base64
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import Error

from bridge.approvals.writes import READING_METHODS, SOCKET, Write
from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.network.interceptor import WORKERS, Interceptor
from bridge.browser.network.site_frames import SiteFrames

_LISTEN = json.dumps({"id": 1, "method": "Network.enable", "params": {"maxTotalBufferSize": 0}})


class UnheldWrites:
    """Playwright has no session for these targets, so the browser's session passes their messages on."""

    def __init__(self, frames: SiteFrames, interceptor: Interceptor, sent: Callable[[Write], None]) -> None:
        self._frames, self._interceptor, self._sent = frames, interceptor, sent
        self._targets: set[str] = set()
        self._workers: dict[str, dict[str, Any]] = {}
        """By the id of our session with each."""
        self._begun: dict[str, Write] = {}

    async def follow(self) -> None:
        await self._interceptor.learn_context(self._frames)  # A worker can outlive the tabs that this is learned from.
        session, workers = self._interceptor.session, {"filter": [{"type": kind} for kind in WORKERS]}
        for target in (await session.send("Target.getTargets", workers))["targetInfos"]:
            if target["targetId"] not in self._targets and await self._interceptor.is_worker_of(self._frames, target):
                self._targets.add(target["targetId"])
                with suppress(Error):  # It has just ended.
                    attached = await session.send("Target.attachToTarget", {"targetId": target["targetId"]})
                    self._workers[attached["sessionId"]] = target
                    self._interceptor.target_listeners[attached["sessionId"]] = self._on_message
                    await session.send("Target.sendMessageToTarget", attached | {"message": _LISTEN})

    async def stop(self) -> None:
        for session_id in self._workers:
            del self._interceptor.target_listeners[session_id]
            with best_effort(timing.OPTIONAL_REPLY):
                await self._interceptor.session.send("Target.detachFromTarget", {"sessionId": session_id})

    def _on_message(self, event: Any) -> None:
        message, worker = json.loads(event["message"]), self._workers[event["sessionId"]]
        said = message.get("params", {})
        match message.get("method"):
            case "Network.webSocketFrameSent":
                data = said["response"]["payloadData"]
                body = data.encode(errors="replace") if said["response"]["opcode"] == 1 else base64.b64decode(data)
                # The event does not name the socket, so the worker's own address stands for it.
                self._sent(Write(SOCKET, worker["url"], body, carrier="socket"))
            case "Network.requestWillBeSent" if said["request"]["method"] not in READING_METHODS:
                request = said["request"]
                body = request.get("postData", "").encode(errors="replace")
                self._begun[said["requestId"]] = Write(request["method"], request["url"], body)
            case "Network.requestWillBeSentExtraInfo" | "Network.responseReceived" | "Network.loadingFailed":
                write = self._begun.pop(said["requestId"], None)
                if write and worker["targetId"] not in self._frames.paused_workers:
                    self._sent(write)
