"""Browsers: the driver, the program, and running one here or on a Playwright server."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import Browser, Error, Playwright

from bridge import gates
from bridge.browser import timing
from bridge.browser.contexts import executable, fence, flags, user_data
from bridge.browser.contexts.driver import running_driver
from bridge.browser.contexts.pool import Pool
from bridge.browser.failures import best_effort, launch_failure, summary
from bridge.config import Settings
from bridge.errors import BrowserError
from bridge.log import log
from bridge.state.encryption import Keys
from bridge.state.served import Served
from bridge.waiting import first

_LOCAL = ""
_NO_BUILD_HINT = ". Start that server with --unsafe, and set browser to the path of a Chromium on its machine."


class Browsers:
    def __init__(self, settings: Settings, tasks: TaskGroup) -> None:
        self.settings = settings
        self.fenced: list[str] = []
        """URL patterns that no page may request."""
        self.answering: set[str] = set()
        """The places whose browser `stand_by` holds at this moment."""
        self.served: Served | None = None
        """The profiles that this process keeps to itself, if it is a server that does."""
        # These browsers keep a sign-in as a storage state, which has no place for partitioned storage.
        self._partitioned = settings.ephemeral
        self._places = list(dict.fromkeys(settings.browser_endpoints)) or [_LOCAL]
        self._warned_of: set[str] = set()
        self._drivers: Pool[Playwright] = Pool(tasks)
        self._browsers: Pool[Browser] = Pool(tasks, Browser.is_connected)

    async def check(self) -> None:
        """Raises BrowserError or UsageError now for what no later attempt could get past."""
        settings = self.settings
        gates.check(settings)
        Keys.read(settings.sign_in_key_file)
        if settings.ca_file and (settings.cdp_url or settings.browser_endpoints):
            log.warning("ca_file has no effect on a remote or attached browser; trust the authority on its machine")
        if settings.proxy and settings.cdp_url:
            log.warning("an attached Chrome keeps its own proxy, and gets the password only if it is the same one")
        self._warn_of(gates.plain_origins(settings))
        if not (self.settings.cdp_url or self.settings.browser_endpoints):
            executable.is_headless(self.settings)
            await self.program()

    def settings_for(self, url: str) -> Settings:
        """For a browser that is started for the site at `url`, which the operator need not have named."""
        self._warn_of(plain := gates.plain_origins(self.settings, url))
        return self.settings.model_copy(update={"browser_args": [*flags.as_secure(plain), *self.settings.browser_args]})

    def _warn_of(self, plain_origins: list[str]) -> None:
        for origin in plain_origins:
            if origin not in self._warned_of:
                self._warned_of.add(origin)
                log.warning("plain http: anyone on the network can read this site and change its tools", origin=origin)

    async def program(self) -> str:
        """An installed browser, else Playwright's own build."""
        if found := executable.installed(self.settings.browser):
            return found
        async with self.driver() as driver:
            if await anyio.Path(driver.chromium.executable_path).exists():
                return driver.chromium.executable_path
        raise executable.missing(self.settings)

    def driver(self) -> AbstractAsyncContextManager[Playwright]:
        return self._drivers.use(None, running_driver)

    @asynccontextmanager
    async def browser(self) -> AsyncIterator[Browser]:
        """A browser to make contexts in: the least busy endpoint that answers, or a local one."""
        reasons = []
        for place in sorted(self._places, key=lambda each: (each not in self.answering, self._browsers.users(each))):
            async with AsyncExitStack() as stack:
                try:
                    browser = await stack.enter_async_context(self._browser_at(place))
                except BrowserError as error:
                    reasons.append(str(error))
                    continue
                yield browser
                return
        raise BrowserError("; ".join(reasons))

    async def stand_by(self) -> None:
        """Keeps a browser running in each place, so that its health is known before any caller depends on it."""
        async with anyio.create_task_group() as tasks:
            for place in self._places:
                tasks.start_soon(self._keep_running, place)

    async def _keep_running(self, place: str) -> None:
        delay = timing.BROWSER_BACK_OFF
        while True:
            began = anyio.current_time()
            try:
                async with self._browser_at(place) as browser:
                    self.answering.add(place)
                    log.info("browser ready", place=_label(place), version=browser.version)
                    await _until_lost(browser)
                    self.answering.remove(place)
                    log.error("browser lost", place=_label(place))
                    # Its contexts end with it, and their sites open again wherever a browser answers.
                    with best_effort(timing.SLOW_WORK):
                        await browser.close()
            except (BrowserError, Error, OSError) as error:
                reason = str(error) if isinstance(error, BrowserError) else summary(error)
                log.error("browser not reached", place=_label(place), reason=reason)
            steady = anyio.current_time() - began > timing.BROWSER_STEADY
            delay = timing.BROWSER_BACK_OFF if steady else min(2 * delay, timing.BROWSER_BACK_OFF_AT_MOST)
            await anyio.sleep(delay)

    def _browser_at(self, place: str) -> AbstractAsyncContextManager[Browser]:
        return self._browsers.use(place, self._launch if place == _LOCAL else partial(self._connect, place))

    @asynccontextmanager
    async def _launch(self) -> AsyncIterator[Browser]:
        async with self.driver() as driver, AsyncExitStack() as stack:
            options = executable.launch_options(self.settings, await self.program(), partitioned=self._partitioned)
            try:
                if authorities := gates.authorities(self.settings):
                    # Trust is a preference of the browser's folder, which its contexts inherit.
                    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
                    user_data.trust(folder, authorities)
                    browser = (await driver.chromium.launch_persistent_context(folder, **options)).browser
                    assert browser is not None
                else:
                    browser = await driver.chromium.launch(**options)
            except Error as error:
                raise launch_failure(error) from error
            async with self._holding(browser):
                yield browser

    @asynccontextmanager
    async def _connect(self, endpoint: str) -> AsyncIterator[Browser]:
        async with self.driver() as driver:
            try:
                browser = await self._launch_remotely(driver, endpoint, self.settings.browser)
            except Error as error:
                hint = _NO_BUILD_HINT if _has_no_build(error) else ""
                raise BrowserError(
                    f"the browser endpoint {_label(endpoint)} gave no browser: {summary(error)}{hint}"
                ) from None
            async with self._holding(browser):
                yield browser

    async def _launch_remotely(self, driver: Playwright, endpoint: str, program: str | None) -> Browser:
        # The server heeds these only if it runs with --unsafe. Without them, its browser has no native WebMCP.
        options: Any = {
            "headless": True,
            "args": flags.automated(self.settings, headless=True, partitioned=self._partitioned),
            "ignoreDefaultArgs": flags.unwanted(self.settings),
            "chromiumSandbox": executable.is_sandboxed(self.settings),
            **({"executablePath": program} if program else {}),
        }
        try:
            return await driver.chromium.connect(endpoint, launch_options=options, timeout=timing.CONNECT * 1000)
        except Error as error:
            # A server with no build of Playwright's own is most often set up like this machine.
            if program is None and _has_no_build(error) and (ours := executable.installed(None)):
                return await self._launch_remotely(driver, endpoint, ours)
            raise

    @asynccontextmanager
    async def _holding(self, browser: Browser) -> AsyncIterator[None]:
        try:
            await fence.around_browser(browser, self.fenced)
            yield
        finally:
            with best_effort(timing.SLOW_WORK):
                await browser.close()


@asynccontextmanager
async def open_browsers(settings: Settings) -> AsyncIterator[Browsers]:
    """On the way out, waits until everything that was opened has closed."""
    async with anyio.create_task_group() as tasks:
        yield Browsers(settings, tasks)


async def _until_lost(browser: Browser) -> None:
    disconnected = anyio.Event()
    browser.on("disconnected", lambda _: disconnected.set())

    async def falls_silent() -> None:
        with suppress(Error, TimeoutError):
            with anyio.fail_after(timing.PING_PATIENCE):
                session = await browser.new_browser_cdp_session()
            while True:
                await anyio.sleep(timing.PING_EVERY)
                with anyio.fail_after(timing.PING_PATIENCE):
                    await session.send("Browser.getVersion")

    await first(disconnected.wait, falls_silent)


def _has_no_build(error: Error) -> bool:
    return "executable doesn't exist" in str(error).lower()


def _label(place: str) -> str:
    """An endpoint's host and port. The rest of its URL may be a secret."""
    return urlsplit(place).netloc.rpartition("@")[2] or "local"
