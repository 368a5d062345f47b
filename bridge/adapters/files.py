"""One principal's adapter files, as they were last read."""

from collections.abc import Sequence
from pathlib import Path

from bridge.adapters.adapter import Adapter
from bridge.base.errors import UsageError
from bridge.config.settings import Access


class AdapterFiles:
    def __init__(self, layers: Sequence[Access]) -> None:
        """Reads every adapter file that the layers name. Raises UsageError."""
        self._origins: dict[Path, frozenset[str] | None] = {path: None for layer in layers for path in layer.adapters}
        for origin, rules in (each for layer in layers for each in layer.origins.items()):
            for path in rules.adapters:
                if (known := self._origins.get(path, frozenset())) is not None:
                    self._origins[path] = known | {origin}
        self._read: dict[Path, Adapter] = {}
        for path in self.paths:
            self.read(path)

    @property
    def paths(self) -> list[Path]:
        return list(self._origins)

    @property
    def current(self) -> tuple[Adapter, ...]:
        return tuple(self._read.values())

    def read(self, path: Path) -> None:
        """Reads one file again. On a UsageError, the earlier version stays in use."""
        try:
            self._read[path] = Adapter.parse(path, path.read_text(encoding="utf-8-sig"), self._origins[path])
        except OSError as error:
            raise UsageError(f"cannot read the adapter {path}: {error.strerror}") from None
        except UnicodeError:
            raise UsageError(f"the adapter {path} is not UTF-8; save it with that encoding") from None
        except ValueError as error:
            raise UsageError(f"in the adapter {path}, {error}") from None
