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
from bridge.browser.calls import fact_gathering, file_transfer
from bridge.browser.calls.invocation import await_reply
from bridge.browser.calls.request import Request
from bridge.browser.calls.running_call import RunningCall
from bridge.browser.controls import acts, focus, handover, snapshot
from bridge.browser.controls.acts import Act, Aim, FormRules
from bridge.browser.controls.gestures import ActInput
from bridge.browser.controls.input import Given, Hindered, Located
from bridge.browser.failures import best_effort, summary
from bridge.browser.network.step import Purpose
from bridge.browser.tabs import describing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.elements import Element
from bridge.browser.tabs.handles import TabHandle
from bridge.browser.tabs.site import Site
from bridge.browser.tabs.tab import Tab
from bridge.catalog.tools import PageTool
from bridge.files import uploads
from bridge.outcomes import wording
from bridge.outcomes.facts import Facts
from bridge.outcomes.judging import judge
from bridge.outcomes.types import Finding, Outcome, Refused
from bridge.saved.recording import Touched


@dataclass
class _Found:
    document: Document
    handle: ElementHandle | None
    routes: int
    element: Element


@dataclass(frozen=True)
class Taken:
    """An act and its elements, as they were just before it."""

    act: Act
    aim: Aim
    page: str
    is_at_focus: bool
    target: Touched | None
    to: Touched | None


@dataclass(frozen=True)
class Performed:
    """How one act went."""

    facts: Facts
    clearance: Clearance
    """What its writes went out under in the end. A person may have said yes meanwhile."""
    remark: str = ""
    shortfall: str = ""
    """These two are as in `Given`."""
    taken: Taken | None = None

    @property
    def outcome(self) -> Outcome:
        outcome = judge(self.facts)
        if self.shortfall and isinstance(outcome, Finding):
            return Finding("error" if outcome.status == "error" else "unknown", f"{outcome.text} {self.shortfall}")
        return outcome

    @property
    def is_ok(self) -> bool:
        return isinstance(outcome := self.outcome, Finding) and outcome.status == "ok"


