"""How a question reads to a person, and what the agent is told of its answer."""

import re
import textwrap
from typing import Literal

from bridge.approvals import form_lines, readable, three_lines
from bridge.approvals.form_lines import FormValues
from bridge.approvals.questions import EXPIRED, WAIVER, Answer, PageName, Question
from bridge.approvals.three_lines import WIDTH
from bridge.base.note_mark import defused
from bridge.base.origins import origin_of
from bridge.base.secret_names import may_be_secret
from bridge.base.values import JsonObject, dumps, printable, shorten
from bridge.catalog.tools import PageTool

_SHORTEST_SUBJECT, _SHORTEST_PATH = 12, 12


def approval(tool: PageTool, given: JsonObject, held: FormValues, page: PageName) -> Question:
    """`held` is what a form holds besides the call's own values."""
    values = (each for key, value in given.items() for each in readable.leaves(value, (key,)))
    lines = [f"{readable.name(readable.dotted(path))}: {readable.value(value)}" for path, value in values]
    return _about_a_tool("approval", tool, (*lines, *form_lines.lines(held)), held, page)


def submission(tool: PageTool, values: FormValues, page: PageName) -> Question:
    return _about_a_tool("form", tool, form_lines.lines(values), values, page)


def _about_a_tool(
    kind: Literal["approval", "form"], tool: PageTool, fields: tuple[str, ...], form: FormValues, page: PageName
) -> Question:
    name = tool.name.removeprefix("form_") if tool.source == "form" else tool.name
    return Question(
        kind,
        tool.origin,
        tool.name,
        # We describe an ordinary form ourselves, from the same heading, row and buttons.
        "" if tool.source == "form" else tool.description,
        page=page,
        action="Run" if tool.kind == "script" else "Submit the form",
        subject=readable.label(tool.title) or name.replace("_", " "),
        fields=fields,
        secret_names=form_lines.secret_names(form),
    )


def opening(url: str) -> Question:
    text = "The agent can then read its pages and use its tools, with your sign-in."
    return Question("site", origin_of(url), "", text, fields=(url,), offers="always")


def offer(question: Question) -> str:
    """What a person can add to a yes, as a box or a button says it."""
    if question.offers == "browse":
        return "On this site, ask only before something is sent"
    if question.offers == "always":
        return "Always allow this site" if question.kind == "site" else "Always allow this request, with any values"
    return ""


def wants_a_secret(question: Question) -> bool:
    return question.kind == "prompt" and may_be_secret(question.text)


def headline(question: Question) -> str:
    if question.kind in ("approval", "form"):
        return f"{_step(question)} on {_page(question)}?"
    return heading(question)


def heading(question: Question) -> str:
    """The headline, for where the page is shown beside it."""
    if question.kind in ("approval", "form"):
        return f"{_step(question)}?"
    if question.kind == "write":
        return f"{_step(question)}{_sending(question)}"
    if question.kind == "site":
        return f"Let the agent open {question.origin}?"
    return f"{question.origin} asks:"


def _step(question: Question, width: int = 400) -> str:
    """What the agent does. Only the page's name for the thing is cut to fit."""
    if not question.subject:
        return question.action or "Between the agent's steps"
    room = max(width - len(question.action) - 1, _SHORTEST_SUBJECT)
    return f"{question.action} {readable.cut(readable.quoted(question.subject), room)}"


def _sending(question: Question) -> str:
    first, *others = question.goes_to
    more = f" and {len(others)} more" if others else ""
    return printable(f": let {'it' if question.action else 'the page'} send to {_host(first)}{more}?")


def _host(origin: str) -> str:
    return origin.removeprefix("https://")


def _page(question: Question) -> str:
    """The address comes first, since the page writes its own title."""
    if (page := question.page) is None:
        return question.origin
    url = without_user(page.url) if origin_of(page.url) == question.origin else question.origin
    titled = f" ({readable.quoted(shorten(title, 100))})" if (title := readable.label(page.title)) else ""
    framed = f", in a frame of {shorten(without_user(page.framed_by), 300)}" if page.framed_by else ""
    return f"{printable(shorten(url, 300))}{titled}{printable(framed)}"


