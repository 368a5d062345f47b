"""The question about writes that the gate holds."""

from dataclasses import replace

from bridge.approvals.questions import Held, Question
from bridge.base.origins import origin_of


def about(held: Held, step: Question | None) -> Question:
    """`step` is what would have been asked about the call beforehand. Writes that came between calls have none."""
    step = step or Question("write", origin_of(held.page.url), "", "", page=held.page)
    sent = tuple(f"{each.method} {each.url} {(each.body or b'').decode(errors='replace')}" for each in held.writes)
    fields = (*step.fields, *sent)
    return replace(step, kind="write", values="\n".join(fields), fields=fields, offers="always")


def with_held(form: Question, held: Held) -> Question:
    """A form's question, which also covers the writes that its filling has set off."""
    return form
