"""Taking a saved tool's steps, up to the first surprise."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import anyio

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import Answer, Held, Person, Question
from bridge.base.origins import origin_of, without_secrets
from bridge.base.values import dumps, shorten
from bridge.browser import STALE, Aim, Control, Match, Performed, Replay, Request, Superseded, TabHandle
from bridge.calls.action import Approval
from bridge.catalog.catalog import Entry
from bridge.catalog.permission import Permission
from bridge.catalog.schemas import arguments
from bridge.catalog.schemas.input import Schema
from bridge.catalog.tools import PageTool
from bridge.files import uploads
from bridge.outcomes import results, wording
from bridge.outcomes.facts import Facts
from bridge.outcomes.judging import judge
from bridge.outcomes.types import Away, Effects, Exchange, Outcome, PageView, Place, Refused, Status
from bridge.saved import plain_words, rows, templates
from bridge.saved.examples import Examples
from bridge.saved.recording import PageList, Recorded
from bridge.saved.tool import Rows, Step, Target
from bridge.tools.controls import recorded_steps
from bridge.tools.controls.rules import CatalogFormRules
from bridge.tools.saved.preparing import Job
from bridge.workspace.workspace import Workspace

# A page may draw an element anew between our look and the act. Nothing has been done by then.
_ATTEMPTS = 3
_SIGNED_OUT = "signed out: the site asks the person to sign in."
_CHANGED = "The site may have changed."


class Surprise(Exception):
    def __init__(self, reason: str, status: Status = "error", *, is_judged: bool = False) -> None:
        """`is_judged` if the status already takes the step's own writes into account."""
        super().__init__(reason)
        self.reason, self.status, self.is_judged = reason, status, is_judged


