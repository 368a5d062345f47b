"""The questions that wait for an operator at the console."""

import secrets
from dataclasses import dataclass, field, replace

from bridge.approvals.questions import Answer, Question
from bridge.base.waiting import Signal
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
        try:
            await self.signal.until(lambda: pending.answer)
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