def without_user(url: str) -> str:
    return re.sub(r"^(\w+://)[^/]*@", r"\1", url)


def in_full(question: Question) -> str:
    """The page's words are quoted on one line, so that they cannot pass for the bridge's or for the values."""
    if question.kind in ("confirm", "prompt"):
        return defused(f"{headline(question)}\n\n{printable(question.text)}")
    return defused("\n\n".join(filter(None, [headline(question), question.values, footnote(question)])))


def footnote(question: Question) -> str:
    """What goes under the values."""
    if question.kind == "site":
        return question.text
    if question.kind == "write":
        return f"The page is {_page(question)}"
    described = readable.label(question.text)
    return f"The page describes it as {readable.quoted(shorten(described, 500))}" if described else ""


def for_a_host(question: Question) -> str:
    """Its first three lines hold all that a yes covers, or say how much of that they leave out."""
    head = headline(question)
    if question.kind == "site":
        return defused(f"{head}\n{question.text}\n{question.values}")
    if question.kind in ("confirm", "prompt"):
        text = printable(question.text)
        lines = [part for line in text.splitlines() for part in textwrap.wrap(line, WIDTH)]
        if len(lines) <= 2 and all(readable.fits(line, WIDTH) for line in lines):
            return defused("\n".join([head, *lines]))
        return defused(f"{head}\n{lines[0]}\n{three_lines.more(max(len(lines) - 1, 1), question.also_in)}\n\n{text}")
    notes = [footnote(question)]
    if not readable.fits(head, WIDTH):
        head = _short_headline(question)
        notes += [f"The page is {_page(question)}"] if question.kind != "write" else []
        if question.subject and (subject := readable.quoted(shorten(question.subject, 400))) not in head:
            notes.append(f"Its full name is {subject}")
    lines, rest = three_lines.fitted(question.fields, question.also_in)
    blocks = ([head, *lines], [*rest, *question.details], filter(None, notes))
    return defused("\n\n".join(filter(None, map("\n".join, blocks))))


def _short_headline(question: Question) -> str:
    """The title gives way first, then the middle of the path, then the end of the thing's name. The host never does."""
    if question.kind == "write":
        return _step(question, WIDTH - len(_sending(question))) + _sending(question)
    page, origin = question.page or PageName("", ""), question.origin
    path = printable(without_user(page.url).removeprefix(origin)) if origin_of(page.url) == origin else ""
    where, framed = printable(f" on {_host(origin)}"), ", in a frame" * bool(page.framed_by)
    room = WIDTH - readable.columns(where) - len(framed) - 1
    step = _step(question, room - min(len(path), _SHORTEST_PATH))
    if len(path) > (room := room - readable.columns(step)):
        path = f"{path[: room // 3]}…{path[room // 3 + 1 - room :]}" if room > 4 else ""
    title, room = readable.label(page.title), room - len(path) - 3
    titled = f" ({readable.cut(readable.quoted(title), room)})" if title and room > 8 else ""
    return f"{step}{where}{path}{framed}{titled}?"


def waits_for(question: Question) -> str:
    if question.kind == "approval":
        return f"a person to approve {question.tool}"
    if question.kind == "form":
        return f"a person to submit the form {question.tool}"
    if question.kind == "write":
        return f"a person to let the page send to {', '.join(question.goes_to)}"
    if question.kind == "site":
        return f"a person to allow opening {question.origin}"
    return f"a person to answer {dumps(shorten(question.text, 200))}"


def why_not_run(question: Question, answer: Answer) -> str:
    verb = {"form": "submitting", "site": "opening"}.get(question.kind, "running")
    asked = f"{verb} {question.tool or question.origin}"
    if answer == EXPIRED:
        return f"nobody approved {asked} in time. Ask the person before you try again."
    if not answer.why_none:
        return f"the person declined {asked}. Do not try again unless they ask."
    if question.kind == "site":
        return f"{asked} needs a person's approval. {answer.why_none}, or allow it with --allow-origin."
    shown = shorten(f"{heading(question)}\n{question.values}".strip(), 2000)
    return f"{asked} on {question.origin} needs a person's approval.\n{shown}\n{answer.why_none}, or {WAIVER}."