class Run:
    def __init__(
        self, job: Job, workspace: Workspace, tab: TabHandle, entry: Entry, approval: Approval, call: str
    ) -> None:
        self.job, self._workspace, self._tab, self._entry = job, workspace, tab, entry
        self._approval, self._call = approval, call
        self.number = 1
        """The step that it is at."""
        self.sent_earlier = 0
        """How many writes went out before that step."""
        self.surprise: Surprise | None = None
        self.facts: list[Facts] = []
        self.found: rows.Found | None = None
        self.remarks: list[str] = []
        self._clearance = Clearance.PERSON if approval is Approval.GIVEN else Clearance.POLICY
        self._replay: Replay | None = workspace.sites.replay(tab, job.tool.origin, job.contract, self._clearance)
        self._recorded: list[Recorded | None] = []

    @property
    def replay(self) -> Replay:
        assert self._replay is not None
        return self._replay

    @property
    def sent(self) -> list[Exchange]:
        return self._replay.sent if self._replay else []

    @property
    def dropped(self) -> list[Exchange]:
        return self._replay.dropped if self._replay else []

    async def all_steps(self, person: Person) -> None:
        tool = self.job.tool
        if self._replay is None:
            self.surprise = Surprise(wording.SITE_CLOSED)
            return
        async with self.replay.running() as has_gate:
            try:
                if not has_gate:
                    raise Surprise(_reason(wording.NO_GATE))
                for self.number, step in enumerate(tool.steps, 1):
                    self.sent_earlier = len(self.sent)
                    await self._step(step, _Confirming(person, step, self.job, self._approval))
                if tool.rows:
                    self.found = await self._read(tool.rows)
                self._check_writes()
            except Surprise as surprise:
                self.surprise = surprise
            finally:
                numbered = recorded_steps.keep(self._workspace, self._tab, self._recorded)
                self.remarks += [numbered] if self.surprise else []

    async def _step(self, step: Step, person: Person) -> None:
        taught, earlier_steps = self.job.writes_of(step), self.job.tool.steps[: self.number - 1]
        # A write may come early or late, so it is counted over the whole job.
        owed_before = sum(line in step.writes for each in earlier_steps for line in set(each.writes))
        sent_before = sum(any(one.covers(each.write) for one in taught) for each in self.sent if each.write)
        self._check_writes()
        if step.action == "go":
            return await self._go(step, person)
        had_work = await (self._submit if step.action == "form" else self._act)(step, person)
        if taught and had_work:
            earlier = min(owed_before, sent_before)
            sent = await self.replay.await_one_of(taught, earlier, self._workspace.settings.call_timeout)
            self._check_writes()
            if not sent:
                raise self._not_sent(step.writes[0])
            if not any(map(_went_through, sent)):
                raise Surprise(wording.failure(sent[-1]), "error" if sent[-1].refused else "unknown")
            if not any(each.writes for each in self.job.tool.steps[self.number :]):
                await self._await_the_rest(step)
        return None

    async def _await_the_rest(self, step: Step) -> None:
        """A page may have the site check the values, and then not save them. It then still shows the control."""
        for line, write in zip(step.writes, self.job.writes_of(step), strict=True):
            if any(each.write and write.covers(each.write) for each in self.sent):
                continue
            if step.target is None or not await self.replay.look(step.target, self.job.texts):
                self.remarks.append(f"Unlike when it was taught, the page did not send {line}.")
                return
            sent = await self.replay.await_one_of([write], 0, self._workspace.settings.call_timeout)
            self._check_writes()
            if not sent:
                raise self._not_sent(line, "unknown")
            if not any(map(_went_through, sent)):
                raise Surprise(wording.failure(sent[-1]), "unknown")

    def _not_sent(self, line: str, status: Status = "error") -> Surprise:
        said = " ".join(wording.newly_said(self.facts[-1].changes))
        why = said or "It may not accept these values, or the site may have changed."
        return Surprise(f"the page did not send {line}, as it did when it was taught. {why}", status)

    def _check_writes(self) -> None:
        if stopped := self.replay.stopped:
            write = stopped[0].write
            assert write is not None
            place = without_secrets(write.origin + write.path).removeprefix(self.job.tool.origin)
            what = shorten(f"{write.method} {place} {write.operation}".strip(), 300)
            raise Surprise(f"the page tried to send {what}, which is not in the job, so it was stopped. {_CHANGED}")

    # Navigations

    async def _go(self, step: Step, person: Person) -> None:
        url = self.job.urls[self.number]
        if not self._workspace.policy.allows(url):
            raise Surprise(f"{origin_of(url)} is not an allowed origin.", "denied")
        arrival = await self.replay.go(url, person, afresh=self.number == 1)
        if arrival.refusal:
            raise Surprise(arrival.refusal.reason, arrival.refusal.status)
        if self._tab.ended:
            raise Surprise(wording.unknown(self._tab.ended), "unknown")
        self.facts.append(Facts(effects=arrival.effects))
        self.remarks.append(arrival.remark)
        landing = arrival.effects.landing
        if _is_signed_out(landing, surely=True):
            raise Surprise(_SIGNED_OUT)
        if isinstance(landing, PageView) and landing.status >= 400:
            raise Surprise(f"the page answered with HTTP {landing.status}.")
        if landing and not isinstance(landing, PageView):
            raise Surprise(wording.place(landing, "it led to"))
        if isinstance(landing, PageView) and not step.redirects and (lost := self._lost_argument(step, landing.url)):
            raise Surprise(f"the site has no page for {dumps(self.job.shown[lost])}: it led elsewhere.")
        self._recorded.append(recorded_steps.of_navigation(url, arrival.effects))

    def _lost_argument(self, step: Step, landed: str) -> str:
        """A site may answer the URL of a record that it does not have with the page of another."""
        rest = landed.removeprefix(origin_of(landed)).casefold()
        for name in templates.names_in(step.url or ""):
            text = self.job.texts[name].casefold()
            if text.strip() and not templates.names_in(Examples({name: text}).in_url(rest)):
                return name
        return ""

    # Acts and forms

    async def _act(self, step: Step, person: Person) -> bool:
        """False if there was nothing to do, as for a box that is ticked already."""
        for attempt in range(_ATTEMPTS):
            done = await self._try_act(step, person, f"{self._call}-{self.number}-{attempt}")
            if done.facts.refusal != Refused(STALE):
                break
        self._recorded.append(recorded_steps.of_act(done))
        self._take(done.facts, done.outcome)
        return not done.remark

    async def _try_act(self, step: Step, person: Person, key: str) -> Performed:
        workspace, act = self._workspace, self.job.acts[self.number]
        wanted = [each for each in (step.target, step.to) if each]
        found = [await self._find(each) for each in wanted]
        element, to = [*(each.element for each in found), None, None][:2]
        if (control := workspace.sites.control(self._tab, key, act, CatalogFormRules(workspace), element, to)) is None:
            raise Surprise(wording.SITE_CLOSED)
        try:
            deadline = anyio.current_time() + workspace.settings.call_timeout
            aim = await self._aim(control, list(zip(wanted, found, strict=True)), deadline)
            if isinstance(aim, Refused):
                return Performed(Facts(refusal=aim), self._clearance)
            tool = self._permitted(replace(self._entry.offer.tool, origin=aim.origin), self._entry.name)
            await self.replay.bind()
            is_last = self.number == len(self.job.tool.steps)
            return await control.perform(aim, tool, self._request(key), person, deadline, is_last=is_last)
        finally:
            await control.release()

    async def _aim(self, control: Control, found: list[tuple[Target, Match]], deadline: float) -> Aim | Refused:
        if isinstance(aim := await control.aim(deadline), Refused):
            return aim
        if aim.refusal:
            return Refused(aim.refusal, "denied")
        # A list that reuses its elements may have put another record in the row since it was found.
        for target, match in found:
            if target.within:
                now = await self.replay.look(target, self.job.texts)
                if [each.element for each in now] != [match.element]:
                    return Refused(STALE)
        return aim

    async def _submit(self, step: Step, person: Person) -> bool:
        for attempt in range(_ATTEMPTS):
            try:
                await self._try_submit(step, person, f"{self._call}-{self.number}-{attempt}")
            except Superseded:
                continue
            return True
        raise Surprise("the page keeps changing the form.")

    async def _try_submit(self, step: Step, person: Person, key: str) -> None:
        """Raises Superseded."""
        workspace, page = self._workspace, self._tab.url
        part = (await self._find(step.target)).element if step.target else None
        if (form := await self.replay.form(templates.filled(step.form, self.job.texts), part)) is None:
            raise Surprise(f"the page has no such form. {_CHANGED}")
        if step.target and [each.element for each in await self.replay.look(step.target, self.job.texts)] != [part]:
            raise Superseded
        tool, values = self._permitted(form.tool, form.tool.name), self.job.filled(step.values)
        if not isinstance(tool.schema, Schema):
            raise Surprise(wording.unusable(tool.name, str(tool.schema)))
        try:
            given, paths = uploads.named(tool, arguments.prepare(tool.schema, values, await form.prefilled()))
            files = await workspace.uploads.take(key, paths)
            # A form that the site keeps for a person gets its own question, if the call has had no yes.
            is_covered = self._approval is not Approval.NOT_NEEDED or tool.source == "form"
            request = replace(self._request(key), arguments=arguments.encode(given), waived=is_covered, files=files)
        except arguments.ArgumentError as error:
            raise Surprise(f"the form does not take these values: {error}.") from None
        touched = await form.describe()
        await self.replay.bind()
        invocation = form.invocation(request, person, anyio.current_time() + request.timeout)
        try:
            refusal = await invocation.wait_for_turn()
            facts = Facts(refusal=refusal) if refusal else await invocation.run()
        finally:
            invocation.release()
            workspace.uploads.release(key)
        self._recorded.append(recorded_steps.of_call(tool, values, page, touched, facts))
        self._take(facts, judge(facts))

    def _request(self, key: str) -> Request:
        settings = self._workspace.settings
        return Request(key, "", settings.call_timeout, settings.person_timeout, self._clearance)

    def _permitted(self, tool: PageTool, name: str) -> PageTool:
        """The rules also bind the frames and the forms that steps use, and they may have been reloaded."""
        permission = self._workspace.policy.permission(tool, name, origin_of(self._tab.url))
        if permission.refuses:
            raise Surprise(_reason(wording.denied(name, permission is Permission.NOT_READ_ONLY)), "denied")
        if permission is Permission.ASK and self._approval is not Approval.GIVEN:
            raise Surprise(f"{name} needs a person's yes on {tool.origin}, and this call has none.", "denied")
        return tool

    def _take(self, facts: Facts, outcome: Outcome) -> None:
        self.facts.append(facts)
        self._check_writes()
        told = results.render(outcome, Effects())
        if told.status != "ok":
            signed_out = f"{_SIGNED_OUT} " if _is_signed_out(facts.effects.landing, surely=True) else ""
            raise Surprise(signed_out + _reason(told.text), told.status, is_judged=True)

    async def _find(self, target: Target) -> Match:
        found = await self.replay.find(target, self.job.texts)
        if len(found) == 1:
            return found[0]
        self._check_writes()
        shown = self.job.shown
        records = [each for each in target.within if each.kind in ("row", "card")]
        content = ", ".join(plain_words.content(each, shown) for each in records)
        if found and records:
            raise Surprise(f"several rows: {len(found)} have {content}.")
        if found:
            raise Surprise(f"several matches: {len(found)} elements fit, and only one may.")
        place = await self._workspace.sites.read(self._tab)
        if _is_signed_out(place, surely=False):
            raise Surprise(_SIGNED_OUT)
        if not isinstance(place, PageView):
            raise Surprise(wording.place(place, "the tab is on"))
        if records and not await self.replay.has_its_row(target, self.job.texts):
            raise Surprise(f"no such row: none on the page has {content}.")
        if chosen := templates.names_in((target.name or "") + target.text):
            raise Surprise(f"no such row or element: the page has none for {dumps(shorten(shown[chosen[0]], 300))}.")
        raise Surprise("the site has changed, or is in another state: the page has no such element.")

    # Rows

    async def _read(self, wanted: Rows) -> rows.Found:
        def read(lists: list[PageList]) -> rows.Found:
            try:
                return rows.read(wanted, lists, self.job.tool.origin)
            except rows.ListChanged as error:
                raise Surprise(f"the step was done, but the site has changed: {error}.") from None

        lists, is_at_rest = await self.replay.lists(wanted.path, lambda found: bool(read(found).rows))
        found = None if lists is None else read(lists)
        if not (found and found.has_list) and _is_signed_out(await self._workspace.sites.read(self._tab), surely=False):
            raise Surprise(_SIGNED_OUT)
        if found is None:
            raise Surprise("the step was done, but the page did not give its rows.")
        return found if is_at_rest else replace(found, is_partial=True)


