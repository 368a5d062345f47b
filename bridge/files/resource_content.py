"""The bytes behind a resource: a downloaded file, or a result in memory."""

import codecs
import io
import mimetypes
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

_NEVER_TEXT = re.compile(r"(image|audio|video|font)/(?!svg)|application/pdf")


@dataclass(eq=False)
class KeptResult:
    name: str
    mime_type: str
    content: bytes
    is_text = True

    @property
    def size(self) -> int:
        return len(self.content)

    def open(self) -> BinaryIO:
        return io.BytesIO(self.content)


class SavedFile:
    def __init__(self, path: Path) -> None:
        """Raises OSError."""
        self.path, self.name, self._status = path, path.name, path.stat()
        self.size = self._status.st_size
        self.mime_type = mimetypes.guess_type(path)[0] or "application/octet-stream"

    def open(self) -> BinaryIO:
        """Raises OSError, also if it is no longer what was downloaded: the folder may be one that a person uses."""
        file = self.path.open("rb")
        now, then = os.fstat(file.fileno()), self._status
        if not os.path.samestat(now, then) or (now.st_size, now.st_mtime_ns) != (then.st_size, then.st_mtime_ns):
            file.close()
            raise FileNotFoundError(self.path)
        return file

    @cached_property
    def is_text(self) -> bool:
        if _NEVER_TEXT.match(self.mime_type):
            return False
        with self.open() as file:
            chunks = iter(lambda: file.read(1 << 20), b"")
            try:
                return not any("\0" in text for text in codecs.iterdecode(chunks, "utf-8"))
            except UnicodeError:
                return False


Stored = KeptResult | SavedFile
