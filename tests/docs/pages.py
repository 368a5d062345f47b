"""The manual's pages, and their code blocks."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """`marks` are what follows the language on the first line, such as `file=order.js`. Readers do not see them."""

    language: str
    marks: dict
    text: str


def blocks(page):
    return [
        Block(language, dict(mark.partition("=")[::2] for mark in shlex.split(marks)), text)
        for language, marks, text in FENCE.findall(page.read_text(encoding="utf-8"))
    ]


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))
