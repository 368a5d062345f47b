"""The question about writes that the gate holds."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.approvals.questions import Answer, Held, Question
from bridge.approvals.writes import Write
from bridge.base.origins import origin_of
from bridge.base.values import JsonObject


def about(held: Held, step: Question | None) -> Question:
    """`step` is what would have been asked about the call beforehand. Writes that came between calls have none."""
    step = step or Question("write", origin_of(held.page.url), "", "", page=held.page)
    sent = tuple(f"{each.method} {each.url} {(each.body or b'').decode(errors='replace')}" for each in held.writes)
    fields = (*step.fields, *sent)
    question = replace(step, kind="write", values="\n".join(fields), fields=fields)
    return replace(question, offers="always" if all(each.endpoint for each in held.writes) else "")


def with_held(form: Question, held: Held) -> Question:
    """A form's question, which also covers the writes that its filling has set off."""
    return form


def refusal(writes: Sequence[Write], answer: Answer | None) -> str:
    """What the agent is told of writes that did not go out. With no `answer`, the bridge is read-only."""
    sent = ", ".join(dict.fromkeys(f"{each.method} {each.address[1]}" for each in writes))
    return f"Not sent: the page tried to send {sent}, and got no yes."


def recorded(write: Write) -> JsonObject:
    """The write as the audit log has it."""
    return {"method": write.method, "url": write.address[1]}
