"""Which links a crawl leaves alone. It has no sign-in, so this only adds caution on a site that needs none."""

import re
import unicodedata
from enum import StrEnum
from urllib.parse import unquote_plus, urlsplit

from bridge.base.words import WORDS
from bridge.browser import Link


class Skip(StrEnum):
    DELETES = "may delete"
    ACTS = "may change something"
    NOFOLLOW = "marked nofollow"
    DOWNLOAD = "not a page"
    ELSEWHERE = "on another origin"
    SIGN_IN = "needs a sign-in"


def _plain(text: str) -> str:
    """Lower-case words with one space between them, and no accents."""
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return re.sub(r"[\W_]+", " ", "".join(c for c in letters if not unicodedata.combining(c)))


def _any_of(kind: str) -> re.Pattern[str]:
    whole = "|".join(map(_plain, WORDS["crawl"][kind]))
    return re.compile("|".join([rf"(?<![^\W\d])(?:{whole})(?![^\W\d])", *map(_plain, WORDS["crawl"][f"{kind}_parts"])]))


_DELETES, _ACTS = _any_of("deletes"), _any_of("acts")
# A link that carries an anti-forgery token is one that changes something.
_CSRF_TOKEN = re.compile(r"[?&;][^=&]*(csrf|xsrf|nonce|sesskey|token|_method)[^=&]*=", re.IGNORECASE)
_SCRIPTED = re.compile(r"(data-)?((turbo-)?confirm|hx-(delete|post|put|patch|confirm))|data-remote|wire:confirm")
_FILE = re.compile(
    r"\.(pdf|zip|t?gz|bz2|xz|7z|rar|tar|dmg|exe|msi|pkg|deb|rpm|apk|iso|csv|tsv|xlsx?|docx?|pptx?|od[tsp]|rtf|epub|ics"
    r"|vcf|txt|xml|json|rss|atom|css|png|jpe?g|gif|webp|avif|svg|ico|mp[34]|m4a|mov|avi|webm|wav|ogg|woff2?)$",
    re.IGNORECASE,
)


def of_url(url: str) -> Skip | None:
    """Why the URL alone is a reason to skip the link, if it is."""
    parts = urlsplit(url)
    words = _plain(unquote_plus(f"{parts.path} {parts.query} {parts.fragment}"))
    if _DELETES.search(words):
        return Skip.DELETES
    if _ACTS.search(words) or _CSRF_TOKEN.search(url):
        return Skip.ACTS
    return Skip.DOWNLOAD if _FILE.search(parts.path) else None


def of_link(link: Link) -> Skip | None:
    if link.method.lower() not in ("", "get") or any(map(_SCRIPTED.fullmatch, link.attributes)):
        # A script sends something else than a GET, so the address may well be an ordinary page's too.
        return Skip.ACTS
    if _DELETES.search(_plain(f"{link.words} {link.styles}")):
        return Skip.DELETES
    if reason := of_url(link.url):
        return reason
    if "download" in link.attributes:
        return Skip.DOWNLOAD
    if _ACTS.search(_plain(link.words)):
        return Skip.ACTS
    return Skip.NOFOLLOW if "nofollow" in link.rel.lower().split() else None
