"""Keeps pages from reaching the console."""

from typing import Any

from playwright.async_api import Browser, CDPSession

from bridge.browser import timing
from bridge.browser.failures import best_effort


async def around_browser(browser: Browser | None, patterns: list[str]) -> None:
    """Covers every tab, popup and worker."""
    if browser and patterns:
        await around(await browser.new_browser_cdp_session(), patterns)


async def around(session: CDPSession, patterns: list[str]) -> None:
    async def refuse(event: Any) -> None:
        with best_effort(timing.WORK):
            await session.send("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "BlockedByClient"})

    if patterns:
        session.on("Fetch.requestPaused", refuse)
        await session.send("Fetch.enable", {"patterns": [{"urlPattern": pattern} for pattern in patterns]})
