"""The elements of an accessibility snapshot."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from bridge.base.redaction import HIDDEN
from bridge.base.values import JsonObject, dumps, shorten, well_formed

_STATES = ("checked", "disabled", "expanded", "active", "invalid", "level", "pressed", "required", "selected", "cursor")
_PROPERTIES = ("url", "placeholder")
# A secret this short could be part of any word.
_SHORT = 4


@dataclass(frozen=True)
class Element:
    """What a reference stands for."""

    ref: str
    """Playwright's own."""
    role: str
    name: str
    page: str
    """The tab's URL at the time."""

    def __str__(self) -> str:
        return f"{self.role} {dumps(shorten(self.name, 200))}" if self.name else self.role


@dataclass
class Node:
    role: str
    name: str = ""
    text: str = ""
    ref: str = ""
    marks: tuple[str, ...] = ()
    children: list["Node"] = field(default_factory=list)

    @classmethod
    def parse(cls, given: JsonObject | str) -> "Node":
        if isinstance(given, str):
            return cls("text", text=well_formed(given))
        states = [key if given[key] is True else f"{key}={given[key]}" for key in _STATES if given.get(key)]
        properties = [f"{key}={dumps(shorten(well_formed(given[key]), 500))}" for key in _PROPERTIES if given.get(key)]
        name, text = well_formed(given.get("name", "")), well_formed(given.get("text", ""))
        children = [cls.parse(each) for each in given.get("children", ())]
        return cls(given["role"], name, text, given.get("ref", ""), (*states, *properties), children)


def without_secrets(node: Node, secrets: Collection[str]) -> Node:
    """A field's value is its text, and also a part of the name of a cell or a label that holds it."""
    if not secrets:
        return node
    name, text = node.name, node.text
    for secret in sorted(filter(None, map(_plain, secrets)), key=len, reverse=True):
        pattern = re.escape(secret) if len(secret) >= _SHORT else rf"(?<!\S){re.escape(secret)}(?!\S)"
        name = re.sub(pattern, HIDDEN, _plain(name))
        text = HIDDEN if _plain(text) == secret else text
    return replace(node, name=name, text=text, children=[without_secrets(each, secrets) for each in node.children])


def _plain(text: str) -> str:
    """As Playwright writes it."""
    return " ".join(re.sub("[\u200b\u00ad]", "", text).replace("\ufeff", " ").split())
