"""Everything that one process runs: a bridge for each principal, on shared browsers."""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

import anyio
from anyio.abc import TaskGroup

from bridge.config import Access, Settings
from bridge.core.names import site_labels
from bridge.core.origins import origin_of
from bridge.core.policy import Policy
from bridge.errors import UsageError
from bridge.log import log
from bridge.service.bridge import Bridge
from bridge.service.commons import Commons
from bridge.service.planning import Planner


class Hub(Commons):
    def __init__(self, settings: Settings, tasks: TaskGroup) -> None:
        super().__init__(settings, tasks)
        self.bridges = {name: self._bridge(name, access) for name, access in settings.accesses.items()}

    @property
    def stands_by(self) -> bool:
        """Whether browsers run apart from the sites, which may all be asleep, or be waiting to move elsewhere."""
        return bool(self.settings.principals or self.settings.browser_endpoints)

    @property
    def ready(self) -> bool:
        """Whether there is a browser to take a new call."""
        if self.draining:
            return False
        if self.stands_by:
            return bool(self.browsers.answering)
        sites = [site for each in self.bridges.values() for site in each.mirror.sites.all]
        return not sites or any(site.closed or site.has_browser for site in sites)

    def fence_off(self, port: int, public_url: str | None) -> None:
        """Puts the console out of every page's reach, under any name of this machine."""
        self.browsers.fenced.append(f"http://*:{port}/*")
        if public_url:
            self.browsers.fenced.append(f"{origin_of(public_url)}/*")
        own = frozenset(f"http://{host}:{port}" for host in ("localhost", "127.0.0.1"))
        for bridge in self.bridges.values():
            bridge.mirror.apply(replace(bridge.mirror.permissions.rules, forbidden_origins=own))

    async def drain(self) -> None:
        """Takes no new call, and lets those finish that someone is still waiting for."""
        self.draining = True
        calls = [call for bridge in self.bridges.values() for call in bridge.calls.values()]
        log.info("draining", calls=len(calls))
        with anyio.move_on_after(self.settings.drain_timeout):
            for call in calls:
                await call.signal.until(lambda: call.result or (call.waiting_for and not call.attendants))  # noqa: B023
        for call in calls:
            call.cancel()
        for call in calls:
            await call.signal.until(lambda: call.result and not call.attendants, 3)  # noqa: B023
        await anyio.sleep(0.1)  # The transports give no sign that the last result has left.

    def _bridge(self, name: str, access: Access) -> Bridge:
        planner = Planner(self.settings, name, access)
        if not ((urls := planner.urls) or planner.any_site):
            raise UsageError(f"the principal {name} has no urls. Set urls, or any_site = true, in the config.")
        for profile in planner.profiles:
            profile.vault.check_key()
        layers = planner.layers
        extra = {origin for layer in layers for origin in layer.allow_origins}
        policy = Policy(frozenset({*map(origin_of, urls), *extra}), layers, [layer.origins for layer in layers])
        labelled = zip(urls, site_labels(urls), strict=True)
        return Bridge(self, planner, [planner.plan(*each, follow_redirects=not extra) for each in labelled], policy)


@asynccontextmanager
async def open_hub(settings: Settings, prepare: Callable[[Hub], None] = lambda _: None) -> AsyncIterator[Hub]:
    """Returns at once, with the browser on its way. `prepare` runs before any page does."""
    async with anyio.create_task_group() as tasks:
        hub = Hub(settings, tasks)
        await hub.browsers.check()
        prepare(hub)
        if hub.stands_by:
            tasks.start_soon(hub.browsers.stand_by)
        for bridge in hub.bridges.values():
            tasks.start_soon(bridge.run, settings.idle_timeout if settings.principals else math.inf)
            if not settings.principals:
                bridge.wake()
        yield hub
        tasks.cancel_scope.cancel()
