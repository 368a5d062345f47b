"""The stdio transport. With a file for a standard stream it copies through threads, as it always does on Windows."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import anyio
import psutil
import pytest

from tests.support.desktop import eventually, gone
from tests.support.host import COMMAND, environment
from tests.support.site import js

pytestmark = pytest.mark.anyio

WINDOWS = sys.platform == "win32"
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}


def line(number, method, params):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}).encode() + b"\r\n"


def replies(file):
    *whole, _ = file.read_bytes().split(b"\n")
    return {message["id"]: message for message in map(json.loads, whole) if "id" in message}


async def test_it_takes_any_text_and_stops_on_a_signal_while_its_input_is_open(home, site, tmp_path):
    command = [*COMMAND, "serve", site.page(js("tool('echo', ({text}) => text)")), "--ephemeral"]
    apart = subprocess.CREATE_NEW_PROCESS_GROUP if WINDOWS else 0
    with (out := tmp_path / "out").open("wb") as file:
        bridge = await anyio.open_process(command, stdout=file, stderr=None, env=environment(home), creationflags=apart)

    async def echo(number, text):
        await bridge.stdin.send(line(number, "tools/call", {"name": "echo", "arguments": {"text": text}}))
        return (await eventually(lambda: replies(out).get(number)))["result"]["content"][0]["text"]

    try:
        await bridge.stdin.send(b"\xef\xbb\xbf" + line(1, "initialize", HELLO))
        await eventually(lambda: 1 in replies(out))
        await bridge.stdin.send(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n\xff{\n')
        assert await echo(2, "half \ud83d") == "half \ufffd"
        assert await echo(3, long := "é\x1a😀\n" * 20_000) == long
        assert replies(out)[None]["error"]["message"] == "Parse error"
        children = psutil.Process(bridge.pid).children(recursive=True)
        bridge.send_signal(signal.CTRL_BREAK_EVENT if WINDOWS else signal.SIGINT)
        await eventually(lambda: bridge.returncode is not None)
        assert bridge.returncode == 0
        await gone(children)
    finally:
        if bridge.returncode is None:
            bridge.kill()
        await bridge.aclose()


SERVER = """
import subprocess, sys, anyio, mcp_types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from bridge.server import stdio

async def call(context, params):
    if params.name == "stop":
        serving.cancel()
        print("stopping", file=sys.stderr, flush=True)
    if params.name == "meddle":
        print("a stray line", flush=True)
        subprocess.run([sys.executable, "-c", "import sys; print('the child read', len(sys.stdin.read()))"], timeout=30)
    return {"content": [{"type": "text", "text": params.arguments["text"]}]}

async def main():
    global serving
    server = Server("test")
    server.add_request_handler("tools/call", mcp_types.CallToolRequestParams, call)
    with anyio.CancelScope() as serving:
        if sys.argv[1] == "ours":
            return await stdio.serve(server)
        async with stdio_server() as streams:
            await server.run(*streams, server.create_initialization_options())

anyio.run(main)
"""


@contextmanager
def bare_server(whose, stdin=subprocess.PIPE):
    """A server with no browser, on our transport or on the SDK's."""
    command = [sys.executable, "-c", SERVER, whose]
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            yield server
        finally:
            server.kill()


def call(number, text, tool="echo"):
    return line(number, "tools/call", {"name": tool, "arguments": {"text": text}})


def exchange(server, request):
    server.stdin.write(request)
    server.stdin.flush()
    return json.loads(server.stdout.readline())


def test_the_sdks_transport_still_has_the_faults_for_which_we_keep_our_own():
    with bare_server("sdk") as server:
        assert exchange(server, b"not json\n" + line(1, "initialize", HELLO))["id"] == 1
        assert exchange(server, call(2, "half \ud83d"))["error"]["message"] == "Parse error"
        server.stdin.write(call(3, "", tool="stop"))
        server.stdin.flush()
        assert b"stopping" in map(bytes.strip, server.stderr)
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(1)


def test_our_transport_has_none_of_those_faults():
    with bare_server("ours") as server:
        assert exchange(server, b"not json\n")["error"]["message"] == "Parse error"
        exchange(server, line(1, "initialize", HELLO))
        assert exchange(server, call(2, "half \ud83d"))["result"]["content"][0]["text"] == "half \ufffd"
        server.stdin.write(call(3, "", tool="stop"))
        server.stdin.flush()
        assert server.wait(30) == 0


def test_neither_a_print_nor_a_child_process_disturbs_the_protocol():
    with bare_server("ours") as server:
        exchange(server, line(1, "initialize", HELLO))
        assert exchange(server, call(2, "whole", tool="meddle"))["result"]["content"][0]["text"] == "whole"
        rest, errors = server.communicate(timeout=30)
    assert rest == b"" and {b"a stray line", b"the child read 0"} <= set(errors.splitlines())


def test_all_output_is_written_when_the_input_is_a_file_that_ends_at_once(tmp_path):
    # A reply repeats the id of its request, so this id makes the reply larger than any pipe's or socket's buffer.
    (requests := tmp_path / "requests").write_bytes(line(long := "x" * 2_000_000, "initialize", HELLO))
    with requests.open("rb") as file, bare_server("ours", file) as server:
        assert json.loads(server.stdout.read())["id"] == long
        assert server.wait(30) == 0


def test_output_that_nobody_reads_any_more_does_not_keep_the_input_from_being_read(tmp_path):
    (requests := tmp_path / "requests").write_bytes(line("x" * 2_000_000, "initialize", HELLO) * 6)
    with requests.open("rb") as file, bare_server("ours", file) as server:
        server.stdout.close()
        assert server.wait(30) == 0
