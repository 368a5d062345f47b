"""Processes, files and a person's hand."""

import json
from contextlib import suppress
from functools import partial

import anyio
import psutil

from tests.support.accounts import PASSWORD
from tests.support.display import xdotool
from tests.support.host import PATIENCE, run


async def command(home, *words, **options):
    """`run`, without blocking the hosts that are connected."""
    return await anyio.to_thread.run_sync(partial(run, home, *words, **options))


async def eventually(holds):
    """For what sends no event to a test: a file, a window, another process."""
    with anyio.fail_after(PATIENCE):
        while not (found := holds()):  # noqa: ASYNC110
            await anyio.sleep(0.05)
    return found


def browsers(host):
    return [each for each in host.descendants("--user-data-dir") if is_main(each)]


def is_main(process):
    with suppress(psutil.Error):
        line = " ".join(process.cmdline())
        return "--user-data-dir" in line and "--type=" not in line
    return False


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


async def gone(processes):
    await eventually(lambda: not any(map(alive, processes)))


async def kill_tree(host):
    """As a power cut does: nothing gets to see the others die."""
    tree = [*host.descendants(), host.process]
    for act in (psutil.Process.suspend, psutil.Process.kill):
        for process in tree:
            with suppress(psutil.NoSuchProcess):
                act(process)
    await gone(tree)


def saved(home, name):
    """The content of that file in the one profile, or {} before it is written."""
    return next((json.loads(file.read_text()) for file in home.glob(f"profiles/*/{name}")), {})


async def focus(display, title):
    """There is no window manager to do it."""
    window = await eventually(lambda: xdotool(display, "search", "--onlyvisible", "--name", title).split())
    xdotool(display, "windowfocus", "--sync", window[-1])
    return window[-1]


async def sign_in_by_hand(display, accounts, name):
    window = await focus(display, "Provider|Test page")
    heard, visits = accounts.hits["click"], accounts.hits["app"]
    xdotool(display, "mousemove", "--window", window, 400, 500)
    await eventually(lambda: xdotool(display, "click", 1) or accounts.hits["click"] > heard)
    xdotool(display, "type", f"{name}\t{PASSWORD}\n")
    await accounts.hit("app", visits + 1)


async def close_window(display):
    await focus(display, "Test page")
    xdotool(display, "key", "ctrl+shift+w")
