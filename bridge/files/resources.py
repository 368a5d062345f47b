"""What one principal's calls have left for it to read: downloads, and results that were too large to send."""

import base64
import re
import secrets
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import anyio

from bridge.base import limits
from bridge.base.note_mark import defused
from bridge.base.values import JsonObject
from bridge.base.waiting import Signal
from bridge.files.resource_content import KeptResult, SavedFile, Stored
from bridge.outcomes.types import Download

READ_TOOL = "webmcp_read_resource"

_ADDRESS = re.compile(r"(?P<uri>[^?]*)(\?offset=(?P<offset>[0-9]{1,15}))?")
# Of a part's bytes, these go to its addresses, its note and the envelope.
_AROUND_A_PART, _SMALLEST_PART = 900, 48
_UNTOLD = 10


class Reader(Protocol):
    """A caller, as far as the size of its messages goes."""

    @property
    def result_bytes(self) -> int | None: ...
    def bytes_of(self, value: object) -> int: ...


class NoSuchResource(Exception):
    """The message is for the reader."""


@dataclass(frozen=True)
class Part:
    content: JsonObject
    """As `resources/read` has it."""
    next: str
    """The URI of the rest."""
    remark: str


class Resources:
    def __init__(self) -> None:
        self.version = 0
        self.changed = Signal()
        self._stored: dict[str, Stored] = {}
        self._untold: deque[Download] = deque(maxlen=_UNTOLD)
        """The downloads that no result has named."""

    def listings(self) -> list[JsonObject]:
        """The newest first."""
        return [self.listing(uri) for uri in reversed(self._stored)]

    def add_download(self, download: Download) -> None:
        with suppress(OSError):
            self.add(SavedFile(Path(download.path)))
            self._untold.append(download)

    async def read(self, address: str, reader: Reader, most: int = limits.RESOURCE_PART_BYTES) -> Part:
        """As much as the reader can take, from the address's offset on. Raises NoSuchResource."""
        parsed = _ADDRESS.fullmatch(address)
        if parsed is None or (stored := self._stored.get(uri := parsed["uri"])) is None:
            raise NoSuchResource("No such resource. One lasts until newer ones take its place, or the bridge stops.")
        if (start := int(parsed["offset"] or 0)) > stored.size:
            raise NoSuchResource(f"The resource has {stored.size:,} bytes, so there is nothing at offset {start}.")
        room = most if reader.result_bytes is None else min(most, reader.result_bytes - _AROUND_A_PART)
        try:
            body, length = await anyio.to_thread.run_sync(_cut, stored, start, max(room, _SMALLEST_PART), reader)
        except OSError:
            raise NoSuchResource("The downloaded file has since been moved, changed or deleted.") from None
        rest = f"{uri}?offset={start + length}" if start + length < stored.size else ""
        remark = f"Bytes {start:,} to {start + length:,} of {stored.size:,}. For more, read {rest}" if rest else ""
        return Part({"uri": address, "mimeType": stored.mime_type, **body}, rest, remark)

    def take_untold(self) -> list[Download]:
        """The downloads since this was last called."""
        untold = list(self._untold)
        self._untold.clear()
        return untold

    def add(self, stored: Stored) -> str:
        self._stored[uri := f"tabbridge://resources/{secrets.token_hex(8)}"] = stored
        results = [(key, each.size) for key, each in self._stored.items() if isinstance(each, KeptResult)]
        while len(results) > 1 and sum(size for _, size in results) > limits.KEPT_RESULT_BYTES:
            del self._stored[results.pop(0)[0]]
        if len(self._stored) > limits.RESOURCES:
            del self._stored[next(iter(self._stored))]
        self.version += 1
        self.changed.fire()
        return uri

    def uri_of(self, download: Download) -> str | None:
        files = ((uri, each) for uri, each in reversed(self._stored.items()) if isinstance(each, SavedFile))
        return next((uri for uri, each in files if str(each.path) == download.path), None)

    def listing(self, uri: str) -> JsonObject:
        stored = self._stored[uri]
        return {"uri": uri, "name": stored.name, "mimeType": stored.mime_type, "size": stored.size}


def _cut(stored: Stored, start: int, room: int, reader: Reader) -> tuple[JsonObject, int]:
    """A body of at most `room` bytes of JSON, and how many of the resource's bytes it holds."""
    with stored.open() as file:
        file.seek(start)
        if not stored.is_text:
            data = file.read(room // 4 * 3)
            return {"blob": base64.b64encode(data).decode()}, len(data)
        data = file.read(room + 1)
    length = min(room, len(data))
    while True:
        while 0 < length < len(data) and data[length] & 0xC0 == 0x80:  # It would end inside a character.
            length -= 1
        text = data[:length].decode(errors="replace")
        if (size := reader.bytes_of(text)) <= room:
            return {"text": defused(text) if isinstance(stored, SavedFile) else text}, length
        length = length * room // size
