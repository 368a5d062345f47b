"""The writes that a saved tool may send."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from bridge.approvals.writes import SOCKET, Endpoint

_LINE = re.compile(rf"([A-Z]+|{SOCKET}) +(https?://[^/ ]+)?(/\S*)(?: +(\S.*?))? *")


@dataclass(frozen=True)
class TaughtWrite:
    """A line such as `POST /api/entries/*/remove`, or `POST https://api.example.com/graphql AddEntry`."""

    endpoint: Endpoint
    """In its path, * stands for one segment."""

    @classmethod
    def parse(cls, line: str, origin: str) -> "TaughtWrite":
        """`origin` is the tool's. Raises ValueError."""
        if not (found := _LINE.fullmatch(line)):
            raise ValueError("write a method, a path and any operation, such as POST /api/entries/*/remove")
        return cls(Endpoint(found[2] or origin, found[1], found[3], found[4] or ""))

    def covers(self, sent: Endpoint) -> bool:
        own = self.endpoint
        is_alike = (own.origin, own.method, own.operation) == (sent.origin, sent.method, sent.operation)
        return is_alike and path_fits(own.path, sent.path or "/")


def line_for(sent: Endpoint, origin: str, examples: Collection[str] = ()) -> str:
    place = ("" if sent.origin == origin else sent.origin) + with_blanks(sent.path or "/", examples)
    return f"{sent.method} {place} {sent.operation}".strip()


def with_blanks(path: str, examples: Collection[str]) -> str:
    """A segment is a blank if it has a digit or a parameter's value, however the site spells that."""
    values = [words for each in examples for part in each.split("/") if (words := _words(part)).strip()]

    def is_blank(segment: str) -> bool:
        words = _words(unquote(segment))
        return any(map(str.isdigit, words)) or any(each in words for each in values)

    return "/".join("*" if is_blank(each) else each for each in path.split("/"))


def path_fits(pattern: str, path: str) -> bool:
    wanted, segments = pattern.split("/"), path.split("/")
    return len(wanted) == len(segments) and all(
        one == other or (one == "*" and other) for one, other in zip(wanted, segments, strict=True)
    )


def frame_pattern(url: str, origin: str, examples: Collection[str]) -> str:
    """How a file names the frame at `url`. Empty for the page itself, which has no such URL."""
    place, path = _frame_address(url, origin)
    return place + with_blanks(path, examples)


def frame_fits(pattern: str, url: str, origin: str) -> bool:
    return path_fits(pattern, "".join(_frame_address(url, origin)))


class Contract:
    """A write goes out as often as it was taught. One that typing sets off, or a socket's, has no such count."""

    def __init__(self, counted: Iterable[TaughtWrite], uncounted: Iterable[TaughtWrite]) -> None:
        self._counted, self._uncounted = list(counted), list(uncounted)

    def admits(self, write: Endpoint, earlier: Sequence[Endpoint]) -> bool:
        """`earlier` are those that have gone out during the call, and that the site has not refused."""
        if any(each.covers(write) for each in self._uncounted):
            return True
        taught = [each for each in self._counted if each.covers(write)]
        if write.method == SOCKET:
            return bool(taught)
        return len(taught) > sum(any(each.covers(sent) for each in taught) for sent in earlier)


def _frame_address(url: str, origin: str) -> tuple[str, str]:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        return (f"{parts.scheme}:" if url else ""), ""
    place = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return ("" if place == origin else place), parts.path


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "
