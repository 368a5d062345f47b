"""Choosing where a site's context comes from, and sharing it among the sites that use the same one."""

from collections.abc import Callable, Hashable
from contextlib import AbstractAsyncContextManager, suppress
from typing import Protocol

from anyio.abc import TaskGroup
from playwright.async_api import Error

from bridge.approvals.standing_yeses import StandingYes
from bridge.base.errors import BridgeError
from bridge.base.waiting import first
from bridge.browser.contexts.attached import Attached
from bridge.browser.contexts.isolated import Isolated
from bridge.browser.contexts.profile import OwnBrowser
from bridge.browser.launch import executable
from bridge.browser.launch.browsers import Browsers
from bridge.browser.launch.consent import Consent
from bridge.browser.launch.context import Context
from bridge.browser.launch.pool import Pool
from bridge.config.settings import Access
from bridge.sign_in import profile_locks
from bridge.sign_in.profiles import Profile


class Source(Protocol):
    def open(self) -> AbstractAsyncContextManager[Context]: ...


class Contexts:
    def __init__(self, browsers: Browsers, tasks: TaskGroup) -> None:
        self._browsers = browsers
        self._open: Pool[Context] = Pool(
            tasks, lambda context: not (context.closed.is_set() or context.moving.is_set())
        )
        self.mover = browsers.mover
        self.consent = Consent()
        self.guarded_openings: set[StandingYes] = set()
        """The sites whose next opening starts guarded, in contexts that keep nothing on disk."""

    @property
    def count(self) -> int:
        return len(self._open.values())

    @property
    def would_be_visible(self) -> bool:
        settings = self._browsers.settings
        return bool(settings.cdp_url) or not (settings.browser_endpoints or executable.is_headless(settings))

    def note_call(self) -> None:
        """A call needs a browser. If there is none yet, an attached Chrome may ask the person for its sake."""
        if not self.count:
            self.consent.note_call()

    def use(
        self,
        key: Hashable,
        profile: Profile | None,
        allows: Callable[[str], bool],
        url: str = "",
        access: Access | None = None,
    ) -> AbstractAsyncContextManager[Context]:
        """Users of the same `key` share one context. Without a `profile`, nothing is kept.

        A context that has yet to be made is made for the site at `url`, with the passwords of `access`.
        """
        return self._open.use(key, self._source(profile, allows, url, access or self._browsers.settings).open)

    async def keep_open(
        self, key: Hashable, profile: Profile | None, allows: Callable[[str], bool], url: str, access: Access | None
    ) -> None:
        """Keeps a context and its browser open while sites come and go. Errors are left for the sites to report."""
        with suppress(BridgeError, Error, OSError):
            async with self.use(key, profile, allows, url, access) as context:
                await first(context.closed.wait, context.moving.wait)

    def _source(self, profile: Profile | None, allows: Callable[[str], bool], url: str, access: Access) -> Source:
        browsers, settings = self._browsers, self._browsers.settings
        if settings.cdp_url:
            return Attached(browsers, settings.cdp_url, allows, access, self.consent)
        is_desktop = not (settings.principals or settings.browser_endpoints)
        if profile and is_desktop and not (profile.stays_in_files or profile_locks.is_held_exclusively(profile)):
            return OwnBrowser(browsers, profile, url)
        return Isolated(browsers, profile, access)
