"""A Chromium of the test's own, with none of the bridge's scripts in it."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from bridge.browser.launch import executable, flags
from bridge.config.settings import Settings


@asynccontextmanager
async def own_browser():
    """With the bridge's flags: by Playwright's alone, each new context costs most of a second of processor time."""
    async with async_playwright() as driver:
        words = flags.automated(Settings(), headless=True, partitioned=True)
        browser = await driver.chromium.launch(executable_path=executable.installed(None), args=words)
        yield browser
        await browser.close()
