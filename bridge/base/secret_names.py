"""Whether a name, a label or a prompt stands for a secret, by the `[secret]` lists of `words.toml`.

A field's type, its `autocomplete` and a schema's marks come first. These words are for the many sites that mark
nothing. The page's `secret-names.js` reads the lists in the same way.
"""

import re
import unicodedata
from functools import cache, lru_cache

from bridge.base.words import WORDS

_LONGEST = 2000
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# A run of Latin letters is a word even where no space sets it off, as in "pin2" and "PINコード".
_WORD = re.compile(r"[a-z]+|[0-9]+|[^\W_a-z0-9]+")
_WITHOUT_STROKES = str.maketrans("\N{LATIN SMALL LETTER DOTLESS I}ł", "il")
_ONE_TIME_CODE = re.compile(r"(?=.*[0-9])[A-Za-z0-9 -]{4,12}")


def is_secret_name(name: str) -> bool:
    words = _telling_words(name[:_LONGEST])
    return bool(_pattern("parts").search(words) or _pattern("words").search(words))


def may_be_secret(name: str, value: object = None) -> bool:
    """Also true of names such as "key", for where hiding too much costs little. A `value` of None is not known."""
    words = _telling_words(name[:_LONGEST])
    if is_secret_name(name) or _pattern("doubtful").search(words):
        return True
    return bool(_pattern("codes").search(words) and (value is None or _ONE_TIME_CODE.fullmatch(str(value))))


@lru_cache(maxsize=1024)
def _telling_words(name: str) -> str:
    return _pattern("harmless").sub("-", _words(name))


def _words(text: str) -> str:
    plain = "".join(each for each in unicodedata.normalize("NFKD", text) if unicodedata.category(each)[0] != "M")
    return " ".join(_WORD.findall(_WORD_BREAK.sub(" ", plain).lower().translate(_WITHOUT_STROKES)))


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    phrases = "|".join(
        r"(?: \S+){0,3} ".join(_words(piece).replace(" ", " ?") for piece in phrase.split("*"))
        for phrase in WORDS["secret"][kind]
    )
    return re.compile(phrases if kind == "parts" else rf"(?<!\S)(?:{phrases})(?!\S)")
