"""What the commands that run a browser share: settings from their flags, the event loop, and signals."""

import argparse
import signal
import sys
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from bridge.base.errors import BridgeError, innermost
from bridge.cli import flags

if TYPE_CHECKING:
    import asyncio

    from bridge.config.settings import Settings

T = TypeVar("T")


def settings_from(arguments: argparse.Namespace, urls: list[str], **fixed: Any) -> "Settings":
    from bridge.config.settings import load

    return load(flags.given(arguments) | ({"urls": urls} if urls else {}) | fixed)


def for_a_terminal(settings: "Settings", log_level: str = "error") -> "Settings":
    return settings.for_one_page(log_level)


def run(main: Callable[[], Coroutine[Any, Any, T]], log_level: str | None) -> T:
    """With no `log_level`, `main` sets up logging itself."""
    import asyncio

    if log_level:
        from bridge.base import log

        log.configure(log_level)
    try:
        # `anyio.run` is avoided because importing anyio here would delay the launch of Playwright's driver.
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            return runner.run(main())
    except* (BridgeError, KeyboardInterrupt, BrokenPipeError) as errors:
        error = innermost(errors)
    # Raised in the clause, it would be wrapped in a group again by Python 3.11.2, which Debian 12 has.
    raise error from None


def _new_loop() -> "asyncio.AbstractEventLoop":
    if sys.platform == "win32":
        from asyncio import new_event_loop
    else:
        from uvloop import new_event_loop
    return new_event_loop()


async def next_signal() -> int:
    """Waits for SIGINT or SIGTERM."""
    return await signals().get()


def signals() -> "asyncio.Queue[int]":
    """Each SIGINT and SIGTERM from now on. `signal.signal` is the one way that also works on Windows."""
    import asyncio

    loop = asyncio.get_running_loop()
    received: asyncio.Queue[int] = asyncio.Queue()

    def note(number: int, _: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(received.put_nowait, number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, note)
    if sys.platform == "win32":  # Ctrl-Break, the one signal that a program can send to another alone.
        signal.signal(signal.SIGBREAK, lambda _, frame: note(signal.SIGTERM, frame))
    return received
