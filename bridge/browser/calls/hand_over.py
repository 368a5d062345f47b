"""Having a person submit a form that the call has filled."""

from bridge.browser.calls.ledger import Filled
from bridge.browser.calls.line import Line
from bridge.core import asking, limits, uploads, wording
from bridge.core.outcomes import Refused
from bridge.core.questions import PageName
from bridge.waiting import remaining

# A form's own lookups may change it after a yes, and then the person is asked again. One that never settles is not.
_QUESTIONS = 4
_NOT_PRESSED = {"changed": wording.FORM_CHANGED, "moved": wording.MOVED, "disabled": wording.FORM_DISABLED}


async def hand_over(line: Line) -> Refused | None:
    """Returns once the form has been set going, the call is over or out of time, or with why the form was not sent."""
    ledger = line.ledger
    for _ in range(_QUESTIONS):
        await line.until(lambda: ledger.filled or ledger.form)
        if ledger.filled is None or ledger.form or line.is_over:
            return None
        filled, ledger.filled = ledger.filled, None
        refusal = await _consent(line, filled)
        if refusal is None and not (ledger.form or line.is_over):
            refusal = await _press(line, approved=not line.request.waived)
        if refusal:
            # A hand in the tab may have been quicker, and then the form is on its way whatever the answer was.
            await line.document.try_ask(remaining(line.deadline), "withdrawForm", line.request.id)
            return None if ledger.form else refusal
        if ledger.filled is None:
            return None
    return Refused(wording.FORM_CHANGED)


async def _consent(line: Line, filled: Filled) -> Refused | None:
    tab, tool, routes = line.tab, line.tool, line.tab.routes_of(line.document)
    if filled.invalid:
        return Refused(wording.form_rejected(filled.invalid))
    if filled.covered:
        return None
    page = PageName(filled.url, filled.title, tab.url if line.frame.parent else "")
    question = asking.submission(tool, [*uploads.shown(line.request.files).items(), *filled.values], page)
    if len(question.values) > limits.QUESTION_CHARACTERS:
        return Refused(wording.TOO_LONG_TO_ASK)

    def settled() -> bool:
        return line.ledger.form is not None or line.is_over or tab.routes_of(line.document) != routes

    while not settled():
        answer = await line.ask(question, lambda: settled() or tab.dialogs.untaken_question())
        line.restart_clock()
        if answer and not answer.yes:
            return Refused(asking.refusal(question, answer), "declined")
        if answer:
            await line.hear_of_routes()
            break
        await line.until(lambda: not tab.dialogs.untaken_question())
    return Refused(wording.MOVED) if tab.routes_of(line.document) != routes and not line.is_over else None


async def _press(line: Line, *, approved: bool) -> Refused | None:
    replies: list[str] = []
    line.ledger.acted = True  # From here on, a page that is lost may have sent it.
    line.post("submitForm", line.request.id, approved, then=replies.append)
    await line.until(lambda: replies or line.ledger.form)
    if replies and replies[0] != "pressed" and line.ledger.form is None:
        line.ledger.acted = False
    return Refused(_NOT_PRESSED[replies[0]]) if replies and replies[0] in _NOT_PRESSED else None
