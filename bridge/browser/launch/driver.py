"""Playwright's driver, the Node process that every message to and from the browser passes through."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import anyio
from playwright.async_api import Playwright, async_playwright

from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.storage.home import home

_PRELOAD = Path(__file__).with_name("driver.cjs")
_REGISTRY = "PWTEST_SERVER_REGISTRY"
_started_early: list["asyncio.Future[Playwright]"] = []
_displaced: list[str | None] = []
_environment_lock = threading.Lock()


@asynccontextmanager
async def head_start() -> AsyncIterator[None]:
    """Tunes the driver and lets it boot during our imports. Changes the environment, so only commands use it."""
    # The driver is most of our memory, and a small young heap keeps it about 20 MB smaller. Node heeds the last of a
    # repeated option, so the user's come after ours.
    ours = f'--max-semi-space-size=1 --require "{_PRELOAD.as_posix()}"'
    os.environ["NODE_OPTIONS"] = f"{ours} {os.environ.get('NODE_OPTIONS', '')}".strip()
    # Node's compile cache halves the driver's boot time. Node does without it if the folder is read-only.
    os.environ.setdefault("NODE_COMPILE_CACHE", str(_PRELOAD.with_name("__pycache__") / "driver"))
    _started_early.append(asyncio.ensure_future(_start()))
    await asyncio.sleep(0.001)  # for the loop to spawn it
    try:
        yield
    finally:
        if _started_early:
            async with running_driver():
                pass


@asynccontextmanager
async def running_driver() -> AsyncIterator[Playwright]:
    with anyio.CancelScope(shield=True):
        driver = await (_started_early.pop() if _started_early else _start())
    try:
        yield driver
    finally:
        with best_effort(timing.SLOW_WORK):
            await driver.stop()


def registry() -> Path:
    """The folder that lists shared browsers. Playwright's default one would offer them to any agent's tools."""
    return home() / f"registry-{os.getpid()}"


async def _start() -> Playwright:
    with _naming_the_registry():
        return await async_playwright().start()


@contextmanager
def _naming_the_registry() -> Iterator[None]:
    """Sets the registry variable in our own environment while a driver starts, since Playwright takes no `env`."""
    with _environment_lock:
        _displaced.append(os.environ.get(_REGISTRY))
        os.environ[_REGISTRY] = str(registry())
    try:
        yield
    finally:
        # Drivers may start side by side and finish in any order. The last puts back what the first found.
        with _environment_lock:
            if (before := _displaced.pop()) is None:
                os.environ.pop(_REGISTRY, None)
            else:
                os.environ[_REGISTRY] = before
