"""A bridge for a command that uses it in the same process, with no MCP in between."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bridge.base.errors import BrowserError
from bridge.config.settings import DEFAULT, Settings
from bridge.runtime.bridge import Bridge
from bridge.runtime.hub import open_hub

_OPENING = 60.0


@asynccontextmanager
async def open_bridge(settings: Settings, *, record_errors: bool = False) -> AsyncIterator[Bridge]:
    """Returns once the page has loaded or failed to. A command has nobody to wait for a browser that is not there."""
    async with open_hub(settings) as hub:
        live = (bridge := hub.bridges[DEFAULT]).live
        live.sites.inspection.records_errors = record_errors
        await live.signal.until(lambda: live.running)
        await live.sites.settled(_OPENING)
        if failure := next((site.failure for site in live.sites.all if site.failure), None):
            raise BrowserError(failure)
        yield bridge
