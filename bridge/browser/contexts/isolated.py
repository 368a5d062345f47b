"""A context with no disk of its own, in a browser that it shares: on this machine, or on a Playwright server."""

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
from bridge.browser.sign_in.autosave import keeping
from bridge.browser.sign_in.save_lock import SaveLock, tenancy
from bridge.config.settings import Access
from bridge.sign_in.profiles import Profile


@dataclass
class Isolated:
    browsers: Browsers
    profile: Profile | None
    """Where its sign-in is kept, if anywhere."""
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
                context = await Context(made, visible).prepare()
                async with AsyncExitStack() as stack:
                    if self.profile:
                        held = await stack.enter_async_context(tenancy(self.profile, self.browsers))
                        await _restore(context, held)
                        await stack.enter_async_context(
                            keeping(context, self.profile, whole=True, may_write=held.may_write)
                        )
                    async with self.browsers.hosting(browser, context):
                        yield context
            finally:
                with best_effort(timing.WORK):
                    await made.close()


async def _restore(context: Context, held: SaveLock) -> None:
    vault = held.profile.vault
    if held.is_ours:
        await anyio.to_thread.run_sync(vault.bring_up_to_date)
    cookies, parts = await anyio.to_thread.run_sync(vault.saved)
    await transfer.restore_storage(context.playwright, vault, parts)
    await transfer.add_cookies(context.playwright, cookies)
    if held.is_ours:
        await transfer.take_incoming(context.playwright, vault, whole=True)
