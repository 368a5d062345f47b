import pytest

from bridge.hosts.known import HOSTS, Machine

DESKTOP = "Claude/claude_desktop_config.json"


@pytest.mark.parametrize(
    ("host", "platform", "variable", "expected"),
    [
        ("claude-desktop", "darwin", None, f"Library/Application Support/{DESKTOP}"),
        ("claude-desktop", "darwin", "XDG_CONFIG_HOME", f"Library/Application Support/{DESKTOP}"),
        ("claude-desktop", "win32", None, f"AppData/Roaming/{DESKTOP}"),
        ("claude-desktop", "win32", "APPDATA", f"moved/{DESKTOP}"),
        ("claude-desktop", "linux", None, f".config/{DESKTOP}"),
        ("claude-desktop", "linux", "XDG_CONFIG_HOME", f"moved/{DESKTOP}"),
        ("vscode", "darwin", None, "Library/Application Support/Code/User/mcp.json"),
        ("vscode", "win32", "APPDATA", "moved/Code/User/mcp.json"),
        ("vscode", "linux", None, ".config/Code/User/mcp.json"),
        ("vscode", "linux", "VSCODE_APPDATA", "moved/Code/User/mcp.json"),
        ("vscode", "win32", "VSCODE_PORTABLE", "moved/user-data/User/mcp.json"),
        *(
            (host, platform, variable, expected)
            for platform in ("darwin", "win32", "linux")
            for host, variable, expected in [
                ("claude-code", None, ".claude.json"),
                ("claude-code", "CLAUDE_CONFIG_DIR", "moved/.claude.json"),
                ("cursor", "XDG_CONFIG_HOME", ".cursor/mcp.json"),
                ("codex", None, ".codex/config.toml"),
                ("codex", "CODEX_HOME", "moved/config.toml"),
                ("gemini", None, ".gemini/settings.json"),
                ("gemini", "GEMINI_CLI_HOME", "moved/.gemini/settings.json"),
                ("opencode", "APPDATA", ".config/opencode/opencode.json"),
                ("opencode", "XDG_CONFIG_HOME", "moved/opencode/opencode.json"),
            ]
        ),
    ],
)
def test_each_host_has_its_file_on_each_system(tmp_path, host, platform, variable, expected):
    environ = {variable: str(tmp_path / "moved")} if variable else {}
    assert HOSTS[host].locate(Machine(platform, tmp_path, environ)) == tmp_path / expected


def test_opencode_gets_the_file_that_overrides_its_others(tmp_path):
    folder = tmp_path / ".config/opencode"
    folder.mkdir(parents=True)
    for name in ("config.json", "opencode.json", "opencode.jsonc"):
        (folder / name).touch()
        assert HOSTS["opencode"].locate(Machine("linux", tmp_path, {})) == folder / name


def test_an_empty_variable_counts_as_unset(tmp_path):
    assert HOSTS["codex"].locate(Machine("linux", tmp_path, {"CODEX_HOME": ""})) == tmp_path / ".codex/config.toml"


@pytest.mark.parametrize(
    ("existing", "expected"),
    [([], "private"), (["ordinary"], "ordinary"), (["ordinary", "private"], "private")],
)
def test_the_msix_build_of_claude_desktop_gets_the_file_that_it_reads(tmp_path, existing, expected):
    package = tmp_path / "AppData/Local/Packages/Claude_pzs8sxrjxfjjc"
    package.mkdir(parents=True)
    files = {"private": package / "LocalCache/Roaming" / DESKTOP, "ordinary": tmp_path / "AppData/Roaming" / DESKTOP}
    for name in existing:
        files[name].parent.mkdir(parents=True)
        files[name].write_text("{}")
    assert HOSTS["claude-desktop"].locate(Machine("win32", tmp_path, {})) == files[expected]
