"""The site that the browsers visit. It keeps a record of its own, to hold the servers' answers against."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from benchmarks.rpc import read_head

_BLANK = "<!doctype html><meta charset=utf-8><title>Benchmark</title><link rel=icon href=data:,><body>"
_PAGE = f"{_BLANK}<script>{Path(__file__).with_name('page.js').read_text()}</script>"
_APPLICATION = f"{_BLANK}<script>{Path(__file__).with_name('application.js').read_text()}</script>"
_WORK = f"<script>{Path(__file__).with_name('work.js').read_text()}</script>"
_ROW = "<tr><td><a href=/o/{0}>Order {0}</a><td>Customer {0}<td>{0}.50<td><input type=checkbox name=ids value={0}>"
_ROWS = "".join(map(_ROW.format, range(10_000)))
_LARGE_FORM = f"<form method=post><input name=note><button>Save</button><table>{_ROWS}</table></form>"


def large_text(size: int) -> str:
    """What the page's `large` tool returns."""
    return "large text" * (size // 10)


class Website:
    def __init__(self) -> None:
        self.origin = ""
        self.visits = Counter[int]()
        self.hangs = Counter[int]()
        self._jobs = defaultdict[str, asyncio.Queue[str]](asyncio.Queue)
        self._times = defaultdict[str, asyncio.Queue[float]](asyncio.Queue)

    def page(self, **query: int) -> str:
        return f"{self.origin}/page?{urlencode(query)}"

    def work_page(self, who: str) -> str:
        """The page that does the jobs which `have_done` gives to `who`."""
        return f"{self.origin}/work?who={who}"

    async def have_done(self, who: str, job: str) -> float:
        self._jobs[who].put_nowait(job)
        return await self.time_from(who)

    async def time_from(self, who: str) -> float:
        return await self._times[who].get()

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # A page that waits for a job is cancelled at the end, which Python 3.11 would log as an error.
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            while True:
                line, headers = await read_head(reader)
                path, _, query = line.split()[1].partition("?")
                await reader.readexactly(int(headers.get("content-length", 0)))
                if path == "/work/next":
                    body, extra = await self._jobs[dict(parse_qsl(query))["who"]].get(), ""
                else:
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
            case "/work":
                return _BLANK + _WORK, ""
            case "/work/form":
                return _BLANK + _LARGE_FORM + _WORK, ""
            case "/work/done":
                self._times[query["who"]].put_nowait(float(query["ms"]))
                return "noted", ""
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
