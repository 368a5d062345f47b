"""One principal's bridge: its sites, its policy and its calls. Nothing in it is shared with another's."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

import anyio

from bridge.browser import Plan
from bridge.core import arguments, results, values, wording
from bridge.core.catalog import Catalog
from bridge.core.names import Namer
from bridge.core.outcomes import Cancelled, Effects, Refused
from bridge.core.policy import Policy
from bridge.core.results import Result
from bridge.core.tools import Change
from bridge.core.values import JsonObject
from bridge.log import log
from bridge.service.browsing import Browsing
from bridge.service.call import Call, Caller
from bridge.service.callers import Callers
from bridge.service.commons import AtCapacity, Commons
from bridge.service.events import CallChanged, Restarted, ToolsChanged
from bridge.service.mirror import Mirror
from bridge.service.openings import Openings
from bridge.service.page_calls import PageCalls
from bridge.service.planning import Planner
from bridge.service.resources import Resources
from bridge.service.tools import FIXED, call_tool, wait
from bridge.service.unheard import SHORTEST_PATIENCE, Unheard, not_again
from bridge.service.uploads import Uploads
from bridge.state.upload_folder import UploadFolder
from bridge.waiting import Signal

_FIRST_LIST = 15.0


class Bridge:
    def __init__(self, commons: Commons, planner: Planner, plans: list[Plan], rules: Policy) -> None:
        name = self.name = planner.principal
        self._commons, self._settings = commons, commons.settings
        self.adapters = planner.adapters
        uploads = Uploads(UploadFolder(planner.upload_dir) if planner.upload_dir else None)
        self.fixed = {tool.name: tool for tool in FIXED.values() if tool.offered(planner)}
        namer = Namer(self._settings.max_name_length, self.fixed)
        self.resources = Resources()
        self.mirror = Mirror(
            commons.contexts,
            rules,
            namer,
            self._announce,
            lambda what: commons.tell(Restarted(name, what)),
            self.resources.add_download,
        )
        for plan in plans:
            self.mirror.add(plan)
        self.calls: dict[str, Call] = {}
        """Those under way, and those whose result nobody has collected yet."""
        self.awake = False
        openings = Openings(self.mirror, planner, self._reserve)
        self.browsing = Browsing(self.mirror, commons, openings, self._record_begin, uploads, self.resources)
        self._page_calls = PageCalls(self.browsing)
        self.unheard = Unheard()
        self._callers = Callers()
        self._users, self._last_use = 0, 0.0
        self._signal = Signal()
        self._allowance = (float(commons.settings.max_calls_per_minute or 0), anyio.current_time())

    async def run(self, idle_timeout: float) -> None:
        """Opens the sites on first use, and closes them again when nobody has used them for `idle_timeout`."""
        while await self._signal.until(lambda: self.awake):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self.mirror.run)
                await self._until_idle(idle_timeout)
                log.info("closing an idle context", principal=self.name)
                self.awake = self.mirror.running = False
                self._commons.reserve(self.name, ())
                tasks.cancel_scope.cancel()

    async def _until_idle(self, idle_timeout: float) -> None:
        while True:
            left = idle_timeout - (0 if self._users else anyio.current_time() - self._last_use)
            if left <= 0:
                return
            await anyio.sleep(left)

    def wake(self) -> None:
        self._last_use = anyio.current_time()
        if self.awake:
            return
        self._reserve()
        self.awake = True
        self._signal.fire()

    def _reserve(self) -> None:
        self._commons.reserve(self.name, [site.plan.context_key for site in self.mirror.sites.all])

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Opens the sites if need be, and keeps them open. Raises AtCapacity."""
        self.wake()
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            self._last_use = anyio.current_time()

    async def catalog(self, caller: Caller) -> Catalog:
        """The tools, after a brief wait for pages that are still opening. Raises AtCapacity."""
        with self.in_use():
            await self._started()
            await self.mirror.sites.settled(_FIRST_LIST)
        self._callers.tell(caller.key, self.mirror.catalog.tools, [tab.position for tab in self.mirror.sites.tabs])
        return self.mirror.catalog

    def begin(self, name: str, given: JsonObject, caller: Caller) -> Call:
        """Starts a call of a page's tool or a fixed one. A repeat of a call, or `webmcp_wait` for it, returns that."""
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
        now = self.mirror.sites.tabs if caller.sees_the_tab else ()
        call.made_for = self._callers.positions(caller.key) | {tab.position.seat: tab.position for tab in now}
        if name in self.fixed and name != call_tool.TOOL.name:
            call.secrets, call.urls = self.fixed[name].secrets, self.fixed[name].urls
            call.only_reads = self.fixed[name].read_only
        refusal = Result.of_text(not_again(original), "unknown") if original else None
        if reason := "" if original else fault or self._over_a_cap():
            refusal = Result.of_text(reason, "error")
        self.calls[call.id] = call
        self._commons.tasks.start_soon(self._run, call, refusal)
        return call

    def abandon(self, key: Hashable) -> None:
        """The caller has gone, so nobody will collect its calls."""
        self._callers.forget(key)
        self.unheard.forget(key)
        for call in self.calls.values():
            if call.caller.key == key:
                call.cancel("host")

    async def _run(self, call: Call, refusal: Result | None) -> None:
        result = results.render(Cancelled(), Effects())
        try:
            with call.scope:
                result = refusal or self.resources.attach(call, await self._perform(call))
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
            await call.signal.until(lambda: call.collected, self._settings.person_timeout)
        del self.calls[call.id]

    async def _perform(self, call: Call) -> Result:
        fixed = self.fixed.get(call.name)
        if fixed and fixed.needs_a_site and not self.mirror.sites.all:
            return Result.of_text(wording.NO_SITE, "error")
        with self.in_use():
            await self._started()
            before = self._callers.tools(call.caller.key, self.mirror.catalog.tools if self.mirror.version else None)
            result = await (fixed.run(self.browsing, call) if fixed else self._page_calls.run(call))
        change = self.mirror.catalog.since(before) if before is not None else Change()
        self._callers.tell(call.caller.key, self.mirror.catalog.tools, call.seen)
        if fixed and fixed.names_tools:
            change = Change(changed=change.changed)
        return result.noting(wording.change(change) if change else "", self.browsing.open_hint(call))

    async def _started(self) -> None:
        await self.mirror.signal.until(lambda: self.mirror.running)

    def _over_a_cap(self) -> str:
        settings = self._settings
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

    def _announce(self, change: Change) -> None:
        if change.changed:
            log.warning("tools changed under the same name", principal=self.name, tools=change.changed[:20])
        log.debug("tools changed", principal=self.name, added=change.added[:20], removed=change.removed[:20])
        self._commons.tell(ToolsChanged(self.name, change))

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
        log.info("call", call=call.id, principal=self.name, tool=tool, outcome=call.result.status, ms=ms)
        self._commons.tell(CallChanged(call))
