"""An act on an element of a snapshot: finding it, giving the input, and seeing what that sets off."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import anyio
from playwright.async_api import ElementHandle, Error

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import PageName, Person, Secret
from bridge.base.origins import domain_of, origin_of
from bridge.base.waiting import remaining
from bridge.browser import timing
from bridge.browser.calls import fact_gathering
from bridge.browser.calls.invocation import await_reply
from bridge.browser.calls.request import Request
from bridge.browser.calls.running_call import RunningCall
from bridge.browser.controls import acts, snapshot
from bridge.browser.controls.acts import Act, Aim, FormRules
from bridge.browser.failures import best_effort, summary
from bridge.browser.network.step import Purpose
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.handles import TabHandle
from bridge.browser.tabs.site import Site
from bridge.browser.tabs.tab import Tab
from bridge.catalog.tools import PageTool
from bridge.outcomes import wording
from bridge.outcomes.facts import Facts
from bridge.outcomes.types import Refused


@dataclass
class _Found:
    document: Document
    handle: ElementHandle
    routes: int


class Control:
    """One act's hold on its element. `release` ends it."""

    def __init__(self, site: Site, tab: Tab, key: str, act: Act, rules: FormRules) -> None:
        assert tab.frames.main.document is not None
        self._site, self._tab, self._id, self._act, self._rules = site, tab, key, act, rules
        self._main = tab.frames.main.document
        self._element = self._main.elements[act.ref]
        self._found: _Found | None = None
        self._asked: Sequence[Document] = ()

    @property
    def tab(self) -> TabHandle:
        return self._tab

    async def aim(self, deadline: float) -> Aim | Refused:
        """The element as it is now, once the tab is free for an act."""
        tab = self._tab
        if refusal := await self._turn(deadline):
            return refusal
        if self._has_moved():
            return Refused(acts.STALE)
        # An element whose role or name has changed gets another reference from this.
        if await snapshot.take(tab) is None:
            return Refused(acts.STALE if self._has_moved() else f"Not run: {wording.NOT_RESPONDING}")
        if self._act.ref in self._main.elements:
            with suppress(Error), anyio.move_on_after(timing.WORK):
                if aim := await (self._describe(self._found.document) if self._found else self._find()):
                    return aim
        return Refused(acts.STALE)

    async def voided(self) -> None:
        """Returns when a yes would no longer hold."""
        await self._tab.signal.until(self._has_moved)

    async def perform(self, aim: Aim, tool: PageTool, request: Request, person: Person, deadline: float) -> Facts:
        tab, found = self._tab, self._found
        assert found is not None
        if refusal := await self._turn(deadline):
            return Facts(refusal=refusal)
        if not await self._site.prepare_gate(found.document, may_guard=True):
            return Facts(refusal=Refused(acts.STALE if self._has_moved() else wording.NO_GATE))
        if request.clearance is Clearance.NONE:
            self._site.gate.guard_until_closed()
            if self._act.action in ("type", "select"):
                self._site.gate.note_typed(
                    aim.element.name or aim.element.role,
                    Secret(self._act.text) if aim.takes_a_secret else self._act.text,
                )
        call = RunningCall(tab, found.document, tool, request, person, deadline)
        call.report.owes_answer = False
        guarded = [each for each in tab.documents if each.tools or each in tab.readable_frames.readable(self._main)]
        async with call.open(Purpose.ACT):
            call.activity.is_act = call.activity.takes_dialogs = True
            call.activity.caused_navigation = partial(fact_gathering.caused_navigation, call)
            earlier = len(call.activity.effects.dialogs)
            try:
                refusal = await self._begin(call, aim, guarded) or await self._give_input(call, found.handle)
                if not refusal:
                    call.post("endAct", self._order(found.document), then=call.report.take_reply)
                finished = refusal is not None or await await_reply(call)
            finally:
                call.activity.takes_dialogs = False
                if not call.has_left_the_page:
                    await call.abort()
                await _tell_all(guarded, "unguard", self._id)
            tab.dialogs.settle()
            return Facts(refusal=refusal) if refusal else await self._facts(call, earlier, timed_out=not finished)

    async def note_declined(self) -> None:
        """Earlier acts may have left a change in the page that this one would have sent."""
        await self._site.prepare_gate(None, may_guard=True)
        self._site.gate.guard_until_closed(next_opening_too=True)

    async def release(self) -> None:
        await _tell_all(self._asked, "dropTarget", self._id)
        if self._found:
            with best_effort(timing.OPTIONAL_REPLY):
                await self._found.handle.dispose()

    def _has_moved(self) -> bool:
        tab, found = self._tab, self._found
        if found and (found.document.lost or tab.routes_of(found.document) != found.routes):
            return True
        return bool(self._main.lost) or tab.url != self._element.page or not tab.allowed

    async def _turn(self, deadline: float) -> Refused | None:
        """Acts take turns. Any other call may be waiting for a person, in this tab or in one that it opened."""
        tab = self._tab
        await tab.signal.until(lambda: not tab.is_acted_on or tab.dialogs.await_answer, remaining(deadline))
        if tab.dialogs.await_answer:
            return Refused(acts.DIALOG_OPEN)
        await tab.signal.until(lambda: not any(each.activities for each in self._site.tabs), timing.CATCH_UP)
        return Refused(acts.BUSY) if any(each.activities for each in self._site.tabs) else None

    def _rules_in(self, document: Document) -> dict[str, object]:
        free = [name for name, tool in document.tools.items() if tool.kind != "script" and self._rules.is_free(tool)]
        return {"free": free, "formsAreTools": self._rules.forms_are_tools}

    def _why_kept(self, name: str, document: Document) -> str:
        tools = (each.tools.get(name) for each in (document, *self._tab.documents))
        return name and self._rules.why_kept(name, next((t for t in tools if t and t.kind != "script"), None))

    def _order(self, document: Document) -> dict[str, object]:
        act, rules = self._act, self._rules_in(document)
        order = {"id": self._id, "action": act.action, "text": act.text, "key": act.key, "rules": rules}
        return {**order, "domain": domain_of(document.origin)}

    async def _find(self) -> Aim | None:
        tab = self._tab
        if (handle := await snapshot.handle_of(tab, self._element.ref)) is None:
            return None
        self._asked = tab.readable_frames.readable(self._main)
        await _tell_all(self._asked, "expectTarget", self._id)
        await handle.dispatch_event(self._id)
        for document in self._asked:
            routes = tab.routes_of(document)
            if aim := await self._describe(document):
                self._found = _Found(document, handle, routes)
                return aim
        await handle.dispose()
        return None

    async def _describe(self, document: Document) -> Aim | None:
        tab, frames = self._tab, self._tab.readable_frames.children(document)
        if not (said := await document.try_ask(timing.REPLY, "describeTarget", self._order(document), frames=frames)):
            return None
        page = PageName(said.pop("url"), said.pop("title"), "" if document is self._main else tab.url)
        said |= {"holds": tuple(map(tuple, said["holds"])), "field_names": tuple(said["field_names"])}
        said["kept"] = self._why_kept(said["kept"], document)
        # A clickable <div> has no name, and a person cannot judge "click generic".
        shows = said.pop("shows")
        return Aim(
            replace(self._element, name=self._element.name or shows),
            document.origin or origin_of(tab.url),
            page,
            **said,
        )

    async def _begin(self, call: RunningCall, aim: Aim, guarded: Sequence[Document]) -> Refused | None:
        document = call.document
        if self._has_moved() or await self._describe(document) != aim:
            return Refused(acts.STALE)
        for each in guarded:
            if not await each.try_ask(timing.REPLY, "guard", self._id, self._rules_in(each)) and not each.lost:
                return Refused(f"Not run: {wording.NOT_RESPONDING}")
        await self._site.update_sockets()
        finished, document.finished = document.finished, []
        ready: list[bool] = []
        call.post("beginAct", self._order(document) | {"finished": finished}, then=ready.append)
        await call.until(lambda: ready)
        if self._has_moved():
            return Refused(acts.STALE)
        return None if ready == [True] else Refused(acts.NO_FOCUS if ready else f"Not run: {wording.NOT_RESPONDING}")

    async def _give_input(self, call: RunningCall, handle: ElementHandle) -> Refused | None:
        ended: list[str] = []

        async def give() -> None:
            # Playwright cannot be called off, so the guards have to stay until it is done.
            with anyio.move_on_after(timing.SLOW_WORK, shield=True):
                try:
                    await _input(handle, self._act)
                except Error as error:
                    ended.append(acts.why_not(summary(error), str(error)))
            ended.append("")
            call.signal.fire()

        async with anyio.create_task_group() as giving:
            giving.start_soon(give)
            await call.until(lambda: ended)
        # A dialog that the input opened outlasts Playwright's patience.
        if ended[0] and not (call.report.touched or call.document.lost):
            return Refused(ended[0])
        return None

    async def _facts(self, call: RunningCall, earlier_dialogs: int, *, timed_out: bool) -> Facts:
        report, facts = call.report, await fact_gathering.facts_of(call, None, timed_out=timed_out)
        facts.kept_form = self._why_kept(report.kept_form, call.document)
        facts.earlier_dialogs = earlier_dialogs
        facts.effects.dialogs = [replace(each, waivable=False) for each in facts.effects.dialogs]
        return facts


async def _input(handle: ElementHandle, act: Act) -> None:
    timeout = timing.ACTIONABLE * 1000
    match act.action:
        case "click":
            await handle.click(timeout=timeout, no_wait_after=True)
        case "type":
            await handle.fill(act.text, timeout=timeout)
        case "select":
            await handle.select_option(act.text, timeout=timeout)
        case "press":
            await handle.press(act.text, timeout=timeout, no_wait_after=True)


async def _tell_all(documents: Sequence[Document], method: str, key: str) -> None:
    with anyio.CancelScope(shield=True):
        async with anyio.create_task_group() as telling:
            for document in documents:
                telling.start_soon(document.try_ask, timing.REPLY, method, key)
