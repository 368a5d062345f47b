"""One principal's bridge: its sites, its policy and its calls. Nothing in it is shared with another's."""

import asyncio
import math
from collections.abc import Callable, Hashable
from functools import partial

import anyio

from bridge.config import Settings
from bridge.core import arguments, results, values, wording
from bridge.core.catalog import Catalog
from bridge.core.outcomes import Cancelled, Effects, Refused
from bridge.core.results import Result
from bridge.core.tools import Change
from bridge.core.values import JsonObject
from bridge.log import log
from bridge.service.browsing import Browsing
from bridge.service.call import Call, Caller
from bridge.service.callers import Callers
from bridge.service.commons import AtCapacity, Commons
from bridge.service.events import CallChanged
from bridge.service.mirror import Mirror
from bridge.service.planning import Planner
from bridge.service.resources import Resources
from bridge.service.tools import FIXED, call_tool, wait
from bridge.service.tools.tool import FixedTool
from bridge.service.unheard import SHORTEST_PATIENCE, Unheard, not_again
from bridge.service.uploads import Uploads
from bridge.service.workspace import Belongings, Workspace
from bridge.service.workspaces import Workspaces
from bridge.state.adapters import AdapterFiles

_FIRST_LIST = 15.0


class Bridge:
    def __init__(self, commons: Commons, planner: Planner) -> None:
        self.name = planner.principal
        self._commons, self._planner = commons, planner
        self.fixed = _fixed_tools(planner)
        self.resources = Resources()
        self._uploads = Uploads(planner.upload_folder)
        self.workspaces = Workspaces(commons, self.name, self._new_workspace)
        self.calls: dict[str, Call] = {}
        """Those under way, and those whose result nobody has collected yet."""
        self.unheard = Unheard()
        self.closed = anyio.Event()
        """Set when a reload has removed its principal."""
        self._callers = Callers()
        self._allowance = (math.inf, anyio.current_time())

    @property
    def settings(self) -> Settings:
        return self._commons.settings

    @property
    def adapters(self) -> AdapterFiles:
        return self._planner.adapters

    @property
    def mirror(self) -> Mirror:
        """That of the tabs that its callers share."""
        return self.workspaces.shared.mirror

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
            if earlier != fixed.keys() or (has_new_rules and workspace.mirror.version and not workspace.awake):
                workspace.mirror.announce_anew()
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
        mirror = (workspace := self.workspaces.of(caller)).mirror
        with workspace.in_use():
            await workspace.started()
            if hints:
                mirror.hints.refresh(self._commons.tasks)
            await mirror.sites.settled(_FIRST_LIST)
            if hints:
                await mirror.hints.settled()
        self._callers.tell(caller.key, mirror.catalog.tools, [tab.position for tab in mirror.sites.tabs])
        return mirror.catalog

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
        if waits and (pending := wait.pending([*self.unheard.calls, *self.calls.values()], given, caller)):
            return pending
        original = self.unheard.original(self.calls.values(), name, given, caller)
        if original and caller.is_known and not original.scope.cancel_called:
            return original
        call = Call(self.name, caller, name, given, lambda call: self._commons.tell(CallChanged(call)))
        now = (workspace or self.workspaces.shared).mirror.sites.tabs if caller.sees_the_tab else ()
        call.made_for = self._callers.positions(caller.key) | {tab.position.seat: tab.position for tab in now}
        if name in self.fixed and name != call_tool.TOOL.name:
            call.secrets, call.urls = self.fixed[name].secrets, self.fixed[name].urls
            call.only_reads = self.fixed[name].read_only
        refusal = Result.of_text(not_again(original), "unknown") if original else None
        if reason := "" if original else fault or self._over_a_cap():
            refusal = Result.of_text(reason, "error")
        self.calls[call.id] = call
        self._commons.tasks.start_soon(self._run, call, refusal, workspace)
        return call

    def abandon(self, key: Hashable) -> None:
        """The caller has gone, so nobody will collect its calls."""
        self._callers.forget(key)
        self.unheard.forget(key)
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
            self.unheard.keep(call)
        if call.involved_person and not call.scope.cancel_called:
            await call.signal.until(lambda: call.collected, self.settings.person_timeout)
        del self.calls[call.id]

    async def _perform(self, call: Call, workspace: Workspace | None) -> Result:
        fixed, key = self.fixed.get(call.name), call.caller.key
        mirror = (workspace := workspace or self.workspaces.of(call.caller)).mirror
        with workspace.in_use():
            await workspace.started()
            before = self._callers.tools(key, mirror.catalog.tools if mirror.version else None)
            result = await workspace.perform(call, fixed)
        change = mirror.catalog.since(before) if before is not None else Change()
        self._callers.tell(key, mirror.catalog.tools, call.seen)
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
        workspace = Workspace(self._commons, self._planner, ours, title)
        workspace.was_closed = caller is not None and bool(self._callers.positions(caller.key))
        return workspace

    def _over_a_cap(self) -> str:
        settings = self.settings
        if self._commons.draining:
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
            if self._commons.audit:
                self._commons.audit.write(call.record())
        except OSError as error:
            log.error("audit log not written", call=call.id, reason=str(error))
            return Refused(wording.audit_failed(error.strerror or str(error)))
        call.reached_page = True
        self._commons.tell(CallChanged(call))
        return None

    def _record_end(self, call: Call) -> None:
        assert call.result is not None
        try:
            if self._commons.audit:
                self._commons.audit.write(call.record())
        except OSError as error:
            log.error("audit log not written", call=call.id, reason=str(error))
        tool, ms = values.shorten(call.name, 200), round(call.duration * 1000, 1)
        said = partial(
            log.info, "call", call=call.id, principal=self.name, tool=tool, outcome=call.result.status, ms=ms
        )
        asyncio.get_running_loop().call_soon(said)  # behind the result, which need not wait for it
        self._commons.tell(CallChanged(call))


def _fixed_tools(planner: Planner) -> dict[str, FixedTool]:
    return {tool.name: tool for tool in FIXED.values() if tool.offered(planner)}
