"""A call's result as a person reads it: the page's own blocks, apart from the notes for agents."""

import json
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress

from bridge.base import note_mark, values
from bridge.base.values import JsonObject, shorten
from bridge.outcomes.results import Result

_MAX_BLOCKS = 20
_MAX_PARSED_LENGTH = 2_000_000
"""Longer JSON is shown as it came, since reading it would hold up the calls."""
_MAX_IMAGES_LENGTH = 16_000_000
"""Characters of base64, for all principals together."""


class Images:
    """The latest results' pictures, which a console fetches only when it shows one."""

    def __init__(self) -> None:
        self._kept: dict[str, str] = {}
        self._size = 0

    def keep(self, url: str) -> str:
        image_id = secrets.token_hex(8)
        if len(url) <= _MAX_IMAGES_LENGTH:
            self._kept[image_id] = url
            self._size += len(url)
        while self._size > _MAX_IMAGES_LENGTH:
            self.drop(next(iter(self._kept)))
        return image_id

    def drop(self, image_id: str) -> None:
        self._size -= len(self._kept.pop(image_id, ""))

    def get(self, image_id: str) -> str | None:
        """As a data URL."""
        return self._kept.get(image_id)


def shown(result: Result, length: int, keep: Callable[[str], str]) -> JsonObject:
    """`length` bounds the text of the blocks, and that of the notes."""
    remarks = (_text_of(block).removeprefix(note_mark.MARK).strip() for block in result.notes)
    return {"blocks": _blocks(result.own_content, length, keep), "notes": shorten("\n\n".join(remarks), length)}


def indented(text: str, length: int) -> str:
    """`text`, cut at `length`, and laid out if it is JSON."""
    if len(text) <= _MAX_PARSED_LENGTH and text.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return laid_out(values.loads(text), length)
    return shorten(text, length)


def laid_out(value: object, length: int) -> str:
    text = ""
    for piece in json.JSONEncoder(ensure_ascii=False, indent=2).iterencode(value):
        if len(text := text + piece) > length:
            break
    return shorten(text, length)


def _blocks(content: Iterable[JsonObject], length_left: int, keep: Callable[[str], str]) -> list[JsonObject]:
    blocks: list[JsonObject] = []
    for block in content:
        holder = block.get("resource", block)
        data, kind = holder.get("data", holder.get("blob")), holder.get("mimeType", "")
        is_image = data is not None and kind.startswith("image/")
        if len(blocks) == _MAX_BLOCKS:
            return [*blocks, {"text": "…"}]
        if is_image:
            blocks.append({"image": keep(f"data:{kind};base64,{data}")})
        elif length_left > 0:
            blocks.append({"text": (text := indented(_text_of(block), length_left))})
            length_left -= len(text)
    return blocks


def _text_of(block: JsonObject) -> str:
    holder = block.get("resource", block)
    if "text" in holder:
        return str(holder["text"])
    about = ", ".join(holder[key] for key in ("name", "mimeType", "uri") if holder.get(key))
    return f"{'Audio' if block['type'] == 'audio' else 'A file'}: {about}"
