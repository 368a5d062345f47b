"""Writing files that must never be seen half-written."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_PAUSES = (0.005, 0.02, 0.05, 0.1, 0.3, 0.5) if sys.platform == "win32" else ()


def with_retries(act: Callable[[], T], pauses: tuple[float, ...] = _PAUSES) -> T:
    """Retries `act`, since Windows denies access to a file while another process or a virus scanner has it open."""
    for pause in pauses:
        try:
            return act()
        except PermissionError:
            time.sleep(pause)
    return act()


def write_atomically(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Replace `path` in one step. By default only its owner can read the result."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(mode)
        with_retries(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)
