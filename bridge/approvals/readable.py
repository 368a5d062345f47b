"""A page's text and values, for someone who does not program: on one line, in quotes, and with no escapes."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from bridge.base.values import dumps, shorten

Path = tuple[str | int, ...]
"""The keys, and the places in lists from 1, that lead to a value."""

_DOUBLE_QUOTES = re.compile("[\"\u201c-\u201f\u2033\u2036\u02ba\u02dd\u02ee\u3003\u301d-\u301f\uff02]|['\u2019]{2}")
_WITHOUT_BRACKETS = str.maketrans("«»《》≪≫", "\u2039\u203a" * 3)
_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
# A long gap could push what follows to a line of its own. Braille and Hangul have blanks that do not count as spaces.
_GAP = re.compile(r"[\s\u2800\u3164\uffa0\u115f\u1160]+")
# Persian, Indic scripts and emoji are spelled with these.
_JOINERS = "\u200c\u200d"
_ONE_WORD = re.compile(r"[\w.\[\]-]+")


def quoted(text: str) -> str:
    """Nothing in `text` can end the quotes. A character that would hide or reverse text shows as U+FFFD."""
    line = _GAP.sub(" ", _LINE_BREAK.sub("↵", text))
    line = "".join(each if each.isprintable() or each in _JOINERS else "\ufffd" for each in line)
    return f"«{line.translate(_WITHOUT_BRACKETS)}»" if _DOUBLE_QUOTES.search(line) else f'"{line}"'


def label(text: str) -> str:
    """The words of a label, a row or a title, without the glyphs of icon fonts."""
    kept = (each for each in text if unicodedata.category(each) not in ("Co", "Cf") or each in _JOINERS)
    return " ".join("".join(kept).split())


def name(text: str) -> str:
    """Only a single word goes without quotes, since several could read as the bridge's own."""
    text = shorten(label(text), 200)
    is_plain = _ONE_WORD.fullmatch(text) and not (_GAP.search(text) or _DOUBLE_QUOTES.search(text))
    return text if is_plain else quoted(text)


def value(given: Any) -> str:
    if isinstance(given, str):
        return quoted(given)
    if isinstance(given, bool):
        return "yes" if given else "no"
    return dumps(given) if isinstance(given, int | float) else "nothing"


def leaves(given: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every value inside objects and lists, in order. An empty one counts as a value."""
    waiting = [(path, given)]
    while waiting:
        path, each = waiting.pop()
        if each and isinstance(each, dict | list):
            inside = each.items() if isinstance(each, dict) else enumerate(each, 1)
            waiting += reversed([((*path, key), item) for key, item in inside])
        else:
            yield path, each


def dotted(path: Path) -> str:
    return ".".join(map(str, path))


def columns(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def fits(text: str, width: int) -> bool:
    return len(text) <= width and columns(text) <= width


def cut(line: str, width: int) -> str:
    """The start of a line that has quoted parts. If it ends inside one, that is closed."""
    if fits(line, width):
        return line
    start = line[: max(width - 2, 1)]
    while len(start) > 1 and columns(start) > width - 2:
        start = start[:-1]
    unclosed = re.sub(r'^(?:"[^"]*"|«[^»]*»|[^"«])*', "", start)
    return start + "…" + {'"': '"', "«": "»"}.get(unclosed[:1], "")
