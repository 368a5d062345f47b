"""One principal's bridge: its workspaces, its fixed tools and its calls. Nothing in it is shared with another's."""

from collections.abc import Callable, Hashable

import anyio

from bridge.adapters.files import AdapterFiles
from bridge.base.errors import BridgeError
from bridge.base.values import JsonObject
from bridge.browser import TabHandle
from bridge.calls import pipeline
from bridge.calls.call import Call
from bridge.calls.call_limits import CallLimits
from bridge.calls.caller_views import CallerViews
from bridge.calls.record import Details
from bridge.calls.request import Caller, CallRequest
from bridge.calls.undelivered import Undelivered, not_again
from bridge.catalog.catalog import Catalog
from bridge.catalog.schemas.arguments import ArgumentError
from bridge.config.settings import Settings
from bridge.files.resources import Resources
from bridge.files.upload_reader import Uploads
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.runtime.teaching import Teaching
from bridge.runtime.workspaces import Workspaces
from bridge.saved.store import Store
from bridge.tools.builtin import call_tool, wait
from bridge.tools.fixed_tool import FixedTool
from bridge.tools.registry import offered_by
from bridge.tools.saved.call import NamedToolCall
from bridge.workspace.live_catalog import LiveCatalog
from bridge.workspace.planning import Planner
from bridge.workspace.services import Services
from bridge.workspace.workspace import Shared, Workspace

_FIRST_LIST = 15.0


