"""Browsers: the driver, the program, and running one here or on a Playwright server."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import Browser, Error, Playwright

from bridge.base.errors import BrowserError
from bridge.base.log import log
from bridge.base.waiting import Signal, first
from bridge.browser import timing
from bridge.browser.failures import best_effort, launch_failure, summary
from bridge.browser.launch import executable, flags, remote, user_data
from bridge.browser.launch.context import Context
from bridge.browser.launch.context_moves import ContextMover
from bridge.browser.launch.driver import running_driver
from bridge.browser.launch.endpoints import LOCAL, Endpoints, label
from bridge.browser.launch.pool import Pool
from bridge.browser.network import console_block
from bridge.browser.network.interceptor import Interceptor, intercepting
from bridge.config import intranet
from bridge.config.settings import Settings
from bridge.sign_in.encryption import Keys
from bridge.sign_in.profile_locks import ServerLocks


class Browsers:
    def __init__(self, settings: Settings, tasks: TaskGroup) -> None:
        self.settings = settings
        self.blocked_urls: list[str] = []
        """URL patterns that no page may request."""
        self.interceptors: dict[Browser, Interceptor] = {}
        """That of each browser that `browser` has given out."""
        self.answering: set[str] = set()
        """The endpoints whose browser `keep_browsers_running` is connected to at this moment."""
        self.server_locks: ServerLocks | None = None
        """The locks on this process's profiles, if it is a server that uses them exclusively."""
        # These browsers keep a sign-in as a storage state, which has no place for partitioned storage.
        self._partitioned = settings.ephemeral
        self.mover = ContextMover()
        self._signal = Signal()
        self._signal.followers.add(self.mover.signal)
        self._endpoints = Endpoints(settings.browser_endpoints, self._signal)
        self._warned_of: set[str] = set()
        self._drivers: Pool[Playwright] = Pool(tasks)
        self._browsers: Pool[Browser] = Pool(tasks, Browser.is_connected)

    async def check(self) -> None:
        """Raises BrowserError or UsageError now for what no later attempt could get past."""
        settings = self.settings
        intranet.check(settings)
        Keys.read(settings.sign_in_key_file)
        if settings.ca_file and (settings.cdp_url or settings.browser_endpoints):
            log.warning("ca_file has no effect on a remote or attached browser; trust the authority on its machine")
        if settings.proxy and settings.cdp_url:
            log.warning("an attached Chrome keeps its own proxy, and gets the password only if it is the same one")
        self._warn_of(intranet.plain_origins(settings))
        if not (self.settings.cdp_url or self.settings.browser_endpoints):
            executable.is_headless(self.settings)
            await self.program()

    def settings_for(self, url: str) -> Settings:
        """For a browser that is started for the site at `url`, which the operator need not have named."""
        self._warn_of(plain := intranet.plain_origins(self.settings, url))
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
        if not self._endpoints.listed:
            with anyio.move_on_after(timing.CONNECT):
                await self._endpoints.look_up()
        reasons: dict[str, str] = {}
        while untried := [each for each in self._endpoints.listed if each not in reasons]:
            endpoint = min(untried, key=lambda each: (each not in self.answering, self._browsers.users(each)))
            async with AsyncExitStack() as stack:
                stack.callback(self._signal.fire)
                try:
                    browser = await stack.enter_async_context(self._browser_at(endpoint))
                except BrowserError as error:
                    reasons[endpoint] = str(error)
                    continue
                yield browser
                return
        raise BrowserError("; ".join([*reasons.values(), *self._endpoints.lookup_failures]))

    def moving_if_unlisted(self, browser: Browser, context: Context) -> AbstractAsyncContextManager[None]:
        """Moves the context once DNS no longer lists its browser's address, if another browser is available."""
        endpoint, endpoints = str(self._browsers.key_of(browser)), self._endpoints
        if endpoint in endpoints.fixed:
            return nullcontext()
        return self.mover.moving_when_due(
            context, lambda: endpoints.has_left(endpoint) and not self.answering.isdisjoint(endpoints.listed)
        )

    async def keep_browsers_running(self) -> None:
        """Keeps a browser running at each endpoint, so that its health is known before a caller depends on it."""
        kept: set[str] = set()

        def new() -> list[str]:
            return [endpoint for endpoint in self._endpoints.listed if endpoint not in kept]

        async def keep(endpoint: str) -> None:
            await self._keep_running(endpoint)
            log.info("browser released", place=label(endpoint))
            kept.remove(endpoint)
            self._signal.fire()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._endpoints.follow)
            while await self._signal.until(new):
                for endpoint in new():
                    kept.add(endpoint)
                    tasks.start_soon(keep, endpoint)

    async def _keep_running(self, endpoint: str) -> None:
        """Returns when DNS no longer lists the address, and its browser is unused or gone."""
        delay, endpoints = timing.BROWSER_BACK_OFF, self._endpoints
        while not endpoints.has_left(endpoint):
            began = anyio.current_time()
            try:
                async with self._browser_at(endpoint) as browser:
                    if await self._hold(endpoint, browser):
                        return
                    log.error("browser lost", place=label(endpoint))
                    # Closing the browser ends its contexts, and their sites reopen in any browser that answers.
                    with best_effort(timing.SLOW_WORK):
                        await browser.close()
            except (BrowserError, Error, OSError) as error:
                reason = str(error) if isinstance(error, BrowserError) else summary(error)
                log.error("browser not reached", place=label(endpoint), reason=reason)
            steady = anyio.current_time() - began > timing.BROWSER_STEADY
            delay = timing.BROWSER_BACK_OFF if steady else min(2 * delay, timing.BROWSER_BACK_OFF_AT_MOST)
            await anyio.sleep(delay)
            # An address that DNS no longer lists may belong to another program by now.
            await self._signal.until(lambda: endpoint in endpoints.listed or endpoints.has_left(endpoint))

    async def _hold(self, endpoint: str, browser: Browser) -> bool:
        """Returns True when the browser is no longer needed, and False when it is lost."""

        def is_spare() -> bool:
            return self._endpoints.has_left(endpoint) and self._browsers.users(endpoint) == 1 and browser.is_connected()

        self.answering.add(endpoint)
        log.info("browser ready", place=label(endpoint), version=browser.version)
        self._signal.fire()
        try:
            return bool(await first(partial(_until_lost, browser), partial(self._signal.until, is_spare)))
        finally:
            self.answering.remove(endpoint)
            self._signal.fire()

    def _browser_at(self, endpoint: str) -> AbstractAsyncContextManager[Browser]:
        return self._browsers.use(endpoint, self._launch if endpoint == LOCAL else partial(self._connect, endpoint))

    @asynccontextmanager
    async def _launch(self) -> AsyncIterator[Browser]:
        async with self.driver() as driver, AsyncExitStack() as stack:
            options = executable.launch_options(self.settings, await self.program(), partitioned=self._partitioned)
            try:
                if authorities := intranet.authorities(self.settings):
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
        headers = self._endpoints.headers(endpoint)
        async with self.driver() as driver:
            browser = await remote.launch(driver, self.settings, endpoint, headers, partitioned=self._partitioned)
            async with self._holding(browser):
                yield browser

    @asynccontextmanager
    async def _holding(self, browser: Browser) -> AsyncIterator[None]:
        try:
            await console_block.block_in_browser(browser, self.blocked_urls)
            async with intercepting(browser) as self.interceptors[browser]:
                yield
        finally:
            self.interceptors.pop(browser, None)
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

    async def stops_responding() -> None:
        with suppress(Error, TimeoutError):
            with anyio.fail_after(timing.PING_TIMEOUT):
                session = await browser.new_browser_cdp_session()
            while True:
                await anyio.sleep(timing.PING_EVERY)
                with anyio.fail_after(timing.PING_TIMEOUT):
                    await session.send("Browser.getVersion")

    await first(disconnected.wait, stops_responding)
