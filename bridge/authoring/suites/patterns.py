"""Generating texts that are likely to match a JavaScript regular expression. The caller must check each."""

import random
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import regress

from bridge.authoring.suites.constraints import split_flags

_ATTEMPTS = 200
_LONGEST = 100_000
_TOKEN = re.compile(
    r"(?P<open>\((?:\?(?:<?[=!]|<[^>]*>|[a-z-]*:))?)"
    r"|(?P<count>[*+?]|\{\d{1,9}(?:,\d{0,9})?\})\??"
    r"|(?P<edge>[$^]|\\[bB])"
    r"|(?P<back>\\[1-9]\d?|\\k<[^>]*>)"
    r"|(?P<set>\.|\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|.))"
    r"|(?P<plain>.)",
    re.DOTALL,
)
_USUAL = string.ascii_letters + "1234567890 " + string.punctuation + "\n\t\r"


def samples(pattern: str) -> Iterator[str]:
    """Yields samples, the simplest first and in the same order each time."""
    source, flags = split_flags(pattern)
    tokens = [(each.lastgroup or "", each[each.lastgroup or 0]) for each in _TOKEN.finditer(source)]
    for attempt in range(_ATTEMPTS):
        with suppress(OverflowError, RecursionError):
            yield _Writer(tokens, flags, random.Random(attempt) if attempt else None).choice()


class _Writer:
    def __init__(self, tokens: list[tuple[str, str]], flags: str, chance: random.Random | None) -> None:
        self._left, self._flags, self._chance = tokens[::-1], flags, chance
        self._captured: dict[str, str] = {}
        self._groups = 0

    def choice(self) -> str:
        """Reads up to the end of the group, and gives one of its alternatives."""
        branches = [""]
        while self._left and (token := self._left.pop()) != ("plain", ")"):
            if token == ("plain", "|"):
                branches.append("")
            else:
                branches[-1] += self._repeated(*token, after_text=bool(branches[-1]))
        return self._chance.choice(branches) if self._chance else branches[0]

    def _repeated(self, kind: str, text: str, *, after_text: bool) -> str:
        once = self._group(text) if kind == "open" else self._atom(kind, text)
        if not self._left or self._left[-1][0] != "count":
            return once
        count = self._left.pop()[1]
        low, comma, high = {"*": "0,", "+": "1,", "?": "0,1"}.get(count, count[1:-1]).partition(",")
        least = int(low)
        most = max(least, int(high)) if high else least + 12 if comma else least
        if least * max(len(once), 1) > _LONGEST:
            raise OverflowError
        if self._chance:
            times = self._chance.choice([least, self._chance.randint(least, min(most, least + 12))])
            return "".join(self._atom(kind, text) for _ in range(times)) if kind == "set" else once * times
        if text == "." and not least and most:  # "Bob.*Smith" stands for two words.
            return " " if after_text and self._left and self._left[-1][1] not in ("$", ")", "|") else ""
        return once * least

    def _group(self, opening: str) -> str:
        captures = opening == "(" or opening.endswith(">")
        self._groups += captures
        number, text = self._groups, self.choice()
        if captures:
            self._captured |= {f"\\{number}": text, f"\\k{opening[2:]}": text}
        if opening.endswith("!"):
            return ""
        # What a lookaround asks for may or may not be in the rest of the pattern too.
        return "" if opening.endswith("=") and self._chance and self._chance.random() < 0.5 else text

    def _atom(self, kind: str, text: str) -> str:
        if kind == "set":
            members = _members(text, self._flags)
            return self._chance.choice(members) if self._chance and members else members[:1]
        return self._captured.get(text, "") if kind == "back" else "" if kind == "edge" else text


@lru_cache(maxsize=1024)
def _members(atom: str, flags: str) -> str:
    """Some of the characters that a class or an escape stands for, by asking the engine."""
    try:
        regex = regress.Regex(atom, flags)
    except regress.RegressError:
        return ""
    if usual := "".join(each for each in _USUAL if regex.find(each)):
        return usual.strip("\n\t\r") or usual
    rest = "".join(map(chr, (*range(0xD800), *range(0xE000, 0x20000))))
    found = regex.find(rest)
    return rest.encode()[found.range()].decode() if found else ""
