"""The questions of `tabbridge teach`. A wrong answer is asked for again, and answers are kept for a second round."""

import re
import shlex
from collections.abc import Callable, Sequence
from typing import TypeVar

from bridge.approvals.readable import quoted
from bridge.base.errors import BridgeError
from bridge.base.values import shorten
from bridge.base.waiting import first
from bridge.cli import saved, terminal
from bridge.runtime.teaching import Teaching
from bridge.saved.recording import CannotSave
from bridge.saved.shown_job import ShownJob, Value
from bridge.saved.tool import SavedTool, check_name

T = TypeVar("T")

_NONE = "none"
_HOW_TO_CHOOSE = (
    f'Give numbers, as in 1 2. NAME=1 renames one, NAME:"some text" takes other text, and {_NONE} takes none.'
)


class _MoreSteps(Exception):
    pass


class Interview:
    def __init__(self, teaching: Teaching, name: str) -> None:
        self._teaching, self._name = teaching, name
        self._answers: dict[str, str] = {}

    async def run(self) -> SavedTool:
        """Raises BridgeError if the terminal goes."""
        while True:
            job = await self._watch()
            self._answers = {"Description": self._answers.get("Description", "")}
            try:
                while (tool := await self._round(job)) is None:
                    pass
            except _MoreSteps:
                continue
            return tool

    async def _watch(self) -> ShownJob:
        teaching = self._teaching
        while True:
            await teaching.open_window()
            print("Do the job in the window, and leave the window open.", flush=True)
            await first(lambda: self._line("Then press Enter here. "), teaching.window_closed)
            if (job := await teaching.review()).steps:
                return job
            print("No step has been recorded yet. Ctrl-C quits.")

    async def _round(self, job: ShownJob) -> SavedTool | None:
        terminal.show("\n".join(["", *job.notes, "You did this:", *(f"  {line}" for line in job.lines())]))
        print("To do more in the window, answer more.")
        without = await self._ask("Steps to leave out", _NONE, lambda said: _steps_in(said, len(job.steps)))
        values = job.values(without)
        typed = " ".join(str(number) for number, each in enumerate(values, 1) if each.was_entered)
        parameters = await self._choose("Which values change from call to call?", "Parameters", values, typed)
        shown = job.row_values()
        columns = await self._choose("Should it return rows like these?", "Columns", shown, "") if shown else {}
        print("\nA model chooses the tool by its description.")
        description = await self._ask("Description", self._name.replace("_", " ").capitalize() + ".", str)
        try:
            tool = job.tool(self._name, description, parameters, columns, without)
            terminal.show(f"\n{saved.in_words(tool)}")
            verb = "Replace the saved tool of that name" if self._teaching.would_replace(tool) else "Save it"
            while (said := (await self._line(f"{verb}? [y/n] ")).lower()) not in ("y", "yes", "n", "no"):
                pass
            if said.startswith("y"):
                await self._teaching.finish(tool)
                return tool
        except (CannotSave, BridgeError) as error:
            terminal.show(f"\nNot saved yet: {error}.")
        print("Once more, with your answers kept. Ctrl-C quits.")
        return None

    async def _choose(self, question: str, label: str, values: Sequence[Value], default: str) -> dict[str, str]:
        rows = [(str(n), each.name, quoted(shorten(each.text, 44)), each.source) for n, each in enumerate(values, 1)]
        print(f"\n{question}", terminal.table(("", "NAME", "VALUE", "FROM"), rows), _HOW_TO_CHOOSE, sep="\n")
        if self._answers.get(f"{label} offered") != str(rows):  # The numbers now mean other values.
            self._answers |= {label: "", f"{label} offered": str(rows)}
        return await self._ask(label, default or _NONE, lambda said: chosen_in(said, values))

    async def _ask(self, label: str, default: str, parse: Callable[[str], T]) -> T:
        default = self._answers.get(label) or default
        while True:
            said = await self._line(f"{label} [{default}]: ") or default
            if said.lower() == "more":
                raise _MoreSteps
            try:
                answer = parse(said)
            except ValueError as error:
                terminal.show(f"  {error}.")
            else:
                self._answers[label] = said
                return answer

    async def _line(self, prompt: str) -> str:
        said = await terminal.read_line(prompt)
        if not terminal.is_interactive():
            raise OSError("the terminal has gone")
        return said


def chosen_in(said: str, values: Sequence[Value]) -> dict[str, str]:
    """The names and examples that an answer chooses. Raises ValueError."""
    words = shlex.shlex(said, posix=True)
    words.whitespace, words.whitespace_split, words.quotes, words.escape, words.commenters = " \t,", True, '"', "", ""
    chosen: dict[str, str] = {}
    for word in [] if said.lower() == _NONE else list(words):
        name, sign, rest = found.groups() if (found := re.fullmatch(r"(.*?)([=:])(.*)", word)) else ("", "=", word)
        if sign == "=":
            value = next((each for each in values if each.name == word), None) or values[_number(rest, len(values)) - 1]
            name, rest = name or value.name, value.text
        if chosen.setdefault(check_name(name), rest) != rest:
            raise ValueError(f"Two values are called {name}")
    return chosen


def _steps_in(said: str, count: int) -> set[int]:
    numbers: set[int] = set()
    for word in [] if said.lower() == _NONE else said.replace(",", " ").split():
        start, _, end = word.partition("-")
        numbers.update(range(_number(start, count), _number(end or start, count) + 1))
    return numbers


def _number(word: str, count: int) -> int:
    if not (word.isdecimal() and len(word) < 6 and 1 <= int(word) <= count):
        raise ValueError(f"{quoted(word)} is not one of the numbers above")
    return int(word)
