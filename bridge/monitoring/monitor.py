"""Starts the alert checks, the notifications and the traces for one hub."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import anyio

from bridge.base.origins import without_secrets
from bridge.config.settings import Settings
from bridge.monitoring import exporting, receivers
from bridge.monitoring.alert_checks import AlertChecks
from bridge.monitoring.throttling import Throttle
from bridge.runtime.hub import Hub
from bridge.workspace.alerts import Alert
from bridge.workspace.events import Event

_INTERVAL = 0.5


async def check(settings: Settings) -> None:
    """Raises UsageError if `notify` cannot be used."""
    if settings.notify:
        await anyio.to_thread.run_sync(receivers.check, settings.notify)


class Monitor:
    def __init__(self, tracing: Callable[[Event], None] | None) -> None:
        self._tracing = tracing

    def attach(self, hub: Hub, console_address: str) -> None:
        """`console_address` is where the console listens, if there is one."""
        throttle = Throttle()

        def note(alert: Alert, is_active: bool) -> None:
            if hub.settings.notify:
                throttle.note(alert, is_active, anyio.current_time())

        hub.alerts.observers.append(note)
        hub.tasks.start_soon(AlertChecks(hub).run)
        hub.tasks.start_soon(_notify, hub, throttle, console_address)
        if self._tracing:
            hub.observers.append(self._tracing)


@asynccontextmanager
async def open_monitor(settings: Settings) -> AsyncIterator[Monitor]:
    """Open this before the hub, so that calls that end as the hub closes are exported too. Raises UsageError."""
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


async def _notify(hub: Hub, throttle: Throttle, console_address: str) -> None:
    sender = receivers.Receivers(hub.alerts.notifications)
    while True:
        await hub.reloaded.until(lambda: hub.settings.notify)
        await anyio.sleep(_INTERVAL)
        console = console_address and without_secrets(hub.settings.console_url or console_address)
        for message in throttle.due(hub.alerts.active, anyio.current_time(), console):
            sender.send(hub.settings.notify, message)
