"""The question about writes that the gate holds, what the agent is told of a no, and what the audit log keeps."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from bridge.approvals import readable
from bridge.approvals.questions import EXPIRED, Answer, Held, Question, Secret
from bridge.approvals.write_values import LONGEST_TEXT, Known, Value, content_of, hidden, without_secrets
from bridge.approvals.writes import Write
from bridge.base.origins import origin_of
from bridge.base.redaction import HIDDEN, redact
from bridge.base.values import JsonObject, shorten

_MOST_VALUES, _MOST_NAMED, _MOST_RECORDED = 100, 5, 50
_LONGEST_TYPED, _MOST_REPEATED = 2000, 5


def about(held: Held, step: Question | None) -> Question:
    """`step` is what would have been asked about the call beforehand. Writes that came between calls have none."""
    step = step or Question("write", origin_of(held.page.url), "", "", page=held.page)
    known, goes_to = known_of(held, step.secret_names), tuple(dict.fromkeys(each.origin for each in held.writes))
    sent = list(_requests(held.writes, known, goes_to[0]))
    typed = [_typed(control, text) for control, text in held.typed]
    # What was typed may be in the request in a form that nobody can read, and then it must be in sight too.
    unseen = [_typed(control, text) for control, text in held.typed if not _is_among(text, sent)]
    # The step's own values stand in for a body that the browser does not show.
    given = step.fields if any(each.body is None for each in held.writes) and not known.secrets else ()
    again = ["this was declined before"] if held.was_declined else []
    return replace(
        step,
        kind="write",
        text="",
        fields=(*again, *dict.fromkeys([*step.context, *given]), *sent, *unseen),
        details=tuple(line for line in typed if line not in unseen),
        goes_to=goes_to,
        offers="always" if all(each.endpoint for each in held.writes) else "",
    )


def with_held(form: Question, held: Held) -> Question:
    """A form's question, which also covers the writes that its filling has set off."""
    sent = _requests(held.writes, known_of(held, form.secret_names), form.origin, "filling it in also sends")
    return replace(form, fields=(*form.fields, *sent))


def known_of(held: Held, secret_names: Collection[str] = ()) -> Known:
    typed = [text for _, text in held.typed]
    secrets = [each.text for each in typed if isinstance(each, Secret)]
    return Known(secret_names, secrets, [each for each in typed if isinstance(each, str)])


