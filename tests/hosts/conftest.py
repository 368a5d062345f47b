import os
from types import SimpleNamespace

import pytest

from bridge.cli import main

_AMBIENT = (
    *("TABBRIDGE_", "XDG_", "VSCODE_", "CODEX_", "GEMINI_", "CLAUDE_CONFIG_", "PLAYWRIGHT_"),
    *("APPDATA", "LOCALAPPDATA", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"),
)


@pytest.fixture
def install(tmp_path, monkeypatch, capsys):
    """Runs `tabbridge install` with `tmp_path` as both the home and the working directory."""
    for name in [name for name in os.environ if name.startswith(_AMBIENT)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(*words):
        code = main(["install", *map(str, words)])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
