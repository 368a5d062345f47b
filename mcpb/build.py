"""Build the MCPB bundle from this checkout. Run `npm ci` once, then `uv run python mcpb/build.py [OUTPUT]`."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tomlkit

from bridge import __version__

ROOT = Path(__file__).resolve().parent.parent


def stage(folder: Path) -> None:
    for package in ("bridge", "tabbridge"):
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "README.md", folder)

    project = tomlkit.parse((ROOT / "pyproject.toml").read_bytes())
    # uv installs the dev group unless told otherwise, and the host decides how uv is called.
    project.pop("dependency-groups", None)
    # The host runs `uv run`, which reads constraints from nowhere but this file.
    pins = re.findall(r"^(\w.*?) \\$", (ROOT / "constraints.txt").read_text("utf-8"), re.MULTILINE)
    project["tool"]["uv"].update({"constraint-dependencies": pins, "build-constraint-dependencies": pins})
    (folder / "pyproject.toml").write_bytes(project.as_string().encode())

    manifest = json.loads((ROOT / "mcpb/manifest.json").read_bytes()) | {"version": __version__}
    (folder / "manifest.json").write_bytes(json.dumps(manifest, indent=2).encode())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=ROOT / "dist/tabbridge.mcpb")
    output = parser.parse_args().output.absolute()
    mcpb = shutil.which("mcpb", path=ROOT / "node_modules/.bin")
    if mcpb is None:
        sys.exit(f"The packer, @anthropic-ai/mcpb, is not installed. Run `npm ci` in {ROOT}.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        stage(Path(folder))
        return subprocess.run([mcpb, "pack", folder, output], stdin=subprocess.DEVNULL).returncode


if __name__ == "__main__":
    sys.exit(main())
