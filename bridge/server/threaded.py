"""asyncio transports for what an event loop cannot wait on: a file, a terminal, and any standard stream on Windows.

Each has a daemon thread on an unbuffered file, so that a read or a write that never returns cannot hold up the exit.
"""

import asyncio
import io
import queue
import threading
from collections.abc import Callable
from contextlib import suppress

_CHUNK = 65_536


class Reader(asyncio.ReadTransport):
    def __init__(self, file: io.FileIO, protocol: asyncio.Protocol) -> None:
        super().__init__()
        self._file, self._protocol, self._loop = file, protocol, asyncio.get_running_loop()
        self._paused, self._wanted = False, threading.Event()
        protocol.connection_made(self)
        threading.Thread(target=self._run, daemon=True).start()

    def pause_reading(self) -> None:
        self._paused = True

    def resume_reading(self) -> None:
        self._paused = False
        self._wanted.set()

    def _run(self) -> None:
        with suppress(OSError):
            while data := self._file.read(_CHUNK):
                self._wanted.clear()
                _tell(self._loop, self._deliver, data)
                self._wanted.wait()
        _tell(self._loop, self._protocol.eof_received)

    def _deliver(self, data: bytes) -> None:
        self._protocol.data_received(data)
        if not self._paused:
            self._wanted.set()


class Writer(asyncio.WriteTransport):
    def __init__(self, file: io.FileIO, protocol: asyncio.BaseProtocol) -> None:
        super().__init__()
        self._file, self._protocol, self._loop = file, protocol, asyncio.get_running_loop()
        self._queue: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unwritten, self._limit, self._paused, self._lost = 0, _CHUNK, False, False
        protocol.connection_made(self)
        threading.Thread(target=self._run, daemon=True).start()

    def set_write_buffer_limits(self, high: int | None = None, low: int | None = None) -> None:
        self._limit = _CHUNK if high is None else high
        self._count(0)

    def is_closing(self) -> bool:
        return self._lost

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self._queue.put(bytes(data))
        self._count(len(data))

    def _count(self, change: int) -> None:
        self._unwritten += change
        if (full := self._unwritten > self._limit and not self._lost) != self._paused:
            self._paused = full
            (self._protocol.pause_writing if full else self._protocol.resume_writing)()

    def _run(self) -> None:
        with suppress(OSError):
            while True:
                rest = memoryview(data := self._queue.get())
                while rest:
                    rest = rest[self._file.write(rest) :]
                _tell(self._loop, self._count, -len(data))
        _tell(self._loop, self._lose)

    def _lose(self) -> None:
        self._lost = True
        self._protocol.connection_lost(None)


def _tell(loop: asyncio.AbstractEventLoop, callback: Callable[..., object], *arguments: object) -> None:
    with suppress(RuntimeError):  # The loop has closed.
        loop.call_soon_threadsafe(callback, *arguments)
