"""The audit log: JSON lines, only ever appended to."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from bridge.base.errors import UsageError
from bridge.base.values import JsonObject
from bridge.storage.home import private_folder

VERSION = 1


class AuditLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            private_folder(path.parent)
            # A pipe is never opened for reading: we would be its reader, and not notice that the real one has gone.
            self._is_file = path.is_file() or not path.exists()
            os.close(self._open())
            if self._is_file:
                path.chmod(0o600)
        except (OSError, UsageError) as error:
            raise UsageError(f"cannot write the audit log {path} ({error}); fix that, or name another file") from None

    def write(self, row: JsonObject) -> None:
        """Raises OSError if the whole line did not reach the file."""
        line = json.dumps({"version": VERSION, **row}).encode() + b"\n"
        # Opened for each line, so that a rotated or removed log is noticed at once.
        descriptor = self._open()
        try:
            if self._is_file:
                _lock(descriptor)
                if _ends_in_mid_line(descriptor):
                    line = b"\n" + line
            # One write keeps the lines of several processes apart, even where there is no lock.
            if os.write(descriptor, line) < len(line):
                raise OSError("the disk is full")
        finally:
            os.close(descriptor)

    def _open(self) -> int:
        return os.open(self._path, (os.O_RDWR if self._is_file else os.O_WRONLY) | os.O_APPEND | os.O_CREAT, 0o600)


def _lock(descriptor: int) -> None:
    """Until it is closed, so that no other process tears a row between our look at the file's end and our write."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)


def _ends_in_mid_line(descriptor: int) -> bool:
    os.lseek(descriptor, max(0, os.fstat(descriptor).st_size - 1), os.SEEK_SET)
    return os.read(descriptor, 1) not in (b"", b"\n")
