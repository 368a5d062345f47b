"""Which step set off a write, if it was not the page's own polling."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from urllib.parse import unquote_plus

from bridge.approvals.writes import Write
from bridge.browser import timing
from bridge.browser.network.transit import Passage

# A shorter value could be part of any request.
_TELLING = 3


@dataclass(frozen=True)
class Tracked:
    """A request as the page's tracker told of it. That comes in order with the steps, and the gate's news does not."""

    address: tuple[str, str]
    at: float
    step: int
    is_own: bool


def senders(
    passages: Sequence[Passage],
    tracked: Sequence[Tracked],
    began: Sequence[float],
    loads: Sequence[float],
    typed: Collection[str],
) -> list[tuple[int, Passage]]:
    """The job's writes, each with the number of its step. `began` has each step's time, and `loads` each document's."""
    by_itself = Counter(each.address for each in tracked if each.is_own)
    unmatched: dict[tuple[str, str], list[Tracked]] = {}
    for each in tracked:
        unmatched.setdefault(each.address, []).append(each)
    found = []
    for passage in passages:
        write, at = passage.write, passage.came_at
        alike = [each for each in unmatched.get(write.address, ()) if abs(each.at - at) < timing.CATCH_UP]
        told = min(alike, key=lambda each: abs(each.at - at), default=None)
        step = told.step if told else max(0, sum(each <= at + timing.HELD_TOGETHER for each in began) - 1)
        if told:
            unmatched[write.address].remove(told)
        if told and not told.is_own:
            is_the_jobs = True
        elif passage.is_the_pages_own or by_itself[write.address] > 1:
            is_the_jobs = False
        else:  # What a page sends once as it loads, it will send on every run.
            is_the_jobs = not told or any(0 <= at - each < timing.AFTER_A_PERSON for each in loads)
        if is_the_jobs or _carries(write, typed):
            found.append((step, passage))
    return found


def _carries(write: Write, typed: Collection[str]) -> bool:
    """An autosave may run on a timer of the page's own."""
    body = (write.body or b"").decode(errors="replace")
    return any(text in body or text in unquote_plus(body) for text in typed if len(text) >= _TELLING)
