"""Puts the watch, the notifications and the traces to work for one hub."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import anyio

from bridge.base.origins import without_secrets
from bridge.config.settings import Settings
from bridge.monitoring import exporting, receivers
from bridge.monitoring.throttling import Folding
from bridge.monitoring.watch import Watch
from bridge.runtime.hub import Hub
from bridge.workspace.alerts import Alert
from bridge.workspace.events import Event

_ROUND = 0.5


async def check(settings: Settings) -> None:
    """Raises UsageError if `notify` cannot be used."""
    if settings.notify:
        await anyio.to_thread.run_sync(receivers.check, settings.notify)


class Monitor:
    def __init__(self, tracing: Callable[[Event], None] | None) -> None:
        self._tracing = tracing

    def attach(self, hub: Hub, console_address: str) -> None:
        """`console_address` is where the console listens, if there is one."""
        folding = Folding()

        def note(alert: Alert, stands: bool) -> None:
            if hub.settings.notify:
                folding.note(alert, stands, anyio.current_time())

        hub.alerts.observers.append(note)
        hub.tasks.start_soon(Watch(hub).run)
        hub.tasks.start_soon(_notify, hub, folding, console_address)
        if self._tracing:
            hub.observers.append(self._tracing)


@asynccontextmanager
async def open_monitor(settings: Settings) -> AsyncIterator[Monitor]:
    """Open it around the hub, so that the calls that end with that are exported too. Raises UsageError."""
    exporting.keep_to_trace_context()
    await check(settings)
    names = exporting.wanted(os.environ)
    provider = await anyio.to_thread.run_sync(exporting.start, names) if names else None
    if provider is None:
        yield Monitor(None)
        return
    from bridge.monitoring.spans import Spans

    try:
        yield Monitor(Spans(provider).observe)
    finally:
        exporting.stop(provider)


async def _notify(hub: Hub, folding: Folding, console_address: str) -> None:
    sender = receivers.Receivers(hub.alerts.notifications)
    while True:
        await hub.reloaded.until(lambda: hub.settings.notify)
        await anyio.sleep(_ROUND)
        console = console_address and without_secrets(hub.settings.console_url or console_address)
        for message in folding.due(hub.alerts.standing, anyio.current_time(), console):
            sender.send(hub.settings.notify, message)
