"""Doing again what a guide shows. CONTRIBUTING.md describes the two kinds of transcript."""

import json
import re
import shlex
import textwrap

import anyio

from tests.support.host import over_stdio, run, text
from tests.support.terminal import in_a_terminal

_ANSWERED = re.compile(r"^(Allow\? \[.*\] )(\w+)$", re.MULTILINE)
_ACTIONS = {"yes": "accept", "no": "decline"}


def fits(shown, actual):
    """`…` stands for any text, and a line of only `…` for any lines."""
    lines = [
        "(?:.*\n)*" if line.strip() == "…" else f"{re.escape(line)}\n".replace("…", ".*") for line in _lines(shown)
    ]
    return re.fullmatch("".join(lines), "".join(f"{line}\n" for line in _lines(actual))) is not None


def _lines(transcript):
    return [line.rstrip() for line in transcript.strip().splitlines()]


async def of_commands(shown, home):
    """Runs each `$ tabbridge` line. One whose output has an answered question is run on a terminal."""
    actual = ""
    for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", shown, re.MULTILINE):
        program, *words = shlex.split(command)
        assert program == "tabbridge"
        actual += f"$ {command}\n"
        if answers := _ANSWERED.findall(output):
            async with in_a_terminal(home, *words) as terminal:
                for prompt, answer in answers:
                    await terminal.answer(prompt, answer)
                actual += await terminal.until_the_end()
        else:
            done = await anyio.to_thread.run_sync(run, home, *words)
            actual += done.stdout + done.stderr
    return actual


async def of_an_agent(shown, home, command):
    """Makes each `→` call through an MCP client. Each question gets the next `>` answer."""
    lines, answers = [], iter(re.findall(r"^> (\w+)$", shown, re.MULTILINE))

    def add(mark, message):
        lines.append(mark + textwrap.indent(message, "  ")[1:])

    async def person(question):
        answer = next(answers, "no")
        add("?", question)
        add(">", answer)
        return _ACTIONS.get(answer, answer)

    async with over_stdio(home, *shlex.split(command), person=True) as host:
        host.answer = person
        for call in re.findall(r"^→ (.*(?:\n  .*)*)", shown, re.MULTILINE):
            lines.append(f"→ {call}")
            name, arguments = call.split(" ", 1)
            add("←", text(await host.call(name, json.loads(arguments))))
    return "\n".join(lines) + "\n"
