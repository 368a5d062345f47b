import re
from pathlib import Path

import pytest

from bridge.base.errors import UsageError
from bridge.config.settings import load as load_settings

ROOT = Path(__file__).parents[2]


def load(tmp_path, toml="", environment=None, **flags):
    (file := tmp_path / "settings.toml").write_text(toml, encoding="utf-8")
    return load_settings({"config": file, **flags}, environment or {})


def test_a_flag_beats_a_variable_beats_the_file_but_denials_add_up(tmp_path):
    toml = '\ufeffport = 1\nhost = "::1"\ncall_timeout = 1\ndeny_tools = ["a"]\nprofile = "work"\naudit_log = "log"'
    variables = {"TABBRIDGE_PORT": "2", "TABBRIDGE_CALL_TIMEOUT": "2", "TABBRIDGE_DENY_TOOLS": "b, c"}
    settings = load(tmp_path, toml, variables, port="3", deny_tools=["d"], ephemeral=True, transport="sse")
    assert (settings.port, settings.call_timeout, settings.host, settings.transport) == (3, 2, "::1", "http")
    assert (settings.deny_tools, settings.profile, settings.audit_log) == (["a", "b", "c", "d"], None, tmp_path / "log")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('deny-tool = ["a"]', "unknown key deny-tool (did you mean deny_tools?)"),
        ('call_timeout = "soon"', "call_timeout: Input should be a valid number"),
        ('allow_origins = ["https://a.example/path"]', "allow_origins: 'https://a.example/path' has a path"),
        ('[origins."https://a.example"]\nport = 1', "port does not belong there"),
        ("version = 2", "version 2 is not one that this tabbridge reads"),
        ('browser_endpoints = ["dns+wss://pool/x"]', "browser_endpoints: dns+ connects to addresses"),
        ('browser_endpoints = ["dns+ws://pool:99999/x"]', "a port from 1 to 65535"),
        ('browser_endpoints = ["dns+ws://pool..internal/x"]', "with a DNS name"),
        ('browser_endpoints = ["http://pool/x"]', "write ws://HOST:PORT/PATH"),
        ("port = ", "is not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, toml, message):
    with pytest.raises(UsageError, match=r"settings\.toml.*" + re.escape(message)):
        load(tmp_path, toml)


def test_a_wrong_variable_or_flag_is_named_as_it_was_typed_and_a_token_is_never_shown(tmp_path):
    with pytest.raises(UsageError, match="TABBRIDGE_TOKEN: it is empty"):
        load(tmp_path, environment={"TABBRIDGE_TOKEN": ""})
    with pytest.raises(UsageError, match="--allow-origin: "):
        load(tmp_path, allow_origins=["*"])
    with pytest.raises(UsageError) as raised:
        load(tmp_path, "token = 123456789")
    assert "123456789" not in str(raised.value).removeprefix(f"in {tmp_path}")


@pytest.mark.parametrize("example", sorted((ROOT / "configs").glob("*.toml")), ids=lambda path: path.name)
def test_the_examples_load(example):
    settings = load_settings({"config": example}, {})
    assert all(access.urls or settings.urls for access in settings.accesses.values())
