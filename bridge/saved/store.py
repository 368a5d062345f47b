"""One principal's saved tools: a file for each, under `saved-tools/PRINCIPAL/ORIGIN/` in the bridge's home."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from bridge.base import limits
from bridge.base.errors import UsageError
from bridge.saved import files
from bridge.saved.tool import SavedTool
from bridge.storage import home
from bridge.storage.atomic_files import with_retries, write_atomically


@dataclass(frozen=True, eq=False)
class Contents:
    tools: Mapping[Path, SavedTool] = field(default_factory=dict)
    faults: Mapping[Path, str] = field(default_factory=dict)
    """Why each other file is not a tool. Such a file is left as it is."""

    def path_of(self, origin: str, name: str) -> Path | None:
        return next((path for path, each in self.tools.items() if (each.origin, each.name) == (origin, name)), None)

    def find(self, origin: str, name: str) -> SavedTool | None:
        return self.tools[path] if (path := self.path_of(origin, name)) else None


class Store:
    """A file's content says which tool it is. Its name and its folder, one level deep, do not matter."""

    def __init__(self, principal: str) -> None:
        self.folder = home.home() / "saved-tools" / principal
        self._read: dict[Path, tuple[object, SavedTool | str]] = {}
        self._contents = Contents()

    def read(self) -> Contents:
        """The files as they are now. It gives the very same object for as long as none has changed."""
        stamps = self._stamps()
        if stamps != {path: stamp for path, (stamp, _) in self._read.items()}:
            self._read = {
                path: known if (known := self._read.get(path)) and known[0] == stamp else (stamp, _load(path))
                for path, stamp in stamps.items()
            }
            self._contents = _contents({path: each for path, (_, each) in self._read.items()})
        return self._contents

    def save(self, tool: SavedTool) -> Path:
        """Replaces the tool of that name and origin, if there is one. Raises UsageError."""
        contents, data = self.read(), files.dump(tool).encode()
        if len(data) > limits.SAVED_FILE_BYTES:
            raise UsageError(f"the tool's file would be larger than {limits.SAVED_FILE_BYTES:,} bytes")
        if (path := contents.path_of(tool.origin, tool.name)) is None:
            if len(contents.tools) >= limits.SAVED_TOOLS:
                raise UsageError(
                    f"there are {limits.SAVED_TOOLS:,} saved tools already. Remove one with tabbridge saved"
                )
            folder = home.private_folder(self.folder / re.sub(r"[^A-Za-z0-9.]+", "-", tool.origin)[-100:])
            paths = (folder / f"{tool.name}{f'-{n}' if n > 1 else ''}.toml" for n in count(1))
            path = next(each for each in paths if not each.exists())
        try:
            write_atomically(path.resolve(), data)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None
        return path

    def remove(self, path: Path) -> None:
        """Raises UsageError."""
        try:
            with_retries(lambda: path.unlink(missing_ok=True))
        except OSError as error:
            raise UsageError(f"cannot remove {path}: {error.strerror}") from None

    def _stamps(self) -> dict[Path, object]:
        stamps: dict[Path, object] = {}
        with suppress(OSError):
            paths = [*self.folder.glob("*/*.toml"), *self.folder.glob("*.toml")] if self.folder.is_dir() else []
            for path in sorted(each for each in paths if not each.name.startswith(".")):
                with suppress(OSError):
                    found = path.stat()
                    stamps[path] = found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
        return stamps


def _load(path: Path) -> SavedTool | str:
    try:
        with path.open("rb") as file:
            return files.load(file.read(limits.SAVED_FILE_BYTES + 1))
    except OSError as error:
        return f"it cannot be read: {error.strerror}"
    except files.DamagedFile as error:
        return str(error)


def _contents(loaded: Mapping[Path, SavedTool | str]) -> Contents:
    tools: dict[Path, SavedTool] = {}
    faults: dict[Path, str] = {}
    first: dict[tuple[str, str], Path] = {}
    # Of a file and its copy, the one that is named after the tool counts.
    for path, each in sorted(loaded.items(), key=lambda pair: pair[0].stem != getattr(pair[1], "name", "")):
        if isinstance(each, str):
            faults[path] = each
        elif (other := first.setdefault((each.origin, each.name), path)) != path:
            faults[path] = f"{other.name} has the same name and origin. Change the name in one of them"
        elif len(tools) == limits.SAVED_TOOLS:
            faults[path] = f"there are more than {limits.SAVED_TOOLS:,} saved tools"
        else:
            tools[path] = each
    return Contents(tools, faults)
