"""One site's gate: it holds the site's writes while the page may have a change of the agent's that nobody approved.

`approvals/gate.py` has the rules. This keeps the writes, and knows which calls are under way.
"""

import math
import re
from collections.abc import AsyncIterator, Callable, Hashable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, replace

import anyio

from bridge.approvals.gate import Clearance, Rules, Ruling, Situation
from bridge.approvals.guarded_openings import GuardedOpening
from bridge.approvals.questions import Secret
from bridge.approvals.writes import Write
from bridge.base.origins import same_site
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.network.causes import Causes, are_alike, weakest_clearance
from bridge.browser.network.interceptor import Interceptor
from bridge.browser.network.late_writes import LateWrites
from bridge.browser.network.replay_writes import ReplayWrites
from bridge.browser.network.site_frames import SiteFrames
from bridge.browser.network.step import Purpose, Step
from bridge.browser.network.transit import Ending, Fate, Passage, Transit
from bridge.browser.network.unheld_writes import UnheldWrites

_MOST_HELD, _MOST_REFUSED, _MOST_TYPED = 200, 20, 50


@dataclass(frozen=True)
class SiteNow:
    """What the gate needs to know of its site at the moment of a write."""

    page_url: Callable[[], str]
    is_read_only: Callable[[], bool]
    is_always_allowed: Callable[[Write], bool]


