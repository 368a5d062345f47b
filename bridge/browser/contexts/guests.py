"""Cleaning up after a bridge that joined another's browser, and was killed.

Each guest keeps a record beside a lock, and the browser's owner acts on a record whose lock is free. Playwright (1.66)
does not end the CDP sessions of a client that has gone, and no other client can. So if the guest was pausing requests,
every page would hang, and only a new browser helps. That also keeps the guest's held writes from being sent.
"""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio
from playwright.async_api import Page

from bridge.base.log import log
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.failures import best_effort
from bridge.browser.launch.context import Context
from bridge.sign_in.profiles import Profile, try_lock
from bridge.storage import home


@asynccontextmanager
async def as_a_guest(context: Context, profile: Profile) -> AsyncIterator[None]:
    record = _folder(profile) / f"{secrets.token_hex(8)}.json"
    lock = try_lock(record.with_suffix(".lock"))
    assert lock is not None
    tabs: dict[Page, str] = {}
    pauses = False

    async def note_tab(page: Page) -> None:
        nonlocal tabs
        with best_effort(timing.REPLY):
            session = await context.playwright.new_cdp_session(page)
            target = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
            tabs = {each: known for each, known in tabs.items() if not each.is_closed()} | {page: target}
            home.write(record, {"tabs": list(tabs.values()), "pauses": pauses})
            await session.detach()

    def note_pausing(is_pausing: bool) -> None:
        nonlocal pauses
        home.write(record, {"tabs": list(tabs.values()), "pauses": (pauses := is_pausing)})

    context.on_opened, context.interceptor.on_pausing = note_tab, note_pausing
    try:
        yield
    finally:
        await context.interceptor.detach()
        _remove(record)  # While it is locked, so that the owner never takes it for a killed guest's.
        lock.release()
        _remove(record.with_suffix(".lock"))


@asynccontextmanager
async def as_the_owner(context: Context, profile: Profile) -> AsyncIterator[None]:
    """Enter this before any guest can join."""
    folder, opened = _folder(profile), Signal()
    for record in _abandoned(folder):  # Its browser has gone.
        _remove(record, record.with_suffix(".lock"))

    async def watch() -> None:
        # A guest has its lock before it opens a tab, so nothing is polled while there is none.
        while await opened.until(lambda: any(folder.glob("*.lock"))):
            await anyio.sleep(timing.GUESTS_EVERY)
            for record in _abandoned(folder):
                await _clean_up(record, context)

    async with anyio.create_task_group() as tasks:
        listen(tasks, context.playwright, "page", lambda _: opened.fire())
        tasks.start_soon(watch)
        yield
        tasks.cancel_scope.cancel()


async def _clean_up(record: Path, context: Context) -> None:
    tabs, pauses = home.read(record, lambda saved: (list(saved["tabs"]), saved.get("pauses"))) or ([], False)
    _remove(record, record.with_suffix(".lock"))
    session = context.interceptor.session
    if pauses:
        log.warning("restarting the browser", reason="another copy was killed while it held requests")
        with best_effort(timing.REPLY):
            await session.send("Browser.close")
        return
    for target in tabs:
        with best_effort(timing.REPLY):
            await session.send("Target.closeTarget", {"targetId": target})


def _folder(profile: Profile) -> Path:
    return home.private_folder(profile.folder / "guests")


def _abandoned(folder: Path) -> list[Path]:
    found = []
    for record in folder.glob("*.json"):
        if lock := try_lock(record.with_suffix(".lock")):
            lock.release()
            found.append(record)
    return found


def _remove(*files: Path) -> None:
    for file in files:
        with suppress(OSError):  # Windows refuses while another copy is looking at it.
            file.unlink(missing_ok=True)