class Control:
    """One act's hold on its element, or with none on the focus. `release` ends it."""

    def __init__(
        self, site: Site, tab: Tab, key: str, act: Act, rules: FormRules, element: Element | None, to: Element | None
    ) -> None:
        assert tab.frames.main.document is not None
        self._site, self._tab, self._id, self._act, self._rules = site, tab, key, act, rules
        self._main = tab.frames.main.document
        self._element, self._url = element, element.page if element else tab.url
        self._destination: Control | None = Control(site, tab, f"{key}-to", act, rules, to, None) if to else None
        self._found: _Found | None = None
        self._asked: list[Document] = []

    @property
    def tab(self) -> TabHandle:
        return self._tab

    @property
    def act(self) -> Act:
        return self._act

    async def aim(self, deadline: float, *, follows_a_redraw: bool = False) -> Aim | Refused:
        """The element as it is now, once the tab is free for an act.

        With `follows_a_redraw`, a copy that the page has drawn in its place since the last look counts as the element.
        """
        if refusal := await self._turn(deadline):
            return refusal
        if self._has_moved():
            return Refused(acts.STALE)
        with anyio.move_on_after(timing.SLOW_WORK) as waiting, suppress(Error):
            if follows_a_redraw:
                await self._follow_redraw()
            if aim := await self._look():
                return aim
        if waiting.cancelled_caught and not self._has_moved():
            return Refused(f"Not run: {wording.NOT_RESPONDING}")
        return Refused(acts.STALE)

    async def voided(self) -> None:
        """Returns when a yes would no longer hold."""
        await self._tab.signal.until(self._has_moved)

    async def perform(
        self,
        aim: Aim,
        tool: PageTool,
        request: Request,
        person: Person,
        deadline: float,
        *,
        since: float | None = None,
        is_last: bool = True,
    ) -> Performed:
        """In a series of acts, `since` is when the first began. Writes left waiting since then count as this one's."""
        request = replace(request, id=self._id, files=self._act.files)
        tab, found = self._tab, self._found
        assert found is not None
        to = await self._destination._touched() if self._destination else None
        taken = Taken(self._act, aim, tab.url, self._element is None, await self._touched(), to)
        if refusal := await self._turn(deadline):
            return Performed(Facts(refusal=refusal), request.clearance)
        if not await self._site.prepare_gate(found.document, may_guard=True):
            refusal = Refused(acts.STALE if self._has_moved() else wording.NO_GATE)
            return Performed(Facts(refusal=refusal), request.clearance)
        if refusal := await self._turn(deadline):  # Another act may have begun while the gate was being prepared.
            return Performed(Facts(refusal=refusal), request.clearance)
        if request.clearance is Clearance.NONE:
            self._site.gate.guard_until_closed()
            if self._act.action in ("type", "select"):
                self._site.gate.note_typed(
                    found.element,
                    aim.element.name or aim.element.role,
                    Secret(self._act.text) if aim.takes_a_secret else self._act.text,
                )
        call = RunningCall(tab, found.document, tool, request, person, deadline)
        call.report.owes_answer = False
        call.is_followed = self._act.fills and not is_last
        gesture = ActInput(self._act, self._located(), self._destination._located() if self._destination else None)
        guarded = [each for each in tab.documents if each.tools or each in tab.readable_frames.readable(self._main)]
        async with call.open(Purpose.ACT):
            if since is not None:
                call.gate.adopt(call.step, since)
            call.activity.is_act = call.activity.takes_dialogs = True
            call.activity.caused_navigation = partial(fact_gathering.caused_navigation, call)
            earlier = len(call.activity.effects.dialogs)
            try:
                refusal = await self._begin(call, aim, guarded) or await self._give_input(call, gesture)
                finished = refusal is not None or await await_reply(call)
            finally:
                call.activity.takes_dialogs = False
                if not call.has_left_the_page:
                    await call.abort()
                await _tell_all(guarded, "unguard", self._id)
            tab.dialogs.settle()
            facts = Facts(refusal=refusal) if refusal else await self._facts(call, earlier, timed_out=not finished)
            can_look = finished and not (facts.refusal or tab.dialogs.await_answer)
            given = await gesture.result(facts.choosers, is_secret=aim.takes_a_secret) if can_look else Given()
            facts.gesture = f"{self._act.done_to(aim)} {given.remark}".rstrip()
            facts.typed = self._act.action == "type"
            return Performed(facts, call.step.clearance, given.remark, given.shortfall, taken)

    async def note_declined(self) -> None:
        """Earlier acts may have left a change in the page that this one would have sent."""
        await self._site.prepare_gate(None, may_guard=True)
        self._site.gate.guard_until_closed(next_opening_too=True)

    async def release(self) -> None:
        await _tell_all(self._asked, "dropTarget", self._id)
        if self._destination:
            await self._destination.release()
        if self._found and self._found.handle:
            with best_effort(timing.OPTIONAL_REPLY):
                await self._found.handle.dispose()

    def _has_moved(self) -> bool:
        tab, found = self._tab, self._found
        if found and (found.document.lost or tab.routes_of(found.document) != found.routes):
            return True
        return bool(self._main.lost) or tab.url != self._url or not tab.allowed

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

    async def _touched(self) -> Touched | None:
        if (found := self._found) is None or found.element.role == "page" or self._tab.dialogs.await_answer:
            return None
        element = found.element
        return await describing.touched(self._tab, found.document, "describeElement", element.number, element.signature)

    def _located(self) -> Located:
        assert self._found is not None
        return Located(self._tab.page, self._found.document, self._id, self._found.handle)

    async def _follow_redraw(self) -> None:
        found, element = self._found, self._element
        if found and element and await found.document.ask("passNumberToCopy", element.number, element.signature):
            await self.release()
            self._found = None

    async def _look(self) -> Aim | None:
        if self._element is None:
            document, element = await focus.find(self._tab, self._main, self._id, self._asked)
            self._found = _Found(document, None, self._tab.routes_of(document), element)
        elif self._found is None:
            self._found = await self._find(self._element)
        elif not await self._found.document.ask("isCurrent", self._element.number, self._element.signature):
            return None
        return await self._aim_in(self._found.document) if self._found else None

    async def _find(self, element: Element) -> _Found | None:
        tab = self._tab
        if (document := snapshot.document_of(tab, element)) is None:
            return None
        self._asked, routes = [document], tab.routes_of(document)
        handle = await handover.handle_of(tab, document, element, self._id)
        return _Found(document, handle, routes, element) if handle else None

    async def _aim_in(self, document: Document) -> Aim | None:
        if (aim := await self._describe(document)) is None or self._destination is None:
            return aim
        with suppress(Error):
            if not self._destination._has_moved() and (place := await self._destination._look()):
                return replace(aim, destination=place)
        return None

    async def _describe(self, document: Document) -> Aim | None:
        tab, frames = self._tab, self._tab.readable_frames.children(document)
        if not (said := await document.try_ask(timing.REPLY, "describeTarget", self._order(document), frames=frames)):
            return None
        page = PageName(said.pop("url"), said.pop("title"), "" if document is self._main else tab.url)
        said |= {"holds": tuple(map(tuple, said["holds"])), "field_names": tuple(said["field_names"])}
        said["kept"] = self._why_kept(said["kept"], document)
        # A container may have no name, and a person cannot judge "click group".
        shows = said.pop("shows")
        assert self._found is not None
        element = self._found.element
        return Aim(
            replace(element, name=element.name or shows),
            document.origin or origin_of(tab.url),
            page,
            **said,
        )

    async def _begin(self, call: RunningCall, aim: Aim, guarded: Sequence[Document]) -> Refused | None:
        document = call.document
        if (files := await file_transfer.stage(call)) is None:
            return Refused(uploads.TOO_SLOW)
        if self._has_moved() or await self._aim_in(document) != aim:
            return Refused(acts.STALE)
        for each in guarded:
            if not await each.try_ask(timing.REPLY, "guard", self._id, self._rules_in(each)) and not each.lost:
                return Refused(f"Not run: {wording.NOT_RESPONDING}")
        await self._site.update_sockets()
        finished, document.finished = document.finished, []
        ready: list[bool] = []
        more = {"finished": finished, "files": files, "atFocus": self._element is None}
        call.post("beginAct", self._order(document) | more, then=ready.append)
        await call.until(lambda: ready)
        if self._has_moved():
            return Refused(acts.STALE)
        return None if ready == [True] else Refused(acts.NO_FOCUS if ready else f"Not run: {wording.NOT_RESPONDING}")

    async def _give_input(self, call: RunningCall, gesture: ActInput) -> Refused | None:
        """Tells the page as soon as the input has ended, even if a person is being asked about its write by then."""
        ended: list[Refused | None] = []
        call.activity.gives_input = True

        async def give() -> None:
            refusal = None
            # Playwright cannot be called off, so the guards have to stay until it is done.
            with anyio.move_on_after(timing.SLOW_WORK, shield=True):
                try:
                    await gesture.give()
                except Hindered as hindrance:
                    refusal = Refused(acts.why_not(hindrance.message, ""))
                except Error as error:
                    # A dialog that the input opened outlasts Playwright's patience.
                    if not (call.report.touched or call.document.lost):
                        refusal = Refused(acts.why_not(summary(error), str(error)))
            if not refusal:
                call.post("endAct", self._order(call.document), then=call.report.take_reply)
            ended.append(refusal)
            call.signal.fire()

        async with anyio.create_task_group() as giving:
            giving.start_soon(give)
            await call.until(lambda: ended)
        return ended[0]

    async def _facts(self, call: RunningCall, earlier_dialogs: int, *, timed_out: bool) -> Facts:
        report, facts = call.report, await fact_gathering.facts_of(call, None, timed_out=timed_out)
        facts.kept_form = self._why_kept(report.kept_form, call.document)
        facts.earlier_dialogs = earlier_dialogs
        facts.effects.dialogs = [replace(each, waivable=False) for each in facts.effects.dialogs]
        return facts


async def _tell_all(documents: Sequence[Document], method: str, key: str) -> None:
    with anyio.CancelScope(shield=True):
        async with anyio.create_task_group() as telling:
            for document in documents:
                telling.start_soon(document.try_ask, timing.REPLY, method, key)
