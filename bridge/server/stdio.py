"""MCP over standard input and output."""

import asyncio
import io
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import anyio
import mcp_types as types
from mcp.server.runner import serve_loop
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from bridge.base import values
from bridge.base.log import log
from bridge.server import threaded
from bridge.server.handlers import McpServer

_LONGEST_LINE = 64_000_000
# With this much output unread, we take no more requests until the host has caught up.
_BACKLOG = 4_000_000
# For a host that has closed our input to read what is left.
_LAST_WORDS_SECONDS = 2


async def serve(server: McpServer) -> None:
    """Returns at the end of standard input."""
    options = server.create_initialization_options()
    pipes = await _Pipes.open()
    if await pipes.opens_with_handshake():
        # `run` would find that out too, but then hand every later message through one more queue.
        await serve_loop(server, pipes, pipes, lifespan_state={}, init_options=options)
    else:
        await server.run(pipes, pipes, options)
    await pipes.flush()


def _take_standard_streams() -> tuple[io.FileIO, io.FileIO]:
    """So that a stray print cannot corrupt the protocol, and a child process cannot read from it."""
    taken = io.FileIO(os.dup(0), "r", closefd=False), io.FileIO(os.dup(1), "w", closefd=False)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    if sys.platform == "win32":  # There, whatever touches standard input hangs for as long as our read of it does.
        from mcp.os.win32.utilities import rebind_std_handle_to_fd

        rebind_std_handle_to_fd(0)
        rebind_std_handle_to_fd(1)
    return taken


def _loop_can_wait_on(file: io.FileIO) -> bool:
    mode = os.fstat(file.fileno()).st_mode
    return sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


class _Pipes(asyncio.Protocol):
    """The SDK's read stream and write stream in one, straight on the event loop."""

    def __init__(self) -> None:
        self._reader, self._writable = asyncio.StreamReader(_LONGEST_LINE), asyncio.Event()
        self._peeked: SessionMessage | None = None

    @classmethod
    async def open(cls) -> Self:
        loop, pipes = asyncio.get_running_loop(), cls()
        (incoming, outgoing), reading = _take_standard_streams(), asyncio.StreamReaderProtocol(pipes._reader)
        if _loop_can_wait_on(incoming) and _loop_can_wait_on(outgoing):
            await loop.connect_read_pipe(lambda: reading, incoming)
            await loop.connect_write_pipe(lambda: pipes, outgoing)
        else:
            threaded.Reader(incoming, reading)
            threaded.Writer(outgoing, pipes)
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
        if not self._output.is_closing():
            self._output.set_write_buffer_limits(0)
            with anyio.move_on_after(_LAST_WORDS_SECONDS):
                await self._writable.wait()

    async def opens_with_handshake(self) -> bool:
        """Whether the client is of an era before 2026-07-28. Its first message is left to be received."""
        with suppress(anyio.EndOfStream):
            self._peeked = await self.receive()
        return getattr(self._peeked and self._peeked.message, "method", "") == "initialize"

    async def receive(self) -> SessionMessage:
        if peeked := self._peeked:
            self._peeked = None
            return peeked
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
        # Python's parser is more patient: with deep nesting, and with the half of an emoji that a model can send.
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

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> SessionMessage:
        try:
            return await self.receive()
        except anyio.EndOfStream:
            raise StopAsyncIteration from None

    async def aclose(self) -> None:
        """The pipes close with the process."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
