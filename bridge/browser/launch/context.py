"""A browser context that tabs can be opened in, wherever it came from."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import ClassVar, Self

import anyio
from playwright.async_api import BrowserContext, CDPSession, Dialog, Page

from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.network.http_auth import Passwords
from bridge.page import scripts


@dataclass(eq=False)
class Context:
    borrowed: ClassVar[bool] = False
    """It is the user's own Chrome, whose tabs, dialogs and downloads are theirs."""

    playwright: BrowserContext
    visible: bool
    spare: Page | None = None
    """The blank tab that a browser starts with."""
    touch: Callable[[], None] = lambda: None
    """Call when the sign-in may have changed."""
    on_opened: Callable[[Page], Awaitable[None]] | None = None
    opened: set[Page] = field(default_factory=set)
    """The tabs that we made, as against the user's own."""
    claimed: set[Page] = field(default_factory=set)
    passwords: Passwords | None = None
    """To give tab by tab, where the context was not made with them."""
    closed: anyio.Event = field(default_factory=anyio.Event)
    moving: anyio.Event = field(default_factory=anyio.Event)
    """Its users are to let go of it, and ask again: its sign-in is then saved, and it opens in another browser."""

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
        """For what cannot be set on the context as a whole. Called for each tab and each cross-site frame."""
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
        """The bridge has no more use for the tab. `broken` means that a person would have none either."""
        self.claimed.discard(page)
        self.opened.discard(page)
        with best_effort(timing.WORK):
            # A visible browser exits with its last tab, and would take the other copies' work with it.
            if self.visible and self.playwright.pages == [page]:
                self.spare = await self.playwright.new_page()
            await page.close()

    async def _on_dialog(self, dialog: Dialog) -> None:
        # A popup that has not loaded anything yet belongs to no tab, and would block its opener for good.
        if dialog.page is None and not self.visible:
            with best_effort(timing.WORK):
                await dialog.dismiss()
