"""Everything that one process runs: a bridge for each principal, on shared browsers."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

import anyio
from anyio.abc import TaskGroup

from bridge.base.log import log
from bridge.base.origins import origin_of
from bridge.base.waiting import Signal
from bridge.config.settings import Access, Settings
from bridge.runtime.bridge import Bridge
from bridge.runtime.refused_tokens import Refusals
from bridge.workspace.planning import Planner
from bridge.workspace.services import Services


class Hub(Services):
    def __init__(self, settings: Settings, tasks: TaskGroup) -> None:
        super().__init__(settings, tasks)
        self.refusals = Refusals(tasks)
        self.bridges = {name: self.new_bridge(name, access) for name, access in settings.accesses.items()}
        self.after_reload: list[Callable[[], None]] = []
        self.reloaded = Signal()
        """Fires once all of `after_reload` have run."""
        self.reload_failed = False
        """The files hold settings that were not taken."""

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
        sites = [site for each in self.bridges.values() for site in each.live.sites.all]
        return not sites or any(site.closed or site.has_browser for site in sites)

    def block_console(self, port: int, public_url: str | None) -> None:
        """Puts the console out of every page's reach, under any name of this machine."""
        self.browsers.blocked_urls.append(f"http://*:{port}/*")
        if public_url:
            self.browsers.blocked_urls.append(f"{origin_of(public_url)}/*")
        self.forbidden_origins = own = frozenset(f"http://{host}:{port}" for host in ("localhost", "127.0.0.1"))
        for bridge in self.bridges.values():
            bridge.live.apply(replace(bridge.live.permissions.rules, forbidden_origins=own))

    async def drain(self) -> None:
        """Takes no new call, and lets those finish that someone is still waiting for."""
        self.draining = True
        calls = [call for bridge in self.bridges.values() for call in bridge.calls.values()]
        log.info("draining", calls=len(calls))
        with anyio.move_on_after(self.settings.drain_timeout):
            for call in calls:
                await call.signal.until(lambda: call.result or (call.waiting_for and not call.delivery.is_awaited))  # noqa: B023
        for call in calls:
            call.cancel("shutdown")
        for call in calls:
            await call.signal.until(lambda: call.result and not call.delivery.is_awaited, 3)  # noqa: B023
        await anyio.sleep(0.1)  # The transports give no sign that the last result has left.

    def cancel_calls(self) -> None:
        """Before the transports end, which to a call would look like its host leaving."""
        for bridge in self.bridges.values():
            for call in bridge.calls.values():
                call.cancel("shutdown")

    def new_bridge(self, name: str, access: Access, *, disposable: bool = False) -> Bridge:
        return Bridge(self, Planner(self.settings, name, access, disposable).checked())

    def start(self, bridge: Bridge) -> None:
        self.tasks.start_soon(bridge.workspaces.run_shared)
        if not self.settings.principals:
            bridge.workspaces.shared.wake()

    def reconfigure(self, settings: Settings, planners: Sequence[Planner]) -> None:
        """`planners` are checked ones, of all the principals that there are to be."""
        self.settings = self.browsers.settings = settings
        for name in self.bridges.keys() - settings.accesses.keys():
            self.bridges.pop(name).close()
        for planner in planners:
            if bridge := self.bridges.get(planner.principal):
                bridge.reconfigure(planner)
            else:
                bridge = self.bridges[planner.principal] = Bridge(self, planner)
                self.start(bridge)

    def announce_reload(self) -> None:
        for react in self.after_reload:
            react()
        self.reloaded.fire()


@asynccontextmanager
async def open_hub(settings: Settings, prepare: Callable[[Hub], None] = lambda _: None) -> AsyncIterator[Hub]:
    """Returns at once, with the browser on its way. `prepare` runs before any page does."""
    async with anyio.create_task_group() as tasks:
        hub = Hub(settings, tasks)
        await hub.browsers.check()
        prepare(hub)
        if hub.stands_by:
            tasks.start_soon(hub.browsers.keep_browsers_running)
        for bridge in hub.bridges.values():
            hub.start(bridge)
        yield hub
        tasks.cancel_scope.cancel()
