"""The way that stdio goes on Windows. Elsewhere, a file for standard output makes it go that way too."""

import asyncio
import io
import json
import os
import signal
import subprocess
import sys

import anyio
import psutil
import pytest

from bridge.server import threaded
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


class Flow(asyncio.Protocol):
    def __init__(self):
        self.events = asyncio.Queue()

    def pause_writing(self):
        self.events.put_nowait("pause")

    def resume_writing(self):
        self.events.put_nowait("resume")

    def connection_lost(self, exc):
        self.events.put_nowait("lost")


async def test_a_writer_holds_back_until_its_reader_has_caught_up_and_the_reader_sees_the_end():
    read_end, write_end = os.pipe()
    flow, stream, data = Flow(), asyncio.StreamReader(limit=1000), os.urandom(1_000_000)
    writer = threaded.Writer(file := io.FileIO(write_end, "w"), flow)
    writer.write(data)
    assert flow.events.get_nowait() == "pause"
    with io.FileIO(read_end) as source:
        threaded.Reader(source, asyncio.StreamReaderProtocol(stream))
        assert await stream.readexactly(len(data)) == data
        assert await flow.events.get() == "resume"
        file.close()
        assert await stream.read() == b""


async def test_a_writer_says_when_the_host_has_gone():
    read_end, write_end = os.pipe()
    os.close(read_end)
    writer = threaded.Writer(io.FileIO(write_end, "w"), flow := Flow())
    writer.write(b"anyone?")
    assert (await flow.events.get(), writer.is_closing()) == ("lost", True)
