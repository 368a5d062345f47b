"""Keeps a profile's saved sign-in up to date. Cookies and storage are saved apart, so neither waits for the other.

What a crash can lose was measured with Chromium 156, by killing every process 0, 0.5, 2, 6 and 13 s after a call that
changed all three stores. The cookie was lost at 0 s, local storage at 0 and 0.5 s, and IndexedDB never.
"""

import math
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

import anyio
from playwright.async_api import Error, Frame

from bridge.base.errors import UsageError
from bridge.base.log import log
from bridge.base.origins import origin_of
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.failures import summary
from bridge.browser.launch.context import Context
from bridge.browser.sign_in import transfer
from bridge.browser.sign_in.storage import NOT_READ, ReadPart, Storage, new_parts
from bridge.sign_in.profiles import Profile


@asynccontextmanager
async def autosaving(
    context: Context, profile: Profile, *, with_storage: bool, may_write: Callable[[bool], bool] = lambda _: True
) -> AsyncIterator[None]:
    """Saves the context's sign-in in the background, and once more at the end.

    `with_storage` is for a non-persistent context. Chromium keeps a persistent one's storage itself, but writes cookies
    only every 30 s, so those are saved either way. `may_write` is told whether the context is still in use.
    """
    cookies = _Cookies(context, profile, timing.OWN_COOKIES_EVERY if with_storage else timing.COOKIES_EVERY)
    savers: list[_Saver] = [cookies, _Storage(context, profile, cookies)] if with_storage else [cookies]

    def schedule_save() -> None:
        for saver in savers:
            saver.schedule_save()

    context.schedule_save = schedule_save
    try:
        async with anyio.create_task_group() as tasks:
            for saver in savers:
                tasks.start_soon(saver.run, lambda: may_write(True))
            yield
            tasks.cancel_scope.cancel()
    finally:
        for saver in savers:
            if not context.closed.is_set() and may_write(False):
                with saver.reporting(), anyio.fail_after(saver.final_time_limit, shield=True):
                    await saver.save(last=True)


