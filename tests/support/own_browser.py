"""A Chromium of the test's own, with none of the bridge's scripts in it."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from bridge.browser.launch import executable, flags
from bridge.config.settings import Settings

# Chromium 156 loads two hidden pages for each window's address bar, at most of a second of processor time.
NO_OMNIBOX_PAGES = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"
# Chromium 156 asks Google for one component even with updates off, unless it is given nowhere to ask.
OFFLINE = (*flags.NO_UPDATES, "--component-updater=url-source=about:blank")


def launch_options(*more):
    """The bridge's own flags, which leave out the address bar's pages and the update server, and then `more`."""
    # A spare renderer serves only the context that it was started for, and a test closes that one.
    settings = Settings(browser_args=[*flags.NO_UPDATES, "--disable-features=SpareRendererForSitePerProcess", *more])
    return {
        "executable_path": executable.installed(None),
        "args": flags.automated(settings, headless=True, partitioned=True),
    }


@asynccontextmanager
async def own_browser(*more_flags):
    async with async_playwright() as driver:
        browser = await driver.chromium.launch(**launch_options(*more_flags))
        yield browser
        await browser.close()
