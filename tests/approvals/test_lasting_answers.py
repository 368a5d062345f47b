"""`browse` and `always`, given at a host, in the window, on a terminal and in Python. The console has its own test."""

import json
import os
import pty
import subprocess

import anyio
import pytest

import tabbridge
from tests.support.browsing import REPORT, click_more, click_on_more
from tests.support.display import click_in_window
from tests.support.host import COMMAND, environment, over_stdio, run

pytestmark = pytest.mark.anyio


def kept(home):
    return [row["path"] or "browse" for row in json.loads((home / "allowed-writes.json").read_text())["allowed"]]


@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_at_a_host_they_last_until_they_are_withdrawn(home, site, era, tmp_path):
    async def tick(message):
        return "always" if "let it send" in message else "browse"

    words = ("serve", site.page(REPORT), "--controls", "--ephemeral", "--audit-log", audit := tmp_path / "audit")
    async with over_stdio(home, *words, era=era, person=True) as host:
        host.answer = tick
        for _ in range(3):
            assert not (await click_more(host)).is_error
        act, write = host.asked
        assert act.startswith('Click the button "More"') and "Load the next page" in act.splitlines()[1]
        assert "page: 2" in write and "f00d" not in write and site.hits["report"] == 3
        rows = [row for row in map(json.loads, audit.read_text().splitlines()) if "writes" in row]
        assert [each["sent"] for row in rows for each in row["writes"]] == [{"page": 2, "token": "[redacted]"}]

        await anyio.to_thread.run_sync(run, home, "profiles", "withdraw", site.url, "POST /hit/report")
        host.answer = "decline"
        assert (await click_more(host)).is_error and "page: 4" in host.asked[-1] and site.hits["report"] == 3


async def test_a_reload_turns_browsing_on_and_allows_a_request(home, site, tmp_path):
    (config := tmp_path / "live.toml").write_text("version = 1")
    async with over_stdio(home, "serve", site.page(REPORT), "--ephemeral", "--config", config) as host:
        assert "webmcp_act" not in await host.listed()
        heard = host.changes
        config.write_text(f'[origins."{site.url}"]\nbrowse = true\nallow_writes = ["POST /hit/rep*"]')
        while "webmcp_act" not in await host.listed():
            assert await host.signal.until(lambda: host.changes > heard, 30)  # noqa: B023
            heard = host.changes
        assert not (await click_more(host)).is_error and site.hits["report"] == 1


async def test_in_the_window(home, site, display):
    async def keep_clicking():
        while True:  # A window gives no sign of when it starts to take clicks.
            await anyio.to_thread.run_sync(click_in_window, display, "approval needed", -210, -95)
            await anyio.sleep(0.2)

    async with over_stdio(home, "serve", site.page(REPORT), "--controls", "--ephemeral", DISPLAY=display) as host:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(keep_clicking)
            for _ in range(2):
                assert not (await click_more(host)).is_error
            tasks.cancel_scope.cancel()
        assert not (await click_more(host)).is_error
    assert kept(home) == ["browse", "/hit/report"] and site.hits["report"] == 3


def test_on_a_terminal(home, site):
    sends = "event.preventDefault(); fetch('/hit/found', {method: 'POST', body: 'q=' + this.q.value})"
    url = site.page(f'<form role=search onsubmit="{sends}"><input type=search name=q><button>Search</button></form>')
    command = [*COMMAND, "call", url, "form_search", '{"q": "tea"}', "--forms", "--ephemeral"]
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(command, env=environment(home), stdin=terminal, stderr=terminal, stdout=-1) as calling:
        os.close(terminal)
        screen = b""
        while b"Allow? [y/N/always]" not in screen:
            screen += os.read(keyboard, 4096)
        assert b'q: "tea"' in screen and not site.hits["found"]
        os.write(keyboard, b"always\n")
        calling.communicate()
    os.close(keyboard)
    assert site.hits["found"] == 1 and kept(home) == ["/hit/found"]


async def test_in_python(home, site, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    asked = []

    def approve(question):
        asked.append((question.kind, question.offers))
        return question.offers

    async with tabbridge.open(site.page(REPORT), controls=True, ephemeral=True, approve=approve) as page:
        for _ in range(3):
            assert await page.call("webmcp_act", click_on_more((await page.call("webmcp_snapshot")).text))
    assert asked == [("approval", "browse"), ("write", "always")] and site.hits["report"] == 3
