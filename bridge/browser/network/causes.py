"""Which of a site's calls a write may come from, when several are under way and one's yes must not cover another's.

The browser does not say, but the page's tracker reports the writes that it has seen each call start. Its word can only
narrow a write down to one of the calls under way. Without it, the write counts as that of them all.
"""

from collections import Counter
from collections.abc import Sequence

import anyio

from bridge.approvals.gate import Clearance
from bridge.approvals.writes import Write
from bridge.browser import timing
from bridge.browser.network.step import Purpose, Step


def weakest_clearance(steps: Sequence[Step]) -> Clearance:
    return min((Clearance.NONE if step.is_filling else step.clearance for step in steps), default=Clearance.NONE)


def are_alike(steps: Sequence[Step]) -> bool:
    """Whether it makes no difference which of them a write comes from."""
    weakest = weakest_clearance(steps)
    is_cleared = weakest is not Clearance.NONE
    return len(steps) < 2 or (is_cleared and all(s.clearance is weakest and not s.awaits_press for s in steps))


class Causes:
    def __init__(self) -> None:
        self._undecided: Counter[str] = Counter()
        """How many writes to each address are waiting for the page's word."""

    async def narrow_down(self, write: Write, steps: Sequence[Step]) -> Sequence[Step]:
        """The one step that has claimed every write now going to that address, or else all that could have made it."""
        address, came_at = write.address[1], anyio.current_time()
        self._undecided[address] += 1
        for step in steps:
            step.undecided_writes += 1
        try:
            await anyio.sleep(timing.NEXT_EVENT)
            claims = {step: step.claims_to(address, since=came_at - timing.CATCH_UP) for step in steps}
            claiming = [step for step in steps if claims[step]]
            if len(claiming) == 1 and claims[claiming[0]] >= self._undecided[address]:
                claiming[0].use_claims(address, 1)
                return claiming
            for step in claiming:  # They are not left for the next write, which may be the one that nobody claimed.
                step.use_claims(address, claims[step])
            return [step for step in steps if claims[step] or step.purpose is not Purpose.READ] or steps
        finally:
            self._undecided -= Counter([address])
            for step in steps:
                step.undecided_writes -= 1
