"""An ordinary browser that nothing controls, for a person to sign in with.

The process that we start need not be the one that they use: Chrome starts itself anew after an update, and on Windows
when it was started as administrator. Nor need it end with its last window: on macOS it never does.
"""

import signal
import subprocess
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from bridge.base.waiting import first
from bridge.browser import timing
from bridge.browser.launch import executable, user_data

if TYPE_CHECKING:
    from psutil import Process


async def run(program: str, folder: Path, words: list[str], done: Callable[[], Awaitable[object]]) -> None:
    """Runs the browser until the person closes it or `done` returns, and its data is written to `folder`."""
    quiet = subprocess.DEVNULL
    command = [program, f"--user-data-dir={folder}", *words]
    async with await anyio.open_process(command, stdin=quiet, stdout=quiet, stderr=quiet, env=executable.environment()):
        try:
            await first(partial(_until_closed, folder), done)
        finally:
            with anyio.CancelScope(shield=True):
                await _quit(await user_data.browsers_on(folder))


async def _until_closed(folder: Path) -> None:
    while browser := await _next_browser(folder):
        earlier = user_data.last_window_closed(folder)
        # Edge restarts itself in the background with this flag, to open faster next time.
        hidden = any("--no-startup-window" in user_data.command_line(each) for each in browser)
        while not hidden and user_data.last_window_closed(folder) in ("", earlier):
            if await user_data.have_exited(browser, timing.WINDOW_POLL):
                break
        if not await user_data.have_exited(browser, timing.BROWSER_EXITS):
            await _quit(browser)


async def _next_browser(folder: Path) -> list["Process"]:
    deadline = anyio.current_time() + timing.RELAUNCH
    while not (browser := await user_data.browsers_on(folder)) and anyio.current_time() < deadline:  # noqa: ASYNC110
        await anyio.sleep(timing.WINDOW_POLL)
    return browser


async def _quit(browser: list["Process"]) -> None:
    """Asks the browser to quit before killing it, since a kill loses the cookies that it has not written yet."""
    import psutil

    for process in browser:
        with suppress(psutil.Error, OSError):
            if sys.platform == "win32":
                await anyio.run_process(["taskkill", "/PID", str(process.pid)], check=False)
            else:
                process.send_signal(signal.SIGINT)
    if not await user_data.have_exited(browser, timing.SIGN_IN_WRITTEN):
        for process in browser:
            with suppress(psutil.Error):
                process.kill()
