"""One principal's MCP server: `tools/list`, `tools/call` and the change notifications."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import InitializationOptions, NotificationOptions, Server

from bridge import __version__
from bridge.base.values import JsonObject
from bridge.base.waiting import first
from bridge.calls import notes
from bridge.calls.attachments import as_sent
from bridge.calls.request import Caller
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.runtime.bridge import Bridge
from bridge.server import eliciting
from bridge.server.host_traits import Context, caller_of, invents_structure, is_modern, lists_once
from bridge.server.list_changes import Listener, Listeners, Send
from bridge.server.open_call import OpenCall
from bridge.server.paging import page_of
from bridge.server.resources import ResourceHandlers
from bridge.tools.builtin import wait
from bridge.tools.saved.save import SAVE
from bridge.workspace.tab_limits import AtCapacity

_SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId"


class McpServer(Server[Any]):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(
            "tabbridge",
            version=__version__,
            instructions=" ".join([wording.INSTRUCTIONS, *([wording.SAVING] if SAVE in bridge.fixed else [])]),
            # No schema of ours has x-mcp-header. Without this, the SDK would list every tool on each call to find out.
            get_tool_input_schema=lambda _: None,
            on_subscriptions_listen=self._listen,
        )
        self.add_request_handler("tools/list", types.PaginatedRequestParams, self._list_tools)
        self.add_request_handler("tools/call", types.CallToolRequestParams, self._call_tool)
        self.add_notification_handler("notifications/initialized", types.NotificationParams, self._serve_session)
        self.middleware.clear()  # The SDK's spans follow requests. Ours follow calls, which may outlast several.
        self._bridge, settings = bridge, bridge.settings
        self._listeners = Listeners()
        self._tickets = eliciting.Tickets(bridge.calls)
        self._resources = ResourceHandlers(self, bridge.resources, self._caller)
        self._page_bytes = settings.max_http_result_bytes if settings.transport == "http" else None

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        """The SDK's HTTP transport calls this bare, and would advertise `listChanged: false`."""
        return super().create_initialization_options(NotificationOptions(tools_changed=True, resources_changed=True))

    def stream_opened(self, session: str) -> None:
        for listener in self._listeners.of(session):
            listener.resume()

    def _caller(self, ctx: Context) -> Caller:
        return caller_of(ctx, self._bridge.settings)

    @contextmanager
    def _listening(self, caller: Caller, send: Send) -> Iterator[Listener]:
        workspace = self._bridge.workspaces.of(caller)
        with workspace.held(), self._listeners.holding(caller.key, Listener(workspace.live, send)) as listener:
            yield listener

    async def _serve_session(self, ctx: Context, _: types.NotificationParams) -> None:
        """Runs for as long as an earlier client's session does: the SDK cancels it when that ends."""
        caller = self._caller(ctx)
        if self._listeners.of(caller.key):
            return
        try:
            with self._listening(caller, ctx.session.send_tool_list_changed) as listener:
                await first(listener.run, partial(self._resources.announce, ctx.session.send_resource_list_changed))
        finally:
            self._bridge.abandon(caller.key)

    async def _listen(
        self, ctx: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        meta: Any = {_SUBSCRIPTION_ID: ctx.request_id}
        stamp = types.NotificationParams(_meta=meta)
        wanted = params.notifications.tools_list_changed or None
        send = partial(ctx.session.send_notification, related_request_id=ctx.request_id)
        resources = params.notifications.resources_list_changed or None
        honored = types.SubscriptionFilter(tools_list_changed=wanted, resources_list_changed=resources)
        acknowledged = types.SubscriptionsAcknowledgedNotificationParams(notifications=honored, _meta=meta)
        acknowledge = partial(send, types.SubscriptionsAcknowledgedNotification(params=acknowledged))
        announce = partial(self._resources.announce, partial(send, types.ResourceListChangedNotification(params=stamp)))
        beside = announce if resources else anyio.sleep_forever
        if not wanted:
            await acknowledge()
            await beside()
        changed = partial(send, types.ToolListChangedNotification(params=stamp))
        with self._listening(self._caller(ctx), changed) as listener:
            await acknowledge()
            await first(listener.run, beside)
        return types.SubscriptionsListenResult(_meta=meta)

    async def _list_tools(self, ctx: Context, params: types.PaginatedRequestParams) -> JsonObject:
        caller = self._caller(ctx)
        remember = self._bridge.settings.remember_tools
        remembers = remember == "on" or (remember == "auto" and lists_once(caller))
        try:
            with ExitStack() as stack:
                for listener in self._listeners.of(caller.key) if caller.is_known else ():
                    stack.enter_context(listener.listing())
                catalog = await self._bridge.catalog(caller, hints=remembers)
        except AtCapacity as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None
        entries = [*catalog.listed, *(catalog.remembered.values() if remembers else ())]
        fixed = [tool.listing for tool in self._bridge.fixed.values() if tool.listed]
        listings = [*fixed, *(entry.listing for entry in entries)]
        page, cursor = page_of(listings, params.cursor, self._page_bytes)
        uncached = {"ttlMs": 0, "cacheScope": "private"} if is_modern(ctx) else {}
        return _wire(ctx, {"tools": page, **({"nextCursor": cursor} if cursor else {}), **uncached})

    async def _call_tool(
        self, ctx: Context, params: types.CallToolRequestParams
    ) -> JsonObject | types.InputRequiredResult:
        caller = self._caller(ctx)
        given = params.arguments or {}
        if params.request_state is None:
            call = self._bridge.begin(params.name, given, caller)
        elif redeemed := self._tickets.redeem(params):
            call = redeemed
        elif self._tickets.broke_off(params):  # The answer was used, and this is that request again.
            call = self._bridge.begin(params.name, given, caller)
        else:
            return _wire(ctx, Result.of_text(wording.STALE_ANSWER, "error").as_mcp())
        request = OpenCall(ctx, params, call, self._tickets)
        try:
            await self._wait(ctx, request, caller, given if params.name == wait.TOOL.name else {})
            if request.hung_up:
                self._bridge.undelivered.keep(call)
                await call.signal.until(lambda: call.result)  # Nobody reads on, but the client may yet cancel.
        except anyio.get_cancelled_exc_class():
            if request.owns:
                call.cancel("host")
            raise
        if request.ticket and not call.result:
            return request.ticket.as_result()
        if request.hung_up:
            return _wire(ctx, wait.still_waiting(call).as_mcp() | {"_meta": call.request.meta})
        call.delivery.answer_request(with_result=call.result is not None)
        self._bridge.undelivered.answered(call)
        reminders = [] if request.may_be_unread else self._bridge.undelivered.reminders(caller)
        result = notes.for_delivery(call.result or wait.still_waiting(call), call, reminders)
        # A fixed tool, such as webmcp_call_tool, has promised no output schema.
        shaped = (
            result.as_mcp() | {"_meta": call.request.meta}
            if params.name in self._bridge.fixed
            else as_sent(result, call)
        )
        return _wire(ctx, {"structuredContent": {}} | shaped if invents_structure(caller) else shaped)

    async def _wait(self, ctx: Context, request: OpenCall, caller: Caller, waiting: JsonObject) -> None:
        """Changes to the list go out ahead of the result."""
        listeners = self._listeners.of(caller.key)
        own_stream = listeners if ctx.request and not is_modern(ctx) else []
        with ExitStack() as stack:
            for listener in own_stream:
                changed = partial(ctx.session.send_notification, types.ToolListChangedNotification(), ctx.request_id)
                stack.enter_context(listener.through(changed))
            await request.wait(wait.patience(self._bridge.settings, waiting))
            for listener in listeners:
                if listener.is_behind:
                    with anyio.move_on_after(0.25):
                        await listener.catch_up()
        for listener in own_stream if request.hung_up else ():
            listener.resume()


def _wire(ctx: Context, result: JsonObject) -> JsonObject:
    """Plain JSON: the SDK validates it on the way out, so a model of our own would only do that twice."""
    return result | ({"resultType": "complete"} if is_modern(ctx) else {})
