"""Serve the WebMCP tools of one or more pages to an MCP host. Each URL gets a tab.

With no URL, the agent can open any site that a person agrees to.
"""

import argparse
import gc
import importlib
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

from bridge.cli import flags, running

if TYPE_CHECKING:
    from bridge.cli.reload_triggers import Watcher
    from bridge.config.settings import Settings
    from bridge.runtime.hub import Hub


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("urls", nargs="*", metavar="URL", help="a page: a URL, a host name or an HTML file")
    flags.add_bridge_flags(parser)
    flags.add(parser, transport=flags.TRANSPORT)


def run(arguments: argparse.Namespace) -> int:
    # MCPB leaves a placeholder unreplaced if it is a whole argument and its value is empty. So the bundle's manifest
    # puts a space before the website, and a website that was left blank arrives as that space.
    urls = [url.strip() for url in arguments.urls if url.strip()]
    return serve(partial(running.settings_from, arguments, urls))


def serve(load_settings: Callable[[], "Settings"]) -> int:
    # Starting makes many objects and no garbage, so collecting only costs time. `_load_server` enables it again.
    gc.disable()
    running.run(partial(_start, load_settings), None)
    return 0


async def _start(load_settings: Callable[[], "Settings"]) -> None:
    from bridge import browser
    from bridge.cli.reload_triggers import Watcher

    watcher = Watcher()
    async with browser.head_start():
        from bridge.base import log

        settings = load_settings()
        log.configure(settings.log_level)
        await _serve(settings, load_settings, watcher)


async def _serve(settings: "Settings", load_settings: Callable[[], "Settings"], watcher: "Watcher") -> None:
    from bridge.base.waiting import first
    from bridge.cli import standby
    from bridge.config.settings import DEFAULT
    from bridge.config.tokens import Credentials
    from bridge.monitoring import monitor as monitoring
    from bridge.runtime.hub import open_hub
    from bridge.runtime.reloading import Reloader
    from bridge.sign_in import profile_locks
    from bridge.web import listening, peer_user

    credentials = Credentials.of(settings)
    port = listening.bind(settings.host, settings.port, "--port") if settings.transport == "http" else None
    if port and not (credentials.agents or settings.oauth):
        peer_user.check_can_tell(port)
    console_port = listening.bind(settings.host, settings.console_port, "--console-port") if settings.console else None

    def prepare(hub: "Hub") -> None:
        hub.contexts.consent.wait_for_a_call()
        hub.browsers.server_locks = ours if profile_locks.is_exclusive(settings) else None
        if console_port:
            hub.block_console(console_port.getsockname()[1], settings.console_url)
        monitor.attach(hub, listening.address(console_port) if console_port else "")

    async def transport() -> None:
        await _load_server(settings.transport)
        if port:
            from bridge.server import http

            await http.serve(hub, credentials, port)
        else:
            from bridge.server import handlers, stdio

            await stdio.serve(handlers.McpServer(hub.bridges[DEFAULT]))

    async def until_told_to_stop() -> None:
        if await running.next_signal() == signal.SIGTERM:
            await first(hub.drain, second_signal)
        hub.cancel_calls()

    async def second_signal() -> None:
        await running.next_signal()

    async with AsyncExitStack() as stack:
        monitor = await stack.enter_async_context(monitoring.open_monitor(settings))
        ours, ports = (
            stack.enter_context(closing(profile_locks.ServerLocks())),
            [each for each in (port, console_port) if each],
        )
        if not await standby.take_profiles(settings, ours, ports, partial(_load_server, settings.transport)):
            return
        hub = await stack.enter_async_context(open_hub(settings, prepare))
        await watcher.catch_up(reloader := Reloader(hub, credentials, load_settings, monitoring.check))
        jobs: list[Callable[[], Awaitable[None]]] = [until_told_to_stop, transport, partial(watcher.run, reloader)]
        if console_port:
            from bridge.console import app

            jobs.append(partial(app.serve, hub, credentials, console_port))
        await first(*jobs)


async def _load_server(transport: str) -> None:
    """Importing the MCP SDK takes as long as starting the browser, so the two overlap."""
    import anyio

    # The event loop must answer the browser meanwhile, and by default would wait 5 ms for the GIL each time.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.00005)
    await anyio.to_thread.run_sync(importlib.import_module, f"bridge.server.{transport}")
    sys.setswitchinterval(interval)
    gc.freeze()
    if transport == "http":
        # At the default threshold of 700, a busy server spends a quarter of its time collecting garbage.
        gc.set_threshold(50_000)
    gc.enable()
