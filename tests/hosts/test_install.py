import json
import os
import stat
import subprocess
import sys
import tomllib

import pytest

from bridge import __version__
from bridge.base.errors import UsageError
from bridge.config.settings import Settings
from bridge.hosts import jsonc
from bridge.hosts.config_file import ConfigFile
from bridge.hosts.known import HOSTS, Machine
from bridge.tools.registry import FIXED

NAME = "tabbridge-example-com"
SERVE = ["-P", "-m", "bridge", "serve", "https://example.com/"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs file modes and symbolic links")

JSON_CONFIGS = [
    "{}",
    '{"theme":"dark"}',
    '{\n  "mcpServers": {}\n}\n',
    '{\n    "id": 123456789012345678901234567890.10,\n    "city": "Zürich \\u00e9"\n}',
    '\ufeff// mine\r\n{\r\n\t"mcpServers": {\r\n\t\t"a": {"url": "https://a/"}, // keep\r\n\t},\r\n}\r\n',
    '{\n  "mcpServers": {\n    // "old": {}\n  }\n}\n',
    '{\n  "mcpServers": {\n    "a": {"command": "a"} /* why */\n  },\n  "z": 1\n}\n',
]
TOML_CONFIGS = [
    "",
    'model = "o3" # mine',
    "\ufeff# mine\r\nlimit = nan\r\n\r\n",
    '[mcp_servers.a]\ncommand = "a"\n\n# About profiles\n[profiles.x]\nmodel = "o3"\n',
    '[mcp_servers.a]\ncommand = "a"\n[tui]\n[mcp_servers.b]\ncommand = "b"\n# the end\n',
    "[mcp_servers]\n",
    '[mcp_servers]\na = { command = "a" }\n',
    'mcp_servers.a.command = "a"\n',
    'mcp_servers = {a = { command = "a" }}\n',
]
CONFIGS = [
    *((host, text) for host in ("cursor", "gemini") for text in JSON_CONFIGS),
    *(("opencode", text.replace("mcpServers", "mcp")) for text in JSON_CONFIGS),
    *(("codex", text) for text in TOML_CONFIGS),
]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "config"


def load(host, text):
    return (tomllib.loads if host == "codex" else jsonc.load)(text)[HOSTS[host].section]


def servers(host, path):
    return load(host, path.read_text("utf-8-sig"))


def line_of(entry):
    return [entry["command"], *entry["args"]] if "args" in entry else entry["command"]


def fitting(host, name=NAME):
    return ["--max-name-length", str(HOSTS[host].max_tool_name(name))]


def backups(path):
    return sorted(path.parent.glob("*.bak"))


@pytest.mark.parametrize("host", HOSTS)
def test_a_first_install_creates_the_file_and_says_what_to_do_next(install, tmp_path, host):
    result = install(host, "example.com")
    path = HOSTS[host].locate(Machine(sys.platform, tmp_path, {}))
    entry = servers(host, path)[NAME]
    assert line_of(entry) == [sys.executable, *SERVE, *fitting(host)]
    types = {"claude-desktop": None, "codex": None, "gemini": None, "opencode": "local"}
    assert entry.get("type") == types.get(host, "stdio")
    assert str(path) in result.out
    assert HOSTS[host].next_step in result.out


def test_the_command_runs_without_a_path_and_beside_another_package_named_bridge(install, tmp_path):
    entry = load("cursor", install("cursor", "example.com", "--print").out)[NAME]
    (tmp_path / "bridge.py").write_text("raise SystemExit('the wrong one')")
    command = [entry["command"], *entry["args"][:3], "--version"]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PATH": ""}, text=True)
    assert output.strip() == f"tabbridge {__version__}"


@pytest.mark.parametrize(("host", "text"), CONFIGS)
def test_install_update_and_uninstall_give_back_the_same_bytes(install, file, host, text):
    file.write_bytes(text.encode())
    assert install(host, "example.com", "--file", file).code == 0
    assert install(host, "example.com", "--file", file, "--call-timeout", "90").code == 0
    assert line_of(servers(host, file)[NAME])[1:] == [*SERVE, "--call-timeout", "90", *fitting(host)]
    if "\r\n" in text:
        assert b"\n" not in file.read_bytes().replace(b"\r\n", b"")
    assert install(host, "example.com", "--file", file, "--uninstall").code == 0
    assert file.read_bytes() == text.encode()
    assert len(backups(file)) == 3
    assert backups(file)[0].read_bytes() == text.encode()


@pytest.mark.parametrize("text", ["", " \n", "// nothing yet", '{"mcpServers": null}'])
def test_a_file_with_nothing_in_it_works(install, file, text):
    file.write_text(text)
    install("cursor", "example.com", "--file", file)
    assert list(servers("cursor", file)) == [NAME]


@pytest.mark.parametrize("host", HOSTS)
def test_an_identical_repeat_changes_nothing(install, file, host):
    install(host, "example.com", "--file", file)
    first = file.read_bytes()
    assert "Nothing changed" in install(host, "https://example.com", "--file", file).out
    assert (file.read_bytes(), backups(file)) == (first, [])


def test_a_repeat_keeps_what_was_added_to_a_json_entry(install, file, monkeypatch, tmp_path):
    install("cursor", "example.com", "--file", file, "--read-only")
    file.write_text(file.read_text().replace('"type"', '"env": {"A": "1"}, // mine\n"type"'))
    monkeypatch.setenv("TABBRIDGE_HOME", "state")
    result = install("cursor", "example.com", "--file", file)
    assert servers("cursor", file)[NAME]["env"] == {"A": "1", "TABBRIDGE_HOME": str(tmp_path / "state")}
    assert "// mine" in file.read_text()
    assert "It ran:  tabbridge serve https://example.com/ --read-only" in result.out


def test_a_toml_entry_that_grew_is_updated_and_removed_without_its_neighbours(install, file, monkeypatch, tmp_path):
    before, after = 'model = "o3"\n\n', "# About the interface\n[tui]\nx = 1\n"
    file.write_text(before.removesuffix("\n"))
    install("codex", "example.com", "--file", file)
    grown = f'enabled = false # mine\n\n{after}\n[mcp_servers.{NAME}.env]\nA = "1"\n'
    file.write_text(file.read_text() + grown)
    monkeypatch.setenv("TABBRIDGE_HOME", "state")
    install("codex", "example.com", "--file", file, "--call-timeout", "90")
    assert servers("codex", file)[NAME]["env"] == {"A": "1", "TABBRIDGE_HOME": str(tmp_path / "state")}
    assert "enabled = false # mine" in file.read_text()
    install("codex", "example.com", "--file", file, "--uninstall")
    assert file.read_text() == before + after


def test_flags_are_passed_on_with_absolute_paths_and_the_token_never_is(install, file, monkeypatch, tmp_path):
    monkeypatch.setenv("TABBRIDGE_TOKEN", "a-secret")
    install("cursor", "--deny-tool", "a*", "demo", "--audit-log", "calls.log", "--deny-tool", "b", "--file", file)
    assert servers("cursor", file)["tabbridge-demo"]["args"][3:] == [
        *("demo", "--serve", "--deny-tool", "a*", "--deny-tool", "b", "--audit-log", str(tmp_path / "calls.log")),
        *fitting("cursor", "tabbridge-demo"),
    ]
    assert "a-secret" not in file.read_text()


@posix_only
def test_a_browser_given_by_name_is_written_as_a_path(install, file, monkeypatch, tmp_path):
    (tmp_path / "my-chrome").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    install("cursor", "example.com", "--file", file, "--browser", "my-chrome")
    assert str(tmp_path / "my-chrome") in servers("cursor", file)[NAME]["args"]


@pytest.mark.parametrize(
    ("host", "prefix", "limit"),
    [
        ("claude-desktop", "mcp__{}__", 64),
        ("claude-code", "mcp__{}__", 64),
        ("cursor", "{}", 59),
        ("vscode", "mcp_{:.13}2_", 64),
        ("codex", "mcp__{}__", 64),
        ("gemini", "mcp_{}_", 63),
        ("opencode", "{}_", 64),
    ],
)
@pytest.mark.parametrize("name", ["a", "n" * 16, "n" * 32])
def test_every_tool_name_fits_after_the_hosts_prefix(install, host, prefix, limit, name):
    words = line_of(load(host, install(host, "example.com", "--name", name, "--print").out)[name])
    settings = Settings(max_name_length=int(words[-1])) if "--max-name-length" in words else Settings()
    assert len(prefix.format(name)) + settings.max_name_length <= limit
    assert max(map(len, FIXED)) <= settings.max_name_length


def test_a_name_length_that_the_person_chose_stays_with_a_warning_if_it_is_too_long(install, tmp_path):
    (tmp_path / "short.toml").write_text("max_name_length = 30")
    short = install("claude-code", "example.com", "--print", "--config", "short.toml")
    assert "--max-name-length" not in short.out
    assert "warning" not in short.err
    long = install("claude-code", "example.com", "--print", "--max-name-length", "60")
    assert load("claude-code", long.out)[NAME]["args"] == [*SERVE, "--max-name-length", "60"]
    assert "over 36 characters" in long.err


def test_the_host_outwaits_a_late_still_waiting(install):
    printed = install("codex", "example.com", "--print", "--still-waiting-after", "300").out
    assert load("codex", printed)[NAME]["tool_timeout_sec"] == 305


@pytest.mark.parametrize("first", [[], ["--uninstall"]])
def test_an_entry_from_before_name_lengths_is_updated_in_place_or_removed(install, file, first):
    file.write_text(
        f'[mcp_servers.{NAME}]\ncommand = "/old/python"\nargs = {json.dumps(SERVE)}\nstartup_timeout_sec = 60\n'
    )
    assert install("codex", "example.com", "--file", file, *first).out.startswith("Removed" if first else "Updated")
    if not first:
        [entry] = servers("codex", file).values()
        assert (entry["args"], entry["required"]) == ([*SERVE, *fitting("codex")], True)
        install("codex", "example.com", "--file", file, "--uninstall")
    assert file.read_text() == ""


def test_different_sites_never_share_a_name(install, file):
    sites = ["a-b.com", "a.b.com", "a.b.com/shop", "http://a.b.com", f"{'x' * 40}.com", f"{'x' * 40}.org"]
    for site in sites * 2:
        install("cursor", site, "--file", file)
    assert len(servers("cursor", file)) == len(sites)
    assert max(map(len, servers("cursor", file))) <= 32

    install("cursor", sites[0], "--file", file, "--uninstall")
    assert "Nothing changed" in install("cursor", sites[1], "--file", file).out
    assert len(servers("cursor", file)) == len(sites) - 1


def test_an_entry_that_is_not_ours_is_never_replaced_or_removed(install, file):
    file.write_text(json.dumps({"mcpServers": {NAME: {"command": "other"}}}))
    assert install("cursor", "example.com", "--file", file, "--name", NAME).code == 2
    assert install("cursor", "--uninstall", "--file", file, "--name", NAME).code == 2
    assert install("cursor", "example.com", "--file", file).code == 0
    assert install("cursor", "example.com", "--file", file, "--uninstall").code == 0
    assert servers("cursor", file) == {NAME: {"command": "other"}}


def test_uninstall_goes_by_name_or_by_site_and_says_what_is_there(install, file):
    for name in ("work", "home", "club"):
        install("vscode", "example.com", "--file", file, "--name", name)
    assert "--name work" in install("vscode", "example.org", "--file", file, "--uninstall").out
    install("vscode", "--file", file, "--uninstall", "--name", "work")
    assert list(servers("vscode", file)) == ["home", "club"]
    install("vscode", "example.com", "--file", file, "--uninstall")
    assert file.read_text() == "{}\n"


@pytest.mark.parametrize("host", HOSTS)
def test_print_and_an_idle_uninstall_write_nothing(install, tmp_path, host):
    result = install(host, "example.com", "--print")
    assert line_of(load(host, result.out)[NAME])[1:] == [*SERVE, *fitting(host)]
    assert str(tmp_path) in result.err
    assert install(host, "example.com", "--uninstall").code == 0
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("host", "content", "reason"),
    [
        ("cursor", b'{\n/* a\nb */\n"a": 1\n"b": 2}', "line 5"),
        ("cursor", b"[]", "JSON object"),
        ("cursor", b'{"mcpServers": []}', "mcpServers"),
        ("cursor", "{}".encode("utf-16"), "UTF-8"),
        pytest.param("cursor", b"[" * 100_000, "not valid JSON", id="deep"),
        ("codex", b"a = 1\nb = \n", "line 2"),
        ("codex", b"[t]\na = 1\na = 2\n", "already exists"),
        ("codex", b"[[mcp_servers]]\n", "mcp_servers"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_left_untouched_with_the_reason(install, file, host, content, reason):
    file.write_bytes(content)
    result = install(host, "example.com", "--file", file)
    assert (result.code, file.read_bytes(), backups(file)) == (2, content, [])
    assert reason in result.err
    assert install(host, "example.com", "--file", file, "--print").code == 0


def test_comments_that_the_host_may_not_read_are_kept_with_a_warning(install, file):
    file.write_text("{} // mine\n")
    assert "may refuse" in install("claude-desktop", "example.com", "--file", file).err
    assert install("cursor", "example.com", "--file", file).err == ""
    assert install("gemini", "example.com", "--file", file).err == ""
    file.write_text('{"a": 1,}')
    assert "a trailing comma" in install("gemini", "example.com", "--file", file).err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["javascript:alert(1)"], "http:"),
        (["example.com", "--name", "my shop"], "--name"),
        (["example.com", "--call-timeout", "soon"], "--call-timeout"),
        (["example.com", "--allow-origin", "example.org/page"], "has a path"),
        (["example.com", "--config", "missing.toml"], "missing.toml"),
        (["example.com", "--upload-dir", "nope"], "not a folder"),
        (["example.com", "--browser", "no-such-browser"], "no-such-browser"),
        (["example.com", "--file", "."], "not a file"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(install, tmp_path, words, cause):
    result = install("cursor", *words)
    assert (result.code, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.err


def test_a_copy_that_runs_from_a_cache_asks_for_a_lasting_install(install, file, monkeypatch, tmp_path):
    (tmp_path / "CACHEDIR.TAG").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "archive-v0/abc"))
    assert "uv tool install" in install("cursor", "example.com", "--file", file).err
    assert not file.exists()


@posix_only
def test_a_link_stays_a_link_the_mode_stays_and_the_backup_is_private(install, file, tmp_path):
    target = tmp_path / "dotfiles/mcp.json"
    target.parent.mkdir()
    target.write_text("{}")
    target.chmod(0o640)
    file.symlink_to(target)
    install("cursor", "example.com", "--file", file)
    assert file.is_symlink()
    assert NAME in servers("cursor", target)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (target, *backups(file))] == [0o640, 0o600]


def test_a_change_by_the_host_in_the_meantime_is_not_lost(file):
    config = ConfigFile(HOSTS["claude-code"], file)
    config.put(NAME, {"command": "python"})
    file.write_text('{"numStartups": 2}')
    with pytest.raises(UsageError, match="another program"):
        config.save()
    assert file.read_text() == '{"numStartups": 2}'


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "bridge", "install", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not [name for name in ("tomlkit", "pydantic", "playwright") if name in imported]


@pytest.mark.parametrize("host", ["claude-desktop", "codex", "opencode"])
def test_with_no_url_one_entry_serves_any_site_beside_those_for_one(install, file, host):
    install(host, "example.com", "--file", file)
    assert "--forms" not in line_of(servers(host, file)[NAME])
    install(host, "--file", file)
    assert line_of(servers(host, file)["tabbridge"])[4:8] == ["serve", "--any-site", "--forms", "--controls"]
    assert install(host, "--browse", "--any-site", "--file", file).out.startswith("Updated tabbridge in")
    words = line_of(servers(host, file)["tabbridge"])
    assert words[4:8] == ["serve", "--any-site", "--forms", "--browse"] and words.count("--any-site") == 1
    install(host, "--uninstall", "--file", file)
    assert list(servers(host, file)) == [NAME]


def test_a_config_files_sites_are_not_widened_to_any_site(install, file, tmp_path):
    (settings := tmp_path / "my.toml").write_text('urls = ["https://example.com"]')
    for more in ([], ["--any-site"], ["--forms"]):
        install("cursor", "--config", "my.toml", *more, "--file", file)
        [entry] = servers("cursor", file).values()
        assert entry["args"][3:5] == ["serve", f"--config={settings}"]
        assert ("--any-site" in entry["args"]) == ("--any-site" in more)
    install("cursor", "--uninstall", "--file", file)
    assert "tabbridge" not in file.read_text()
