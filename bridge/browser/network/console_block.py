"""Keeps pages from reaching the console."""

import re
from collections.abc import Iterable
from typing import Any

from playwright.async_api import Browser, CDPSession

from bridge.browser import timing
from bridge.browser.failures import best_effort


async def block_in_browser(browser: Browser | None, patterns: list[str]) -> None:
    """Covers every tab, popup and worker."""
    if browser and patterns:
        await block_in_session(await browser.new_browser_cdp_session(), patterns)


async def block_in_session(session: CDPSession, patterns: list[str]) -> None:
    if patterns:
        session.on("Fetch.requestPaused", lambda event: refuse(session, event))
        await session.send("Fetch.enable", {"patterns": [{"urlPattern": pattern} for pattern in patterns]})


def covers(patterns: Iterable[str], url: str) -> bool:
    return any(re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), url) for pattern in patterns)


async def refuse(session: CDPSession, event: Any) -> None:
    with best_effort(timing.WORK):
        await session.send("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "BlockedByClient"})
