"""The mark on the bridge's own notes, and keeping it out of everything else."""

import re
from typing import Any

MARK = "[tabbridge]"

# A model reads past case, spaces, invisible characters and letters of other alphabets that look the same.
_GAP = r"[\s\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]{0,20}"
_ALIKE = {
    "t": "\u0442\u03c4",
    "a": "\u0430\u03b1",
    "b": "\u0432\u03b2",
    "i": "\u0456\u03b9",
    "d": "\u0501",
    "e": "\u0435",
}
_NAME = _GAP.join(f"[{letter}{chr(ord(letter) + 0xFEE0)}{_ALIKE.get(letter, '')}]" for letter in "tabbridge")
_LIKE_THE_MARK = re.compile(rf"[\[\uff3b\u3010\u27e6]({_GAP}{_NAME}{_GAP})[\]\uff3d\u3011\u27e7]", re.IGNORECASE)


def note(text: str) -> str:
    """Marks a note. Its text may quote the page, so anything in it that looks like the mark is altered."""
    return f"{MARK} {defused(text)}"


def defused(text: str) -> str:
    """`text` with round brackets on anything that could pass for the mark."""
    if text.isascii() and "[" not in text:  # Spares most large results the search.
        return text
    return _LIKE_THE_MARK.sub(r"(\1)", text)


def defused_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {defused(key): defused_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return [defused_json(each) for each in value]
    return defused(value) if isinstance(value, str) else value
