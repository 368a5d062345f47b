"""Closing the tabs that a killed bridge left in a shared browser.

Each bridge that joins another's browser records its tabs in a locked file. The next one to join closes the tabs of
every record whose lock is free.
"""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from playwright.async_api import Browser, Page

from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.launch.context import Context
from bridge.sign_in.profiles import Profile, try_lock
from bridge.storage import home


@asynccontextmanager
async def recording_tabs(browser: Browser, context: Context, profile: Profile) -> AsyncIterator[None]:
    folder = home.private_folder(profile.folder / "guests")
    await _close_abandoned_tabs(browser, folder)
    record = folder / f"{secrets.token_hex(8)}.json"
    lock = try_lock(record.with_suffix(".lock"))
    assert lock is not None
    tabs: dict[Page, str] = {}

    async def note(page: Page) -> None:
        nonlocal tabs
        with best_effort(timing.REPLY):
            session = await context.playwright.new_cdp_session(page)
            target = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
            tabs = {each: known for each, known in tabs.items() if not each.is_closed()} | {page: target}
            home.write(record, {"tabs": list(tabs.values())})
            await session.detach()

    context.on_opened = note
    try:
        yield
    finally:
        lock.release()
        _forget(record)


async def _close_abandoned_tabs(browser: Browser, folder: Path) -> None:
    for record in _abandoned(folder):
        for target in home.read(record, lambda saved: list(saved["tabs"])) or []:
            with best_effort(timing.REPLY):
                session = await browser.new_browser_cdp_session()
                await session.send("Target.closeTarget", {"targetId": target})
        _forget(record)


def _abandoned(folder: Path) -> list[Path]:
    found = []
    for record in folder.glob("*.json"):
        if lock := try_lock(record.with_suffix(".lock")):
            lock.release()
            found.append(record)
    return found


def _forget(record: Path) -> None:
    with suppress(OSError):  # Windows refuses while another copy is looking at it.
        record.unlink(missing_ok=True)
        record.with_suffix(".lock").unlink(missing_ok=True)
