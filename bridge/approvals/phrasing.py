"""How a question reads to a person, and what the agent is told of its answer."""

import re
import textwrap
from collections.abc import Sequence
from unicodedata import east_asian_width

from bridge.approvals.questions import EXPIRED, WAIVER, Answer, PageName, Question
from bridge.base import limits
from bridge.base.note_mark import defused
from bridge.base.origins import origin_of
from bridge.base.secret_names import may_be_secret
from bridge.base.values import JsonObject, dumps, printable, shorten
from bridge.catalog.tools import PageTool

# Claude Code shows the headline of a question and two more lines. In a terminal of 80 columns it cuts each at 74.
_LINES, _WIDTH = 2, 74


def approval(tool: PageTool, given: JsonObject, held: Sequence[tuple[str, str]], page: PageName) -> Question:
    """`held` is what a form holds besides the call's own values."""
    rest = shorten("\n".join(_fields(held)), limits.QUESTION_CHARACTERS)
    whole = dumps(given, indent=2) + (f"\n\nThe form also holds:\n{rest}" if held else "")
    fields = _fields([*given.items(), *held])
    return Question("approval", tool.origin, tool.name, tool.description, whole, page=page, fields=fields)


def submission(tool: PageTool, values: Sequence[tuple[str, str]], page: PageName) -> Question:
    fields = _fields(values)
    return Question("form", tool.origin, tool.name, tool.description, "\n".join(fields), page=page, fields=fields)


def opening(url: str) -> Question:
    text = "The agent can then read its pages and use its tools, with your sign-in."
    return Question("site", origin_of(url), "", text, url, offers="always")


def offer(question: Question) -> str:
    """What a person can add to a yes, as a box or a button says it."""
    if question.offers == "browse":
        return "On this site, ask only before something is sent"
    if question.offers == "always":
        return "Always allow this site" if question.kind == "site" else "Always allow this request, with any values"
    return ""


def _fields(values: Sequence[tuple[str, object]]) -> tuple[str, ...]:
    return tuple(f"{dumps(name)}: {dumps(value)}" for name, value in values)


def wants_a_secret(question: Question) -> bool:
    return question.kind == "prompt" and may_be_secret(question.text)


def headline(question: Question) -> str:
    if question.kind == "approval":
        return f"Run {question.tool} on {_page(question)}?"
    if question.kind == "form":
        return f"Submit {question.tool} on {_page(question)}?"
    if question.kind == "site":
        return f"Let the agent open {question.origin}?"
    return f"{question.origin} asks:"


def _page(question: Question) -> str:
    """The address comes first, since the page writes its own title."""
    if (page := question.page) is None:
        return question.origin
    url = without_user(page.url) if origin_of(page.url) == question.origin else question.origin
    titled = f" ({dumps(shorten(page.title, 100))})" if page.title else ""
    framed = f", in a frame of {shorten(without_user(page.framed_by), 300)}" if page.framed_by else ""
    return printable(f"{shorten(url, 300)}{titled}{framed}")


def without_user(url: str) -> str:
    return re.sub(r"^(\w+://)[^/]*@", r"\1", url)


def in_full(question: Question) -> str:
    """The page's words are quoted on one line, so that they cannot pass for the bridge's or for the values."""
    if question.kind in ("confirm", "prompt"):
        return defused(f"{headline(question)}\n\n{printable(question.text)}")
    about = question.text if question.kind == "site" else _described(question)
    return defused(f"{headline(question)}\n\n{printable(question.values)}\n\n{about}")


def for_a_host(question: Question) -> str:
    """Its first three lines hold all that a yes covers, or say how much of that they leave out."""
    head = headline(question)
    if question.kind == "site":
        return defused(f"{head}\n{question.text}\n{question.values}")
    if question.kind in ("confirm", "prompt"):
        text = printable(question.text)
        lines = [part for line in text.splitlines() for part in textwrap.wrap(line, _WIDTH)]
        if len(lines) <= _LINES and all(_columns(line) <= _WIDTH for line in lines):
            return defused("\n".join([head, *lines]))
        return defused(f"{head}\n{lines[0]}\nThe rest is {_out_of_sight(question)}\n\n{text}")
    short = head if _columns(head) <= _WIDTH else _short_headline(question)
    end = [_described(question), *([head] if short != head else [])]
    fields = [printable(field) for field in question.fields]
    if len(lines := _packed(fields)) <= _LINES and all(_columns(line) <= _WIDTH for line in lines):
        return defused("\n".join([short, *(lines or ["No values."]), *end]))
    first = lines[0] if _columns(lines[0]) <= _WIDTH else ""
    hidden = len(fields) - sum(len(", ".join(fields[: n + 1])) <= len(first) for n in range(len(fields)))
    count = f"{hidden:,} of {len(fields):,} values {'is' if hidden == 1 else 'are'} {_out_of_sight(question)}"
    start = first or shorten(lines[0], _WIDTH - 1)
    return defused("\n".join([short, start, count, "", printable(question.values), "", *end]))


def _short_headline(question: Question) -> str:
    """The title gives way first, then the middle of the path. The tool and the host never do."""
    page, origin = question.page, question.origin
    lead = f"{'Run' if question.kind == 'approval' else 'Submit'} {question.tool} on {origin.removeprefix('https://')}"
    if page is None or origin_of(page.url) != origin:
        return printable(f"{lead}?")
    path, framed = without_user(page.url).removeprefix(origin), ", in a frame" * bool(page.framed_by)
    room = max(_WIDTH - len(lead) - len(framed) - 1, 12)
    if len(path) > room:
        path = f"{path[: room // 3]}…{path[room // 3 + 1 - room :]}"
    title = f" ({dumps(shorten(page.title, left))})" if page.title and (left := room - len(path) - 6) > 5 else ""
    return printable(f"{lead}{path}{framed}{title}?")


def _columns(text: str) -> int:
    return sum(1 + (east_asian_width(each) in "WF") for each in text[: _WIDTH + 1])


def _packed(fields: Sequence[str]) -> list[str]:
    lines: list[str] = []
    for field in fields:
        if lines and _columns(f"{lines[-1]}, {field}") <= _WIDTH:
            lines[-1] += f", {field}"
        else:
            lines.append(field)
    return lines


def _out_of_sight(question: Question) -> str:
    way_on = f"cancel to read in {question.also_in}" if question.also_in else "say no if that is cut off"
    return f"out of sight, below: {way_on}."


def _described(question: Question) -> str:
    return f"The page describes it as {printable(dumps(shorten(question.text, 500)))}"


def waits_for(question: Question) -> str:
    if question.kind == "approval":
        return f"a person to approve {question.tool}"
    if question.kind == "form":
        return f"a person to submit the form {question.tool}"
    if question.kind == "site":
        return f"a person to allow opening {question.origin}"
    return f"a person to answer {dumps(shorten(question.text, 200))}"


def refusal(question: Question, answer: Answer) -> str:
    verb = {"form": "submitting", "site": "opening"}.get(question.kind, "running")
    asked = f"{verb} {question.tool or question.origin}"
    if answer is EXPIRED:
        return f"Not run: nobody approved {asked} in time. Ask the person before you try again."
    if not answer.why_none:
        return f"Not run: the person declined {asked}. Do not try again unless they ask."
    if question.kind == "site":
        return f"Not run: {asked} needs a person's approval. {answer.why_none}, or allow it with --allow-origin."
    shown = shorten(question.values, 2000)
    return f"Not run: {asked} on {question.origin} needs a person's approval.\n{shown}\n{answer.why_none}, or {WAIVER}."
