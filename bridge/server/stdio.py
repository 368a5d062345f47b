"""MCP over standard input and output.

The SDK's `stdio_server` (mcp 2.4) is not used, for reasons that tests/server/test_stdio.py shows: it cannot be stopped
while its input is open, it refuses a message that holds half of a surrogate pair, and it does not answer a line that
is not JSON. It also goes through a worker thread three times for each call, which is slower than the event loop.
"""

import asyncio
import io
import os
import socket
import stat
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import anyio
import mcp_types as types
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from bridge.base import values
from bridge.base.log import log
from bridge.server.handlers import McpServer

_LONGEST_LINE = 64_000_000
# With this much output unread, we take no more requests until the host has caught up.
_BACKLOG = 4_000_000
# A host that has closed our input gets this long to read the output that is left.
_FLUSH_SECONDS = 2
_CHUNK = 65_536


async def serve(server: McpServer) -> None:
    """Returns at the end of standard input."""
    pipes = await _Pipes.open()
    await server.run(pipes, pipes, server.create_initialization_options())
    await pipes.flush()


def _take_standard_streams() -> tuple[io.FileIO, io.FileIO]:
    """Moves the protocol to private descriptors, so that no stray print or child process can disturb it."""
    taken = io.FileIO(os.dup(0), "r", closefd=False), io.FileIO(os.dup(1), "w", closefd=False)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    if sys.platform == "win32":
        # On Windows, anything that touches standard input hangs for as long as our read of it is pending.
        # Windows keeps the standard handles apart from the descriptors, and child processes inherit the handles.
        import ctypes
        import msvcrt
        from subprocess import STD_INPUT_HANDLE, STD_OUTPUT_HANDLE

        for standard, descriptor in ((STD_INPUT_HANDLE, 0), (STD_OUTPUT_HANDLE, 1)):
            if not ctypes.windll.kernel32.SetStdHandle(standard, ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))):
                raise ctypes.WinError()
    return taken


def _loop_can_wait_on(file: io.FileIO) -> bool:
    mode = os.fstat(file.fileno()).st_mode
    return sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


def _copy_input(file: io.FileIO, to: socket.socket) -> None:
    with to, suppress(OSError):
        while data := file.read(_CHUNK):
            to.sendall(data)


def _copy_output(file: io.FileIO, source: socket.socket) -> None:
    with source, suppress(OSError):
        while rest := source.recv(_CHUNK):
            while rest:
                rest = rest[file.write(rest) :]


async def _connect_through_thread(
    copy: Callable[[io.FileIO, socket.socket], None], file: io.FileIO, protocol: asyncio.Protocol
) -> threading.Thread:
    """An event loop cannot wait on a file, a terminal or Windows' standard streams, so it gets a socket in between."""
    for_loop, for_thread = socket.socketpair()
    if sys.platform == "win32":  # The pair is a TCP connection there, which would delay small messages.
        for_thread.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    await asyncio.get_running_loop().create_connection(lambda: protocol, sock=for_loop)
    # It is a daemon so that a read or a write that never returns cannot hold up the exit.
    thread = threading.Thread(target=copy, args=(file, for_thread), daemon=True)
    thread.start()
    return thread


class _Pipes(asyncio.Protocol, ObjectReceiveStream[SessionMessage], ObjectSendStream[SessionMessage]):
    """Both of the streams that the SDK's server takes. Memory streams in between would add 0.1 ms to each call."""

    def __init__(self) -> None:
        self._reader, self._writable = asyncio.StreamReader(_LONGEST_LINE), asyncio.Event()
        self._output_thread: threading.Thread | None = None

    @classmethod
    async def open(cls) -> Self:
        loop, pipes = asyncio.get_running_loop(), cls()
        (incoming, outgoing), reading = _take_standard_streams(), asyncio.StreamReaderProtocol(pipes._reader)
        if _loop_can_wait_on(incoming) and _loop_can_wait_on(outgoing):
            await loop.connect_read_pipe(lambda: reading, incoming)
            await loop.connect_write_pipe(lambda: pipes, outgoing)
        else:
            await _connect_through_thread(_copy_input, incoming, reading)
            pipes._output_thread = await _connect_through_thread(_copy_output, outgoing, pipes)
        return pipes

    def connection_made(self, transport: Any) -> None:
        self._output = transport
        transport.set_write_buffer_limits(_BACKLOG)
        self._writable.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._writable.set()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    async def send(self, item: SessionMessage, /) -> None:
        await self._writable.wait()
        if not self._output.is_closing():
            message = item.message
            self._output.write(
                message.__pydantic_serializer__.to_json(message, by_alias=True, exclude_unset=True) + b"\n"
            )

    async def flush(self) -> None:
        if self._output_thread:
            self._output.close()
            await anyio.to_thread.run_sync(self._output_thread.join, _FLUSH_SECONDS)
        elif not self._output.is_closing():
            self._output.set_write_buffer_limits(0)
            with anyio.move_on_after(_FLUSH_SECONDS):
                await self._writable.wait()

    async def receive(self) -> SessionMessage:
        while True:
            await self._writable.wait()
            try:
                line = await self._reader.readline()
            except ValueError:
                log.warning("a message was dropped", reason=f"it is longer than {_LONGEST_LINE:,} bytes")
                continue
            except OSError:
                line = b""
            if not line:
                raise anyio.EndOfStream
            if not line.isspace() and (message := await self._parse(line)):
                return SessionMessage(message)

    async def _parse(self, line: bytes) -> types.JSONRPCMessage | None:
        with suppress(ValidationError):
            return types.jsonrpc_message_adapter.validate_json(line, by_name=False)
        # Unlike pydantic's parser, Python's accepts deep nesting, and the half of an emoji that a model can send.
        decoded = None
        with suppress(ValueError):
            decoded = values.loads(line.decode("utf-8-sig", errors="replace"))
            return types.jsonrpc_message_adapter.validate_python(decoded, by_name=False)
        number = decoded.get("id") if isinstance(decoded, dict) else None
        code, reason = (
            (types.PARSE_ERROR, "Parse error") if decoded is None else (types.INVALID_REQUEST, "Invalid request")
        )
        error = types.ErrorData(code=code, message=reason)
        await self.send(
            SessionMessage(
                types.JSONRPCError(jsonrpc="2.0", id=number if type(number) in (int, str) else None, error=error)
            )
        )
        return None

    async def aclose(self) -> None:
        """The pipes close with the process."""
