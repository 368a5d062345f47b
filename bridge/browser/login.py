"""Signing in by hand, and moving sign-ins in and out of a profile."""

import sqlite3
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path

from bridge.base.errors import BrowserError
from bridge.base.origins import origin_of
from bridge.browser import timing
from bridge.browser.contexts.profile import OwnBrowser, launch
from bridge.browser.failures import best_effort
from bridge.browser.launch import executable, flags, unautomated_browser, user_data
from bridge.browser.launch.browsers import Browsers
from bridge.browser.sign_in import transfer
from bridge.config import intranet
from bridge.sign_in import profile_locks
from bridge.sign_in.profiles import Profile
from bridge.sign_in.saved_files import PendingSignIn
from bridge.sign_in.state import SignIn
from bridge.storage import home


async def sign_in_by_hand(
    browsers: Browsers, profile: Profile, url: str, done: Callable[[], Awaitable[object]]
) -> PendingSignIn:
    """Runs an ordinary browser on a folder of its own, since a bridge may be using the profile's, until the person
    quits it or `done` returns."""
    settings, program = browsers.settings_for(url), await browsers.program()
    intranet.check(settings)
    profile.sign_in_files.check_key()
    if not executable.has_display():
        raise BrowserError(
            "login needs a display. Sign in on a desktop and carry it here with 'tabbridge profiles export' and "
            "'import', or use the live view of --console."
        )
    with tempfile.TemporaryDirectory(
        prefix="login-", dir=home.private_folder(home.home()), ignore_cleanup_errors=True
    ) as name:
        more = user_data.keep_session_cookies(Path(name))
        more += [] if executable.is_sandboxed(settings) else ["--no-sandbox"]
        user_data.trust(Path(name), intranet.authorities(settings))
        await unautomated_browser.run(program, Path(name), [*flags.plain(settings, *more), url], done)
        visited = {origin_of(url), *_visited_origins(Path(name))}
        async with browsers.driver() as driver:
            unseen = flags.without_updates(settings).model_copy(update={"headless": True})
            context = await launch(driver, program, unseen, Path(name))
            try:
                return PendingSignIn(
                    await transfer.capture(context, profile.sign_in_files, visited), dict.fromkeys(visited, url)
                )
            finally:
                with best_effort(timing.SLOW_WORK):
                    await context.close()


async def deliver_sign_in(browsers: Browsers, profile: Profile, pending: PendingSignIn) -> None:
    """A bridge that is running on the profile is signed in at once, or after its next call if it shares no browser."""
    profile.deliver(pending)
    if profile.in_use() and not profile_locks.is_held_exclusively(profile):
        async with OwnBrowser(browsers, profile).open() as context:
            await transfer.apply_pending(context.playwright, profile.sign_in_files, with_storage=False)


async def export_sign_in(browsers: Browsers, profile: Profile) -> SignIn:
    if not profile.browser_data.exists() or profile_locks.is_held_exclusively(profile):
        return profile.sign_in_files.sign_in()
    async with OwnBrowser(browsers, profile).open() as context:
        return await transfer.capture(context.playwright, profile.sign_in_files, profile.origins())


def _visited_origins(folder: Path) -> set[str]:
    history = folder / "Default" / "History"
    if not history.exists():
        raise BrowserError("the browser closed before it had opened the site. Check that it starts by itself.")
    with closing(sqlite3.connect(history)) as database:
        return {origin_of(url) for (url,) in database.execute("SELECT url FROM urls WHERE url LIKE 'http%'")}
