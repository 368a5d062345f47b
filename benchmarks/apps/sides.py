"""Starting the two servers, each with its default settings and signed in to the application."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks import bridges, contenders
from benchmarks.apps.application import Application
from benchmarks.report import require
from benchmarks.rpc import StdioClient


@asynccontextmanager
async def ours(app: Application, home: Path, *flags: str) -> AsyncIterator[StdioClient]:
    if app.cookies:
        command = [sys.executable, "-m", "bridge", "profiles", "import", app.origin, str(_sign_in(app))]
        importing = await asyncio.create_subprocess_exec(
            *command, env={**os.environ, "TABBRIDGE_HOME": str(home)}, stdout=asyncio.subprocess.DEVNULL
        )
        require(await importing.wait() == 0, "the bridge did not take the sign-in")
    async with bridges.over_stdio(app.origin, *flags, kept_in=home, says_yes=True) as (_, client):
        await client.call("webmcp_read_page")
        yield client


@asynccontextmanager
async def peer(app: Application) -> AsyncIterator[StdioClient]:
    async with contenders.playwright_mcp("--isolated", f"--storage-state={_sign_in(app)}") as (_, client):
        await client.call("browser_navigate", url=app.origin)
        yield client


def _sign_in(app: Application) -> Path:
    (file := app.folder / "sign-in.json").write_text(json.dumps({"cookies": app.cookies, "origins": []}))
    return file
