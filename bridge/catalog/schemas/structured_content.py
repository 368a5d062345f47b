"""`structuredContent`, which is all of a result that Claude Code, Codex and pydantic-ai show to their model."""

from collections.abc import Sequence
from contextlib import suppress

from bridge.base import values
from bridge.base.values import JsonObject

NOTES = "_tabbridge"
TEXT = "_tabbridge_text"
"""What the page's text blocks say besides its structured content."""


def without_our_keys(data: JsonObject) -> JsonObject:
    """`data` itself, unless the page has used a key of ours."""
    if NOTES not in data and TEXT not in data:
        return data

    def free(key: str) -> str:
        while key in data:
            key = f"page{key}"
        return key

    return {free(key) if key in (NOTES, TEXT) else key: each for key, each in data.items()}


def with_text(data: JsonObject, texts: Sequence[str]) -> JsonObject:
    more = [text for text in texts if text.strip() and not _repeats(text, data)]
    return data | {TEXT: "\n".join(more)} if more else data


def with_notes(data: JsonObject, notes: Sequence[str]) -> JsonObject:
    return data | {NOTES: list(notes)} if notes else data


def is_json_of(text: str, *data: object) -> bool:
    with suppress(ValueError):
        return values.loads(text) in data
    return False


def _repeats(text: str, data: JsonObject) -> bool:
    return text in data.values() or is_json_of(text, data, *data.values())
