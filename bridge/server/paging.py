"""Lists that are too long for one message."""

import mcp_types as types
from mcp import MCPError

from bridge.base import values
from bridge.base.values import JsonObject


def page_of(
    listings: list[JsonObject], cursor: str | None, most_bytes: int | None
) -> tuple[list[JsonObject], str | None]:
    """Many hosts read only the first page, so a list is split only where the transport could not carry it whole."""
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise MCPError(types.INVALID_PARAMS, "Invalid cursor")
    start, size = int(cursor or 0), 0
    if most_bytes is not None:
        for n, listing in enumerate(listings[start:], start):
            size += len(values.dumps(listing).encode()) + 1
            if size > most_bytes and n > start:
                return listings[start:n], str(n)
    return listings[start:], None
