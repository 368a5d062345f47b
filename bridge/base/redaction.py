"""Removing secrets from arguments before they are logged."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import islice, repeat
from typing import Any
from urllib.parse import unquote

from bridge.base import values
from bridge.base.secret_names import may_be_secret

HIDDEN = "[redacted]"

_SECRET_VALUES = re.compile(
    r"eyJ[\w-]+\.[\w-]+\.[\w-]*|\bBearer\s+\S+|\b(?:\d[ -]?){12,18}\d\b|\b(?:sk|pk|gh[pousr]|xox[a-z])[-_][\w-]{16,}"
    # A card in its printed groups, whatever is between them. A dot after any digit would take in every long decimal.
    r"|(?<!\d)\d{4}(?P<gap>[\s.-]{1,3})(\d{4}(?P=gap)\d{4}(?P=gap)\d{4}((?P=gap)\d{3})?|\d{6}(?P=gap)\d{4,5})(?!\d)"
    r"|(?<=_)[2-6]\d{14,15}\b"
)
# The keys of a field that is given as {"name": "password", "value": …}.
_NAMING, _HOLDING = ("name", "key", "field", "id", "label", "type", "selector"), ("value", "values", "val", "text")
_ASSIGNED = re.compile(r"(?<![\w.%\[\]-])([\w.%\[\]-]+)=")
_ASSIGNED_VALUE = re.compile(r"[^&\n]*")
# Visa, Mastercard and Mir, American Express, Diners Club, and then JCB, Maestro, Discover, UnionPay and RuPay.
# None begins with 1, which today's timestamps do in any unit.
_CARD_RANGES = re.compile(r"4\d{12}(\d{3}){0,2}|2[2-7]\d{14}|3[47]\d{13}|3[0689]\d{12,17}|(35|5\d|6\d|8[12])\d{14,17}")

# A word, which goes on past spaces that are inside a URL's password.
_WORD = re.compile(r"(?:://[^\s:/@\[]*:(?!\d)[^@\n]{1,100}@|\S)+")
_BEFORE_AUTHORITY = re.compile(r"(?:https?|wss?):[/\\]+|(?P<not_web>://)|[/\\]{2}(?![/\\])", re.IGNORECASE)
_AUTHORITY = re.compile(r"[^/\\?#]*")
# As in user:password@host. Before an address, these few words are a scheme or a mail search's operator.
_BARE_LOGIN = re.compile(
    r"(?<!\S)(?!(?:mailto|e?mail|from|to|b?cc):)[\w.-]+:(?![/\\]|\d+[/?#])\S+@(?=\w)", re.IGNORECASE
)
_HOST = re.compile(r"(\[[^\]]*\]|[^:]*)(:\d*)?")
_FULL_HOST = re.compile(r"\w\.\w|^localhost\b|^\[", re.IGNORECASE)

# A word, or as much of it as is inside an HTML attribute.
_LINK = re.compile(r"""(?:(?!["']>)\S)+""")
_MARK = re.compile(r"[?#]")
_PARAMETER = re.compile(r"[?#][\w%$&/!][\w%$&/!.:+\[\]-]*=")
# As in reset?TOKEN. A capitalised word after the ? is a sentence that lacks its space, and a short # is a number.
_BARE_QUERY = re.compile(r"\?(?![A-Z][a-z]{0,11}(?![\w%-]))[\w%-]{2}|[\w/]#(?!\d+\b)[\w%-]{5}", re.ASCII)
# A query goes on past spaces for as long as another of its parameters follows.
_SPACED_QUERY = re.compile(r"[?#][\w%.\[\]-]+=[^\n?#]*&[\w%.\[\]-]+=")
_ADDRESS = re.compile(
    r"""(?<![\w#])/                            # /reset, ../reset, app://reset
      | \w\.[a-z]{2} | \w[:.]\d+/              # example.com, page.html, localhost:8000/, 10.0.0.1/
      | \w/(?=[\w/-]{0,100}(\?\w|\#[a-z]))     # docs/page#part, but not owner/repo#12
      | ^(?=\#!?/)                             # a route in a fragment
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PUNCTUATION = ".,;:!?#)]}>\"'`*"

_LONGEST_TEXT, _MOST_ITEMS, _DEEPEST = 500, 50, 6


def redact(value: Any, secrets: Collection[str] = (), depth: int = 0) -> Any:
    """Hides fields that the page marks as secret or whose name says so, and text shaped like a token or a card."""
    if isinstance(value, dict | list) and depth >= _DEEPEST:
        return "…"
    if isinstance(value, dict):
        held = _HOLDING if any(_names_a_secret(value.get(key), value.get("value"), secrets) for key in _NAMING) else ()
        return {
            values.shorten(_without_url_secrets(key), 100): (
                HIDDEN if key in held or _names_a_secret(key, each, secrets) else redact(each, secrets, depth + 1)
            )
            for key, each in islice(value.items(), _MOST_ITEMS)
        }
    if isinstance(value, list):
        if len(value) == 2 and depth > 1 and _names_a_secret(value[0], value[1], secrets):  # One of a list of pairs.
            value = [value[0], HIDDEN]
        return [redact(each, secrets, depth + 1) for each in value[:_MOST_ITEMS]]
    if isinstance(value, float) and not abs(value) < float("inf"):
        return str(value)
    if isinstance(value, int | float) and _is_card(abs(value)):
        return HIDDEN
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith(("{", "[")):
        try:
            return redact(values.loads(value), secrets, depth + 1)
        except ValueError:
            pass
    return redact_text(value, secrets)


def redact_text(text: str, secrets: Collection[str] = (), longest: int = _LONGEST_TEXT) -> str:
    text = _without_secret_fields(_without_url_secrets(text, longest), secrets)
    return values.shorten(_SECRET_VALUES.sub(HIDDEN, text), longest)


def secrets_in(value: Any, secrets: Collection[str] = ()) -> set[str]:
    """The texts and numbers that `redact` hides whole."""

    def hidden(whole: Any, shown: Any) -> Iterator[str]:
        if isinstance(whole, str) and isinstance(shown, dict | list):
            whole = values.loads(whole)
        if isinstance(whole, dict | list):
            parts = whole.values() if isinstance(whole, dict) else whole
            beside = shown.values() if isinstance(shown, dict) else shown if isinstance(shown, list) else repeat(shown)
            for pair in zip(parts, beside, strict=False):
                yield from hidden(*pair)
        elif shown == HIDDEN and type(whole) in (str, int, float) and whole != "":
            yield str(whole)

    return set(hidden(value, redact(value, secrets)))


def redact_url(text: str) -> str:
    """A value that is known to be a URL or a path, shortened, and without its userinfo, query and fragment."""
    url, end = _cut(re.sub(r"[\t\r\n]", "", text).strip())  # As a browser reads it.
    url = _without_userinfo(re.sub(r"^[^/\\?#]+@", "", url + end)).removesuffix(end)
    return values.shorten(_MARK.split(url, maxsplit=1)[0], _LONGEST_TEXT)


def _names_a_secret(name: object, held: object, secrets: Collection[str]) -> bool:
    return isinstance(name, str) and (name in secrets or may_be_secret(name[:100], held))


def _without_secret_fields(text: str, secrets: Collection[str]) -> str:
    """For `user=a&password=b`. A value may have spaces in it, so it runs to the next & or the end of the line."""
    kept, position = [], 0
    for field in _ASSIGNED.finditer(text):
        value = _ASSIGNED_VALUE.match(text, field.end())
        if value and field.start() >= position and _names_a_secret(unquote(field[1]), value[0], secrets):
            kept += [text[position : field.end()], HIDDEN]
            position = value.end()
    return "".join(kept) + text[position:]


def _is_card(number: float) -> bool:
    if not 10**12 <= number < 10**19 or number % 1 or not _CARD_RANGES.fullmatch(digits := str(int(number))):
        return False
    # A double, which is all that a JavaScript host has, rounds a long card's last digits and so spoils its checksum.
    if number > 2**53 and number in (float(number), Decimal(repr(float(number)))):
        return True
    return sum(sum(divmod(int(digit) * (1 + n % 2), 10)) for n, digit in enumerate(reversed(digits))) % 10 == 0


def _without_url_secrets(text: str, longest: int = _LONGEST_TEXT) -> str:
    """As much of `text` as could be shown, without the users, passwords, queries and fragments of the URLs in it."""
    text, end = _cut(text, longest)
    text = _WORD.sub(lambda word: _without_userinfo(word[0]), text + end).removesuffix(end)
    text = _SPACED_QUERY.sub(lambda query: re.sub(r"\s", "+", query[0]), text)
    return _LINK.sub(lambda word: _without_query(word[0]), _BARE_LOGIN.sub("", text))


def _cut(text: str, longest: int = _LONGEST_TEXT) -> tuple[str, str]:
    """Returns the start of `text`, and "@" if it was cut: the cut may fall in a password, before the real @."""
    return text[: 2 * longest], "@" if len(text) > 2 * longest else ""


def _without_userinfo(word: str) -> str:
    kept, position, last_at = [], 0, word.rfind("@")
    while (opening := _BEFORE_AUTHORITY.search(word, position)) and opening.end() <= last_at:
        kept.append(word[position : opening.end()])
        position = opening.end()
        authority = found[0] if (found := _AUTHORITY.match(word, position)) else ""
        if _ends_the_password(authority, is_web=not opening["not_web"]):
            position += authority.rfind("@") + 1
        elif _PARAMETER.search(word, position, last_at):
            # The last @ may end the password or be part of the query, so neither side of it is safe to keep.
            return "".join(kept) + HIDDEN
        else:
            position = last_at + 1
    return "".join(kept) + word[position:]


def _ends_the_password(authority: str, *, is_web: bool) -> bool:
    """People leave a password's / ? and # unescaped, and then it runs on past what a parser takes for the authority."""
    _, at, host = authority.rpartition("@")
    if ":" not in authority:
        return True
    # On the web, an @ further on is common: /@name, ?to=a@b.
    return is_web and bool(_HOST.fullmatch(host)) and (not at or bool(_FULL_HOST.search(host)))


def _without_query(word: str) -> str:
    """A ? or # is a URL's if an address comes before it or `name=` or a token follows. Otherwise it is prose."""
    body = word.rstrip(_PUNCTUATION)
    address = _ADDRESS.search(body)
    if not (_PARAMETER.search(body) or _BARE_QUERY.search(body) or (address and _MARK.search(body, address.end()))):
        return word
    return (_MARK.split(body, maxsplit=1)[0] or HIDDEN) + _MARK.sub("", word[len(body) :])
