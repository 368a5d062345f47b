"""Putting a site's held writes to a person."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import anyio

from bridge.approvals.gate import Clearance
from bridge.approvals.questions import Answer, Held, PageName, Person
from bridge.base.waiting import Signal, first
from bridge.browser import timing
from bridge.browser.network.gate import Gate
from bridge.browser.network.step import Step
from bridge.browser.network.transit import Fate, Passage


def held(gate: Gate, passages: Sequence[Passage], page: PageName) -> Held:
    """A page's second attempt at the same write is shown once."""
    writes = list(dict.fromkeys(each.write for each in passages))
    return Held(writes, page, list(gate.typed.values()), any(map(gate.was_declined, writes)))


@asynccontextmanager
async def asking_for(step: Step, gate: Gate, person: Person, page: Callable[[], PageName]) -> AsyncIterator[None]:
    """Meanwhile, a write of the step's that no yes covers gets its question. A yes covers the rest of the step."""
    signal, is_over = Signal(), False

    async def ask_when_needed() -> None:
        while await signal.until(lambda: is_over or step.unanswered) and not is_over:
            if step.no:
                gate.note_answer(step.unanswered, yes=False)
                gate.refuse(step.unanswered)
                continue
            step.is_asking = True
            try:
                await anyio.sleep(timing.HELD_TOGETHER)
                if passages := await gate.still_waiting(step.unanswered):
                    await ask(passages)
            finally:
                step.is_asking = False
                gate.signal.fire()

    async def ask(passages: list[Passage]) -> None:
        step.shown = passages
        answer = await _answer(gate, passages, person, page())
        if answer and answer.yes:
            gate.note_answer(passages, yes=True)
            gate.clear(step, Clearance.PERSON)
        elif answer:
            step.no = answer
            gate.note_answer([*passages, *step.held], yes=False)
            gate.refuse([*passages, *step.held])

    if not gate.is_watching:
        yield
        return
    failure: Exception | None = None
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(ask_when_needed)
        gate.signal.followers.add(signal)
        try:
            yield
        except Exception as error:  # The task group would wrap it, and callers expect `Superseded` as it is.
            failure = error
        finally:
            gate.signal.followers.remove(signal)
        # The task is cancelled only if it must be: that keeps the call's result in memory until garbage is collected.
        is_over = True
        signal.fire()
        if step.is_asking:
            tasks.cancel_scope.cancel()
    if failure:
        raise failure


async def ask_between_calls(gate: Gate, person: Person, page: PageName) -> tuple[Held, Answer] | None:
    """For the writes that came while no call was under way. A yes covers those that were shown, and no others."""
    if not (passages := await gate.still_waiting(gate.waiting)):
        return None
    shown = held(gate, passages, page)
    if (answer := await _answer(gate, passages, person, page)) is None:
        return None
    if answer.yes:
        gate.typed.clear()
        gate.note_answer(passages, yes=True)
        gate.send(sent := [each for each in gate.waiting if each.write in shown.writes])
        await gate.signal.until(lambda: all(each.ending for each in sent), timing.WORK)
    else:
        gate.note_answer([*passages, *gate.waiting], yes=False)
        gate.refuse([*passages, *gate.waiting])
    return shown, answer


async def _answer(gate: Gate, passages: Sequence[Passage], person: Person, page: PageName) -> Answer | None:
    """None if the writes were dealt with otherwise, as by a person in the page or by another question."""

    async def moot() -> Answer | None:
        await gate.signal.until(lambda: all(each.fate is not Fate.HELD for each in passages))
        return None

    return await first(lambda: person.ask_about_writes(held(gate, passages, page)), moot)
