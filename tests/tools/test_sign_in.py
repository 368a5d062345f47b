"""Signing in with no terminal, as a user of the bundle does."""

import sys

import anyio
import pytest

from bridge.config.settings import Settings
from bridge.workspace.sign_in_hints import can_open_sign_in
from tests.support.accounts import everywhere
from tests.support.bundle import bundle_command
from tests.support.desktop import browsers, close_window, sign_in_by_hand
from tests.support.host import over_stdio, text, value

pytestmark = pytest.mark.anyio


def bundle_words(url):
    return bundle_command(url=url)[0]


async def test_the_agent_opens_a_window_that_only_the_person_can_sign_in_with(home, display, accounts):
    words = [*bundle_words(accounts.start), "--headless", "--still-waiting-after", "1"]
    async with over_stdio(home, *words, DISPLAY=display) as host:
        hint = text(await host.call("webmcp_list_tools"))
        assert "webmcp_sign_in" in hint
        assert "login" not in hint
        assert (await host.listed())["webmcp_sign_in"].input_schema["properties"] == {}

        assert "Still waiting for the person" in text(await host.call("webmcp_sign_in"))
        await accounts.hit("webdriver-false")
        assert "already open" in text(await host.call("webmcp_sign_in", {"url": accounts.door}))
        [plain] = [line for each in browsers(host) if "login-" in (line := " ".join(each.cmdline()))]
        assert "debugging" not in plain
        await sign_in_by_hand(display, accounts, "ada")
        await close_window(display)
        with anyio.fail_after(60):
            while "Still waiting" in (result := text(await host.call("webmcp_wait"))):
                continue
        assert "whoami" in result
        assert not any(cookie in result for cookie in accounts.issued)
        assert value(await host.call("whoami")) == everywhere("ada")
    assert list(home.glob("login-*")) == []


async def test_with_no_display_the_hint_names_a_command_that_the_bundle_has(home, accounts):
    async with over_stdio(home, *bundle_words(accounts.start)) as host:
        assert "webmcp_sign_in" not in await host.listed()
        assert f"{sys.executable} -P -m bridge login {accounts.start}" in text(await host.call("webmcp_list_tools"))


def test_the_tool_is_offered_only_where_it_is_asked_for_and_can_work(monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    assert can_open_sign_in(Settings(sign_in_tool=True))
    assert not can_open_sign_in(Settings())
    for more in (
        {"ephemeral": True},
        {"cdp_url": "chrome"},
        {"principals": {"a": {}}},
        {"browser_endpoints": ["ws://b"]},
    ):
        assert not can_open_sign_in(Settings(sign_in_tool=True, **more))
