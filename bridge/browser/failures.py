"""Summarising Playwright's errors, and ignoring them during clean-up."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import anyio
from playwright.async_api import CDPSession, Error

from bridge.base.errors import BrowserError
from bridge.browser import timing
from bridge.outcomes import load_failures

NO_SANDBOX_HINT = "Its sandbox needs user namespaces; allow them, or set sandbox = false and accept the risk."
_ERROR_CODE = """new Promise((done) => document.readyState === "complete" ? done() : addEventListener("load", done))
  .then(() => globalThis.loadTimeDataRaw?.errorCode ?? document.querySelector(".error-code")?.textContent ?? "")"""


def summary(error: BaseException) -> str:
    """The first line, without Playwright's method name or a URL's path, which may be a secret."""
    line = re.sub(r"^\w+\.\w+: ", "", str(error).partition("\n")[0]) or "it did not answer in time"
    return re.sub(r"(wss?://[^/\s]+)\S*", r"\1", line)[:300]


async def shown_failure(session: CDPSession, otherwise: str = "the site did not answer", *, headless: bool) -> str:
    """The reason on Chromium's error page, the only source for an HTTP status or a page's own navigation."""
    script = {"expression": _ERROR_CODE, "awaitPromise": True, "returnByValue": True}
    code = ""
    with suppress(Error), anyio.move_on_after(timing.REPLY):
        code = str((await session.send("Runtime.evaluate", script))["result"].get("value", ""))
    return load_failures.cause_and_way_on(code.strip(), headless=headless) or otherwise


async def is_open(session: CDPSession) -> bool:
    """Asks the browser, since Playwright fires no event and changes no state when its driver dies."""
    try:
        with anyio.move_on_after(timing.REPLY):
            await session.send("Browser.getVersion")
    except Error:
        return False
    return True


def lacks_a_sandbox(error: Error) -> bool:
    return bool(re.search("sandbox(ing)? failed|no usable sandbox", str(error), re.IGNORECASE))


def launch_failure(error: Error) -> BrowserError:
    hint = "Check that it starts by itself, or name another with the browser setting."
    if lacks_a_sandbox(error):
        hint = NO_SANDBOX_HINT
    elif "X server" in str(error) or "$DISPLAY" in str(error):
        hint = "It found no display; use --headless."
    return BrowserError(f"the browser did not start: {summary(error)}. {hint}")


@contextmanager
def best_effort(seconds: float) -> Iterator[None]:
    """For tidying up after a browser that may be dead or frozen, even while being cancelled."""
    with suppress(Error), anyio.move_on_after(seconds, shield=True):
        yield
