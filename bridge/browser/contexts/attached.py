"""The context of a Chrome that is already running."""

from collections.abc import AsyncIterator, Callable, Sized
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from anyio.abc import TaskGroup
from playwright.async_api import CDPSession, Page

from bridge.browser import timing
from bridge.browser.events import listen
from bridge.browser.failures import best_effort
from bridge.browser.launch.browsers import Browsers
from bridge.browser.launch.consent import Consent
from bridge.browser.launch.context import Context
from bridge.browser.network import console_block
from bridge.browser.network.http_auth import Passwords
from bridge.browser.network.interceptor import intercepting
from bridge.config.settings import Access
from bridge.outcomes.types import Download


@dataclass(eq=False)
class _AttachedContext(Context):
    """The user's own Chrome, whose tabs, dialogs and downloads stay theirs."""

    blocked_urls: list[str] = field(default_factory=list)

    async def prepare_session(self, session: CDPSession) -> None:
        # A background tab's timers are throttled, and then frozen.
        await session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
        await (self.passwords.answer_in if self.passwords else console_block.block_in_session)(
            session, self.blocked_urls
        )

    async def release(self, page: Page, *, broken: bool) -> None:
        ours = page in self.opened
        self.claimed.discard(page)
        self.opened.discard(page)
        if ours and broken:
            with best_effort(timing.WORK):
                await page.close()

    async def discard(self, page: Page) -> None:
        await self.release(page, broken=True)

    def follow_user_tabs(self, tasks: TaskGroup, on_tab: Callable[[Page], None]) -> None:
        listen(tasks, self.playwright, "page", on_tab)
        for page in self.playwright.pages:
            on_tab(page)

    def can_reuse_one_of(self, tabs: Sized) -> bool:
        return len(tabs) > 0

    def exceeds_tab_limit(self, tabs: Sized) -> bool:
        return False

    def may_show_page(self, *, is_allowed: bool) -> bool:
        return is_allowed

    def accepts_alerts_in_a_window(self) -> bool:
        return False

    def loads_before_init_script(self) -> bool:
        return True

    def unsaved_download(self, name: str) -> Download | None:
        # Chrome saves the file with the user's other downloads, and Playwright reports nothing more of it.
        return Download(name)


@dataclass
class Attached:
    browsers: Browsers
    address: str
    allows: Callable[[str], bool]
    access: Access
    consent: Consent

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Context]:
        from bridge.browser.launch import chrome_relay

        passwords = Passwords.read(self.browsers.settings, self.access)
        async with (
            self.browsers.driver() as driver,
            chrome_relay.connected(driver, self.address, self.allows, self.consent) as browser,
            intercepting(browser) as interceptor,
        ):
            version = await (await browser.new_browser_cdp_session()).send("Browser.getVersion")
            visible = "Headless" not in version["userAgent"]
            yield await _AttachedContext(
                browser.contexts[0], visible, interceptor, passwords=passwords, blocked_urls=self.browsers.blocked_urls
            ).prepare()
