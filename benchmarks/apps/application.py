"""A real application on loopback, with data of its own."""

import asyncio
import json
import os
import socket
import subprocess
import urllib.request
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, Self

from benchmarks import processes
from benchmarks.measure import until
from benchmarks.report import require
from benchmarks.rpc import Json


class Application(ABC):
    name: ClassVar[str]
    version: ClassVar[str]

    def __init__(self, installed: Path, folder: Path, port: int, *, reordered: bool) -> None:
        self.installed, self.folder, self.port = installed, folder, port
        self.reordered = reordered
        """Whether its lists have further rows, and the usual ones in other places."""
        self.origin = f"http://127.0.0.1:{port}"
        self.headers: dict[str, str] = {}
        self.cookies: list[Json] = []
        """Those of a signed-in user, as in Playwright's storage state."""
        self._variables = {"HOME": str(folder), "PATH": f"{installed / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    @classmethod
    @abstractmethod
    def install(cls, cache: Path) -> Path: ...

    @abstractmethod
    def prepare(self) -> Sequence[str]:
        """Writes its settings, with nothing that calls out, and returns the command that starts it."""

    def fill(self) -> None:  # noqa: B027
        """Adds the data that goes in through its API."""

    def is_idle(self) -> bool:
        """Whether it has finished with earlier changes, so that they do not disturb the next job."""
        return True

    async def wait_until_idle(self) -> None:
        await until(lambda: asyncio.to_thread(self.is_idle), f"waiting for {self.name} to be idle", 0.1)

    @classmethod
    @asynccontextmanager
    async def running(cls, cache: Path, port: int, *, reordered: bool = False) -> AsyncIterator[Self]:
        with processes.scratch() as folder:
            app = cls(cls.install(cache), folder, port, reordered=reordered)
            command = await asyncio.to_thread(app.prepare)
            async with processes.running(command, folder, app._variables, is_mcp=False) as tree:

                async def answers() -> bool:
                    require(tree.child.returncode is None, f"{cls.name} exited at start")
                    with suppress(OSError):
                        return bool(await asyncio.to_thread(app.fetch, "/"))
                    return False

                await until(answers, f"starting {cls.name}", 0.1)
                await asyncio.to_thread(app.fill)
                yield app

    def run(self, *command: str) -> str:
        done = subprocess.run(command, cwd=self.folder, env=self._variables, capture_output=True, text=True, timeout=90)
        require(done.returncode == 0, f"{command[0]} failed: {(done.stdout + done.stderr)[-450:]}")
        return done.stdout

    def fetch(self, path: str, body: object = None, method: str | None = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", **self.headers}
        with opener().open(urllib.request.Request(self.origin + path, data, headers, method=method), None, 30) as reply:
            return bytes(reply.read())

    def api(self, path: str, body: object = None, method: str | None = None) -> Any:
        return json.loads(self.fetch(path, body, method) or b"null")


def opener(*handlers: urllib.request.BaseHandler) -> urllib.request.OpenerDirector:
    """One that ignores the user's proxy."""
    return urllib.request.build_opener(urllib.request.ProxyHandler({}), *handlers)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
