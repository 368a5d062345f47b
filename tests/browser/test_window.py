"""What a person does with their own hands, on a virtual screen."""

import os
import pty
import subprocess
from contextlib import asynccontextmanager

import anyio
import psutil
import pytest

from bridge.browser.launch import executable, user_data
from tests.support.accounts import SIGNED_IN_TOOLS, everywhere
from tests.support.desktop import alive, browsers, close_window, gone, is_main, saved, sign_in_by_hand
from tests.support.display import xdotool
from tests.support.host import COMMAND, environment, over_stdio, run, text, value
from tests.support.own_browser import NO_OMNIBOX_PAGES

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def login(home, display, accounts, stdin=subprocess.DEVNULL, **more):
    env = environment(home, DISPLAY=display, TABBRIDGE_BROWSER_ARGS=NO_OMNIBOX_PAGES, **more)
    async with await anyio.open_process(
        [*COMMAND, "login", accounts.start], env=env, stdin=stdin, stderr=None
    ) as process:
        try:
            await accounts.hit("webdriver-false")
            yield process
            with anyio.fail_after(60):
                await process.wait()
        finally:
            if process.returncode is None:
                process.terminate()
    assert list(home.glob("login-*")) == []


async def test_login_opens_an_ordinary_browser_and_closing_it_signs_a_running_bridge_in(home, display, accounts):
    async with over_stdio(home, "serve", accounts.start) as host:
        assert await host.tools() == {}
        accounts.hits.clear()
        async with login(home, display, accounts) as process:
            [browser] = filter(is_main, psutil.Process(process.pid).children(recursive=True))
            assert not any(flag in " ".join(browser.cmdline()) for flag in ("automation", "debugging", "headless"))
            await sign_in_by_hand(display, accounts, "ada")
            await close_window(display)
        assert process.returncode == 0
        assert await host.signal.until(lambda: host.changes, 30)
        await host.until_tools(*SIGNED_IN_TOOLS)
        assert value(await host.call("whoami")) == everywhere("ada")


async def test_login_follows_a_browser_that_is_started_anew_and_outlives_its_window(home, display, accounts, tmp_path):
    # The first process hands over and exits, as on Windows. The second stays without a window, as on macOS.
    real, launcher = executable.installed(None), tmp_path / "launcher"
    launcher.write_text(
        f'#!/bin/sh\ncase "$*" in *--headless*) exec "{real}" "$@";; esac\n"{real}" --keep-alive-for-test "$@" &\n'
    )
    launcher.chmod(0o700)
    async with login(home, display, accounts, TABBRIDGE_BROWSER=str(launcher)) as process:
        [browser] = await user_data.browsers_on(next(home.glob("login-*")))
        await sign_in_by_hand(display, accounts, "ada")
        await close_window(display)
    assert (process.returncode, alive(browser)) == (0, False)
    assert [cookie["value"] for cookie in saved(home, "incoming.json")["cookies"]] == accounts.issued


async def test_pressing_enter_keeps_the_sign_in_for_the_next_bridge(home, display, accounts):
    keyboard, terminal = pty.openpty()
    async with login(home, display, accounts, terminal) as process:
        await sign_in_by_hand(display, accounts, "ada")
        os.write(keyboard, b"\n")
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0
    assert run(home, "call", accounts.start, "whoami").stdout.strip() == everywhere("ada")


async def test_a_login_that_is_stopped_leaves_no_browser_and_no_profile(home, display, accounts):
    async with login(home, display, accounts) as process:
        children = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
    await gone(children)
    assert process.returncode != 0
    assert list(home.glob("profiles/*")) == []


def test_login_without_a_display_says_how_to_carry_a_sign_in_over(home, accounts):
    done = run(home, "login", accounts.start)
    assert (done.returncode, "tabbridge profiles export" in done.stderr) == (3, True)


async def test_a_closed_window_waits_for_the_next_call_and_a_killed_browser_comes_back(home, display, accounts):
    async with over_stdio(home, "serve", accounts.start, DISPLAY=display) as host:
        assert "in the browser window" in text(await host.call("webmcp_list_tools"))
        await sign_in_by_hand(display, accounts, "ada")
        await host.until_tools(*SIGNED_IN_TOOLS)

        visits, first = accounts.hits["/"], browsers(host)
        await close_window(display)
        await host.until_tools()
        await gone(first)
        # A listing waits for a site that is opening, so it would show one that had reopened by itself.
        assert await host.tools() == {}
        assert accounts.hits["/"] == visits
        assert xdotool(display, "search", "--onlyvisible", "--name", "Test page") == ""
        assert value(await host.call("whoami")) == everywhere("ada")

        visits = accounts.hits["app"]
        [browser] = browsers(host)
        browser.kill()
        await accounts.hit("app", visits + 1)
        assert value(await host.call("whoami")) == everywhere("ada")
