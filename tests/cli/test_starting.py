"""Starting the way that a desktop host does."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bridge.browser.launch import executable
from tests.support.host import COLD, environment, over_stdio, run, text, value
from tests.support.site import Site, js

pytestmark = pytest.mark.anyio

HERE = Path(__file__).parent


def test_the_typescript_client_buys_a_course_from_the_installed_config_and_lists_only_once(home, tmp_path):
    node = shutil.which("node")
    if not (node and (HERE.parents[1] / "node_modules/@modelcontextprotocol/sdk").is_dir()):
        assert not os.environ.get("CI"), "CI must have Node and the npm packages"
        pytest.skip("needs scripts/setup")
    config = tmp_path / "claude_desktop_config.json"
    assert run(home, "install", "claude-desktop", "demo", "--file", config).returncode == 0
    done = subprocess.run([node, HERE / "buyer.mjs", config], capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert "checkout" not in seen["listed"]
    assert "buyer@example.com" in seen["asked"][0]
    assert seen["receipt"]["courses"] == ["wheel-throwing"]
    assert seen["receipt"]["order"].startswith("K-")


async def test_initialize_is_answered_while_the_browser_is_still_starting(home, site, tmp_path):
    os.mkfifo(gate := tmp_path / "gate")
    slow = tmp_path / "slow-browser"
    slow.write_text(f'#!/bin/sh\nread go < "{gate}"\nexec "{executable.installed(None)}" "$@"\n')
    slow.chmod(0o700)
    async with over_stdio(
        home, "serve", site.page(js("tool('ping', () => 'pong')")), "--browser", slow, **COLD
    ) as host:
        assert not site.hits
        gate.write_text("go\n")
        assert value(await host.call("ping")) == "pong"


def test_a_browser_is_found_with_an_empty_path(home, site):
    done = run(home, "call", site.page(js("tool('ping', () => 'pong')")), "ping", PATH="", **COLD)
    assert done.stdout.strip() == "pong", done.stderr


def test_no_browser_gives_one_message_with_the_install_command(home, site, tmp_path):
    bare = "import sys, bridge.cli, bridge.browser.launch.executable as e; e._candidates = tuple; sys.exit(bridge.cli.main())"
    env = environment(home, PLAYWRIGHT_BROWSERS_PATH=str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-c", bare, "serve", site.url], env=env, capture_output=True, text=True, input=""
    )
    [message] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (3, "")
    assert "no Chrome, Edge or Chromium was found" in message
    assert message.endswith("-m playwright install chromium")


async def test_sites_keep_their_names_and_one_that_is_down_or_hangs_does_not_hold_up_the_rest(home, site):
    (down := Site()).close()

    def hang(request):
        site.wait(lambda: "slow" in site.open_gates, 100)
        request.reply(site.pages["/slow-body"])

    site.page(
        "<script>document.modelContext.registerTool({name: 'ping', description: 'd', execute: () => 'slow'})</script>",
        "/slow-body",
    )
    urls = [
        site.page(js("tool('ping', () => 'shop')")).replace("localhost", "shop.localhost"),
        site.page(hang).replace("localhost", "slow.localhost"),
        down.url.replace("localhost", "down.localhost"),
    ]
    async with over_stdio(home, "serve", *urls, "--profile", "one") as host:
        assert list(await host.tools()) == ["shop_localhost_ping"]
        assert value(await host.call("shop_localhost_ping")) == "shop"
        assert "down.localhost" in text(await host.call("webmcp_list_tools"))

        site.open_gate("slow")
        back = Site(down.port)
        try:
            back.page(js("tool('ping', () => 'back')"), "/")
            assert value(await host.call("down_localhost_ping")) == "back"
            await host.until_tools("shop_localhost_ping", "slow_localhost_ping", "down_localhost_ping")
        finally:
            back.close()
