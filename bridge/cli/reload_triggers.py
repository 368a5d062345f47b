"""When to reload: on SIGHUP, and when a file of the settings has changed."""

import asyncio
import math
import signal
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import anyio

from bridge.base.waiting import first

if TYPE_CHECKING:
    from bridge.runtime.reloading import Reloader

# A file is read once it has stayed the same for this long, since an editor or a script may write it in parts.
_UNCHANGED_SECONDS = 0.3
# A file that has become shorter is the likelier to be half written.
_UNCHANGED_SECONDS_IF_SHORTER = 2.0
# A network volume, or a file that is mounted by itself, sends no events.
_POLL_SECONDS = 1.0


class _Version(NamedTuple):
    size: int = 0
    inode: int = 0
    modified: int = 0
    changed: int = 0


_FileVersions = dict[Path, _Version]


class Watcher:
    """Create this as early as possible: until it has set its handler, SIGHUP ends the process."""

    def __init__(self) -> None:
        self._got_sighup, self._began = asyncio.Event(), time.time()
        if sys.platform != "win32":
            loop = asyncio.get_running_loop()
            signal.signal(signal.SIGHUP, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(self._got_sighup.set))

    async def catch_up(self, reloader: "Reloader") -> None:
        """Reloads if anything has changed since the process started, which for a standby may be long ago."""
        if self._got_sighup.is_set() or any(_changed_at(path) > self._began for path in reloader.files):
            await self._reload(reloader)

    async def run(self, reloader: "Reloader") -> None:
        seen = _file_versions(reloader.files)
        while True:
            await first(self._got_sighup.wait, lambda: _until_changed(seen))  # noqa: B023
            seen = _file_versions(reloader.files)
            await self._reload(reloader)
            seen = {path: seen.get(path, version) for path, version in _file_versions(reloader.files).items()}

    async def _reload(self, reloader: "Reloader") -> None:
        confirmed = self._got_sighup.is_set()
        self._got_sighup.clear()
        await reloader.reload(confirmed=confirmed)


async def _until_changed(seen: _FileVersions) -> None:
    now = seen
    while now == seen:
        await anyio.sleep(_POLL_SECONDS if seen else math.inf)
        while (later := _file_versions(seen)) != now:
            now = later
            is_shorter = any(now[path].size < seen[path].size for path in seen)
            await anyio.sleep(_UNCHANGED_SECONDS_IF_SHORTER if is_shorter else _UNCHANGED_SECONDS)


def _file_versions(files: Iterable[Path]) -> _FileVersions:
    versions = dict.fromkeys(files, _Version())
    for path in versions:
        with suppress(OSError):
            status = path.stat()
            if stat.S_ISREG(status.st_mode):  # A pipe cannot be read again.
                versions[path] = _Version(status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
    return versions


def _changed_at(path: Path) -> float:
    with suppress(OSError):
        return max(status.st_ctime, status.st_mtime) if stat.S_ISREG((status := path.stat()).st_mode) else 0
    return 0
