"""One principal's bridge: its sites, its policy and its calls. Nothing in it is shared with another's."""

import asyncio
import math
from collections.abc import Callable, Hashable
from functools import partial

import anyio

from bridge.adapters.files import AdapterFiles
from bridge.base import values
from bridge.base.log import log
from bridge.base.values import JsonObject
from bridge.calls.call import Call, Caller
from bridge.calls.caller_views import CallerViews
from bridge.calls.undelivered import SHORTEST_PATIENCE, Undelivered, not_again
from bridge.catalog.catalog import Catalog
from bridge.catalog.schemas import arguments
from bridge.catalog.tools import Change
from bridge.config.settings import Settings
from bridge.files.resources import Resources
from bridge.files.upload_reader import Uploads
from bridge.outcomes import results, wording
from bridge.outcomes.results import Result
from bridge.outcomes.types import Cancelled, Effects, Refused
from bridge.runtime.workspaces import Workspaces
from bridge.tools.builtin import call_tool, wait
from bridge.tools.fixed import FixedTool
from bridge.tools.registry import FIXED
from bridge.workspace.browsing import Browsing
from bridge.workspace.events import CallChanged
from bridge.workspace.live_catalog import LiveCatalog
from bridge.workspace.planning import Planner
from bridge.workspace.services import AtCapacity, Services
from bridge.workspace.workspace import Belongings, Workspace

_FIRST_LIST = 15.0


