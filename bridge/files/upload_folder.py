"""The one folder whose files a call may give to a page."""

import hashlib
import mimetypes
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from bridge.base import limits
from bridge.base.errors import UsageError
from bridge.base.values import dumps, shorten, well_formed
from bridge.catalog.schemas.arguments import ArgumentError
from bridge.files.uploads import Upload


class UploadFolder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise UsageError(f"the upload folder {path} is not a folder; create it, or correct upload_dir")
        self._as_named, self._root = path, path.resolve()

    def read(self, argument: str, name: str, most: int) -> Upload:
        """`most` is in bytes. Raises ArgumentError."""
        quoted = dumps(shorten(well_formed(name), 200))
        try:
            path = self._inside(name)
            with _open(path) as file:
                status = os.fstat(file.fileno())
                content = file.read(status.st_size) if status.st_size <= most else None
        except PermissionError as error:
            raise ArgumentError(f"{quoted} cannot be read ({error.strerror})") from None
        except (OSError, ValueError, RuntimeError):
            # One answer for all, so that it tells nothing of what is outside.
            raise ArgumentError(f"{quoted} is not a file in the upload folder; webmcp_list_files has them") from None
        if content is None:
            limit = f"the limit of {limits.UPLOAD_BYTES:,} for the files of the calls under way"
            raise ArgumentError(f"{quoted} has {status.st_size:,} bytes, which is more than is left of {limit}")
        relative, digest = well_formed(path.relative_to(self._root).as_posix()), hashlib.sha256(content).hexdigest()
        return Upload(argument, relative, mimetypes.guess_type(path)[0] or "", status.st_mtime, digest, content)

    def listing(self, folder: str) -> Iterator[tuple[str, int | None]]:
        """The paths in one of its folders, with each file's size. Raises ArgumentError."""
        try:
            entries = sorted(self._inside(folder).iterdir())
        except (OSError, ValueError, RuntimeError):
            raise ArgumentError(f"{dumps(shorten(folder, 200))} is not a folder in the upload folder") from None
        for entry in entries:
            name = entry.relative_to(self._root).as_posix()
            if entry.name.startswith(".") or name != well_formed(name):
                continue
            try:
                status = self._inside(name).stat()
            except (OSError, ValueError, RuntimeError):
                continue
            if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
                yield name, status.st_size if stat.S_ISREG(status.st_mode) else None

    def _inside(self, name: str) -> Path:
        """Without links. Raises ValueError if it leads out."""
        # By its letters first: on Windows, even looking at \\host\share goes out to the network.
        path = Path(os.path.normpath(self._root / name))
        if not (path.is_relative_to(self._root) or path.is_relative_to(os.path.normpath(self._as_named))):
            raise ValueError(name)
        if not (real := path.resolve()).is_relative_to(self._root):
            raise ValueError(name)
        return real


def _open(path: Path) -> BinaryIO:
    """A regular file, even if a link has just taken the place of a part of its path. A pipe would never open."""
    if not stat.S_ISREG((before := path.lstat()).st_mode):
        raise ValueError(path)
    file = path.open("rb")
    opened = os.fstat(file.fileno())
    if not (os.path.samestat(before, opened) and path.resolve() == path and os.path.samestat(opened, path.lstat())):
        file.close()
        raise ValueError(path)
    return file
