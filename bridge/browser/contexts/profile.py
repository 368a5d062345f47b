"""A profile's own browser. The first process to want it owns it; later ones join over a local socket."""

import asyncio
import json
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import anyio
from playwright.async_api import BrowserContext, Error, Playwright

from bridge.base.errors import BrowserError
from bridge.base.log import log
from bridge.browser import timing
from bridge.browser.contexts import guests
from bridge.browser.failures import best_effort, launch_failure
from bridge.browser.launch import executable, user_data
from bridge.browser.launch.browsers import Browsers
from bridge.browser.launch.context import Context
from bridge.browser.launch.driver import registry
from bridge.browser.network import console_block
from bridge.browser.network.http_auth import Passwords
from bridge.browser.network.interceptor import intercepting
from bridge.browser.sign_in import transfer
from bridge.browser.sign_in.autosave import autosaving
from bridge.config import intranet
from bridge.config.settings import Settings
from bridge.sign_in.profiles import Profile
from bridge.storage import home

_FLAGS = ["--hide-crash-restore-bubble", "--enable-aggressive-domstorage-flushing"]


@dataclass
class OwnBrowser:
    browsers: Browsers
    profile: Profile
    url: str = ""
    """The site that the browser is started for."""

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Context]:
        async with self.browsers.driver() as driver, AsyncExitStack() as stack:
            context = await self._own_or_join(driver, stack)
            await stack.enter_async_context(autosaving(context, self.profile, with_storage=False))
            await console_block.block_in_browser(context.playwright.browser, self.browsers.blocked_urls)
            yield context

    async def _own_or_join(self, driver: Playwright, stack: AsyncExitStack) -> Context:
        program, profile = await self.browsers.program(), self.profile.create()
        profile.sign_in_files.check_key()
        passwords = Passwords.read(self.browsers.settings, self.browsers.settings)
        deadline = anyio.current_time() + timing.PROFILE_HELD
        while True:
            if lock := profile.claim():
                stack.callback(lock.release)
                settings = self.browsers.settings_for(self.url)
                return await stack.enter_async_context(_own(driver, program, settings, profile, passwords))
            if context := await _join(driver, profile, stack):
                context.passwords = passwords
                return context
            if anyio.current_time() > deadline:
                raise BrowserError(f"the profile {profile.name} is held by a tabbridge that does not answer; end it")
            await anyio.sleep(timing.POLL)


async def launch(driver: Playwright, program: str, settings: Settings, folder: Path) -> BrowserContext:
    await user_data.wait_until_vacant(folder)
    partitioned = user_data.is_partitioned(folder)
    more = [*_FLAGS, *user_data.keep_session_cookies(folder)]
    user_data.trust(folder, intranet.authorities(settings))
    options = executable.launch_options(settings, program, *more, partitioned=partitioned)
    try:
        return await driver.chromium.launch_persistent_context(folder, no_viewport=True, color_scheme="null", **options)
    except Error as error:
        raise launch_failure(error) from error


@asynccontextmanager
async def _own(
    driver: Playwright, program: str, settings: Settings, profile: Profile, passwords: Passwords
) -> AsyncIterator[Context]:
    profile.clear_owner()
    files = profile.sign_in_files
    await anyio.to_thread.run_sync(files.bring_up_to_date)
    cookies, parts = await anyio.to_thread.run_sync(files.saved)
    if settings.sign_in_key_file:
        log.warning(
            "the key does not cover the browser's own folder, which has the sign-in too",
            folder=str(profile.browser_data),
        )
    await user_data.wait_until_vacant(profile.browser_data)
    snapshot_is_newer = _snapshot_is_newer(profile)
    launched = await launch(driver, program, settings, home.private_folder(profile.browser_data))
    browser = launched.browser
    assert browser is not None
    interception = AsyncExitStack()
    try:
        interceptor = await interception.enter_async_context(intercepting(browser))
        context = Context(launched, not executable.is_headless(settings), interceptor, next(iter(launched.pages), None))
        # These overlap, since `prepare` waits for the page and `bind` for the driver. No other bridge can join too
        # early, because the endpoint is published only below.
        _, bound = await asyncio.gather(context.prepare(), browser.bind(f"tabbridge {profile.name}"))
        shutil.rmtree(registry(), ignore_errors=True)
        with suppress(OSError):  # a named pipe on Windows has no mode
            await anyio.Path(bound["endpoint"]).chmod(0o600)
        if passwords:
            # Playwright's `http_credentials` would take every challenge, and leave none for a bridge that joins with
            # other passwords.
            await passwords.answer_in(await browser.new_browser_cdp_session())
        if parts or snapshot_is_newer:
            await transfer.restore_storage(launched, files, parts)  # saved by a non-persistent context
            # Replaced, not merged: a cookie that the snapshot lacks was removed by signing out.
            await launched.clear_cookies()
            await transfer.add_cookies(launched, cookies)
            # Opening Chromium's cookie store made it look newer than the snapshot, though it is still behind.
            files.save_cookies(cookies)
            files.clear_storage()
        await transfer.apply_pending(launched, files, with_storage=False)
        async with guests.as_the_owner(context, profile):
            home.write(profile.owner, {"endpoint": bound["endpoint"], "visible": context.visible})
            yield context
    finally:
        await interception.aclose()
        profile.clear_owner()
        # Unbinding first lets the other bridges see that the owner left, not that a person closed their tabs.
        with best_effort(timing.REPLY):
            await browser.unbind()
        with best_effort(timing.SLOW_WORK):
            await launched.close()
        # A browser that a person closed is still writing its storage, and stopping the driver now would kill it.
        with best_effort(timing.SLOW_WORK):
            await user_data.have_exited(await user_data.browsers_on(profile.browser_data), timing.BROWSER_EXITS)


async def _join(driver: Playwright, profile: Profile, stack: AsyncExitStack) -> Context | None:
    if (owner := home.read(profile.owner, itemgetter("endpoint", "visible"))) is None:
        return None
    endpoint, visible = owner
    if not endpoint:
        return None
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
        interceptor = await stack.enter_async_context(intercepting(browser))
        context = await Context(browser.contexts[0], visible, interceptor).prepare()
        await stack.enter_async_context(guests.as_a_guest(context, profile))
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
    return profile.sign_in_files.snapshot.exists() and profile.sign_in_files.snapshot.stat().st_mtime_ns > written
