"""A principal's resources, over MCP."""

from collections.abc import Callable
from typing import Any

import mcp_types as types
from mcp import MCPError
from mcp.server import Server

from bridge.base import note_mark
from bridge.base.values import JsonObject
from bridge.calls.request import Caller
from bridge.files.resources import NoSuchResource, Resources
from bridge.server.host_traits import Context, is_modern
from bridge.server.list_changes import Send
from bridge.server.paging import page_of

_NEXT = "tabbridge/next"
_NOT_FOUND = -32002
"""2026-07-28 has retired this code for INVALID_PARAMS."""


class ResourceHandlers:
    def __init__(self, server: Server[Any], resources: Resources, caller_of: Callable[[Context], Caller]) -> None:
        self._resources, self._caller_of = resources, caller_of
        self._was_listed = False
        server.add_request_handler("resources/list", types.PaginatedRequestParams, self._list)
        server.add_request_handler("resources/templates/list", types.PaginatedRequestParams, self._list_templates)
        server.add_request_handler("resources/read", types.ReadResourceRequestParams, self._read)

    async def announce(self, send: Send) -> None:
        """Tells one client of changes, for good. Until someone has asked for the list, they are news to nobody."""
        resources = self._resources
        told = resources.version
        while await resources.changed.until(lambda: resources.version != told):  # noqa: B023
            told = resources.version
            if self._was_listed:
                await send()

    async def _list(self, ctx: Context, params: types.PaginatedRequestParams) -> JsonObject:
        self._was_listed = True
        most = self._caller_of(ctx).result_bytes
        page, cursor = page_of(self._resources.listings(), params.cursor, most)
        return _uncached(ctx, {"resources": page, **({"nextCursor": cursor} if cursor else {})})

    async def _list_templates(self, ctx: Context, _: types.PaginatedRequestParams) -> JsonObject:
        return _uncached(ctx, {"resourceTemplates": []})

    async def _read(self, ctx: Context, params: types.ReadResourceRequestParams) -> JsonObject:
        try:
            part = await self._resources.read(params.uri, self._caller_of(ctx))
        except NoSuchResource as error:
            code = types.INVALID_PARAMS if is_modern(ctx) else _NOT_FOUND
            raise MCPError(code, str(error), {"uri": params.uri[:200]}) from None
        if not part.next:
            return _uncached(ctx, {"contents": [part.content]})
        # A model sees no `_meta`.
        note = {"uri": params.uri, "mimeType": "text/plain", "text": note_mark.note(part.remark)}
        return _uncached(ctx, {"contents": [part.content, note], "_meta": {_NEXT: part.next}})


def _uncached(ctx: Context, result: JsonObject) -> JsonObject:
    return result | ({"resultType": "complete", "ttlMs": 0, "cacheScope": "private"} if is_modern(ctx) else {})
