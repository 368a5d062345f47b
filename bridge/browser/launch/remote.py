"""Starting a browser on a Playwright server."""

from typing import Any

from playwright.async_api import Browser, Error, Playwright

from bridge.base.errors import BrowserError
from bridge.browser import timing
from bridge.browser.failures import NO_SANDBOX_HINT, lacks_a_sandbox, summary
from bridge.browser.launch import executable, flags
from bridge.browser.launch.endpoints import label
from bridge.config.settings import Settings

_NO_BUILD_HINT = ". Start that server with --unsafe, and set browser to the path of a Chromium on its machine."


async def launch(
    driver: Playwright, settings: Settings, endpoint: str, headers: dict[str, str], *, partitioned: bool
) -> Browser:
    async def connect(program: str | None) -> Browser:
        # The server heeds these only if it runs with --unsafe. Without them, its browser has no native WebMCP.
        options: Any = {
            "headless": True,
            "args": flags.automated(settings, headless=True, partitioned=partitioned),
            "ignoreDefaultArgs": flags.unwanted(settings),
            "chromiumSandbox": executable.is_sandboxed(settings),
            **({"executablePath": program} if program else {}),
        }
        try:
            return await driver.chromium.connect(
                endpoint, headers=headers, launch_options=options, timeout=timing.CONNECT * 1000
            )
        except Error as error:
            # A server with no build of Playwright's own is most often set up like this machine.
            if program is None and _has_no_build(error) and (ours := executable.installed(None)):
                return await connect(ours)
            raise

    try:
        return await connect(settings.browser)
    except Error as error:
        raise BrowserError(
            f"the browser endpoint {label(endpoint)} gave no browser: {summary(error)}{_hint(error)}"
        ) from None


def _hint(error: Error) -> str:
    if _has_no_build(error):
        return _NO_BUILD_HINT
    if lacks_a_sandbox(error):
        return f". {NO_SANDBOX_HINT}"
    return ""


def _has_no_build(error: Error) -> bool:
    return "executable doesn't exist" in str(error).lower()
