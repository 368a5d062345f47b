"""Which of a site's calls a write may come from, when several are under way and one's yes must not cover another's.

The browser does not say, but the page's tracker reports the writes that it has seen each call start. Its word can only
narrow a write down to one of the calls under way. Without it, the write counts as that of them all.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

import anyio

from bridge.approvals.gate import Clearance
from bridge.approvals.writes import Write
from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.network.step import Purpose, Step


def weakest_clearance(steps: Sequence[Step]) -> Clearance:
    return min((Clearance.NONE if step.has_no_yes else step.clearance for step in steps), default=Clearance.NONE)


def are_alike(steps: Sequence[Step]) -> bool:
    """Whether it makes no difference which of them a write comes from."""
    weakest = weakest_clearance(steps)
    is_cleared = weakest is not Clearance.NONE
    return len(steps) < 2 or (is_cleared and all(s.clearance is weakest and not s.awaits_press for s in steps))


class Causes:
    def __init__(self) -> None:
        self.undecided: Counter[str] = Counter()
        """How many writes to each address are waiting for the page's word."""
        self._claimed = Signal()
        self._last_declined: tuple[float, Step] | None = None

    def note_claim(self, step: Step, address: str) -> None:
        step.claim(address)
        self._claimed.fire()

    def note_start(self, step: Step) -> None:
        """A form that has just had its no may still have an autosave to come, which this call's yes is not for."""
        if self._last_declined and anyio.current_time() - self._last_declined[0] > timing.LATE_AUTOSAVE:
            self._last_declined = None
        if self._last_declined and not step.has_no_yes:
            step.ended_beside.append(self._last_declined[1])

    def note_new_document(self, tab: Hashable) -> None:
        """The timers of a declined form's page have ended with it."""
        if self._last_declined and self._last_declined[1].tab is tab:
            self._last_declined = None

    def note_end(self, step: Step, others: Sequence[Step]) -> None:
        if step.purpose in (Purpose.ACT, Purpose.FORM) and step.has_no_yes:
            for other in others:
                other.ended_beside.append(step)
        if step.is_filling:
            self._last_declined = anyio.current_time(), step

    async def narrow_down(self, write: Write, steps: Sequence[Step], *, is_routine: bool) -> Sequence[Step]:
        """The one step that has claimed every write now going to that address, or else all that could have made it.

        `is_routine` is for a write that the gate knows to be the page's polling, or to change nothing.
        """
        address, came_at = write.address[1], anyio.current_time()

        def claims_of(step: Step) -> int:
            return step.claims_to(address, since=came_at - timing.CATCH_UP)

        def is_polling(step: Step) -> bool:
            return is_routine or write.address in step.polls

        def could_have_made_it(step: Step) -> bool:
            return step.has_no_yes or not (step.purpose is Purpose.READ or is_polling(step))

        # A call waits only for its first write to an address, or polling that it has started would never let it end.
        waiting = [s for s in steps if not (is_polling(s) or any(p.write.address == write.address for p in s.passages))]
        self.undecided[address] += 1
        for step in waiting:
            step.undecided_writes += 1
        try:
            await self._claimed.until(lambda: any(map(claims_of, steps)), timing.NEXT_EVENT)
            await anyio.sleep(timing.HELD_TOGETHER)  # The claim may be for a write that is right behind this one.
            claims = {step: claims_of(step) for step in steps}
            claiming = [step for step in steps if claims[step]]
            if len(claiming) == 1 and claims[claiming[0]] >= self.undecided[address]:
                claiming[0].use_claims(address, 1)
                return claiming
            for step in claiming:  # They are not left for the next write, which may be the one that nobody claimed.
                step.use_claims(address, claims[step])
            return [step for step in steps if claims[step] or could_have_made_it(step)] or steps
        finally:
            self.undecided -= Counter([address])
            for step in waiting:
                step.undecided_writes -= 1