def _requests(writes: Sequence[Write], known: Known, origin: str, lead: str = "request") -> Iterator[str]:
    said: dict[str, set[str]] = {}
    for write in writes:
        address = _address(write, known).removeprefix(origin if write.origin == origin else "")
        yield (heading := f"{lead} {_method(write)} {address}")
        content, most = content_of(write), max(_MOST_VALUES // len(writes), 1)
        # A page may send a whole document, in which the agent's change is what a person looks for.
        ordered = sorted(content.values, key=lambda each: not _was_typed(each, known))
        lines = sorted((_line(each, known) for each in ordered[:most]), key=lambda line: line.endswith("(secret)"))
        # A page that saves its whole state does so again after each change.
        same = said.get(heading, set()).intersection(lines)
        same, said[heading] = same if len(same) > _MOST_REPEATED else set(), set(lines)
        yield from (line for line in lines if line not in same)
        if same:
            yield f"and {len(same):,} values as in the request before it to that address"
        if ordered[most:]:
            yield f"and {len(ordered) - most:,} more values that are not shown"
        if content.unread:
            yield f"with {content.unread}"


def _was_typed(each: Value, known: Known) -> bool:
    text = str(each.value)
    return any(typed == text or (len(typed) > 3 and typed in text) for typed in known.typed)


def _line(each: Value, known: Known) -> str:
    name = readable.name(without_secrets(readable.dotted(each.path), known)) if each.path else "content"
    if each.is_file:
        return f"{name}: the file {readable.quoted(shorten(each.value, 200))} ({each.size:,} bytes)"
    if (shown := hidden(each, known)) == HIDDEN:
        return f"{name}: (secret)"
    is_cut = isinstance(each.value, str) and len(each.value) > LONGEST_TEXT - 2
    return f"{name}: {readable.value(shown)}" + (f" ({len(each.value):,} characters in all)" if is_cut else "")


def _typed(control: str, text: str | Secret) -> str:
    what = "a secret" if isinstance(text, Secret) else readable.quoted(shorten(text, _LONGEST_TYPED))
    return f"the agent entered {what} in {readable.quoted(shorten(readable.label(control), 100))}"


def _is_among(text: str | Secret, lines: Sequence[str]) -> bool:
    if isinstance(text, Secret):
        return any(line.endswith("(secret)") for line in lines)
    return any(line.endswith((f": {readable.quoted(text)}", f": {text}")) for line in lines)


def _method(write: Write) -> str:
    return "message to" if write.carrier == "socket" else shorten(write.method, 20)


def _address(write: Write, known: Known) -> str:
    """Without the user, the query, and whatever in the path looks like a token."""
    parts = urlsplit(write.url)
    segments = (each.partition(";")[0] for each in parts.path.split("/")[:50])
    path = "/".join(each if each.isdecimal() else without_secrets(each, known) for each in segments)
    return shorten(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}", 500)


def refusal(writes: Sequence[Write], answer: Answer | None) -> str:
    """What the agent is told of writes that did not go out."""
    return f"Not sent: {why_not_sent(writes, answer)}"


def why_not_sent(writes: Sequence[Write], answer: Answer | None) -> str:
    """With no `answer`, the bridge is read-only."""
    named = list(dict.fromkeys(f"{_method(each)} {_address(each, Known())}" for each in writes))
    sent = ", ".join(named[:_MOST_NAMED]) + (f" and {len(named) - _MOST_NAMED} more" if named[_MOST_NAMED:] else "")
    if answer is None:
        why = f"the site is read-only here, and the page tried to send {sent}. The operator can drop --read-only"
        why += f"{_way_to_allow(writes)}."
    elif answer == EXPIRED:
        why = f"nobody approved {sent} in time. Ask the person before you try again."
    elif answer.why_none:
        why = f"{sent} needs a person's approval. {answer.why_none}{_way_to_allow(writes)}."
    else:
        why = f"the person declined {sent}. Do not try again unless they ask."
    return f"{why} The page may still show the change as if it were saved."


def _way_to_allow(writes: Sequence[Write]) -> str:
    endpoint = writes[0].endpoint if writes else None
    if endpoint is None:
        return ""
    entry = f"{endpoint.method} {_address(writes[0], Known())} {endpoint.operation}".strip()
    # The page wrote it, and an operator may paste it into a shell.
    is_plain = re.fullmatch(r"\w+ [\w:/.%@~-]+( [\w./-]{1,100})?", entry, re.ASCII)
    return f", or allow that request with --allow-write{f' {entry!r}' if is_plain else ''}"


def recorded(write: Write, known: Known) -> JsonObject:
    """The write as the audit log has it. That hides more than a question does, since it is kept."""
    content, known = content_of(write), replace(known, typed=())
    sent: dict[str, list[object]] = {}
    for each in content.values[:_MOST_RECORDED]:
        name = without_secrets(readable.dotted(each.path), known) or "content"
        sent.setdefault(name, []).append(hidden(each, known))
    row: JsonObject = {"method": write.method, "url": _address(write, known)}
    if write.endpoint and write.endpoint.operation:
        row["operation"] = shorten(write.endpoint.operation, 200)
    if sent:
        row["sent"] = redact({name: these[0] if len(these) == 1 else these for name, these in sent.items()})
    if left_out := content.unread or (f"{len(rest):,} values" if (rest := content.values[_MOST_RECORDED:]) else ""):
        row["left_out"] = left_out
    return row
