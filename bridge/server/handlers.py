"""One principal's MCP server: `tools/list`, `tools/call` and the change notifications."""

import math
import re
from collections.abc import Hashable
from contextlib import ExitStack
from functools import partial
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.shared.exceptions import MCPError
from mcp.shared.subscriptions import SUBSCRIPTION_ID_META_KEY, ToolsListChanged, event_to_notification
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from bridge import __version__
from bridge.config import Settings
from bridge.core import values, wording
from bridge.core.questions import Answer, Question
from bridge.core.results import Result
from bridge.core.values import JsonObject
from bridge.server import eliciting
from bridge.server.announcing import Listener, Listeners
from bridge.service.bridge import Bridge
from bridge.service.call import Call, Caller
from bridge.service.commons import AtCapacity
from bridge.service.tools import FIXED, wait
from bridge.waiting import remaining

Context = ServerRequestContext[Any]

SUBJECT, ON_HANGUP = "tabbridge.subject", "tabbridge.on_hangup"
"""Keys of the ASGI scope: whom the token was issued to, and a list of what to call if the client hangs up."""

# Claude Desktop, Codex and Cursor, by the names that they give, ignore list_changed.
_LISTS_ONCE = re.compile(r"claude[- ](ai|desktop)|codex|cursor", re.IGNORECASE)
_PROGRESS_EVERY = 1.0


