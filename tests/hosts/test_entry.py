from pathlib import Path

import pytest

from bridge.hosts.entry import Launch, build, site_in
from bridge.hosts.known import HOSTS, Machine

SITE = "https://example.com/"


def entry_for(host, platform="linux", environ=None, existing=None, call_timeout=55):
    machine = Machine(platform, Path("/home/ada"), environ or {})
    return build(HOSTS[host], machine, Launch("/env/python", SITE, (), call_timeout), existing or {})


@pytest.mark.parametrize(
    ("host", "env"),
    [
        ("claude-desktop", {"DISPLAY": ":1"}),
        ("cursor", {"DISPLAY": "${env:DISPLAY}"}),
        ("claude-code", None),
        ("vscode", None),
        ("codex", None),
        ("gemini", None),
    ],
)
def test_the_display_is_written_down_only_where_the_host_has_no_better_way(host, env):
    assert entry_for(host, environ={"DISPLAY": ":1"}).get("env") == env
    assert "env" not in entry_for(host, "darwin", {"DISPLAY": ":1"})


def test_gemini_is_told_to_pass_on_the_one_variable_that_it_takes_for_a_secret():
    assert entry_for("gemini", environ={"DISPLAY": ":1", "XAUTHORITY": "/x"})["env"] == {"XAUTHORITY": "${XAUTHORITY}"}


def test_opencode_has_its_own_keys():
    assert entry_for("opencode", environ={"TABBRIDGE_HOME": "/state"}, existing={"environment": {"A": "1"}}) == {
        "type": "local",
        "command": ["/env/python", "-P", "-m", "bridge", "serve", SITE],
        "environment": {"A": "1", "TABBRIDGE_HOME": str(Path("/state").absolute())},
        "timeout": 60_000,
    }


@pytest.mark.parametrize("host", ["gemini", "opencode"])
def test_a_host_that_counts_milliseconds_waits_longer_than_a_call_may_take(host):
    assert entry_for(host, call_timeout=900)["timeout"] == 905_000
    assert entry_for(host, existing={"timeout": 5000})["timeout"] == 60_000
    assert entry_for(host, existing={"timeout": 70_000})["timeout"] == 70_000


def test_codex_waits_for_the_server_unless_the_person_said_not_to():
    assert entry_for("codex")["required"] is True
    assert entry_for("codex", existing={"required": False})["required"] is False


def test_codex_is_told_which_variables_to_pass_on():
    assert entry_for("codex", existing={"env_vars": ["MINE"]})["env_vars"][:3] == ["MINE", "DISPLAY", "WAYLAND_DISPLAY"]
    assert "LOCALAPPDATA" in entry_for("codex", "win32")["env_vars"]
    assert "env_vars" not in entry_for("codex", "darwin")


def test_codex_gets_time_to_start_unless_the_person_chose_a_limit():
    assert entry_for("codex")["startup_timeout_sec"] == 60
    assert entry_for("codex", existing={"startup_timeout_sec": 20})["startup_timeout_sec"] == 20


def test_codex_waits_longer_than_a_call_may_take():
    assert "tool_timeout_sec" not in entry_for("codex", call_timeout=30)
    assert entry_for("codex", call_timeout=120)["tool_timeout_sec"] == 125
    assert entry_for("codex", existing={"tool_timeout_sec": 900}, call_timeout=120)["tool_timeout_sec"] == 900


@pytest.mark.parametrize(
    ("entry", "site"),
    [
        (entry_for("cursor"), SITE),
        (entry_for("opencode"), SITE),
        ({"type": "local", "command": ["tabbridge", "serve", "example.com"]}, SITE),
        ({"type": "local", "command": ["npx", "serve", SITE]}, None),
        ({"command": r"C:\Users\Ada\.local\bin\tabbridge.exe", "args": ["serve", "example.com"]}, SITE),
        ({"command": "uvx", "args": ["--from", "/src", "tabbridge", "demo", "--serve"]}, "demo"),
        ({"command": "other", "args": ["serve", SITE]}, None),
        ({"url": SITE}, None),
        ("tabbridge", None),
    ],
)
def test_an_entry_is_recognised_by_what_it_runs(entry, site):
    assert site_in(entry) == site
