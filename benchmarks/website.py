"""The site that the browsers visit. It keeps a record of its own, to hold the servers' answers against."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from benchmarks.rpc import read_head

_BLANK = "<!doctype html><meta charset=utf-8><title>Benchmark</title><link rel=icon href=data:,><body>"
_PAGE = f"{_BLANK}<script>{Path(__file__).with_name('page.js').read_text()}</script>"
_APPLICATION = f"{_BLANK}<script>{Path(__file__).with_name('application.js').read_text()}</script>"


def large_text(size: int) -> str:
    """What the page's `large` tool returns."""
    return "large text" * (size // 10)


class Website:
    def __init__(self) -> None:
        self.origin = ""
        self.visits = Counter[int]()
        self.hangs = Counter[int]()

    def page(self, **query: int) -> str:
        return f"{self.origin}/page?{urlencode(query)}"

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, asyncio.IncompleteReadError):
            while True:
                line, headers = await read_head(reader)
                path, _, query = line.split()[1].partition("?")
                body, extra = self._answer(path, dict(parse_qsl(query)), headers.get("cookie", "nobody"))
                head = f"Content-Type: text/html\r\nCache-Control: no-store\r\nContent-Length: {len(body.encode())}"
                writer.write(f"HTTP/1.1 200 OK\r\n{head}\r\n{extra}\r\n{body}".encode())
        writer.close()

    def _answer(self, path: str, query: dict[str, str], cookie: str) -> tuple[str, str]:
        match path:
            case "/page":
                if "visit" in query:
                    self.visits[int(query["visit"])] += 1
                return _PAGE, ""
            case "/application":
                return _APPLICATION, ""
            case "/record":
                self.hangs[int(query["hang"])] += 1
                return "recorded", ""
            case "/sign-in":
                return "signed in", f"Set-Cookie: user={query['name']}; HttpOnly\r\n"
            case "/data" | "/asset":
                return "0", ""
            case "/whoami":
                return cookie, ""
            case _:
                return _BLANK, ""


@asynccontextmanager
async def serving() -> AsyncIterator[Website]:
    site = Website()
    server = await asyncio.start_server(site.converse, "127.0.0.1", 0)
    site.origin = f"http://localhost:{server.sockets[0].getsockname()[1]}"
    try:
        yield site
    finally:
        server.close()
