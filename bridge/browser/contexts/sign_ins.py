"""Keeps a profile's snapshot of the sign-in up to date, and takes over sign-ins that arrive from outside."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, cast

import anyio
from playwright.async_api import BrowserContext, Error, Page

from bridge.browser import timing
from bridge.browser.contexts.context import Context
from bridge.browser.failures import best_effort, summary
from bridge.core.origins import origin_of
from bridge.errors import UsageError
from bridge.log import log
from bridge.state.profiles import Incoming, Profile
from bridge.state.sign_in import SignIn
from bridge.waiting import Signal


async def capture(context: BrowserContext, *, whole: bool) -> SignIn:
    state: Any = await context.storage_state(indexed_db=True) if whole else {"cookies": await context.cookies()}
    return SignIn(state["cookies"], state.get("origins", []))


async def add_cookies(context: BrowserContext, sign_in: SignIn) -> None:
    try:
        await context.add_cookies(cast(Any, sign_in.cookies))
    except Error:
        # One cookie that this browser refuses must not cost the others.
        for cookie in sign_in.cookies:
            with suppress(Error):
                await context.add_cookies([cast(Any, cookie)])


async def restore(context: BrowserContext, sign_in: SignIn) -> None:
    """Replaces the context's cookies, and the storage of the origins that it has visited or `sign_in` holds."""
    try:
        await context.set_storage_state(SignIn([], sign_in.origins).as_json())
    except Error:
        # Failing would lock the profile for good. The browser's reason is not logged, as it may quote a value.
        await context.set_storage_state(SignIn([], sign_in.origins).without_databases().as_json())
        log.error("the browser refused the IndexedDB of a sign-in; its cookies and local storage were taken")
    await add_cookies(context, sign_in)


async def take_incoming(context: BrowserContext, profile: Profile) -> None:
    if (incoming := profile.incoming()) is None:
        return
    current = await capture(context, whole=True)
    # An open page would block the replacing of its IndexedDB, and has to load again to be signed in anyway.
    open_pages = {page: await _way_back(page, incoming) for page in context.pages if origin_of(page.url)}
    for page in open_pages:
        with best_effort(timing.SLOW_WORK):
            await page.goto("about:blank")
    await restore(context, current.updated_with(incoming.sign_in))
    profile.save(await capture(context, whole=not profile.browser_data.exists()))
    profile.clear_incoming()
    for page, url in open_pages.items():
        with best_effort(timing.SLOW_WORK):
            await page.goto(url, wait_until="commit")


async def _way_back(page: Page, incoming: Incoming) -> str:
    """A signed-out tab has usually been redirected, so it goes to the address that it was last sent to."""
    if url := incoming.return_to.get(origin_of(page.url)):
        return url
    with best_effort(timing.REPLY):
        session = await page.context.new_cdp_session(page)
        history = await session.send("Page.getNavigationHistory")
        await session.detach()
        for entry in reversed(history["entries"][: history["currentIndex"] + 1]):
            if entry["transitionType"] == "typed" and origin_of(entry["userTypedURL"]):
                return str(entry["userTypedURL"])
    return origin_of(page.url)  # A call or a page opened it, and loading that again could repeat an action.


@asynccontextmanager
async def keeping(context: Context, profile: Profile, *, whole: bool) -> AsyncIterator[None]:
    """`whole` is for a context with no disk of its own. Chromium keeps a profile's storage itself, but writes its
    cookies only every 30 s, so those are snapshotted either way."""
    signal, touched = Signal(), False
    noted = {"", *profile.origins()}

    def touch() -> None:
        nonlocal touched
        touched = True
        signal.fire()

    def write(current: SignIn) -> None:
        # Against the file, not our last write, since other copies write it too.
        if current != profile.sign_in():
            profile.save(current)

    async def save() -> None:
        nonlocal touched
        touched = False
        try:
            with anyio.fail_after(timing.SIGN_IN_WRITTEN):
                # A profile with a browser of its own gets its incoming sign-in from the command that made it.
                if whole:
                    await take_incoming(context.playwright, profile)
                current = await capture(context.playwright, whole=whole)
            await anyio.to_thread.run_sync(write, current)
            if (visited := {origin_of(page.url) for page in context.playwright.pages}) - noted:
                noted.update(visited)
                await anyio.to_thread.run_sync(profile.note_origins, visited)
        except (Error, OSError, UsageError) as error:
            if not context.closed.is_set():
                log.warning("sign-in not saved", profile=profile.name, reason=summary(error))

    async def save_when_touched() -> None:
        while await signal.until(lambda: touched):
            await save()
            await anyio.sleep(timing.STORAGE_EVERY if whole else timing.COOKIES_EVERY)

    context.touch = touch
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(save_when_touched)
        yield
        tasks.cancel_scope.cancel()
    if not context.closed.is_set():
        with best_effort(timing.WORK):
            await save()
