"""The commands of docs/saved-tools.md, as they stand there, give the output that it shows."""

import json
import re
import shlex
import socket
import sys
from pathlib import Path

import anyio
import httpx2
import pytest

from tests.support.desktop import command, eventually, focus
from tests.support.display import click_in_window, xdotool
from tests.support.host import environment
from tests.support.terminal import in_a_terminal

pytestmark = pytest.mark.anyio

GUIDE = (Path(__file__).parents[2] / "docs/saved-tools.md").read_text()
PROMPT = re.compile(r"(Then press Enter here\.|\w[\w ?]* \[.*\]:?) ?(.*)")


def blocks(guide, language):
    return re.findall(rf"```{language}\n(.*?)```", guide, re.S)


async def follow(terminal, lines, do_the_job=None):
    for line in lines:
        if prompt := PROMPT.fullmatch(line):
            await terminal.shows(f"{prompt[1]} ")
            if line.startswith("Then"):
                await do_the_job()
            terminal.type(f"{prompt[2]}\n")
        elif line not in ("", "…"):
            await terminal.shows(line)


async def order_sponges(display, port):
    await focus(display, "Kiln supplies")
    # The way back from the footer does not depend on fonts and sizes: two Cancels, Order, Quantity, Item.
    click_in_window(display, "Kiln supplies", 400, -30)
    xdotool(display, "key", *["shift+Tab"] * 5)
    xdotool(display, "type", "Sponges\t20\n")
    with httpx2.Client(trust_env=False, verify=False) as http:
        await eventually(lambda: "Sponges" in http.get(f"http://127.0.0.1:{port}/api/supplies").text)


@pytest.mark.timeout(300)
async def test_a_newcomer_gets_what_the_guide_shows(home, display, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    guide = GUIDE.replace("8940", port)
    guide = guide.replace("ORIGIN ", "ORIGIN " + " " * (len(port) - 4))
    site, *others = [each.splitlines() for each in "".join(blocks(guide, "console")).split("$ tabbridge ")[1:]]
    assert len(others) == 6

    async with in_a_terminal(home, *shlex.split(site[0]), "--port", port) as server:
        await follow(server, site[1:])
        for words, *lines in others:
            window = {"DISPLAY": display} if words.startswith("teach") else {}
            async with in_a_terminal(home, *shlex.split(words), **window) as terminal:
                await follow(terminal, lines, lambda: order_sponges(display, port))
                await terminal.until_the_end()
            assert terminal.process.returncode == 0, terminal.screen

        [program] = blocks(guide, "python")
        await anyio.run_process([sys.executable, "-c", program], env=environment(home), stderr=None)

        for quantity, code in (("7", 0), ("8", 1)):
            rows = [{"$any": True}] * (5 + code) + [{"item": "Brushes", "quantity": quantity}]
            call = {
                "functionName": "order_supplies",
                "arguments": {"item": "Brushes", "quantity": 7},
                "result": {"rows": rows},
            }
            case = {"messages": [{"role": "user", "type": "message", "content": "Order"}], "expectedCall": [call]}
            (tmp_path / "evals.json").write_text(json.dumps([case]))
            done = await command(home, "test", f"http://127.0.0.1:{port}/supplies/", tmp_path / "evals.json", "--yes")
            assert done.returncode == code, done.stdout + done.stderr
        server.type("\x03")
    assert blocks(guide, "toml") == [(tmp_path / "order_supplies.toml").read_text()]