class Gate:
    def __init__(self, site: SiteNow, opening: GuardedOpening) -> None:
        self.signal = Signal()
        self.frames, self.causes = SiteFrames(), Causes()
        self.is_watching = False
        """Whether the site's requests are paused. They are from the first need on, for as long as the site is open."""
        self.typed: dict[Hashable, tuple[str, str | Secret]] = {}
        """What acts have put in the page since the last yes: for each element, its name and the text."""
        self.may_be_guarded = opening.starts_guarded
        """Whether its pages are prepared to pass their socket messages through the gate. That then stays so."""
        self.refused_outright: list[str] | None = None
        """The first addresses that were written to since `refuse_every_write`, and None before."""
        self.on_write: Callable[[Passage], None] | None = None
        """Hears of each write that may change something, while a person is showing a job."""
        self._site, self._opening, self._rules = site, opening, Rules()
        self.late_writes = LateWrites(self._rules.is_the_pages_own)
        self._interceptor: Interceptor | None = None
        self._workers: UnheldWrites
        self._guarded_until_closed, self._is_closing = opening.starts_guarded, False
        self._guarded_until_next_document: set[Hashable] = set()
        self._steps: list[Step] = []
        self._held: list[Passage] = []
        self._replay: ReplayWrites | None = None
        self._submissions: dict[str, float] = {}
        self._person_at = -math.inf

    # Whether it is guarded

    @property
    def is_guarded(self) -> bool:
        filling = any(step.is_filling for step in self._steps)
        return self._guarded_until_closed or bool(self._guarded_until_next_document) or filling or self._is_bound

    @property
    def _is_bound(self) -> bool:
        """Whether a saved tool is running, and only the writes that it was taught may go out."""
        return self._replay is not None and self._replay.is_binding

    @property
    def holds_sockets(self) -> bool:
        """Whether a socket message might have to wait. One that need not must leave at once, or a page that sends it
        and then navigates would lose it."""
        if self._is_bound or any(step.is_filling or step.awaits_press for step in self._steps):
            return True
        return self.is_guarded and weakest_clearance(self._possible_causes) is not Clearance.PERSON

    def guard_until_closed(self, *, next_opening_too: bool = False) -> None:
        self._guarded_until_closed = True
        if next_opening_too:  # Pages keep outboxes, which they send when they next load.
            self._opening.guard_the_next()

    def refuse_every_write(self) -> None:
        """For a site that is only looked at. Not even what is always allowed goes out."""
        self.may_be_guarded = self._guarded_until_closed = True
        self.refused_outright = []

    def guard_until_next_document(self, tab: Hashable) -> None:
        self._guarded_until_next_document.add(tab)

    def note_new_document(self, tab: Hashable) -> None:
        self._guarded_until_next_document.discard(tab)
        self.causes.note_new_document(tab)

    # The browser

    @asynccontextmanager
    async def serving(self, interceptor: Interceptor) -> AsyncIterator[None]:
        """For as long as the site has tabs in this browser. They must have closed by the time that it ends."""
        self._interceptor, self.frames, self._is_closing = interceptor, SiteFrames(), False
        self._workers = UnheldWrites(self.frames, interceptor, self.note_sent)
        interceptor.add(self)
        try:
            yield
        finally:
            with anyio.CancelScope(shield=True):
                await self._close()
                await self._workers.stop()
                self._interceptor, self.is_watching = None, False
                await interceptor.remove(self)

    async def watch(self) -> None:
        """Raises Playwright's Error."""
        if self._interceptor and not self.is_watching:
            await self._interceptor.watch(self)
            self.is_watching = True

    async def follow_workers(self) -> None:
        """Raises Playwright's Error."""
        await self._workers.follow()

    def note_frame(self, frame_id: str, url: str = "", *, is_tab: bool = False, is_away: bool = False) -> None:
        self.frames.add(frame_id, url, is_tab=is_tab, is_away=is_away)
        if self._interceptor:
            self._interceptor.frames_changed.fire()

    async def _close(self) -> None:
        await self.signal.until(lambda: not self.causes.undecided, timing.CATCH_UP)  # They may yet be held.
        self._is_closing = True
        if held := list(self._held):
            self._opening.guard_the_next()
            self._settle(held, Fate.REFUSED)
            await self.signal.until(lambda: all(each.ending for each in held), timing.REPLY)
        self._opening.note_closed()

    # Calls

    @property
    def has_a_call(self) -> bool:
        return bool(self._steps)

    @property
    def has_a_navigation(self) -> bool:
        """Whether an agent's navigation is under way. A person's is not a call, and does not count."""
        return any(step.purpose is Purpose.NAVIGATION for step in self._steps)

    @property
    def forms_with_a_yes(self) -> list[Step]:
        return [step for step in self._steps if step.purpose is Purpose.FORM and not step.has_no_yes]

    @property
    def is_replaying(self) -> bool:
        return self._replay is not None

    @property
    def _possible_causes(self) -> list[Step]:
        return list(dict.fromkeys(each for step in self._steps for each in (step, *step.ended_beside)))

    @contextmanager
    def step(self, purpose: Purpose, clearance: Clearance, *, fills: bool = False) -> Iterator[Step]:
        """A form that is still `is_filling` at the end has had no yes, which counts as a no."""
        self._steps.append(step := Step(purpose, clearance, fills=fills))
        self.causes.note_start(step)
        if not step.runs_a_script:
            self._rules.ask_again()
        if could_write := purpose not in (Purpose.READ, Purpose.NAVIGATION):
            self._rules.note_change()
        if purpose in (Purpose.ACT, Purpose.FORM):  # What the page sends from now on may be the agent's.
            self._person_at = -math.inf
        try:
            yield step
        finally:
            if step.is_filling:
                self.guard_until_closed(next_opening_too=True)
            # A call that was cancelled leaves nothing to be approved.
            if step.is_filling or step.no or (step.held and not step.has_waited):
                self.refuse(step.held)
            self._steps.remove(step)
            self.causes.note_end(step, self._steps)
            self.late_writes.note_call_ended(step.passages, could_write=could_write)
            if self._held or not step.runs_a_script:  # It wakes every other call.
                self.signal.fire()

    @contextmanager
    def replaying(self, writes: ReplayWrites, tab: Hashable) -> Iterator[None]:
        """The call's yes was for the taught writes only, so whatever else its page sends later is held."""
        self._replay = writes
        try:
            yield
        finally:
            self._replay = None
            if writes.is_binding:
                self.guard_until_next_document(tab)
            self.refuse([each for each in writes.stopped if each.fate is Fate.REFUSED])

    def clear(self, step: Step, clearance: Clearance) -> None:
        """The call has its yes, so its writes go out from now on, and those that have waited for it."""
        step.clearance = max(step.clearance, clearance)
        if clearance is Clearance.PERSON:
            self.typed.clear()
        self.send(self._covered_by_its_yes(step, step.unanswered))

    def adopt(self, step: Step, since: float) -> None:
        """For a call of several acts: the writes that were held between two of them belong to the later one."""
        for passage in self.waiting:
            if passage.came_at >= since:
                step.add(passage)
        self.send(step.unanswered if step.clearance is Clearance.PERSON else [])

    def end_filling(self, step: Step, clearance: Clearance, submits_to: str = "", *, pressed: bool = False) -> None:
        """The form may be sent. What its filling set off goes too, unless that would send the form twice.

        If the form's own address is not known, those writes wait for the submission, or for `release_filling`.
        """
        step.is_filling, step.clearance = False, max(step.clearance, clearance)
        if clearance is not Clearance.NONE:
            step.from_the_filling, step.submits_to, step.awaits_press = step.held, submits_to, not pressed
            if submits_to:
                self.release_filling(step)
        self.signal.fire()

    def resume_filling(self, step: Step) -> None:
        """The form was not submitted under its yes, which therefore covers nothing more."""
        self.may_be_guarded = True
        step.is_filling, step.clearance, step.from_the_filling = True, Clearance.NONE, []
        step.awaits_press = step.is_pressed = False

    def release_filling(self, step: Step) -> None:
        waiting, step.from_the_filling = self._covered_by_its_yes(step, step.from_the_filling), []
        sent = [each.write for each in step.passages if each.fate is Fate.SENT and not each.was_held]
        submitted = {each.address for each in sent if not self._rules.is_harmless(each)}
        twice = [
            each for each in waiting if each.write.address in submitted or each.write.address[1] == step.submits_to
        ]
        self._settle(twice, Fate.DROPPED)
        self.send(waiting)

    def _covered_by_its_yes(self, step: Step, passages: Sequence[Passage]) -> list[Passage]:
        """A write that could also come from a call with no yes is covered only if this call's question showed it."""
        others = [other for other in self._possible_causes if other is not step and other.has_no_yes]
        return [each for each in passages if each in step.shown or not any(each in s.passages for s in others)]

    def note_typed(self, element: Hashable, name: str, value: str | Secret) -> None:
        self.typed.pop(element, None)
        self.typed = dict([*self.typed.items(), (element, (name, value))][-_MOST_TYPED:])

    # What the page reports

    def note_person(self) -> None:
        """A person has clicked or typed in the page. That news can be overtaken by the write that it caused."""
        if not any(step.purpose is Purpose.ACT for step in self._steps):
            self._person_at = anyio.current_time()
            overtaking = [each for each in self._held if self._person_at - each.came_at < timing.NEXT_EVENT]
            for each in overtaking:
                each.was_held = False
            self.note_answer(overtaking, yes=True)
            self.send(overtaking)

    def note_submission(self, action: str) -> None:
        """The page is sending a form by GET that is not a search, so the request that follows is a write."""
        now = anyio.current_time()
        self._submissions = {each: at for each, at in self._submissions.items() if now - at < timing.FIRST_SIGN}
        self._submissions[_without_query(action)] = now

    def has_say_over(self, frame_id: str, sender: str) -> bool:
        """A page that is not allowed, such as one where a person signs in, is neither held nor shown."""
        return self.refused_outright is not None or not self.frames.is_away(frame_id, sender)

    def expects_submission(self, url: str) -> bool:
        noted_at = self._submissions.get(_without_query(url), -math.inf) if self._submissions else -math.inf
        return anyio.current_time() - noted_at < timing.FIRST_SIGN and url != self._site.page_url()

    # Writes

    async def receive(self, write: Write, transit: Transit) -> None:
        """Returns when the write has ended, one way or another."""
        if write.method == "GET":
            self._submissions.pop(_without_query(write.url), None)
        steps: Sequence[Step] = self._possible_causes
        if (self.is_guarded or any(step.awaits_press for step in steps)) and not are_alike(steps):
            is_routine = write.only_queries or self._rules.is_the_pages_own(write)
            steps = await self.causes.narrow_down(write, steps, is_routine=is_routine)
        earlier = [each for step in steps for each in step.from_the_filling]
        is_taught = self._replay is not None and self._replay.admits(write)
        passage = self._take_in(write, transit, steps, is_taught=is_taught)
        if self._replay and is_taught:
            self._replay.note(passage, is_taught=True)
        # If this is the submission, it has just let out what the filling set off. That must reach the site first.
        if released := [each for each in earlier if each.fate is Fate.SENT]:
            await self.signal.until(lambda: all(each.ending for each in released), timing.WORK)
        if passage.fate is Fate.HELD:
            await self._wait_for_answer(passage)
        if passage.fate is Fate.SENT:
            is_followed = is_taught or bool(self.on_write) or passage in self.late_writes.untold
            matters = is_followed or any(passage in step.passages for step in self._steps)
            if (ending := await transit.send(follow=matters)) is None:
                passage.fate = Fate.DROPPED
            passage.ending = ending or Ending()
        else:
            await transit.fail()
            passage.ending = Ending()
        self.signal.fire()

    def note_sent(self, write: Write) -> None:
        """For a write that did not pass through `receive`, such as a worker's socket message."""
        if self.is_watching:
            (passage := self._admit(write, None, self._steps, Ruling.SEND)).ending = Ending()
            if self._replay and self._replay.admits(write):
                self._replay.note(passage, is_taught=True)

    @property
    def waiting(self) -> list[Passage]:
        """The writes that came between calls, and that no call is asking about."""
        return [each for each in self._held if not any(each in step.passages for step in self._steps)]

    async def still_waiting(self, passages: Sequence[Passage]) -> list[Passage]:
        """Forgets those that the page has given up on."""
        gone = [each for each in passages if each.transit and not await each.transit.is_waiting()]
        self._settle(gone, Fate.DROPPED)
        return [each for each in passages if each.fate is Fate.HELD]

    def was_declined(self, write: Write) -> bool:
        return self._rules.needs_its_own_yes(write)

    def note_answer(self, passages: Sequence[Passage], *, yes: bool) -> None:
        self._rules.note_answer([each.write for each in passages], yes=yes)

    def send(self, passages: Sequence[Passage]) -> None:
        """One that a person has declined before stays held, until they say yes to a question that shows it."""
        passages = [each for each in passages if not self.was_declined(each.write)]
        between_calls = self.waiting
        self.late_writes.note_released([each for each in passages if each in between_calls])
        for each in passages:
            self._rules.note_approved(each.write)
        self._settle(passages, Fate.SENT)

    def refuse(self, passages: Sequence[Passage]) -> None:
        """After a no. The page's further attempts are refused unasked."""
        if passages:
            self.guard_until_closed(next_opening_too=True)
        self._rules.refuse([each.write for each in passages])
        self._settle(passages, Fate.REFUSED)

    def _take_in(self, write: Write, transit: Transit, steps: Sequence[Step], *, is_taught: bool) -> Passage:
        """`steps` are those that it may come from."""
        step, replay = next((each for each in steps if each.awaits_press), None), self._replay
        if (step or replay) and not (self._rules.is_harmless(write) or self._follows_a_person):
            if replay and replay.is_binding and not is_taught:
                passage = self._admit(write, transit, steps, self._rule_on_untaught(write))
                replay.note(passage, is_taught=False)
                return passage
            if step:
                step.from_the_filling.append(passage := self._admit(write, transit, steps, Ruling.HOLD))
                if step.submits_to:
                    self.release_filling(step)
                return passage
        return self._admit(write, transit, steps, self._rule(write, steps, is_taught=is_taught))

    def _rule_on_untaught(self, write: Write) -> Ruling:
        """None goes out. Analytics, polling and what is always allowed are no sign that the site has changed."""
        site = self._site
        is_aside = not same_site(write.origin, site.page_url()) or write.carrier == "beacon"
        is_noise = is_aside or self._rules.is_the_pages_own(write) or site.is_always_allowed(write)
        return Ruling.DROP if is_noise and write.carrier != "navigation" else Ruling.REFUSE

    def _rule(self, write: Write, steps: Sequence[Step], *, is_taught: bool) -> Ruling:
        if self.refused_outright is not None and not (write.only_queries or write.keeps_alive):
            self.refused_outright = list(dict.fromkeys([*self.refused_outright, write.address[1]]))[:_MOST_REFUSED]
            return Ruling.REFUSE
        now = self._situation(write, steps)
        if self._replay and is_taught and not any(step.is_filling for step in self._steps):
            now = replace(now, clearance=max(now.clearance, self._replay.clearance))
        ruling = self._rules.rule(write, now)
        is_full = self._is_closing or len(self._held) >= _MOST_HELD
        return Ruling.REFUSE if ruling is Ruling.HOLD and is_full else ruling

    def _situation(self, write: Write, steps: Sequence[Step]) -> Situation:
        if not self.is_guarded:
            return Situation(guarded=False)
        site = self._site
        return Situation(
            True,
            weakest_clearance(steps),
            self._follows_a_person,
            site.is_read_only(),
            not same_site(write.origin, site.page_url()),
            {each.write.address for each in self._held if not any(each in s.from_the_filling for s in self._steps)},
            site.is_always_allowed,
        )

    @property
    def _follows_a_person(self) -> bool:
        return anyio.current_time() - self._person_at < timing.AFTER_A_PERSON

    def _admit(self, write: Write, transit: Transit | None, steps: Sequence[Step], ruling: Ruling) -> Passage:
        now = anyio.current_time()
        fate = {Ruling.SEND: Fate.SENT, Ruling.HOLD: Fate.HELD, Ruling.REFUSE: Fate.REFUSED}.get(ruling, Fate.DROPPED)
        passage = Passage(write, transit, fate, now, self._rules.is_the_pages_own(write), fate is Fate.HELD)
        passage.to_another_site = not same_site(write.origin, self._site.page_url())
        if fate is Fate.SENT and not self._rules.is_harmless(write) and weakest_clearance(steps) is Clearance.PERSON:
            self._rules.note_approved(write)
        changing = [step for step in steps if step.purpose is not Purpose.NAVIGATION]
        if fate is Fate.SENT and not changing and not (self._follows_a_person or self._is_bound):
            if not (steps or self._replay):
                self.late_writes.note_unheld(passage)
            self._rules.note_unprompted(write)
        for step in steps:
            step.add(passage)
            if step.from_the_filling and fate is Fate.SENT and not self._rules.is_harmless(write):
                self.release_filling(step)
        if fate is Fate.SENT:
            # If calls await one promise, the page corrects whose write this was only when they answer.
            for step in (each for each in self._steps if each not in steps and not each.has_no_yes):
                step.add(passage)
        if fate is Fate.HELD:
            self._held.append(passage)
        if self.on_write and not (write.keeps_alive or write.only_queries):
            self.on_write(passage)
        self.signal.fire()
        return passage

    async def _wait_for_answer(self, passage: Passage) -> None:
        # While a navigation is paused, the browser passes no message on to its page, so a form could not be shown.
        blocks_a_form = passage.write.carrier == "navigation" and any(step.is_filling for step in self._steps)
        seconds = timing.NEXT_EVENT if blocks_a_form else math.inf
        if not await self.signal.until(lambda: passage.fate is not Fate.HELD, seconds):
            self._settle([passage], Fate.DROPPED)

    def _settle(self, passages: Sequence[Passage], fate: Fate) -> None:
        for each in passages:
            if each.fate is Fate.HELD:
                each.fate = fate
                self._held.remove(each)
        self.signal.fire()


def _without_query(url: str) -> str:
    return re.split("[?#]", url, maxsplit=1)[0]
