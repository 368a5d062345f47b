"""A bridge for a command that uses it in the same process, with no MCP in between."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bridge.config import DEFAULT, Settings
from bridge.errors import BrowserError
from bridge.service.bridge import Bridge
from bridge.service.hub import open_hub

_OPENING = 60.0


@asynccontextmanager
async def open_bridge(settings: Settings, *, record_errors: bool = False) -> AsyncIterator[Bridge]:
    """Returns once the page has loaded or failed to. A command has nobody to wait for a browser that is not there."""
    async with open_hub(settings) as hub:
        mirror = (bridge := hub.bridges[DEFAULT]).mirror
        mirror.sites.records_errors = record_errors
        await mirror.signal.until(lambda: mirror.running)
        await mirror.sites.settled(_OPENING)
        if failure := next((site.failure for site in mirror.sites.all if site.failure), None):
            raise BrowserError(failure)
        yield bridge
