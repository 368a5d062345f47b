"""Where state lives, and how its JSON files are read and written."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from bridge.base.errors import UsageError
from bridge.base.values import JsonObject
from bridge.storage.atomic_files import with_retries, write_atomically

VERSION = 1

T = TypeVar("T")


def home() -> Path:
    if named := os.environ.get("TABBRIDGE_HOME"):
        return Path(named).expanduser().absolute()
    import platformdirs

    if sys.platform == "win32":
        from bridge.storage import app_data

        return app_data.state_folder(Path.home(), platformdirs.user_data_path())
    return platformdirs.user_data_path("tabbridge", appauthor=False)


def private_folder(path: Path) -> Path:
    """Creates `path`, and any missing parent, for its owner alone."""
    try:
        if path.parent != path and not path.parent.is_dir():  # The root of a missing drive is its own parent.
            private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot create {path}: {error.strerror}. Set TABBRIDGE_HOME to a writable folder.") from None
    return path


def read(path: Path, parse: Callable[[JsonObject], T], load: Callable[[bytes], Any] = json.loads) -> T | None:
    """The file's content, or None if there is none. A damaged file is set aside; a newer one is left alone."""
    try:
        content = load(with_retries(path.read_bytes))
        if (version := content["version"]) > VERSION:
            raise UsageError(
                f"{path} was written by a newer tabbridge (format {version}); upgrade, or use another profile"
            )
        return parse(content)
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError):
        from bridge.base.log import log

        with_retries(lambda: path.replace(path.with_suffix(".damaged")))
        log.warning("a damaged file was set aside", file=str(path.with_suffix(".damaged")))
        return None
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def write(path: Path, content: JsonObject, encrypt: Callable[[bytes], bytes] = bytes) -> None:
    private_folder(path.parent)
    write_atomically(path, encrypt(json.dumps({"version": VERSION, **content}).encode()))