class McpServer(Server[Any]):
    def __init__(self, bridge: Bridge, settings: Settings) -> None:
        super().__init__(
            "tabbridge",
            version=__version__,
            instructions=wording.INSTRUCTIONS,
            # No schema of ours has x-mcp-header. Without this, the SDK would list every tool on each call to find out.
            get_tool_input_schema=lambda _: None,
            on_subscriptions_listen=self._listen,
        )
        self.add_request_handler("tools/list", types.PaginatedRequestParams, self._list_tools)
        self.add_request_handler("tools/call", types.CallToolRequestParams, self._call_tool)
        self.add_notification_handler("notifications/initialized", types.NotificationParams, self._accompany)
        self.middleware.clear()  # The SDK's tracing spans cost time on every call, and nothing exports them.
        self._bridge, self._settings = bridge, settings
        self._listeners = Listeners()
        self._tickets = eliciting.Tickets(bridge.calls)
        self._result_bytes = settings.max_http_result_bytes if settings.transport == "http" else None

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        """The SDK's HTTP transport calls this bare, and would advertise `listChanged: false`."""
        return super().create_initialization_options(NotificationOptions(tools_changed=True))

    def _caller(self, ctx: Context) -> Caller:
        hello = ctx.session.client_params
        client = values.shorten(hello.client_info.name, 100) if hello else "unknown"
        subject = ctx.request.scope.get(SUBJECT, "") if ctx.request else ""
        # An earlier client has a session, known by its handshake. A 2026-07-28 client has only its name.
        key: Hashable = (subject, client) if _is_modern(ctx) else id(hello)
        return Caller(client, key, eliciting.can_elicit(ctx), subject, self._result_bytes)

    async def _accompany(self, ctx: Context, _: types.NotificationParams) -> None:
        """Runs for as long as an earlier client's session does: the SDK cancels it when that ends."""
        key = self._caller(ctx).key
        if self._listeners.of(key):
            return
        try:
            with self._listeners.holding(key, Listener(self._bridge.mirror, ctx.session.send_tool_list_changed)) as ear:
                await ear.run()
        finally:
            self._bridge.abandon(key)

    async def _listen(
        self, ctx: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        meta: Any = {SUBSCRIPTION_ID_META_KEY: ctx.request_id}
        wanted = params.notifications.tools_list_changed or None
        send = partial(ctx.session.send_notification, related_request_id=ctx.request_id)
        listener = Listener(self._bridge.mirror, partial(send, event_to_notification(ToolsListChanged(), meta)))
        honored = types.SubscriptionFilter(tools_list_changed=wanted)
        acknowledged = types.SubscriptionsAcknowledgedNotificationParams(notifications=honored, _meta=meta)
        await send(types.SubscriptionsAcknowledgedNotification(params=acknowledged))
        if not wanted:
            await anyio.sleep_forever()
        with self._listeners.holding(self._caller(ctx).key, listener):
            await listener.run()
        return types.SubscriptionsListenResult(_meta=meta)

    async def _list_tools(self, ctx: Context, params: types.PaginatedRequestParams) -> JsonObject:
        caller = self._caller(ctx)
        try:
            catalog = await self._bridge.catalog(caller)
        except AtCapacity as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None
        remember = self._settings.remember_tools
        remembers = remember == "on" or (remember == "auto" and _LISTS_ONCE.search(caller.client))
        entries = [*catalog.offered.values(), *(catalog.remembered.values() if remembers else ())]
        listings = [*(tool.listing for tool in FIXED.values()), *(entry.listing for entry in entries)]
        page, cursor = _page(listings, params.cursor, self._result_bytes)
        uncached = {"ttlMs": 0, "cacheScope": "private"} if _is_modern(ctx) else {}
        return _wire(ctx, {"tools": page, **({"nextCursor": cursor} if cursor else {}), **uncached})

    async def _call_tool(
        self, ctx: Context, params: types.CallToolRequestParams
    ) -> JsonObject | types.InputRequiredResult:
        caller = self._caller(ctx)
        if params.request_state is None:
            call = self._bridge.begin(params.name, params.arguments or {}, caller)
        elif (redeemed := self._tickets.redeem(params)) is None:
            return _wire(ctx, Result.of_text(wording.STALE_ANSWER, "error").as_mcp())
        else:
            call = redeemed
        listeners = self._listeners.of(caller.key)
        with ExitStack() as stack:
            if ctx.request and not _is_modern(ctx):
                changed = partial(ctx.session.send_notification, types.ToolListChangedNotification(), ctx.request_id)
                for listener in listeners:
                    stack.enter_context(listener.through(changed))
            answer = await self._attend(ctx, params, call)
            for listener in listeners:
                if listener.is_behind:
                    with anyio.move_on_after(0.25):
                        await listener.catch_up()
        return _wire(ctx, answer.as_mcp()) if isinstance(answer, Result) else answer

    async def _attend(
        self, ctx: Context, params: types.CallToolRequestParams, call: Call
    ) -> Result | types.InputRequiredResult:
        """Stays with the call until it ends, has a question for the host, or has waited too long on a person."""
        tickets: list[eliciting.Ticket] = []

        async def by_ticket(question: Question) -> Answer | None:
            tickets.append(self._tickets.issue(call, question, params))
            return await tickets[-1].answered()

        elicit = by_ticket if _is_modern(ctx) else partial(eliciting.by_request, ctx)
        # Giving up on a webmcp_wait leaves the call that it was waiting for alone.
        owns = params.name != wait.TOOL.name or call.name == wait.TOOL.name
        hangups = ctx.request.scope.get(ON_HANGUP, []) if ctx.request and owns else []
        hangups.append(call.cancel)
        began = anyio.current_time()
        patience = began + wait.patience(
            self._settings, (params.arguments or {}) if params.name == wait.TOOL.name else {}
        )
        reports = ctx.meta is not None and ctx.meta.get("progress_token") is not None
        try:
            with call.attended(elicit if eliciting.can_elicit(ctx) else None):
                while not (call.result or tickets):
                    if call.involved_person and not remaining(patience):
                        return wait.still_waiting(call)
                    await call.wait(lambda: tickets, patience, _PROGRESS_EVERY if reports else math.inf)
                    if reports and not call.result and not tickets:
                        message = wording.progress(call.waiting_for or wording.PAGE_AT_WORK)
                        await ctx.session.report_progress(round(anyio.current_time() - began, 3), message=message)
                return call.collect() if call.result else tickets[0].as_result()
        except anyio.get_cancelled_exc_class():
            if owns:
                call.cancel()
            raise
        finally:
            hangups.remove(call.cancel)


def _is_modern(ctx: Context) -> bool:
    return ctx.protocol_version in MODERN_PROTOCOL_VERSIONS


def _wire(ctx: Context, result: JsonObject) -> JsonObject:
    """Plain JSON: the SDK validates it on the way out, so a model of our own would only do that twice."""
    return result | ({"resultType": "complete"} if _is_modern(ctx) else {})


def _page(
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
