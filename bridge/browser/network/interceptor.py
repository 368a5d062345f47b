"""Pausing a browser's requests through CDP's `Fetch` domain, and passing each write to the site that it comes from.

The browser's own session sees every tab, frame and worker, but only those that load after `Fetch.enable`. So the domain
is enabled from the start with a pattern that matches nothing, and gets its real patterns while some site needs them.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, Protocol

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import Browser, CDPSession, Error

from bridge.approvals.writes import READING_METHODS, Write
from bridge.base.origins import origin_of
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.failures import best_effort
from bridge.browser.network.closed_site import ClosedSite
from bridge.browser.network.paused import PausedRequest, Replies, header, is_reply, write_in
from bridge.browser.network.site_frames import SiteFrames
from bridge.browser.network.transit import Transit

_NOTHING = [{"urlPattern": "none:"}]
# Images, scripts, styles, fonts and media are loaded only by GET.
_CAN_WRITE = [{"resourceType": kind} for kind in ("Document", "XHR", "Fetch", "Ping", "Other")]
WORKERS = ("shared_worker", "service_worker")
"""The kinds of target that belong to an origin, and not to one tab."""


class Receiver(Protocol):
    """A site's gate."""

    @property
    def frames(self) -> SiteFrames: ...
    @property
    def is_guarded(self) -> bool: ...
    @property
    def has_a_call(self) -> bool: ...
    def has_say_over(self, frame_id: str, sender: str) -> bool: ...
    def expects_submission(self, url: str) -> bool: ...
    async def receive(self, write: Write, transit: Transit) -> None: ...


class Interceptor:
    def __init__(self, session: CDPSession, tasks: TaskGroup) -> None:
        self.session, self.tasks = session, tasks
        self.frames_changed = Signal()
        self.target_listeners: dict[str, Callable[[Any], None]] = {}
        """For the messages of the targets that are attached through this session, by the id of each attachment."""
        self.on_pausing: Callable[[bool], None] = lambda _: None
        """Hears when requests are about to be paused, and when they no longer are."""
        self._receivers: dict[Receiver, bool] = {}
        """Each site in the browser, and whether it needs requests to be paused."""
        self._replies = Replies()
        self._pausing, self._switching = False, anyio.Lock()
        listen(tasks, session, "Fetch.requestPaused", lambda event: tasks.start_soon(self._on_paused, event))
        listen(tasks, session, "Target.receivedMessageFromTarget", self._on_target_message)

    def add(self, receiver: Receiver) -> None:
        self._receivers[receiver] = False

    async def watch(self, receiver: Receiver) -> None:
        """From here on `receiver` gets its site's writes. Raises Playwright's Error."""
        self._receivers[receiver] = True
        await self._switch()

    async def remove(self, receiver: Receiver) -> None:
        was_watching = self._receivers.pop(receiver)
        if was_watching and receiver.is_guarded and not self.tasks.cancel_scope.cancel_called:
            self._receivers[closed := ClosedSite(receiver.frames)] = True
            self.tasks.start_soon(self._remove_later, closed)
        elif was_watching:
            with best_effort(timing.REPLY):
                await self._switch()

    async def _remove_later(self, closed: ClosedSite) -> None:
        await anyio.sleep(timing.FIRST_SIGN)
        await self.remove(closed)

    async def detach(self) -> None:
        """For a browser that stays open. It would otherwise go on pausing requests for a session that nobody reads."""
        with best_effort(timing.CATCH_UP + timing.REPLY):
            if self._receivers:
                await anyio.sleep(timing.CATCH_UP)  # For the last beacons of a guarded site that has just closed.
            await self.session.detach()

    async def learn_context(self, frames: SiteFrames) -> None:
        for tab in list(frames.tabs) if frames.context_id is None else ():
            frames.context_id = (await self._describe(tab)).get("browserContextId", frames.context_id)

    async def is_worker_of(self, frames: SiteFrames, worker: dict[str, Any]) -> bool:
        if origin_of(worker["url"]) not in frames.origins:
            return False
        await self.learn_context(frames)
        return frames.context_id == worker.get("browserContextId")

    async def _describe(self, target_id: str) -> dict[str, Any]:
        """Empty for a frame that shares its parent's process, which is no target of its own."""
        with suppress(Error):
            return dict((await self.session.send("Target.getTargetInfo", {"targetId": target_id}))["targetInfo"])
        return {}

    async def _switch(self) -> None:
        async with self._switching:
            if (wanted := any(self._receivers.values())) != self._pausing:
                self.on_pausing(True)
                await self.session.send("Fetch.enable", {"patterns": _CAN_WRITE if wanted else _NOTHING})
                self._pausing = wanted
                self.on_pausing(wanted)

    async def _on_paused(self, event: Any) -> None:
        if self._replies.take(event):
            return
        request, url = PausedRequest(self.session, event, self._replies), event["request"]["url"]
        if is_reply(event):  # Its request is no longer followed.
            await request.send(follow=False)
            return
        reads = event["request"]["method"] in READING_METHODS
        may_write = not reads or any(each.expects_submission(url) for each in self._receivers)
        site = await self._site_of(event.get("frameId", "")) if may_write else None
        is_ours = site and self._receivers.get(site) and site.has_say_over(event["frameId"], header(event, "origin"))
        if site and is_ours and (not reads or site.expects_submission(url)):
            await site.receive(write_in(event), request)
        else:
            await request.send(follow=False)

    async def _site_of(self, frame_id: str) -> Receiver | None:
        """A dedicated worker's requests have the id of its frame, and a shared or service worker's its own."""
        if site := self._site_with(frame_id):
            return site
        target = await self._describe(frame_id)
        if target.get("type") in WORKERS:
            sites = [each for each in list(self._receivers) if await self.is_worker_of(each.frames, target)]
            for each in sites:
                each.frames.paused_workers.add(frame_id)
            open_sites = [each for each in sites if not isinstance(each, ClosedSite)]
            return max(open_sites or sites, key=lambda each: (each.has_a_call, each.is_guarded), default=None)
        if target:  # A new tab or a cross-site frame can send before we have attached to it.
            outer = target.get("openerFrameId") or target.get("openerId") or target.get("parentFrameId")
            return await self._site_of(outer) if outer else None
        if any(each.is_guarded for each in self._receivers):
            # The news of a new frame comes from its renderer, and can be overtaken by its first request.
            await self.frames_changed.until(lambda: self._site_with(frame_id), timing.CATCH_UP)
        return self._site_with(frame_id)

    def _on_target_message(self, event: Any) -> None:
        if listener := self.target_listeners.get(event["sessionId"]):
            listener(event)

    def _site_with(self, frame_id: str) -> Receiver | None:
        return next((each for each in self._receivers if frame_id in each.frames), None)


@asynccontextmanager
async def intercepting(browser: Browser) -> AsyncIterator[Interceptor]:
    """Enter this before any site loads. Chromium sends whatever is still paused once it ends."""
    session = await browser.new_browser_cdp_session()
    async with anyio.create_task_group() as tasks:
        interceptor = Interceptor(session, tasks)
        await session.send("Fetch.enable", {"patterns": _NOTHING})
        yield interceptor
        tasks.cancel_scope.cancel()
