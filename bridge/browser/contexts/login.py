"""Signing in by hand, and moving sign-ins in and out of a profile."""

import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path

import anyio
from anyio.abc import Process
from playwright.async_api import BrowserContext

from bridge.browser import timing
from bridge.browser.contexts import executable, sign_ins
from bridge.browser.contexts.browsers import Browsers
from bridge.browser.contexts.profile import OwnBrowser, keep_session_cookies, launch
from bridge.browser.failures import best_effort
from bridge.core.origins import origin_of
from bridge.errors import BrowserError
from bridge.state import home
from bridge.state.profiles import Incoming, Profile
from bridge.state.sign_in import SignIn
from bridge.waiting import first

# None of these marks the browser as automated. The first two let Playwright's Chromium decrypt the cookies afterwards.
_PLAIN_FLAGS = [
    *("--password-store=basic", "--use-mock-keychain", "--no-first-run", "--no-default-browser-check"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-background-mode"),
    executable.WEBMCP,
]


async def sign_in_by_hand(browsers: Browsers, url: str, done: Callable[[], Awaitable[object]]) -> Incoming:
    """Runs an ordinary browser on a folder of its own, since a bridge may be using the profile's, until the person
    quits it or `done` returns."""
    settings, program = browsers.settings, await browsers.program()
    if not executable.has_display():
        raise BrowserError(
            "login needs a display. Sign in on a desktop and carry it here with 'tabbridge profiles export' and "
            "'import', or use the live view of --console."
        )
    with tempfile.TemporaryDirectory(
        prefix="login-", dir=home.private_folder(home.home()), ignore_cleanup_errors=True
    ) as name:
        flags = keep_session_cookies(Path(name))
        flags += [] if executable.is_sandboxed(settings) else ["--no-sandbox"]
        await _run_until([program, f"--user-data-dir={name}", *_PLAIN_FLAGS, *flags, *settings.browser_args, url], done)
        visited = {origin_of(url), *_visited_origins(Path(name))}
        async with browsers.driver() as driver:
            context = await launch(driver, program, settings.model_copy(update={"headless": True}), Path(name))
            try:
                return Incoming(await _read_all(context, visited), dict.fromkeys(visited, url))
            finally:
                with best_effort(timing.SLOW_WORK):
                    await context.close()


async def deliver_sign_in(browsers: Browsers, profile: Profile, incoming: Incoming) -> None:
    """A bridge that is running on the profile is signed in at once, any other when it next starts."""
    profile.deliver(incoming)
    if profile.in_use():
        async with OwnBrowser(browsers, profile).open() as context:
            await sign_ins.take_incoming(context.playwright, profile)


async def export_sign_in(browsers: Browsers, profile: Profile) -> SignIn:
    if not profile.browser_data.exists():
        return profile.sign_in().updated_with((profile.incoming() or Incoming(SignIn())).sign_in)
    async with OwnBrowser(browsers, profile).open() as context:
        return await _read_all(context.playwright, profile.origins())


async def _run_until(command: list[str], done: Callable[[], Awaitable[object]]) -> None:
    quiet = subprocess.DEVNULL
    env = {name: str(value) for name, value in executable.environment().items()}
    async with await anyio.open_process(command, stdin=quiet, stdout=quiet, stderr=quiet, env=env) as browser:
        try:
            await first(browser.wait, done)
        finally:
            with anyio.move_on_after(timing.SIGN_IN_WRITTEN, shield=True), suppress(ProcessLookupError):
                await _ask_to_quit(browser)
                await browser.wait()
            if browser.returncode is None:
                browser.kill()


async def _ask_to_quit(browser: Process) -> None:
    """Anything harsher would lose the cookies that it has not written yet."""
    if browser.returncode is not None:
        return
    if sys.platform == "win32":
        await anyio.run_process(["taskkill", "/PID", str(browser.pid)], check=False)
    else:
        browser.send_signal(signal.SIGINT)


def _visited_origins(folder: Path) -> set[str]:
    history = folder / "Default" / "History"
    if not history.exists():
        raise BrowserError("the browser closed before it had opened the site. Run 'tabbridge doctor' to see why.")
    with closing(sqlite3.connect(history)) as database:
        return {origin_of(url) for (url,) in database.execute("SELECT url FROM urls WHERE url LIKE 'http%'")}


async def _read_all(context: BrowserContext, origins: Iterable[str]) -> SignIn:
    """Playwright reads the storage of the origins that it has seen, so it is shown each, with no request going out."""
    page = await context.new_page()
    try:
        await page.route("**", lambda route: route.fulfill(body="", content_type="text/html"))
        await (await context.new_cdp_session(page)).send("Network.setBypassServiceWorker", {"bypass": True})
        for origin in sorted(origin for origin in origins if origin.startswith("http")):
            with best_effort(timing.SLOW_WORK):
                await page.goto(origin)
        return await sign_ins.capture(context, whole=True)
    finally:
        with best_effort(timing.REPLY):
            await page.close()
