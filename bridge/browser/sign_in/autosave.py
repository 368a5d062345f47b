"""Keeps a profile's saved sign-in up to date. Cookies and storage are saved apart, so neither waits for the other."""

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
from bridge.browser.sign_in.storage import NOT_READ, Found, Storage, new_parts
from bridge.sign_in.profiles import Profile


@asynccontextmanager
async def keeping(
    context: Context, profile: Profile, *, whole: bool, may_write: Callable[[bool], bool] = lambda _: True
) -> AsyncIterator[None]:
    """`whole` is for a context with no disk of its own. Chromium keeps a profile's storage itself, but writes its
    cookies only every 30 s, so those are saved either way. `may_write` is told whether the context is still in use."""
    cookies = _Cookies(context, profile, timing.OWN_COOKIES_EVERY if whole else timing.COOKIES_EVERY)
    savers: list[_Saver] = [cookies, _Storage(context, profile, cookies)] if whole else [cookies]

    def touch() -> None:
        for saver in savers:
            saver.touch()

    context.touch = touch
    try:
        async with anyio.create_task_group() as tasks:
            for saver in savers:
                tasks.start_soon(saver.run, lambda: may_write(True))
            yield
            tasks.cancel_scope.cancel()
    finally:
        for saver in savers:
            if not context.closed.is_set() and may_write(False):
                with saver.reporting(), anyio.fail_after(saver.last_patience, shield=True):
                    await saver.save(last=True)


class _Saver:
    what: str
    last_patience: float

    def __init__(self, context: Context, profile: Profile, every: float) -> None:
        self.context, self.profile, self._every = context, profile, every
        self.due_at = math.inf
        self._signal = Signal()
        self._touched = False
        self._trouble = ""

    def touch(self) -> None:
        self._touched = True
        self._signal.fire()

    async def run(self, may_write: Callable[[], bool]) -> None:
        while True:
            await self._signal.until(lambda: self._touched, self.due_at - anyio.current_time())
            self._touched, self.due_at = False, math.inf
            with self.reporting():
                if may_write():
                    await self.save(last=False)
            await anyio.sleep(self._every)

    async def save(self, *, last: bool) -> None:
        raise NotImplementedError

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A failure is logged when it is new, and tried again."""
        try:
            yield
            self._trouble = ""
        except (Error, OSError, UsageError) as error:
            self.due_at = anyio.current_time() + timing.SAVE_AGAIN
            reason = str(error) if isinstance(error, UsageError) else summary(error)
            if reason != self._trouble and not self.context.closed.is_set():
                whose = {"principal": self.profile.terms.principal, "profile": self.profile.name}
                log.warning("sign-in not saved", **whose, what=self.what, reason=reason)
            self._trouble = reason


class _Cookies(_Saver):
    what, last_patience = "cookies", timing.WORK

    def __init__(self, context: Context, profile: Profile, every: float) -> None:
        super().__init__(context, profile, every)
        self.turn = anyio.Lock()
        self._noted = {"", *profile.origins()}

    async def save(self, *, last: bool) -> None:
        async with self.turn:
            await transfer.save_cookies(self.context.playwright, self.profile.vault)
        if (visited := {origin_of(page.url) for page in self.context.playwright.pages}) - self._noted:
            self._noted.update(visited)
            await anyio.to_thread.run_sync(self.profile.note_origins, visited)


class _Storage(_Saver):
    what, last_patience = "storage", timing.SLOW_WORK

    def __init__(self, context: Context, profile: Profile, cookies: _Cookies) -> None:
        super().__init__(context, profile, timing.STORAGE_EVERY)
        self._cookies, self._vault = cookies, profile.vault
        self._storage = Storage(context.playwright, self._vault)
        self._owed: set[str] = set()
        """The origins that have had a document since they were last read."""
        self._digests: dict[str, dict[str | None, str]] = {}
        """Of what is in the file, by origin and database."""
        self._rests: dict[tuple[str, str], float] = {}
        """Until when a large database is left alone."""
        context.playwright.on("page", lambda page: page.on("framenavigated", self._on_navigated))

    def _on_navigated(self, frame: Frame) -> None:
        if frame.page is not self._storage.own_tab:
            self._owed.add(origin_of(frame.url))

    def _shown(self) -> list[str]:
        """The tabs' own origins first, since time may run out."""
        pages = [page for page in self.context.playwright.pages if page is not self._storage.own_tab]
        frames = [*(page.main_frame for page in pages), *(frame for page in pages for frame in page.frames)]
        return [origin_of(frame.url) for frame in frames]

    async def save(self, *, last: bool) -> None:
        if last:
            # The large databases come in a round of their own, so that time cannot run out for the small ones.
            self._rests = dict.fromkeys(self._rests, math.inf)
            await self._save_origins(timing.WORK)
            if self._rests:
                self._rests.clear()
                await self._save_origins(timing.WORK)
            return
        playwright, turn = self.context.playwright, self._cookies.turn
        try:
            # A profile with a browser of its own gets its incoming sign-in from the command that made it.
            if await transfer.take_incoming(playwright, self._vault, whole=True, cookie_turn=turn):
                self._digests.clear()
        finally:
            await self._save_origins(timing.SLOW_WORK)

    async def _save_origins(self, patience: float) -> None:
        self._owed.update(shown := self._shown())
        stored_first = sorted(self._owed, key=lambda origin: not self._digests.get(origin))
        async with self._storage.visiting():
            for origin in dict.fromkeys([*shown, *stored_first]):
                self._owed.discard(origin)
                settled = not origin.startswith("http")
                try:
                    settled = settled or await self._save_origin(origin, patience)
                finally:
                    if not settled or origin in shown:
                        self._owed.add(origin)

    async def _save_origin(self, origin: str, patience: float) -> bool:
        """Whether all of it was looked at. What was not stays in the file as it is."""
        now, digests = anyio.current_time(), self._digests.get(origin, {})
        resting = [name for (where, name), until in self._rests.items() if where == origin and until > now]
        try:
            found = await self._storage.read(origin, digests.values(), resting, patience)
        except (Error, TimeoutError):
            if self.context.closed.is_set():
                raise
            self._vault.warn(origin, [], NOT_READ)
            return False
        self._pace(origin, found)
        fresh = new_parts(origin, found)
        unchanged = {each.database for each in found if each.state in ("same", "unread", "resting")}
        if fresh or origin not in self._digests or digests.keys() - unchanged:
            saved = await anyio.to_thread.run_sync(self._vault.save_storage, origin, fresh, unchanged)
            self._digests[origin] = digests | {each.database: each.digest for each in found if each.state == "new"}
            self._digests = {
                where: {each.database: known.get(each.database, "") for each in saved if each.origin == where}
                for where, known in self._digests.items()
            }
        return not any(each.state in ("unread", "resting") for each in found)

    def _pace(self, origin: str, found: list[Found]) -> None:
        before, self._rests = self._rests, {key: until for key, until in self._rests.items() if key[0] != origin}
        for each in found:
            key, rest = (origin, each.database or ""), each.size / 1e6 * timing.REST_PER_MEGABYTE
            if each.state == "resting":
                self._rests[key] = before[key]
                self.due_at = min(self.due_at, before[key])
            elif each.database is not None and rest > timing.STORAGE_EVERY:
                self._rests[key] = anyio.current_time() + rest
