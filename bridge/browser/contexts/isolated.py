"""A non-persistent context in a shared browser, on this machine or on a Playwright server."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import anyio

from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.launch import executable
from bridge.browser.launch.browsers import Browsers
from bridge.browser.launch.context import Context
from bridge.browser.network.http_auth import Passwords
from bridge.browser.sign_in import transfer
from bridge.browser.sign_in.autosave import autosaving
from bridge.browser.sign_in.save_lock import SaveLock, holding_save_lock
from bridge.config.settings import Access
from bridge.sign_in.profiles import Profile


@dataclass
class Isolated:
    browsers: Browsers
    profile: Profile | None
    """The profile that keeps the context's sign-in, if any."""
    access: Access

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Context]:
        settings = self.browsers.settings
        options = Passwords.read(settings, self.access).context_options()
        async with self.browsers.browser() as browser:
            with anyio.fail_after(timing.LAUNCH):
                made = await browser.new_context(no_viewport=True, color_scheme="null", **options)
            try:
                visible = not settings.browser_endpoints and not executable.is_headless(settings)
                context = await Context(made, visible, self.browsers.interceptors[browser]).prepare()
                async with AsyncExitStack() as stack:
                    if self.profile:
                        held = await stack.enter_async_context(holding_save_lock(self.profile, self.browsers))
                        await _restore(context, held)
                        await stack.enter_async_context(
                            autosaving(context, self.profile, with_storage=True, may_write=held.may_write)
                        )
                    async with self.browsers.moving_if_unlisted(browser, context):
                        yield context
            finally:
                with best_effort(timing.WORK):
                    await made.close()


async def _restore(context: Context, held: SaveLock) -> None:
    files = held.profile.sign_in_files
    if held.is_ours:
        await anyio.to_thread.run_sync(files.bring_up_to_date)
    cookies, parts = await anyio.to_thread.run_sync(files.saved)
    await transfer.restore_storage(context.playwright, files, parts)
    await transfer.add_cookies(context.playwright, cookies)
    if held.is_ours:
        await transfer.apply_pending(context.playwright, files, with_storage=True)
