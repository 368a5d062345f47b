"""Sending a tab somewhere."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import anyio
from playwright.async_api import Error

from bridge.base.log import log
from bridge.base.origins import without_secrets
from bridge.base.waiting import first, remaining
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.failures import best_effort, shown_failure, summary
from bridge.browser.tabs import navigation_effects
from bridge.browser.tabs.tab import Tab
from bridge.outcomes import load_failures
from bridge.outcomes.types import Effects, PageView, Unreachable

_HISTORY = {"back": -1, "forward": 1}
# Routers wrap the method on `history` itself, and would take this for a change of route.
_REPLACE_ENTRY = 'History.prototype.replaceState.call(history, history.state, "")'


@dataclass(frozen=True)
class Destination:
    url: str
    entry: int | None = None
    """The id of the history entry, when going back or forward."""
    reload: bool = False


async def destination(tab: Tab, where: str) -> Destination | None:
    if where == "reload":
        return Destination(tab.url, reload=True)
    if where not in _HISTORY:
        return Destination(where)
    with best_effort(timing.REPLY):
        history = await tab.session.send("Page.getNavigationHistory")
        if 0 <= (index := history["currentIndex"] + _HISTORY[where]) < len(history["entries"]):
            return Destination(history["entries"][index]["url"], history["entries"][index]["id"])
    return None


async def log_if_refused(tab: Tab) -> None:
    """Logs a start page that loaded, but demands a password, refuses access or is not a secure context."""
    if tab.ended or tab.has_tools or not tab.ready:
        return
    with anyio.move_on_after(timing.CATCH_UP):
        page = await tab.place(length=0)
        if not isinstance(page, PageView):
            return
        way_on = load_failures.advice(page.status, headless=page.headless)
        if way_on := way_on or ("" if page.secure else load_failures.INSECURE):
            log.warning("site behind a gate", site=without_secrets(page.url), status=page.status, fix=way_on)


async def _explain(tab: Tab, error: str) -> str:
    reason, main = load_failures.cause_and_way_on(error), tab.frames.main
    if error == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" and await tab.signal.until(
        lambda: main.unreachable and not main.departure, timing.REPLY
    ):
        return await shown_failure(tab.session, reason, headless=not tab.visible)
    return reason


@asynccontextmanager
async def _without_reposts(tab: Tab) -> AsyncIterator[None]:
    """Turns a repeated POST into a GET during a reload or a move through the history.

    Chromium takes a form's result from its cache, but posts again if the cache is off, as Playwright has it in a
    context with passwords. As a GET the request still finds the cached page, and cannot repeat the action.
    """

    async def go_on(event: Any) -> None:
        request, order = event["request"], {"requestId": event["requestId"]}
        if request["method"] == "POST" and not tab.frames.reason_for(event["frameId"]).startswith("form"):
            headers = [{"name": k, "value": v} for k, v in request["headers"].items() if k.lower() != "content-type"]
            order |= {"method": "GET", "headers": headers}
        with suppress(Error):
            await session.send("Fetch.continueRequest", order)

    # A CDP session has one set of Fetch patterns, and the tab's own may be in use for passwords.
    session = await tab.page.context.new_cdp_session(tab.page)
    try:
        listen(tab.tasks, session, "Fetch.requestPaused", lambda event: tab.tasks.start_soon(go_on, event))
        with anyio.move_on_after(timing.REPLY):  # Interception starts even if a frozen page never replies.
            await session.send("Fetch.enable", {"patterns": [{"resourceType": "Document"}]})
        yield
    finally:
        with best_effort(timing.OPTIONAL_REPLY):
            await session.detach()


async def _forget_post(tab: Tab) -> None:
    """Makes the current entry of the history a plain GET, for a service worker too."""
    with suppress(Error), anyio.move_on_after(timing.REPLY):
        await tab.session.send("Runtime.evaluate", {"expression": _REPLACE_ENTRY})


async def go(tab: Tab, to: Destination, deadline: float, *, read: bool = True, by_hand: bool = False) -> Effects:
    """Returns when the new page's tools are there."""
    async with AsyncExitStack() as guards:
        return await _go(tab, to, deadline, guards, read=read, by_hand=by_hand)


async def _go(
    tab: Tab, to: Destination, deadline: float, guards: AsyncExitStack, *, read: bool, by_hand: bool
) -> Effects:
    url, entry, reload = to.url, to.entry, to.reload
    main = tab.frames.main
    tab.navigations_sent += 1
    navigation_number = tab.navigations_sent
    with tab.record_activity() as activity:
        activity.caused_navigation = lambda _: not by_hand
        activity.by_hand = by_hand
        if dialog := tab.dialogs.open:
            await dialog.close("accepted" if dialog.dialog.type == "alert" else "dismissed")

        async def start() -> str:
            try:
                if reload and "#" in url and not main.unreachable:  # Going to a URL with a fragment would only scroll.
                    await guards.enter_async_context(_without_reposts(tab))
                    await _forget_post(tab)
                    await tab.session.send("Page.reload")
                    return ""
                if entry is None:
                    reply = await tab.session.send("Page.navigate", {"url": url})
                    activity.downloads_begun = max(activity.downloads_begun, int(reply.get("isDownload", False)))
                    return "" if reply.get("isDownload") else await _explain(tab, reply.get("errorText", ""))
                await guards.enter_async_context(_without_reposts(tab))
                await tab.session.send("Page.navigateToHistoryEntry", {"entryId": entry})
                return ""
            except Error as error:
                return summary(error)

        async def give_up() -> str:
            await tab.signal.until(lambda: tab.ended, remaining(deadline))
            return "the tab was lost" if tab.ended else load_failures.SILENT

        failure = await first(start, give_up)
        if (
            tab.navigations_sent != navigation_number
        ):  # A later navigation has replaced this one, and reports what follows.
            activity.effects.landing = Unreachable(url, "another navigation took its place")
            return activity.effects
        if any(each.kept_the_page for each in activity.effects.dialogs):
            return activity.effects
        tab.failure = failure
        if not (failure or reload or entry is not None or activity.downloads_begun):
            tab.resume_url = url
        if not tab.failure and not activity.downloads_begun:
            await tab.signal.until(
                lambda: navigation_effects.has_activity(tab, activity, main) or (tab.url == url and not reload),
                timing.CATCH_UP,
            )
        if not read:
            await tab.arrived(deadline)
            return activity.effects
        await navigation_effects.follow(tab, activity, main, activity.document, deadline)
        effects = activity.effects
        if tab.failure and main.document is activity.document:
            effects.landing = Unreachable(url, tab.failure)
        elif effects.landing is None and not effects.downloads:
            if document := main.document:  # Only the route changed, and the new view has yet to render.
                await tab.caught_up(document, await document.try_ask(timing.REPLY, "whenRouted") or 0)
            effects.landing = await tab.place()
        if main.departure and anyio.current_time() >= deadline:
            with best_effort(timing.CATCH_UP):
                await tab.session.send("Page.stopLoading")
        return effects
