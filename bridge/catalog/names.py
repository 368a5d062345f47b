"""The names under which tools are published."""

import hashlib
import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import count
from urllib.parse import urlsplit

from bridge.base import limits
from bridge.base.origins import site_of


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]


def safe(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def site_labels(urls: Sequence[str]) -> list[str]:
    """What each site's tool names start with: nothing for one site, else the least that tells them apart."""
    if len(urls) < 2:
        return [""] * len(urls)
    hosts = [(urlsplit(url).hostname or site_of(url)).removeprefix("www.") for url in urls]
    labels = []
    for url, host in zip(urls, hosts, strict=True):
        unique = hosts.count(host) == 1 and len(host) <= 20
        labels.append(safe(host) if unique else f"{safe(host)[:14]}_{digest(url)[:5]}")
    return labels


def labels_for(origin: str) -> Iterator[str]:
    """The labels that a site opened later can have, best first. None depends on which other sites are open."""
    name = safe(site_of(origin))
    if len(name) <= 20:
        yield name
    for n in count():
        yield f"{name[:14]}_{digest(origin + '/' * n)[:5]}"


class Namer:
    """Gives each tool a name that strict hosts accept, and never hands that name to a different tool later."""

    def __init__(self, max_length: int, reserved: Collection[str] = ()) -> None:
        self._max_length, self._reserved = max_length, reserved
        self._current: dict[Hashable, str] = {}
        self._owners: dict[str, tuple[str, str]] = {}

    def afresh(self) -> "Namer":
        """One that has given no name yet."""
        return Namer(self._max_length, self._reserved)

    def assign(self, tools: Mapping[Hashable, tuple[str, str]]) -> dict[Hashable, str]:
        """`tools` gives each tool's site label and own name, under a key that tells same-named tools apart."""
        names = {key: self._current[key] for key in tools if key in self._current}
        names = {key: name for key, name in names.items() if name not in self._reserved}
        taken = {*self._reserved, *names.values()}
        # A name that needs no change goes to its own tool first: `cart_add` before `cart.add`.
        for key in sorted((key for key in tools if key not in names), key=lambda k: safe(tools[k][1]) != tools[k][1]):
            owner = tools[key]
            name = next(n for n in self._candidates(*owner) if n not in taken and self._owners.get(n, owner) == owner)
            names[key], self._owners[name] = name, owner
            taken.add(name)
        if len(self._owners) > 2 * (limits.TOOLS + len(names)):
            self._owners = {name: tools[key] for key, name in names.items()}
        self._current = names
        return names

    def _candidates(self, label: str, name: str) -> Iterator[str]:
        plain = safe(f"{label}_{name}" if label else name)
        if len(plain) <= self._max_length:
            yield plain
        if safe(name) != name or len(plain) > self._max_length:
            yield f"{plain[: self._max_length - 7]}_{digest(name)}"
        for n in count(2):
            yield f"{plain[: self._max_length - len(str(n)) - 1]}_{n}"
