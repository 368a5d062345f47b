"""The commands, as a person or a script runs them."""

import json
import signal
import subprocess
import sys

import psutil
import pytest

from bridge.cli import COMMANDS
from tests.support.host import COMMAND, environment, run
from tests.support.site import js

PAGE = js("""tool('echo', a => a.s, {inputSchema: {type: 'object', properties: {s: {type: 'string'}}, required: ['s']}});
    tool('fail', () => {throw new Error('why')}); tool('pay', () => 1, {annotations: {consequentialHint: true}})""")


def test_help_loads_nothing_heavy():
    script = f"""
import contextlib, sys
from bridge.cli import main
for words in [["--version"], ["--help"], *([name, "--help"] for name in {list(COMMANDS)})]:
    with contextlib.suppress(SystemExit):
        main(words)
sys.exit(sorted({{"mcp", "playwright", "pydantic", "anyio"}} & set(sys.modules)) or 0)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.count("usage:") == len(COMMANDS) + 1


def test_tools_prints_a_table_and_says_why_when_there_is_nothing(home, site):
    listed = run(home, "tools", site.page(PAGE))
    assert listed.returncode == 0 and listed.stdout.splitlines()[1].split() == ["echo", "s", "script", "About", "echo"]
    nothing = run(home, "tools", f"{site.url}/nowhere", "--json")
    assert (nothing.returncode, json.loads(nothing.stdout)) == (1, []) and "HTTP 404" in nothing.stderr
    assert "tabbridge doctor" in nothing.stderr and "doctor" not in listed.stderr


def test_tools_watch_prints_each_change(home, site):
    page = site.page(js("tool('one', () => 1); gate('more').then(() => tool('two', () => 2))"))
    command = [*COMMAND, "tools", "--watch", page, "--json"]
    with subprocess.Popen(command, env=environment(home), stdout=subprocess.PIPE) as watcher:
        assert [tool["name"] for tool in json.loads(watcher.stdout.readline())] == ["one"]
        site.open_gate("more")
        assert [tool["name"] for tool in json.loads(watcher.stdout.readline())] == ["one", "two"]
        watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 0


@pytest.mark.parametrize(
    ("words", "code", "output"),
    [
        (["echo", '{"s": "1.10"}'], 0, "1.10\n"),
        (["fail"], 1, "why\n"),
        (["echo", "{s: 1}"], 2, "not JSON"),
        (["pay"], 4, "no host or terminal takes questions"),
    ],
)
def test_call_has_an_exit_code_for_each_ending(home, site, words, code, output):
    done = run(home, "call", site.page(PAGE), *words)
    assert done.returncode == code and output in (done.stderr if code else done.stdout)


@pytest.mark.parametrize("ending", ["end of stdin", signal.SIGINT, signal.SIGTERM])
def test_serve_closes_its_browser_and_keeps_stdout_for_the_protocol(home, site, ending):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}
    call = {"name": "echo", "arguments": {"s": "half \ud83d"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "serve", site.page(PAGE)], env=environment(home), text=True, **pipes) as server:
        server.stdin.write("not json\n")
        for number, (method, params) in enumerate([("initialize", hello), ("tools/call", call)], 1):
            print(
                json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            while (reply := json.loads(server.stdout.readline())).get("id") != number:
                pass
        assert reply["result"]["content"][0]["text"] == "half \ufffd"
        below = psutil.Process(server.pid).children(recursive=True)
        server.stdin.close() if ending == "end of stdin" else server.send_signal(ending)
        assert server.wait(30) == 0
        assert all("event" in json.loads(line) for line in server.stderr)
    _, alive = psutil.wait_procs(below, 10)
    assert below and not [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]


def test_the_demo_walks_through_the_shop_with_a_real_client(home):
    done = run(home, "demo")
    assert done.returncode == 0, done.stderr
    for sign in (
        "list_changed: +add_to_cart",
        "was cancelled",
        "search_courses {",
        'Run "',
        '"order":"K-1002"',
        "list_changed: +order_supplies",
        '{"item":"Trimming tools","quantity":"6"}',
        "tabbridge install",
    ):
        assert sign in done.stdout, done.stdout.splitlines()
    assert not list(home.rglob("*.toml"))
