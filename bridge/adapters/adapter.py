"""An adapter: the operator's script that gives a site tools, and where its userscript header lets it run."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import PurePath

from bridge.base import origins

_BLOCK = re.compile(r"^[ \t]*//\s*==UserScript==(.*?)(?://\s*==/UserScript==|\Z)", re.DOTALL | re.MULTILINE)
_LEADING_COMMENTS = re.compile(r"(?:\s*(?://.*|/\*[\s\S]*?\*/))*")
_KEY = re.compile(r"[\s/*]*@([\w-]+)[ \t]*(\S*)")
_MATCH = re.compile(r"(\*|https?|http\*|file)://(\*|(?:\*\.)?[^/*:]*|\[[^\]]+\])(?::(\d+|\*))?(/.*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Adapter:
    path: PurePath
    source: str
    origins: frozenset[str] | None = None
    """The origins that the config gives the adapter to. None means every allowed origin."""
    includes: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    """Both are regular expressions that Python and JavaScript read alike."""
    waits_for_dom: bool = False
    in_frames: bool = True

    @classmethod
    def parse(cls, path: PurePath, text: str, given_to: frozenset[str] | None = None) -> "Adapter":
        """Raises ValueError, with the line, for a header that makes no sense."""
        source = re.sub(r"\A#!", "//", text)
        block = _BLOCK.search(source)
        header = block or _LEADING_COMMENTS.match(source)
        assert header
        keys: dict[str, list[str]] = defaultdict(list)
        for number, line in enumerate(header[0].split("\n"), source.count("\n", 0, header.start()) + 1):
            if found := _KEY.match(line):
                try:
                    keys[found[1]].append(_READERS.get(found[1], str)(found[2]))
                except (ValueError, re.error) as error:
                    raise ValueError(f"line {number}: @{found[1]} {found[2]}: {error}") from None
        return cls(
            path,
            source,
            given_to,
            includes=(*keys["match"], *keys["include"]),
            excludes=(*keys["exclude-match"], *keys["exclude"]),
            waits_for_dom=keys["run-at"] != ["document-start"] and bool(block or keys["run-at"]),
            in_frames=not keys["noframes"],
        )

    @cached_property
    def slot(self) -> str:
        """Identifies the file in a page, which must not learn its path."""
        return _digest(ascii(str(self.path)))

    @cached_property
    def version(self) -> str:
        return _digest(self.slot + self.source)

    def is_for(self, url: str) -> bool:
        """Whether it runs at `url`, if that is on an allowed origin."""
        if self.origins is not None and not origins.matches(origins.origin_of(url), self.origins):
            return False
        included, excluded = (
            any(re.search(pattern, url.partition("#")[0]) for pattern in patterns)
            for patterns in (self.includes, self.excludes)
        )
        return (included or not self.includes) and not excluded


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _glob(text: str) -> str:
    return ".*".join(map(re.escape, text.split("*")))


def _match_pattern(text: str) -> str:
    if text == "<all_urls>":
        return ""
    if not (found := _MATCH.fullmatch(text)):
        raise ValueError("that is not a match pattern; write one like https://*.example.com/*")
    scheme, host, port, path = found[1].lower(), found[2].lower(), found[3], found[4] or "/*"
    name = "[^/]*" if host == "*" else ("([^/]+\\.)?" if "*" in host else "") + re.escape(host.removeprefix("*."))
    usual = (scheme, port) in (("http", "80"), ("https", "443"))
    ports = "(:\\d+)?" if port in (None, "*") else "" if usual else f":{port}"
    return f"^{'https?' if '*' in scheme else scheme}://{name}{ports}{_glob(path)}$"


def _include_rule(text: str) -> str:
    is_expression = len(text) > 2 and text[0] == text[-1] == "/"
    return re.compile(text[1:-1]).pattern if is_expression else f"^{_glob(text)}$"


_READERS = {
    "match": _match_pattern,
    "exclude-match": _match_pattern,
    "include": _include_rule,
    "exclude": _include_rule,
}
