"""Telling whether a request is still paused, which no event says."""

import asyncio

import anyio
import psutil
import pytest
from playwright.async_api import async_playwright

from bridge.browser.network.paused import PausedRequest, Replies
from tests.support.desktop import gone
from tests.support.own_browser import launch_options

pytestmark = [pytest.mark.anyio, pytest.mark.core]


@pytest.mark.parametrize("ending", ["the page aborts it", "the browser closes", "the driver dies"])
async def test_a_paused_request_is_waiting_until_it_can_no_longer_be_sent(site, ending):
    # Playwright leaves a dead driver's error unread. In the tests' own loop, that would fail some later test.
    await anyio.to_thread.run_sync(asyncio.run, waits_until(site, ending))


async def waits_until(site, ending):
    earlier, paused = psutil.Process().children(), asyncio.Queue()
    async with async_playwright() as playwright:
        [driver] = [each for each in psutil.Process().children() if each not in earlier]
        browser = await playwright.chromium.launch(**launch_options())
        session = await browser.new_browser_cdp_session()
        session.on("Fetch.requestPaused", lambda event: paused.put_nowait(event))
        await session.send("Fetch.enable", {"patterns": [{"urlPattern": "*/hit/write"}]})
        page = await browser.new_page()
        await page.goto(site.page(""))
        await page.evaluate(
            "stop = new AbortController(); void fetch('/hit/write', {method: 'POST', signal: stop.signal})"
        )
        request = PausedRequest(session, await paused.get(), Replies())
        assert await request.is_waiting()

        if ending == "the page aborts it":
            await page.evaluate("stop.abort()")
        elif ending == "the browser closes":
            await browser.close()
        else:
            processes = driver.children(recursive=True)
            driver.kill()
            await gone(processes)
        with anyio.fail_after(10):
            while await request.is_waiting():
                pass  # The page and the browser learn of an abort at different times.
