"""One bridge after another, each with a new tab, in a browser that is started once."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio

from bridge.base.errors import BrowserError
from bridge.config.settings import DEFAULT, Settings
from bridge.runtime.bridge import Bridge
from bridge.runtime.hub import Hub

_OPENING = 60.0


class FreshBridges:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub

    @asynccontextmanager
    async def next(self, *, refuse_writes: bool = False) -> AsyncIterator[Bridge]:
        """Returns once the page has loaded or failed to. With `ephemeral`, its context is new as well."""
        hub = self._hub
        bridge = hub.bridges[DEFAULT] = hub.new_bridge(DEFAULT, hub.settings, disposable=True)
        live = bridge.live
        live.sites.inspection.records_errors = True
        if refuse_writes:
            live.sites.inspection.refuse_writes(live.sites.all[0])
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(bridge.workspaces.run_shared)
            bridge.workspaces.shared.wake()
            await live.signal.until(lambda: live.running)
            await live.sites.settled(_OPENING)
            if failure := next((site.failure for site in live.sites.all if site.failure), None):
                raise BrowserError(failure)
            yield bridge
            tasks.cancel_scope.cancel()


@asynccontextmanager
async def fresh_bridges(settings: Settings) -> AsyncIterator[FreshBridges]:
    async with anyio.create_task_group() as tasks:
        hub = Hub(settings, tasks)
        await hub.browsers.check()
        plan = hub.bridges[DEFAULT].live.sites.all[0].plan

        def allows(url: str) -> bool:
            return hub.bridges[DEFAULT].live.permissions.allows(url)

        # An ephemeral context is to end with its tab, so an empty one beside it holds the browser.
        key = object() if settings.ephemeral else plan.context_key
        tasks.start_soon(hub.contexts.keep_open, key, plan.profile, allows, plan.url, plan.access)
        yield FreshBridges(hub)
        tasks.cancel_scope.cancel()
