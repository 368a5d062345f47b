"""The tabs that the console can show, each under an id that is never used again."""

import secrets
from dataclasses import asdict

from bridge.base.waiting import first
from bridge.browser import Picture, Screencast, TabHandle
from bridge.console.event_stream import HEARTBEAT, Messages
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


async def pictures(bridge: Bridge, screen: Screencast) -> Messages:
    """Yields the latest picture, or an empty heartbeat, until the tab ends or may no longer be seen."""
    sent: Picture | None = None

    def has_new_picture() -> bool:
        return screen.picture not in (sent, None)

    async def until_new_picture() -> None:
        await screen.signal.until(has_new_picture, HEARTBEAT)

    if (workspace := bridge.workspaces.holding(screen.tab)) and screen.available:
        with workspace.in_use(), screen.watched():
            while True:
                await first(until_new_picture, screen.until_gone)
                if not screen.available:
                    return
                is_new, sent = has_new_picture(), screen.picture
                yield asdict(sent) if is_new and sent else {}
