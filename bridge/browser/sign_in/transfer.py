"""Moves a sign-in between a context and its profile's files."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, cast

import anyio
from playwright.async_api import BrowserContext, Error, Page

from bridge.base.log import log
from bridge.base.origins import origin_of
from bridge.base.values import JsonObject
from bridge.browser import timing
from bridge.browser.failures import best_effort, summary
from bridge.browser.sign_in.storage import NOT_READ, Storage, new_parts
from bridge.sign_in.saved_files import PendingSignIn, SignInFiles
from bridge.sign_in.state import SignIn
from bridge.sign_in.storage_parts import Part, origins_of


async def capture(context: BrowserContext, files: SignInFiles, origins: Iterable[str]) -> SignIn:
    """The cookies, and as much storage of these origins and of the open frames as the limit allows."""
    shown = (origin_of(frame.url) for page in context.pages for frame in page.frames)
    parts: list[Part] = []
    async with Storage(context, files).closing_own_tab() as storage:
        for origin in sorted(each for each in {*origins, *shown} if each.startswith("http")):
            try:
                parts = files.fitted([*parts, *new_parts(origin, await storage.read(origin))])
            except (Error, TimeoutError):
                files.warn(origin, [], NOT_READ)
    return SignIn(await _cookies(context), origins_of(parts))


async def save_cookies(context: BrowserContext, files: SignInFiles) -> None:
    cookies = await _cookies(context)

    def write() -> None:
        # Compare with the file, not with our last write, since other bridges write it too.
        if cookies != files.cookies():
            files.save_cookies(cookies)

    await anyio.to_thread.run_sync(write)


async def _cookies(context: BrowserContext) -> list[JsonObject]:
    with anyio.fail_after(timing.SIGN_IN_WRITTEN):
        return list(map(dict, await context.cookies()))


async def add_cookies(context: BrowserContext, cookies: list[JsonObject]) -> None:
    try:
        await context.add_cookies(cast(Any, cookies))
    except Error:
        # One cookie that this browser refuses must not cost the others.
        for cookie in cookies:
            with suppress(Error):
                await context.add_cookies([cast(Any, cookie)])


async def restore_storage(context: BrowserContext, files: SignInFiles, parts: list[Part]) -> None:
    origins = dict.fromkeys(each.origin for each in parts)
    await _replace(context, files, {origin: [each for each in parts if each.origin == origin] for origin in origins})


async def _replace(context: BrowserContext, files: SignInFiles, origins: Mapping[str, list[Part]]) -> None:
    """Goes on without what the browser will not take, since failing would lock the profile for good."""
    whose = {"principal": files.save_options.principal, "profile": files.folder.name}
    async with Storage(context, files).closing_own_tab() as storage:
        for origin, parts in origins.items():
            for is_last in (False, True):  # Try twice, or the next save would overwrite what a brief fault kept out.
                try:
                    if await storage.write(origin, parts):
                        log.error("the browser refused some storage, and took the rest", **whose, origin=origin)
                    break
                except (Error, TimeoutError) as error:
                    await _cookies(context)  # Raises if it is the browser that has gone.
                    if is_last:
                        log.error("storage not restored", **whose, origin=origin, reason=summary(error))


async def apply_pending(
    context: BrowserContext, files: SignInFiles, *, with_storage: bool, cookie_lock: anyio.Lock | None = None
) -> bool:
    """Applies the profile's pending sign-in, if there is one. `with_storage` is for a non-persistent context."""
    if (found := await anyio.to_thread.run_sync(files.pending)) is None:
        return False
    pending, origins = found
    # An open page would write over its new storage, and has to load again to be signed in anyway.
    open_pages = {page: await _return_url(page, pending) for page in context.pages if origin_of(page.url)}
    for page in open_pages:
        with best_effort(timing.SLOW_WORK):
            await page.goto("about:blank")
    try:
        await _replace(context, files, origins)
        async with cookie_lock or anyio.Lock():
            await add_cookies(context, pending.sign_in.cookies)
            await save_cookies(context, files)
        for origin, parts in origins.items() if with_storage else ():
            await anyio.to_thread.run_sync(files.save_storage, origin, parts)
        files.clear_pending()
    finally:
        for page, url in open_pages.items():
            with best_effort(timing.SLOW_WORK):
                await page.goto(url, wait_until="commit")
    return True


async def _return_url(page: Page, pending: PendingSignIn) -> str:
    """A signed-out tab has usually been redirected, so it goes to the address that it was last sent to."""
    if url := pending.return_to.get(origin_of(page.url)):
        return url
    with best_effort(timing.REPLY):
        session = await page.context.new_cdp_session(page)
        history = await session.send("Page.getNavigationHistory")
        await session.detach()
        for entry in reversed(history["entries"][: history["currentIndex"] + 1]):
            if entry["transitionType"] == "typed" and origin_of(entry["userTypedURL"]):
                return str(entry["userTypedURL"])
    return origin_of(page.url)  # A call or a page opened it, and loading that again could repeat an action.
