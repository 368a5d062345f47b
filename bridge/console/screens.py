"""The tabs that the console can show, each under an id that is never used again."""

import secrets
from dataclasses import asdict

from bridge.base.waiting import first
from bridge.browser import Picture, Screencast, TabHandle
from bridge.console.stream import HEARTBEAT, Emit
from bridge.runtime.bridge import Bridge


class Screens:
    def __init__(self) -> None:
        self._known: dict[TabHandle, tuple[str, Screencast]] = {}

    def of(self, bridge: Bridge) -> dict[str, Screencast]:
        self._known = {tab: known for tab, known in self._known.items() if not tab.ended}
        tabs = {
            tab: each.live.sites
            for each in bridge.workspaces
            if each.awake
            for tab in each.live.sites.tabs
            if tab.usable
        }
        for tab in tabs.keys() - self._known.keys():
            self._known[tab] = secrets.token_hex(6), tabs[tab].screencast(tab)
        return dict(self._known[tab] for tab in tabs)


async def show(bridge: Bridge, screen: Screencast, emit: Emit) -> None:
    """Sends the latest picture whenever the viewer can take one, until the tab ends or may no longer be seen."""

    async def pictures() -> None:
        sent: Picture | None = None
        while True:
            fresh = await screen.signal.until(lambda: screen.picture not in (sent, None), HEARTBEAT)  # noqa: B023
            sent = screen.picture
            await emit(asdict(sent) if fresh and sent else {})

    if (workspace := bridge.workspaces.holding(screen.tab)) and screen.available:
        with workspace.in_use(), screen.watched():
            await first(pictures, screen.until_gone)