@dataclass(frozen=True)
class _Confirming:
    """The call's person. The call's yes also answers the page's questions that were taught with the step."""

    person: Person
    step: Step
    job: Job
    approval: Approval

    async def ask(self, question: Question) -> Answer:
        is_taught = any(templates.fits(each, self.job.texts, question.text) for each in self.step.confirms)
        if question.kind == "confirm" and question.tool and is_taught and self.approval is not Approval.NOT_NEEDED:
            return Answer(True, "saved")
        return await self.person.ask(question)

    @property
    def can_use_page(self) -> bool:
        return self.person.can_use_page

    async def ask_about_writes(self, held: Held) -> Answer:
        return await self.person.ask_about_writes(held)

    def answered_by_hand(self, operator: str = "") -> None:
        self.person.answered_by_hand(operator)

    def declined_by_hand(self) -> None:
        self.person.declined_by_hand()

    def waiting(self, what: str) -> AbstractContextManager[None]:
        return self.person.waiting(what)


def _went_through(write: Exchange) -> bool:
    return write.succeeded and not (write.reply and write.reply.rejection)


def _is_signed_out(place: Place | None, *, surely: bool) -> bool:
    """A sign-in box in a page's header counts only once something else is missing."""
    if isinstance(place, Away):
        return place.signs_in
    return isinstance(place, PageView) and (
        place.status == 401 or place.is_gate or (place.asks_password and not surely)
    )


def _reason(text: str) -> str:
    """Earlier steps have run, and the agent may have no snapshot to take."""
    if text == STALE:
        return "the page keeps changing the element."
    return text.removeprefix("Not run: ").removesuffix(" Look again with webmcp_snapshot.")