class _Saver:
    what: str
    final_time_limit: float

    def __init__(self, context: Context, profile: Profile, every: float) -> None:
        self.context, self.profile, self._every = context, profile, every
        self.due_at = math.inf
        self._signal = Signal()
        self._is_scheduled = False
        self._trouble = ""

    def schedule_save(self) -> None:
        self._is_scheduled = True
        self._signal.fire()

    async def run(self, may_write: Callable[[], bool]) -> None:
        while True:
            await self._signal.until(lambda: self._is_scheduled, self.due_at - anyio.current_time())
            self._is_scheduled, self.due_at = False, math.inf
            with self.reporting():
                if may_write():
                    await self.save(last=False)
            await anyio.sleep(self._every)

    async def save(self, *, last: bool) -> None:
        raise NotImplementedError

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Schedules another try after a failed save, and logs the failure unless it repeats the last one."""
        try:
            yield
            self._trouble = ""
        except (Error, OSError, UsageError) as error:
            self.due_at = anyio.current_time() + timing.SAVE_AGAIN
            reason = str(error) if isinstance(error, UsageError) else summary(error)
            if reason != self._trouble and not self.context.closed.is_set():
                whose = {"principal": self.profile.save_options.principal, "profile": self.profile.name}
                log.warning("sign-in not saved", **whose, what=self.what, reason=reason)
            self._trouble = reason


class _Cookies(_Saver):
    what, final_time_limit = "cookies", timing.WORK

    def __init__(self, context: Context, profile: Profile, every: float) -> None:
        super().__init__(context, profile, every)
        self.lock = anyio.Lock()
        self._noted = {"", *profile.origins()}

    async def save(self, *, last: bool) -> None:
        async with self.lock:
            await transfer.save_cookies(self.context.playwright, self.profile.sign_in_files)
        if (visited := {origin_of(page.url) for page in self.context.playwright.pages}) - self._noted:
            self._noted.update(visited)
            await anyio.to_thread.run_sync(self.profile.note_origins, visited)


class _Storage(_Saver):
    what, final_time_limit = "storage", timing.SLOW_WORK

    def __init__(self, context: Context, profile: Profile, cookies: _Cookies) -> None:
        super().__init__(context, profile, timing.STORAGE_EVERY)
        self._cookies, self._files = cookies, profile.sign_in_files
        self._storage = Storage(context.playwright, self._files)
        self._unread_origins: set[str] = set()
        """The origins that have had a document since they were last read."""
        self._digests: dict[str, dict[str | None, str]] = {}
        """The digests of what is in the file, by origin and database."""
        self._skip_until: dict[tuple[str, str], float] = {}
        """The time until which each large database is not read again."""
        context.playwright.on("page", lambda page: page.on("framenavigated", self._on_navigated))

    def _on_navigated(self, frame: Frame) -> None:
        if frame.page is not self._storage.own_tab:
            self._unread_origins.add(origin_of(frame.url))

    def _shown(self) -> list[str]:
        """The origins of all open frames. Those of the main frames come first, since time may run out."""
        pages = [page for page in self.context.playwright.pages if page is not self._storage.own_tab]
        frames = [*(page.main_frame for page in pages), *(frame for page in pages for frame in page.frames)]
        return [origin_of(frame.url) for frame in frames]

    async def save(self, *, last: bool) -> None:
        if last:
            # The large databases come in a round of their own, so that time cannot run out for the small ones.
            self._skip_until = dict.fromkeys(self._skip_until, math.inf)
            await self._save_origins(timing.WORK)
            if self._skip_until:
                self._skip_until.clear()
                await self._save_origins(timing.WORK)
            return
        playwright, lock = self.context.playwright, self._cookies.lock
        try:
            # Only a non-persistent context looks for a pending sign-in. In a profile's own browser, `login` or the
            # import applies it.
            if await transfer.apply_pending(playwright, self._files, with_storage=True, cookie_lock=lock):
                self._digests.clear()
        finally:
            await self._save_origins(timing.SLOW_WORK)

    async def _save_origins(self, time_limit: float) -> None:
        self._unread_origins.update(shown := self._shown())
        stored_first = sorted(self._unread_origins, key=lambda origin: not self._digests.get(origin))
        async with self._storage.closing_own_tab():
            for origin in dict.fromkeys([*shown, *stored_first]):
                self._unread_origins.discard(origin)
                settled = not origin.startswith("http")
                try:
                    settled = settled or await self._save_origin(origin, time_limit)
                finally:
                    if not settled or origin in shown:
                        self._unread_origins.add(origin)

    async def _save_origin(self, origin: str, time_limit: float) -> bool:
        """Returns whether all of the origin's storage was read. Parts that were not stay in the file unchanged."""
        now, digests = anyio.current_time(), self._digests.get(origin, {})
        resting = [name for (where, name), until in self._skip_until.items() if where == origin and until > now]
        try:
            found = await self._storage.read(origin, digests.values(), resting, time_limit)
        except (Error, TimeoutError):
            if self.context.closed.is_set():
                raise
            self._files.warn(origin, [], NOT_READ)
            return False
        self._postpone_large_databases(origin, found)
        fresh = new_parts(origin, found)
        unchanged = {each.database for each in found if each.state in ("same", "unread", "resting")}
        if fresh or origin not in self._digests or digests.keys() - unchanged:
            saved = await anyio.to_thread.run_sync(self._files.save_storage, origin, fresh, unchanged)
            self._digests[origin] = digests | {each.database: each.digest for each in found if each.state == "new"}
            self._digests = {
                where: {each.database: known.get(each.database, "") for each in saved if each.origin == where}
                for where, known in self._digests.items()
            }
        return not any(each.state in ("unread", "resting") for each in found)

    def _postpone_large_databases(self, origin: str, found: list[ReadPart]) -> None:
        before, self._skip_until = (
            self._skip_until,
            {key: until for key, until in self._skip_until.items() if key[0] != origin},
        )
        for each in found:
            key, rest = (origin, each.database or ""), each.size / 1e6 * timing.REST_PER_MEGABYTE
            if each.state == "resting":
                self._skip_until[key] = before[key]
                self.due_at = min(self.due_at, before[key])
            elif each.database is not None and rest > timing.STORAGE_EVERY:
                self._skip_until[key] = anyio.current_time() + rest
