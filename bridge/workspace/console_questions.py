"""The questions that wait for an operator at the console."""

import secrets
from dataclasses import dataclass, field, replace

import anyio

from bridge.approvals.questions import Answer, Question
from bridge.base.waiting import Signal, first
from bridge.browser import TabHandle

_ANSWERS_KEPT = 100


@dataclass(eq=False)
class Pending:
    principal: str
    client: str
    question: Question
    tab: TabHandle | None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    answer: Answer | None = None
    revision: int = 0
    """How often `question` has been replaced, as a person corrected its form."""

    def takes(self, answer: Answer) -> bool:
        """A yes is to the values that the operator has read."""
        return not answer.yes or (answer.revision == self.revision and not self.question.obstacle)


class Approvals:
    def __init__(self) -> None:
        self.pending: dict[str, Pending] = {}
        self.answered: dict[str, Answer] = {}
        """The latest answers, for a console that missed the reply to its own."""
        self.signal = Signal()

    async def ask(self, principal: str, client: str, question: Question, tab: TabHandle | None) -> Answer:
        pending = Pending(principal, client, question, tab)
        self.pending[pending.id] = pending
        self.signal.fire()

        async def revise() -> None:
            while question.revised:
                revision = await question.revised()
                pending.question, pending.revision = revision, pending.revision + 1
                self.signal.fire()
            await anyio.sleep_forever()

        try:
            await first(lambda: self.signal.until(lambda: pending.answer), revise)
        finally:
            self.pending.pop(pending.id, None)
            self.signal.fire()
        assert pending.answer is not None
        return pending.answer

    def answer(self, question_id: str, answer: Answer) -> bool:
        """False if the question has been answered or withdrawn."""
        if pending := self.pending.pop(question_id, None):
            answer = answer.limited_to(pending.question)
            pending.answer, self.answered[question_id] = answer, replace(answer, text="")
            if len(self.answered) > _ANSWERS_KEPT:
                del self.answered[next(iter(self.answered))]
            self.signal.fire()
        return pending is not None
