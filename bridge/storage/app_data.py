"""The state folder on Windows, which has to lie outside AppData.

Claude Desktop is an MSIX package. What it and its servers create under AppData goes to a private copy, which it sees
laid over the real folder, and which a terminal does not see at all.
"""

import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

_NOT_WORTH_COPYING = shutil.ignore_patterns("Cache", "Code Cache", "GPUCache", "owner.json", "guests")


@cache
def state_folder(user: Path, local: Path) -> Path:
    """`.tabbridge` in the `user`'s folder. It starts with a copy of the profiles that their `local` AppData holds."""
    folder, earlier = user / ".tabbridge", local / "tabbridge"
    if folder.exists():
        return folder
    private = sorted(local.glob("Packages/Claude_*/LocalCache/Local/tabbridge"))
    if layers := [each / "profiles" for each in (earlier, *private) if (each / "profiles").is_dir()]:
        try:
            _copy(layers, folder)
        except OSError:
            # Another copy of the bridge was quicker, or an older one has the files open. Then the next start tries.
            return folder if folder.exists() else earlier
    return folder


def _copy(layers: list[Path], folder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix=".tabbridge-", dir=folder.parent, ignore_cleanup_errors=True) as name:
        (draft := Path(name, "state")).mkdir(mode=0o700)
        for layer in layers:
            shutil.copytree(_long(layer), _long(draft / "profiles"), ignore=_NOT_WORTH_COPYING, dirs_exist_ok=True)
        draft.rename(folder)


def _long(path: Path) -> str:
    """Chromium's own paths run past Windows' limit of 260 characters, which this prefix lifts."""
    return rf"\\?\{path}" if sys.platform == "win32" and path.drive.endswith(":") else str(path)
