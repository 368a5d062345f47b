"""Printing what a page wrote, and asking the person at the keyboard."""

import os
import shutil
import sys
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, TextIO

from bridge.base.values import printable, shorten

if TYPE_CHECKING:
    from concurrent.futures import Future

    from bridge.approvals.questions import Answer, Question

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}

_typed: "Future[bytes] | None" = None
"""The pending read of stdin. It cannot be cancelled, so the next question reuses it rather than lose its answer."""


def styled(text: str, style: str) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if sys.stdout.isatty() and "NO_COLOR" not in os.environ else text


def show(text: str, stream: TextIO | None = None) -> None:
    """A pipe gets the page's text exactly. A terminal gets it with control characters made harmless."""
    stream = stream or sys.stdout
    print(printable(text) if stream.isatty() else text, file=stream, flush=True)


def one_line(text: str, width: int | None = None) -> str:
    return shorten(printable(" ".join(text.split())), width or shutil.get_terminal_size((120, 24)).columns)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    cells = [[one_line(cell, 200) for cell in row] for row in (header, *rows)]
    widths = [min(48, max(len(row[n]) for row in cells)) for n in range(len(header))]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in cells]
    if sys.stdout.isatty():
        lines = [shorten(line, shutil.get_terminal_size().columns) for line in lines]
    return "\n".join([styled(lines[0], "bold"), *lines[1:]])


def visiting(url: str) -> None:
    """Shows the progress of a crawl, but only on a terminal."""
    if sys.stderr.isatty():
        print(one_line(f"Visiting {url}"), file=sys.stderr, flush=True)


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


async def read_line(prompt: str) -> str:
    import asyncio
    from concurrent.futures import Future

    global _typed

    def read(into: Future[bytes]) -> None:
        # Not `input`: a thread left waiting in that holds a lock that the interpreter needs in order to exit.
        try:
            into.set_result(os.read(0, 4096))
        except OSError:
            into.set_result(b"")

    if _typed is None or _typed.done():
        _typed = Future()
        _typed.set_running_or_notify_cancel()
        threading.Thread(target=read, args=(_typed,), daemon=True).start()
    print(prompt, end="", file=sys.stderr, flush=True)
    try:
        return (await asyncio.wrap_future(_typed)).decode(errors="replace").strip()
    except asyncio.CancelledError:
        print(file=sys.stderr)
        raise


async def confirm(prompt: str) -> bool:
    return (await read_line(f"{prompt} [y/N] ")).lower() in ("y", "yes")


async def ask(question: "Question") -> "Answer":
    from bridge.approvals import phrasing
    from bridge.approvals.questions import Answer

    print(phrasing.in_full(question), file=sys.stderr)
    if question.kind == "prompt":
        text = await read_line("Your answer (nothing to cancel): ")
        return Answer(bool(text), "terminal", text)
    if not question.offers:
        return Answer(await confirm("Allow?"), "terminal")
    print(f"{question.offers}: {phrasing.offer(question)}", file=sys.stderr)
    said = (await read_line(f"Allow? [y/N/{question.offers}] ")).lower()
    yes = said in ("y", "yes", question.offers)
    return Answer(yes, "terminal", always=said == "always", browse=said == "browse")
