"""What a site publishes about its tools at `/.well-known/webmcp`. Provisional: no format is specified.

Published files agree on a list of `tools`, each a name or an object. Whatever else is in one is passed over.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

from bridge.base import limits, values
from bridge.base.note_mark import defused
from bridge.base.origins import normalize, origin_of
from bridge.catalog.schemas.input import Schema
from bridge.catalog.tools import PageTool

PATHS = ("/.well-known/webmcp", "/.well-known/webmcp.json")

_ITEMS = 1_000
_PAGES_OF_A_TOOL = 20
_NAME = re.compile(r"[A-Za-z0-9_.-]{1,128}")
_PATTERN = re.compile(r"[*{\[<]|/:")


@dataclass(frozen=True)
class Hint:
    tool: PageTool
    """It has no annotations: those are the live page's to give."""
    pages: tuple[str, ...]


@dataclass(frozen=True)
class Manifest:
    url: str
    hints: dict[str, Hint] = field(default_factory=dict)
    pages: tuple[str, ...] = ()
    fault: str = ""
    """Why it, or some of it, is not read."""


def parse(url: str, text: str) -> Manifest | None:
    """None for what is not meant as one, such as the page that a single-page app gives for every path."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    if len(text.encode()) > limits.MANIFEST_BYTES:
        return Manifest(url, fault=f"It is larger than {limits.MANIFEST_BYTES:,} bytes")
    try:
        content = values.loads(text)
    except ValueError as error:
        return Manifest(url, fault=f"It is not JSON: {error}")
    root = content if isinstance(content, dict) else {"tools": content}
    listed = [(each, _pages(url, each)) for each in _items(root.get("tools"), "name")]
    pages: list[str] = []
    for page in _items(root.get("pages"), "path"):
        pages += (own := _pages(url, page))
        listed += [(each, own) for each in _items(page.get("tools"), "name")]
    if not listed and not pages:
        return Manifest(url, fault="It has no list of tools") if "tools" in root else None
    hints: dict[str, Hint] = {}
    room, left_out = limits.REMEMBERED_CHARACTERS, 0
    for described, where in listed[: limits.TOOLS]:
        pages += where
        tool = _tool(described, origin_of(url))
        if tool and (known := hints.get(tool.name)):
            hints[tool.name] = Hint(known.tool, (*known.pages, *where)[:_PAGES_OF_A_TOOL])
        elif tool and len(hints) < limits.REMEMBERED_TOOLS and (room := room - _size(tool)) >= 0:
            hints[tool.name] = Hint(tool, where)
        else:
            left_out += 1
    fault = f"{left_out} of its tools have no valid name, or are past a limit" if left_out else ""
    return Manifest(url, hints, tuple(dict.fromkeys(pages)), fault)


def _items(listed: Any, key: str) -> Iterator[dict[str, Any]]:
    """From a list of names or objects, or from an object that has them by name."""
    if isinstance(listed, dict):
        listed = [{key: name} | (each if isinstance(each, dict) else {}) for name, each in listed.items()]
    for each in listed[:_ITEMS] if isinstance(listed, list) else ():
        yield each if isinstance(each, dict) else {key: each}


def _pages(url: str, described: dict[str, Any]) -> tuple[str, ...]:
    # Beside a method, a path is an HTTP endpoint's and no page's.
    keys = ("page", "pages") if {"method", "endpoint"} & described.keys() else ("page", "pages", "path", "url")
    pages = []
    for given in (described.get(key) for key in keys):
        for each in given[:_PAGES_OF_A_TOOL] if isinstance(given, list) else [given]:
            if isinstance(each, str) and 0 < len(each) <= 2000 and not _PATTERN.search(each):
                with suppress(ValueError):
                    pages.append(normalize(urljoin(f"{origin_of(url)}/", each)))
    return tuple(page for page in pages if page.startswith(f"{origin_of(url)}/"))


def _tool(described: dict[str, Any], origin: str) -> PageTool | None:
    name, description = described.get("name"), described.get("description")
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        return None
    schemas = (described.get(key) for key in ("inputSchema", "input_schema", "parameters"))
    schema = next((each for each in schemas if isinstance(each, dict) and "properties" in each), None)
    if values.deeper_than(limits.SCHEMA_DEPTH, schema) or len(text := values.dumps(schema)) > limits.SCHEMA_CHARACTERS:
        return None
    said = defused(description[: limits.DESCRIPTION_CHARACTERS]) if isinstance(description, str) else ""
    tool = PageTool(name, said, origin, declared_schema=text)
    return tool if isinstance(tool.schema, Schema) else None


def _size(tool: PageTool) -> int:
    return len(tool.description) + len(tool.declared_schema or "")
