"""Installing the applications, once, into the user's cache folder."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from benchmarks.report import progress, require

DEFAULT_CACHE = platformdirs.user_cache_path("tabbridge-benchmarks")

_WHERE_TO_GET = {
    "micromamba": "https://mamba.readthedocs.io",
    "npm": "https://nodejs.org",
    "uv": "https://docs.astral.sh/uv",
}


def from_conda_forge(cache: Path, name: str, version: str) -> Path:
    folder = cache / f"{name}-{version}"
    channel = ["--override-channels", "--channel", "conda-forge"]
    return _install(folder, ["micromamba", "create", "--yes", "--prefix", str(folder), *channel, f"{name}={version}"])


def from_npm(cache: Path, name: str, version: str) -> Path:
    folder = cache / f"{name}-{version}"
    quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
    return _install(folder, ["npm", "install", "--prefix", str(folder), *quietly, f"{name}@{version}"])


def from_pypi(cache: Path, name: str, version: str) -> Path:
    folder = cache / f"{name}-{version}"
    return _install(
        folder,
        ["uv", "venv", "--no-project", str(folder)],
        ["uv", "pip", "install", "--compile-bytecode", "--python", str(folder), f"{name}=={version}"],
    )


def _install(folder: Path, *commands: Sequence[str]) -> Path:
    """An install that was interrupted has no mark, and is begun again."""
    if (mark := folder / "installed").exists():
        return folder
    tool = commands[0][0]
    require(shutil.which(tool), f"{folder.name} is installed with {tool}, which is not on PATH: {_WHERE_TO_GET[tool]}")
    progress(f"installing {folder}")
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    for command in commands:
        done = subprocess.run(command, cwd=folder.parent, capture_output=True, text=True, timeout=900)
        require(done.returncode == 0, f"{tool} could not install {folder.name}: {done.stderr[-450:]}")
    mark.touch()
    return folder
