"""A bare MCP client over stdio and Streamable HTTP. The SDK's would cost more than the servers being measured."""

import asyncio
import itertools
import json
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, Self

from benchmarks.measure import within
from benchmarks.report import Failure, require, require_equal

Json = dict[str, Any]
Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]

PROTOCOL = "2025-11-25"
_PATIENCE = 90


class Client(ABC):
    def __init__(self) -> None:
        self._ids = itertools.count(1)
        self._noticed = asyncio.Event()
        self._last_notice = 0.0

    async def greet(self, capabilities: Json | None = None) -> Self:
        me = {"name": "benchmarks", "version": "1"}
        await self.request(
            "initialize", {"protocolVersion": PROTOCOL, "capabilities": capabilities or {}, "clientInfo": me}
        )
        await self._exchange({"method": "notifications/initialized"})
        return self

    async def request(self, method: str, params: Json) -> Json:
        number = next(self._ids)
        async with within(_PATIENCE, method):
            reply = await self._exchange({"id": number, "method": method, "params": params})
        if reply.get("id") != number or "result" not in reply:
            raise Failure(f"{method} number {number} was answered with {str(reply)[:300]}")
        result: Json = reply["result"]
        return result

    async def attempt(self, tool: str, /, **arguments: object) -> Json:
        return await self.request("tools/call", {"name": tool, "arguments": arguments})

    async def call(self, tool: str, /, **arguments: object) -> str:
        """The first block of a result that must be a success."""
        result = await self.attempt(tool, **arguments)
        if result.get("isError"):
            raise Failure(f"{tool} failed: {str(result['content'])[:400]}")
        return str(result["content"][0]["text"])

    async def echo(self, text: str) -> None:
        require_equal(await self.call("echo", text=text), f"<{text}>", "echo")

    async def go(self, url: str) -> None:
        await self.call("webmcp_navigate", url=url)

    async def listing(self) -> list[Json]:
        tools, params = list[Json](), Json()
        for _ in range(100):
            page = await self.request("tools/list", params)
            tools += page["tools"]
            if not page.get("nextCursor"):
                return tools
            params = {"cursor": page["nextCursor"]}
        raise Failure("tools/list has no last page")

    async def names(self) -> set[str]:
        return {tool["name"] for tool in await self.listing()}

    async def notice(self, since: float, seconds: float) -> float | None:
        """When a `list_changed` came at or after `since`, both by the wall clock, which a page can read too."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._last_notice < since:
                    self._noticed.clear()
                    await self._noticed.wait()
                return self._last_notice
        return None

    def _overhear(self, message: Json) -> None:
        if message.get("method") == "notifications/tools/list_changed":
            self._last_notice = time.time()
            self._noticed.set()

    @abstractmethod
    async def _exchange(self, message: Json) -> Json:
        """Returns the reply, which is empty for a notification."""

    @abstractmethod
    async def stop_reading(self) -> None: ...

    @abstractmethod
    def call_unheard(self, tool: str, /, **arguments: object) -> None:
        """After `stop_reading`, sends a call whose result will never be read."""

    def _unheard(self, tool: str, arguments: Json) -> Json:
        return {"id": next(self._ids), "method": "tools/call", "params": {"name": tool, "arguments": arguments}}


class StdioClient(Client):
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__()
        self._writer = writer
        self.questions: list[str] = []
        """Each was answered with a yes, at once."""
        self._waiting: dict[int, asyncio.Future[Json]] = {}
        self._reading = asyncio.create_task(self._read(reader))

    async def stop_reading(self) -> None:
        self._reading.cancel()

    def call_unheard(self, tool: str, /, **arguments: object) -> None:
        self._writer.write(_encode(self._unheard(tool, arguments)) + b"\n")

    async def _exchange(self, message: Json) -> Json:
        require(not self._reading.done(), "the server has exited")
        self._writer.write(_encode(message) + b"\n")
        if "id" not in message:
            return {}
        reply: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._waiting[message["id"]] = reply
        return await reply

    async def _read(self, reader: asyncio.StreamReader) -> None:
        async def chunks() -> AsyncIterator[bytes]:
            while chunk := await reader.read(1 << 20):
                yield chunk

        async for line in _lines(chunks()):
            message = json.loads(line)
            if message.get("method") == "elicitation/create":
                self.questions.append(message["params"]["message"])
                yes = {"action": "accept", "content": {"approve": True}}
                self._writer.write(_encode({"id": message["id"], "result": yes}) + b"\n")
            elif "method" in message:
                self._overhear(message)
            elif not (reply := self._waiting.pop(message["id"])).done():
                reply.set_result(message)
        for reply in self._waiting.values():
            if not reply.done():
                reply.set_result({"error": "the server exited"})


class HttpClient(Client):
    def __init__(self, port: int, token: str = "") -> None:
        super().__init__()
        self._port = port
        self._headers = {
            "Host": f"127.0.0.1:{port}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": PROTOCOL,
        } | ({"Authorization": f"Bearer {token}"} if token else {})
        self._connections: list[Connection] = []
        self._idle: list[Connection] = []
        self._stream: asyncio.Task[object] | None = None

    async def join(self) -> Self:
        """Opens a session and its notification stream."""
        await self.greet()
        async with within(_PATIENCE, "opening the notification stream"):
            connection, headers = await self._send("GET")
        self._stream = asyncio.create_task(self._replies(connection[0], headers))
        return self

    @property
    def is_listening(self) -> bool:
        return self._stream is not None and not self._stream.done()

    async def leave(self) -> None:
        async with within(_PATIENCE, "ending a session"):
            await self._send("DELETE")
        self.vanish()

    def vanish(self) -> None:
        if self._stream:
            self._stream.cancel()
        for _, writer in self._connections:
            writer.close()

    async def stop_reading(self) -> None:
        if self._stream:
            self._stream.cancel()
        self._idle = [await self._connect()]

    def call_unheard(self, tool: str, /, **arguments: object) -> None:
        self._idle[0][1].write(self._frame("POST", _encode(self._unheard(tool, arguments))))

    async def _exchange(self, message: Json) -> Json:
        try:
            connection, headers = await self._send("POST", _encode(message))
            replies = await self._replies(connection[0], headers)
        except (OSError, asyncio.IncompleteReadError) as error:
            raise Failure(f"the connection broke during {message['method']}: {error}") from None
        self._idle.append(connection)
        require_equal(len(replies), int("id" in message), f"replies to {message['method']}")
        return replies[0] if replies else {}

    async def _connect(self) -> Connection:
        self._connections.append(connection := await asyncio.open_connection("127.0.0.1", self._port))
        return connection

    def _frame(self, verb: str, body: bytes) -> bytes:
        headers = "".join(f"{name}: {value}\r\n" for name, value in self._headers.items())
        return f"{verb} /mcp HTTP/1.1\r\n{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body

    async def _send(self, verb: str, body: bytes = b"") -> tuple[Connection, dict[str, str]]:
        # The server closes a connection that has been idle for long.
        self._idle = [each for each in self._idle if not each[0].at_eof()]
        reader, writer = connection = self._idle.pop() if self._idle else await self._connect()
        writer.write(self._frame(verb, body))
        status, headers = await read_head(reader)
        require(status.split()[1].startswith("2"), f"{verb} /mcp was answered with {status}")
        if session := headers.get("mcp-session-id"):
            self._headers["Mcp-Session-Id"] = session
        return connection, headers

    async def _replies(self, reader: asyncio.StreamReader, headers: dict[str, str]) -> list[Json]:
        if "content-length" in headers:
            body = await reader.readexactly(int(headers["content-length"]))
            return [json.loads(body)] if body else []

        async def chunks() -> AsyncIterator[bytes]:
            while size := int(await reader.readuntil(b"\r\n"), 16):
                yield (await reader.readexactly(size + 2))[:-2]
            await reader.readexactly(2)

        replies = []
        async for line in _lines(chunks()):
            if line.startswith(b"data: {"):
                if "method" in (message := json.loads(line[6:])):
                    self._overhear(message)
                else:
                    replies.append(message)
        return replies


async def read_head(reader: asyncio.StreamReader) -> tuple[str, dict[str, str]]:
    """The first line of an HTTP message, and its headers by lower-case name."""
    first, *rest = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
    return first, {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in rest)}


def _encode(message: Json) -> bytes:
    return json.dumps({"jsonrpc": "2.0"} | message).encode()


async def _lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """`readline` needs a buffer as large as the largest result, which a client that has stopped would go on filling."""
    begun: list[bytes] = []
    async for chunk in chunks:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield b"".join([*begun, end])
            begun.clear()
        begun.append(rest)