class Bridge:
    def __init__(self, services: Services, planner: Planner) -> None:
        self.name = planner.principal
        self._services, self._planner = services, planner
        self.fixed = offered_by(planner)
        self.resources = Resources()
        self._shared = Shared(self.fixed, Uploads(planner.upload_folder), self.resources, Store(self.name))
        self.calls: dict[str, Call] = {}
        """Those under way, and those whose result nobody has collected yet."""
        self._calls_by_caller: dict[Hashable, list[Call]] = {}
        """The same calls, so that a new one need not look through those of every other caller."""
        self.workspaces = Workspaces(services, self._new_workspace, self.calls)
        self.undelivered = Undelivered()
        self.closed = anyio.Event()
        """Set when a reload has removed its principal."""
        self._views, self._limits = CallerViews(), CallLimits()
        self._teaching: Teaching | None = None

    @property
    def settings(self) -> Settings:
        return self._services.settings

    @property
    def adapters(self) -> AdapterFiles:
        return self._planner.adapters

    @property
    def workspace(self) -> Workspace:
        """The one that its callers share."""
        return self.workspaces.shared

    @property
    def live(self) -> LiveCatalog:
        return self.workspace.live

    async def catalog(self, caller: Caller, *, hints: bool = False) -> Catalog:
        """The tools, after a brief wait for pages that are still opening. Raises AtCapacity.

        With `hints`, its remembered tools include those that the sites' manifests name.
        """
        live = (workspace := self.workspaces.of(caller)).live
        with workspace.in_use():
            await workspace.started()
            live.reread_saved()
            if hints:
                live.hints.refresh(self._services.tasks)
            await live.sites.settled(_FIRST_LIST)
            if hints:
                await live.hints.settled()
        self._views.tell(caller.key, live.catalog.tools, [tab.position for tab in live.sites.tabs])
        return live.catalog

    def begin(self, name: str, given: JsonObject, caller: Caller, workspace: Workspace | None = None) -> Call:
        """Starts a call of any tool. A repeat of a call, or `webmcp_wait` for it, returns that call instead.

        `workspace` is for an operator, who may use any conversation's.
        """
        fault = ""
        try:
            if name == call_tool.TOOL.name:
                name, given = call_tool.unwrap(given)
            if name in self.fixed:
                given = self.fixed[name].prepare(given)
        except ArgumentError as error:
            fault = wording.bad_arguments(name, str(error))
        waits = name == wait.TOOL.name and not fault
        if waits and (pending := wait.pending([*self.undelivered.calls, *self.calls.values()], given, caller)):
            return pending
        original = self.undelivered.original(self._calls_by_caller.get(caller.key, ()), name, given, caller)
        if original and caller.is_known and not original.scope.cancel_called:
            return original

        in_view = (workspace or self.workspace).sites.tabs if caller.sees_the_tab else ()
        made_for = self._views.positions(caller.key) | {tab.position.tab_key: tab.position for tab in in_view}
        fixed = self.fixed.get(name)
        call = Call(CallRequest(self.name, caller, name, given, made_for), fixed.details if fixed else Details())
        if original:
            pipeline.end(call, Result.of_text(not_again(original), "unknown"), self._services)
        elif reason := fault or self._why_no_room():
            pipeline.end(call, Result.of_text(reason, "error"), self._services)
        else:
            self.calls[call.id] = call
            self._calls_by_caller.setdefault(caller.key, []).append(call)
            self._services.tasks.start_soon(self._run, call, fixed, workspace)
        return call

    async def teach(self, tab: TabHandle | None = None, url: str = "") -> Teaching:
        """Starts to record a person in the tab, after loading `url` or its present page afresh. Raises BridgeError."""
        if self.teaching:
            raise BridgeError("a job is being shown already. Save or discard that one first")
        workspace = (self.workspaces.holding(tab) if tab else None) or self.workspace
        site = next((each for each in workspace.sites.all if tab in each.tabs), None)
        if not (site or workspace.sites.all):
            raise BridgeError("no site is open, so there is nothing to show a job on")
        self._teaching = teaching = Teaching(workspace, site or workspace.focused_site)
        if reason := await self._services.tasks.start(teaching.run, url, tab):
            raise BridgeError(reason)
        return teaching

    @property
    def teaching(self) -> Teaching | None:
        """The one in progress."""
        return self._teaching if self._teaching and not self._teaching.has_ended else None

    def abandon(self, key: Hashable) -> None:
        """The caller has gone, so nobody will collect its calls."""
        self._views.forget(key)
        self.undelivered.forget(key)
        for call in self._calls_by_caller.get(key, ()):
            call.cancel("host")
        self.workspaces.end(key)

    def reconfigure(self, planner: Planner) -> None:
        fixed, earlier = offered_by(planner), set(self.fixed)
        has_new_rules = planner.rules != self._planner.rules
        self._planner, self._shared.uploads.folder = planner, planner.upload_folder
        self.fixed.clear()
        self.fixed.update(fixed)
        for workspace in self.workspaces:
            workspace.reconfigure(planner)
            # While its tabs are closed, nobody knows what the new rules make of the list.
            if earlier != fixed.keys() or (has_new_rules and workspace.live.version and not workspace.awake):
                workspace.live.announce_anew()
        self.withdraw(lambda call: call.request.name in earlier - fixed.keys() or call.has_lapsed)

    def withdraw(self, lapsed: Callable[[Call], bool]) -> None:
        for call in self.calls.values():
            if not call.result and lapsed(call):
                call.withdraw()

    def close(self) -> None:
        for call in self.calls.values():
            call.cancel("reload")
        if self._teaching:
            self._teaching.end()
        self.workspaces.close()
        self.closed.set()

    async def _run(self, call: Call, fixed: FixedTool | None, workspace: Workspace | None) -> None:
        workspace = workspace or self.workspaces.of(call.request.caller)
        action = (fixed.action if fixed else NamedToolCall)(workspace, call.request, call.record.details)
        await pipeline.run(call, action, self._views)
        self.undelivered.note_end(call)
        if call.involved_person and not call.scope.cancel_called:
            await call.signal.until(lambda: call.delivery.collected, self.settings.person_timeout)
        del self.calls[call.id]
        self._calls_by_caller[key := call.request.caller.key].remove(call)
        if not self._calls_by_caller[key]:
            del self._calls_by_caller[key]

    def _new_workspace(self, caller: Caller | None, title: str) -> Workspace:
        workspace = Workspace(self._services, self._planner, self._shared, title)
        workspace.was_closed = caller is not None and bool(self._views.positions(caller.key))
        return workspace

    def _why_no_room(self) -> str:
        return wording.SHUTTING_DOWN if self._services.draining else self._limits.admit(self.settings, len(self.calls))
