"""An entry of `allow_writes`: `METHOD [ORIGIN]PATH [OPERATION]`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from bridge.base import origins, url_credentials

_EXAMPLES = "write METHOD PATH, as in 'POST /api/report' or 'POST https://api.example.com/graphql TrackView'"
_ADDRESS = re.compile(r"(?P<origin>https?://[^/@]+)?(?P<path>/(?!/).*)", re.IGNORECASE)


@dataclass(frozen=True)
class WriteRule:
    method: str
    origin: str
    """Empty for the page's own."""
    path: str
    operation: str
    """Empty for requests that name none, so that allowing a path never allows a whole GraphQL API by accident."""


@lru_cache(1024)
def parse(text: str) -> WriteRule:
    """Raises ValueError."""
    words = text.split()
    shown = repr(" ".join(map(url_credentials.masked, words)))
    if any(re.match(r"websocket$|wss?://", word, re.IGNORECASE) for word in words[:2]):
        raise ValueError(f"{shown} names a socket, which cannot be allowed: its messages can do anything")
    if len(words) not in (2, 3) or not re.fullmatch(r"[A-Za-z-]+|\*", words[0]):
        raise ValueError(f"{shown} is not a request: {_EXAMPLES}")
    if not (address := _ADDRESS.fullmatch(words[1])):
        raise ValueError(f"{shown} has no path that starts with /: {_EXAMPLES}")
    if re.search("[?#]", address["path"]):
        raise ValueError(f"{shown} has a query or a fragment, and requests are told apart by their path: leave it out")
    origin = origins.parse_origin(address["origin"]) if address["origin"] else ""
    path = urlsplit(origins.normalize(f"http://host{address['path']}")).path  # As the browser will spell it.
    return WriteRule(words[0].upper(), origin, path, "".join(words[2:]))


def check(text: str) -> str:
    parse(text)
    return text