class Bridge:
    def __init__(self, services: Services, planner: Planner) -> None:
        self.name = planner.principal
        self._services, self._planner = services, planner
        self.fixed = _fixed_tools(planner)
        self.resources = Resources()
        self._uploads = Uploads(planner.upload_folder)
        self.workspaces = Workspaces(services, self.name, self._new_workspace)
        self.calls: dict[str, Call] = {}
        """Those under way, and those whose result nobody has collected yet."""
        self.undelivered = Undelivered()
        self.closed = anyio.Event()
        """Set when a reload has removed its principal."""
        self._callers = CallerViews()
        self._allowance = (math.inf, anyio.current_time())

    @property
    def settings(self) -> Settings:
        return self._services.settings

    @property
    def adapters(self) -> AdapterFiles:
        return self._planner.adapters

    @property
    def live(self) -> LiveCatalog:
        """That of the tabs that its callers share."""
        return self.workspaces.shared.live

    @property
    def browsing(self) -> Browsing:
        return self.workspaces.shared.browsing

    def reconfigure(self, planner: Planner) -> None:
        fixed, earlier = _fixed_tools(planner), set(self.fixed)
        has_new_rules = planner.rules != self._planner.rules
        self._planner, self._uploads.folder = planner, planner.upload_folder
        self.fixed.clear()
        self.fixed.update(fixed)
        for workspace in self.workspaces:
            workspace.reconfigure(planner)
            # While its tabs are closed, nobody knows what the new rules make of the list.
            if earlier != fixed.keys() or (has_new_rules and workspace.live.version and not workspace.awake):
                workspace.live.announce_anew()
        self.withdraw(lambda call: call.name in earlier - fixed.keys() or call.has_lapsed())
        self.workspaces.recount()

    def withdraw(self, lapsed: Callable[[Call], bool]) -> None:
        for call in self.calls.values():
            if not call.result and lapsed(call):
                call.withdraw()

    def close(self) -> None:
        for call in self.calls.values():
            call.cancel("reload")
        self.workspaces.close()
        self.closed.set()

    async def catalog(self, caller: Caller, *, hints: bool = False) -> Catalog:
        """The tools, after a brief wait for pages that are still opening. Raises AtCapacity.

        With `hints`, its remembered tools include those that the sites' manifests name.
        """
        live = (workspace := self.workspaces.of(caller)).live
        with workspace.in_use():
            await workspace.started()
            if hints:
                live.hints.refresh(self._services.tasks)
            await live.sites.settled(_FIRST_LIST)
            if hints:
                await live.hints.settled()
        self._callers.tell(caller.key, live.catalog.tools, [tab.position for tab in live.sites.tabs])
        return live.catalog

    def begin(self, name: str, given: JsonObject, caller: Caller, workspace: Workspace | None = None) -> Call:
        """Starts a call of a page's tool or a fixed one. A repeat of a call, or `webmcp_wait` for it, returns that.

        `workspace` is for an operator, who may use any conversation's.
        """
        fault = ""
        try:
            if name == call_tool.TOOL.name:
                name, given = call_tool.unwrap(given)
            if name in self.fixed:
                given = self.fixed[name].prepare(given)
        except arguments.ArgumentError as error:
            fault = wording.bad_arguments(name, str(error))
        waits = name == wait.TOOL.name and not fault
        if waits and (pending := wait.pending([*self.undelivered.calls, *self.calls.values()], given, caller)):
            return pending
        original = self.undelivered.original(self.calls.values(), name, given, caller)
        if original and caller.is_known and not original.scope.cancel_called:
            return original
        call = Call(self.name, caller, name, given, lambda call: self._services.tell(CallChanged(call)))
        now = (workspace or self.workspaces.shared).live.sites.tabs if caller.sees_the_tab else ()
        call.made_for = self._callers.positions(caller.key) | {tab.position.seat: tab.position for tab in now}
        if name in self.fixed and name != call_tool.TOOL.name:
            call.secrets, call.urls = self.fixed[name].secrets, self.fixed[name].urls
            call.only_reads = self.fixed[name].read_only
        refusal = Result.of_text(not_again(original), "unknown") if original else None
        if reason := "" if original else fault or self._over_a_cap():
            refusal = Result.of_text(reason, "error")
        self.calls[call.id] = call
        self._services.tasks.start_soon(self._run, call, refusal, workspace)
        return call

    def abandon(self, key: Hashable) -> None:
        """The caller has gone, so nobody will collect its calls."""
        self._callers.forget(key)
        self.undelivered.forget(key)
        for call in self.calls.values():
            if call.caller.key == key:
                call.cancel("host")
        self.workspaces.end(key)

    async def _run(self, call: Call, refusal: Result | None, workspace: Workspace | None) -> None:
        result = results.render(Cancelled(), Effects())
        try:
            with call.scope:
                result = refusal or self.resources.attach(call, await self._perform(call, workspace))
            if call.scope.cancelled_caught and call.cancelled_by == "reload":
                result = result.noting(wording.WITHDRAWN)
        except AtCapacity as error:
            result = Result.of_text(str(error), "error")
        except Exception:
            log.exception("call failed", call=call.id)
            result = Result.of_text(wording.INTERNAL_ERROR, "unknown")
        finally:
            call.end(result)
            self._record_end(call)
        call.doubted |= call.caller.may_give_up and call.attended_for > SHORTEST_PATIENCE and not call.only_reads
        if call.broke_off is not None or (not call.scope.cancel_called and (call.involved_person or call.doubted)):
            self.undelivered.keep(call)
        if call.involved_person and not call.scope.cancel_called:
            await call.signal.until(lambda: call.collected, self.settings.person_timeout)
        del self.calls[call.id]

    async def _perform(self, call: Call, workspace: Workspace | None) -> Result:
        fixed, key = self.fixed.get(call.name), call.caller.key
        live = (workspace := workspace or self.workspaces.of(call.caller)).live
        with workspace.in_use():
            await workspace.started()
            before = self._callers.tools(key, live.catalog.tools if live.version else None)
            result = await workspace.perform(call, fixed)
        change = live.catalog.since(before) if before is not None else Change()
        self._callers.tell(key, live.catalog.tools, call.seen)
        if fixed and fixed.names_tools:
            change = Change(changed=change.changed)
        answered_at = self._callers.answer(key)
        if call.caller.has_own_tab and workspace.was_closed:
            result, workspace.was_closed = result.noting(wording.TAB_WAS_IDLE), False
        elif answered_at < workspace.reopened_at:
            result = result.noting(wording.TAB_WAS_REOPENED)
        return result.noting(wording.change(change) if change else "", workspace.browsing.open_hint(call))

    def _new_workspace(self, caller: Caller | None, title: str) -> Workspace:
        ours = Belongings(
            self.fixed,
            self._uploads,
            self.resources,
            self._record_begin,
            lambda: self.workspaces.reserve(),
            lambda: self.workspaces.recount(),
        )
        workspace = Workspace(self._services, self._planner, ours, title)
        workspace.was_closed = caller is not None and bool(self._callers.positions(caller.key))
        return workspace

    def _over_a_cap(self) -> str:
        settings = self.settings
        if self._services.draining:
            return wording.SHUTTING_DOWN
        if len(self.calls) >= settings.max_calls_in_flight:
            return wording.over_cap("calls in flight", settings.max_calls_in_flight, "max_calls_in_flight")
        if rate := settings.max_calls_per_minute:
            (left, then), now = self._allowance, anyio.current_time()
            left = min(rate, left + (now - then) * rate / 60)
            self._allowance = (left - 1 if left >= 1 else left, now)
            if left < 1:
                return wording.over_cap("calls a minute", rate, "max_calls_per_minute")
        return ""

    def _record_begin(self, call: Call) -> Refused | None:
        try:
            if self._services.audit:
                self._services.audit.write(call.record())
        except OSError as error:
            log.error("audit log not written", call=call.id, reason=str(error))
            return Refused(wording.audit_failed(error.strerror or str(error)))
        call.reached_page = True
        self._services.tell(CallChanged(call))
        return None

    def _record_end(self, call: Call) -> None:
        assert call.result is not None
        try:
            if self._services.audit:
                self._services.audit.write(call.record())
        except OSError as error:
            log.error("audit log not written", call=call.id, reason=str(error))
        tool, ms = values.shorten(call.name, 200), round(call.duration * 1000, 1)
        said = partial(
            log.info, "call", call=call.id, principal=self.name, tool=tool, outcome=call.result.status, ms=ms
        )
        asyncio.get_running_loop().call_soon(said)  # behind the result, which need not wait for it
        self._services.tell(CallChanged(call))


def _fixed_tools(planner: Planner) -> dict[str, FixedTool]:
    return {tool.name: tool for tool in FIXED.values() if tool.offered(planner)}
