"""A principal's resources, over MCP."""

from typing import Any

from mcp.server.lowlevel import Server

from bridge.config import Settings
from bridge.service.bridge import Bridge


def add_handlers(server: Server[Any], bridge: Bridge, settings: Settings) -> None:
    pass
