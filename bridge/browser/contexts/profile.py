"""A profile's own browser. The first process to want it owns it; later ones join over a local socket."""

import json
import os
import shutil
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import anyio
import structlog
from playwright.async_api import BrowserContext, Error, Playwright

from bridge.browser import timing
from bridge.browser.contexts import executable, fence, guests, sign_ins
from bridge.browser.contexts.browsers import Browsers
from bridge.browser.contexts.context import Context
from bridge.browser.contexts.driver import registry
from bridge.browser.failures import best_effort, launch_failure
from bridge.config import Settings
from bridge.errors import BrowserError
from bridge.state import home
from bridge.state.profiles import Profile

log = structlog.get_logger()

_FLAGS = ["--hide-crash-restore-bubble", "--enable-aggressive-domstorage-flushing"]


@dataclass
class OwnBrowser:
    browsers: Browsers
    profile: Profile

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Context]:
        async with self.browsers.driver() as driver, AsyncExitStack() as stack:
            context = await self._own_or_join(driver, stack)
            await stack.enter_async_context(sign_ins.keeping(context, self.profile, whole=False))
            await fence.around_browser(context.playwright.browser, self.browsers.fenced)
            yield context

    async def _own_or_join(self, driver: Playwright, stack: AsyncExitStack) -> Context:
        program, profile = await self.browsers.program(), self.profile.create()
        deadline = anyio.current_time() + timing.PROFILE_HELD
        while True:
            if lock := profile.claim():
                stack.callback(lock.release)
                return await stack.enter_async_context(_own(driver, program, self.browsers.settings, profile))
            if context := await _join(driver, profile, stack):
                return context
            if anyio.current_time() > deadline:
                raise BrowserError(f"the profile {profile.name} is held by a tabbridge that does not answer; end it")
            await anyio.sleep(timing.POLL)


def keep_session_cookies(folder: Path) -> list[str]:
    """Sets `folder` to "continue where you left off", less the tabs, and returns the flags that go with that.

    With the flag alone, Chromium wipes session cookies when its last window closes. The preference alone may be
    reset on Windows and macOS, where it is a protected one.
    """
    preferences = home.private_folder(folder / "Default") / "Preferences"
    if not preferences.exists():
        preferences.write_text('{"session": {"restore_on_startup": 1}}')
    shutil.rmtree(folder / "Default" / "Sessions", ignore_errors=True)
    return ["--restore-last-session"]


async def launch(driver: Playwright, program: str, settings: Settings, folder: Path) -> BrowserContext:
    await _wait_until_vacant(folder)
    try:
        return await driver.chromium.launch_persistent_context(
            folder,
            no_viewport=True,
            color_scheme="null",
            **executable.launch_options(settings, program, *_FLAGS, *keep_session_cookies(folder)),
        )
    except Error as error:
        raise launch_failure(error) from error


@asynccontextmanager
async def _own(driver: Playwright, program: str, settings: Settings, profile: Profile) -> AsyncIterator[Context]:
    profile.owner.unlink(missing_ok=True)
    snapshot = profile.sign_in()
    await _wait_until_vacant(profile.browser_data)
    snapshot_is_newer = _snapshot_is_newer(profile)
    launched = await launch(driver, program, settings, home.private_folder(profile.browser_data))
    browser, process = launched.browser, _process_in(profile.browser_data)
    assert browser is not None
    try:
        context = Context(launched, not executable.is_headless(settings), spare=next(iter(launched.pages), None))
        await context.prepare()
        if snapshot.origins:  # written by a context with no disk of its own
            await sign_ins.restore(launched, snapshot)
        elif snapshot_is_newer:
            # Replaced, not merged: a cookie that the snapshot lacks was removed by signing out.
            await launched.clear_cookies()
            await sign_ins.add_cookies(launched, snapshot)
            profile.save(snapshot)  # Opening the store has changed its time, and it is still behind.
        await sign_ins.take_incoming(launched, profile)
        endpoint = (await browser.bind(f"tabbridge {profile.name}"))["endpoint"]
        shutil.rmtree(registry(), ignore_errors=True)
        with suppress(OSError):  # a named pipe on Windows has no mode
            await anyio.Path(endpoint).chmod(0o600)
        home.write(profile.owner, {"endpoint": endpoint, "visible": context.visible})
        yield context
    finally:
        profile.owner.unlink(missing_ok=True)
        # Cutting the other copies off first tells them that the owner left, not that a person closed their tabs.
        with best_effort(timing.REPLY):
            await browser.unbind()
        with best_effort(timing.SLOW_WORK):
            await launched.close()
            await _wait_for_exit(process)


def _process_in(folder: Path) -> int | None:
    """The id of the browser that has `folder` open. Its lock names it, except on Windows."""
    lock = folder / "SingletonLock"
    return int(lock.readlink().name.rpartition("-")[2]) if lock.is_symlink() else None


async def _wait_for_exit(process: int | None) -> None:
    """A browser that a person closed is still writing its storage, and stopping the driver now would kill it."""
    if process is None:
        return
    with suppress(OSError), anyio.move_on_after(timing.BROWSER_EXITS):
        while True:
            os.kill(process, 0)
            await anyio.sleep(timing.POLL)


async def _join(driver: Playwright, profile: Profile, stack: AsyncExitStack) -> Context | None:
    if (owner := home.read(profile.owner, itemgetter("endpoint", "visible"))) is None:
        return None
    endpoint, visible = owner
    try:
        browser = await driver.chromium.connect(endpoint, timeout=timing.WORK * 1000)
    except Error:
        return None

    async def leave() -> None:
        with best_effort(timing.REPLY):
            await browser.close()

    stack.push_async_callback(leave)
    log.info("sharing the browser of another copy", profile=profile.name)
    try:
        context = await Context(browser.contexts[0], visible).prepare()
        await stack.enter_async_context(guests.visiting(browser, context, profile))
    except Error:  # The owner was just leaving.
        return None
    return context


def _snapshot_is_newer(profile: Profile) -> bool:
    """True after the browser was killed, when its own cookie store may be half a minute behind."""
    folder = profile.browser_data / "Default"
    stores = [folder / "Cookies", folder / "Network" / "Cookies"]
    # After an orderly exit the store is current even if it was not written, as when a cookie came and went.
    with suppress(OSError, ValueError, KeyError):
        if json.loads((folder / "Preferences").read_bytes())["profile"]["exit_type"] == "Normal":
            stores.append(folder / "Preferences")
    written = max((store.stat().st_mtime_ns for store in stores if store.exists()), default=0)
    return profile.snapshot.exists() and profile.snapshot.stat().st_mtime_ns > written


async def _wait_until_vacant(folder: Path) -> None:
    """The browser of an owner that was just killed is still closing. One that was itself killed left a stale lock,
    which Chromium will not break if it names another host, as it does after a container is recreated."""
    for _ in range(int(timing.SLOW_WORK / timing.POLL)):
        if not _answers(folder / "SingletonSocket"):
            for name in ("SingletonLock", "SingletonSocket", "SingletonCookie"):
                (folder / name).unlink(missing_ok=True)
            return
        await anyio.sleep(timing.POLL)
    raise BrowserError(f"a browser that tabbridge does not control has {folder} open; close it")


def _answers(link: Path) -> bool:
    if not link.is_symlink():
        return False
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(timing.POLL)
        return probe.connect_ex(str(link.readlink())) == 0
