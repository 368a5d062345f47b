"""The context of a Chrome that is already running."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import ClassVar

from playwright.async_api import CDPSession, Page

from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.launch.browsers import Browsers
from bridge.browser.launch.context import Context
from bridge.browser.network import console_block
from bridge.browser.network.http_auth import Passwords
from bridge.config.settings import Access


@dataclass(eq=False)
class _Borrowed(Context):
    borrowed: ClassVar[bool] = True

    fenced: list[str] = field(default_factory=list)

    async def prepare_session(self, session: CDPSession) -> None:
        # A background tab's timers are throttled, and then frozen.
        await session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
        await (self.passwords.answer_in if self.passwords else console_block.around)(session, self.fenced)

    async def release(self, page: Page, *, broken: bool) -> None:
        ours = page in self.opened
        self.claimed.discard(page)
        self.opened.discard(page)
        if ours and broken:
            with best_effort(timing.WORK):
                await page.close()


@dataclass
class Attached:
    browsers: Browsers
    address: str
    allows: Callable[[str], bool]
    access: Access

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Context]:
        from bridge.browser.launch import chrome_relay

        passwords = Passwords.read(self.browsers.settings, self.access)
        async with (
            self.browsers.driver() as driver,
            chrome_relay.connected(driver, self.address, self.allows) as browser,
        ):
            version = await (await browser.new_browser_cdp_session()).send("Browser.getVersion")
            visible = "Headless" not in version["userAgent"]
            yield await _Borrowed(
                browser.contexts[0], visible, passwords=passwords, fenced=self.browsers.fenced
            ).prepare()
