"""A browser context that tabs can be opened in, wherever it came from."""

from collections.abc import Awaitable, Callable, Sized
from dataclasses import dataclass, field
from typing import Self

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import BrowserContext, CDPSession, Dialog, Page

from bridge.base import limits
from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.network.http_auth import Passwords
from bridge.browser.network.interceptor import Interceptor
from bridge.outcomes.types import Download
from bridge.page import scripts


@dataclass(eq=False)
class Context:
    """A context that the bridge made. `contexts/attached.py` overrides what differs in the user's own Chrome."""

    playwright: BrowserContext
    visible: bool
    interceptor: Interceptor
    spare: Page | None = None
    """The blank tab that a browser starts with."""
    schedule_save: Callable[[], None] = lambda: None
    """Call this when the sign-in may have changed, to have it saved."""
    on_opened: Callable[[Page], Awaitable[None]] | None = None
    opened: set[Page] = field(default_factory=set)
    """The tabs that we made, as against the user's own."""
    claimed: set[Page] = field(default_factory=set)
    passwords: Passwords | None = None
    """The passwords to give tab by tab, if the context was not created with them."""
    closed: anyio.Event = field(default_factory=anyio.Event)
    moving: anyio.Event = field(default_factory=anyio.Event)
    """Set when the context must move to another browser. Its users release it, which saves its sign-in, and then ask
    for a new one."""

    @property
    def version(self) -> str:
        return self.playwright.browser.version if self.playwright.browser else "unknown"

    async def prepare(self) -> Self:
        self.playwright.on("close", lambda _: self.closed.set())
        # With no listener at all, Playwright would dismiss every dialog, in tabs that are not ours too.
        self.playwright.on("dialog", self._on_dialog)
        await self.playwright.add_init_script(scripts.IN_THE_PAGE)
        return self

    async def prepare_session(self, session: CDPSession) -> None:
        """Applies to a tab or a cross-site frame the settings that cannot be set on the whole context."""
        if self.passwords:
            await self.passwords.answer_in(session)

    async def new_page(self) -> Page:
        page, self.spare = self.spare, None
        with anyio.fail_after(timing.LAUNCH):
            page = page if page and not page.is_closed() else await self.playwright.new_page()
        self.claimed.add(page)
        self.opened.add(page)
        if self.on_opened:
            await self.on_opened(page)
        return page

    async def release(self, page: Page, *, broken: bool) -> None:
        """Gives up a tab. `broken` means that the tab is of no use to a person either."""
        self.claimed.discard(page)
        self.opened.discard(page)
        with best_effort(timing.WORK):
            # A visible browser exits with its last tab, and would take the other copies' work with it.
            if self.visible and self.playwright.pages == [page]:
                self.spare = await self.playwright.new_page()
            await page.close()

    async def discard(self, page: Page) -> None:
        """Closes a tab of the bridge's that would outlive it. Here none does, since the context closes its tabs."""

    def follow_user_tabs(self, tasks: TaskGroup, on_tab: Callable[[Page], None]) -> None:
        """Calls `on_tab` for each tab of the user's, now and for as long as `tasks` runs. Here there are none."""

    def can_reuse_one_of(self, tabs: Sized) -> bool:
        """Whether a site takes one of the tabs that it has as its main tab, instead of opening a new one."""
        return False

    def exceeds_tab_limit(self, tabs: Sized) -> bool:
        """Whether a site with these tabs has to close one."""
        return len(tabs) > limits.TABS_PER_SITE

    def may_show_page(self, *, is_allowed: bool) -> bool:
        """Whether the live view may show and control a page. An operator needs other origins to sign in."""
        return True

    def accepts_alerts_in_a_window(self) -> bool:
        """Whether the bridge closes an `alert()` between calls even though a person could."""
        return True

    def loads_before_init_script(self) -> bool:
        """Whether a tab's documents may have loaded before the page scripts were added to the context."""
        return False

    def unsaved_download(self, name: str) -> Download | None:
        """Describes a download that has begun, if the bridge will not save it. Here it saves them all."""
        return None

    async def _on_dialog(self, dialog: Dialog) -> None:
        # A popup that has not loaded anything yet belongs to no tab, and would block its opener for good.
        if dialog.page is None and not self.visible:
            with best_effort(timing.WORK):
                await dialog.dismiss()
