"""How a call's questions and its result get to the caller.

A call can outlast the request that began it: a host times out, a stream breaks, or a 2026-07-28 client leaves with a
question and comes back with the answer. So any number of requests can wait for one call, one after another.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import anyio

from bridge.approvals.questions import Answer, Question
from bridge.base.waiting import Signal, first

Elicit = Callable[[Question], Awaitable[Answer]]
"""Puts a question to the person at the host."""


class Delivery:
    def __init__(self, signal: Signal) -> None:
        self.collected = False
        """The result was handed to a request."""
        self.may_be_unread = False
        """The caller may have stopped waiting without saying so."""
        self.told_to_wait = False
        """The latest request was answered with "still waiting"."""
        self.broke_off: float | None = None
        """When the connection of a request broke. None again once a repeat of that request has been answered."""
        self.repeated = False
        """The caller has made the same call again, and gets this one's result for it."""
        self.reminded = False
        """A later result has told the caller how the call ended."""
        self._signal = signal
        self._requests: list[Elicit | None] = []
        self._awaited_since = 0.0
        self._breaks = 0

    @property
    def is_delivered(self) -> bool:
        return self.collected and not self.may_be_unread

    @property
    def is_awaited(self) -> bool:
        return bool(self._requests)

    @property
    def awaited_for(self) -> float:
        """How long the latest request has been open."""
        return anyio.current_time() - self._awaited_since if self._requests else 0.0

    @contextmanager
    def awaited(self, elicit: Elicit | None) -> Iterator[None]:
        """While a request waits for the call, questions for the host can go out with it."""
        self._requests.append(elicit)
        self._awaited_since, self.may_be_unread = anyio.current_time(), False
        self._signal.fire()
        try:
            yield
        finally:
            self._requests.remove(elicit)
            self._signal.fire()

    async def ask_host(self, question: Question) -> Answer:
        await self._signal.until(lambda: any(self._requests))
        elicit, breaks = next(filter(None, reversed(self._requests))), self._breaks

        async def again() -> Answer:
            """The question may have been lost with the connection."""
            await self._signal.until(lambda: self._breaks > breaks and elicit not in self._requests)
            return await self.ask_host(question)

        return await first(lambda: elicit(question), again)

    def break_off(self) -> None:
        self.broke_off, self._breaks = anyio.current_time(), self._breaks + 1
        self._signal.fire()

    def answer_request(self, *, with_result: bool) -> None:
        self.told_to_wait, self.collected = not with_result, self.collected or with_result
        self._signal.fire()
