"""The servers that are compared, each started and spoken to in its own way."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import bridges, processes, report
from benchmarks.processes import Tree
from benchmarks.report import Failure, require, require_equal
from benchmarks.rpc import Client

OURS, OURS_HTTP, PLAYWRIGHT, DEVTOOLS = "tabbridge", "tabbridge, HTTP", "@playwright/mcp", "chrome-devtools-mcp"

_HERE = Path(__file__).parent
_PACKAGES = _HERE / "node_modules"


@dataclass
class Contender:
    tree: Tree
    client: Client

    async def go(self, url: str) -> None:
        await self.client.go(url)

    async def offers(self, tool: str) -> bool:
        return tool in await self.client.names()

    async def call(self, tool: str, /, **arguments: object) -> str:
        """What the page returned, unwrapped."""
        return await self.client.call(tool, **arguments)


class _PlaywrightMcp(Contender):
    async def go(self, url: str) -> None:
        await self.client.call("browser_navigate", url=url)

    async def offers(self, tool: str) -> bool:
        return await super().offers(f"webmcp_{tool}")

    async def call(self, tool: str, /, **arguments: object) -> str:
        return str(_json_in(await self.client.call(f"webmcp_{tool}", **arguments), r'(?m)^"'))


class _DevtoolsMcp(Contender):
    """It publishes no page tools: one fixed tool lists them and another calls them."""

    async def go(self, url: str) -> None:
        await self.client.call("navigate_page", pageId=1, url=url)

    async def offers(self, tool: str) -> bool:
        return f'name="{tool}"' in await self.client.call("list_webmcp_tools", pageId=1)

    async def call(self, tool: str, /, **arguments: object) -> str:
        text = await self.client.call("execute_webmcp_tool", pageId=1, toolName=tool, input=json.dumps(arguments))
        return str(_json_in(text, r"\{").get("output"))


def install_peers() -> dict[str, str]:
    """Returns their versions."""
    require(shutil.which("npm"), "the peers are installed with npm, which is not on PATH")
    quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
    done = subprocess.run(["npm", "ci", *quietly], cwd=_HERE, capture_output=True, text=True, timeout=300)
    require(done.returncode == 0, f"npm ci failed: {done.stderr}")
    pinned: dict[str, str] = json.loads((_HERE / "package.json").read_text())["dependencies"]
    for name, version in pinned.items():
        require_equal(json.loads((_PACKAGES / name / "package.json").read_text())["version"], version, name)
    return pinned


@asynccontextmanager
async def _ours(url: str) -> AsyncIterator[Contender]:
    async with bridges.over_stdio(url) as (tree, client):
        yield Contender(tree, client)


@asynccontextmanager
async def _ours_over_http(url: str) -> AsyncIterator[Contender]:
    async with bridges.over_http(url) as bridge:
        yield Contender(bridge.tree, await bridge.join())


@asynccontextmanager
async def _playwright(url: str) -> AsyncIterator[Contender]:
    with processes.scratch() as folder:
        options = {"executablePath": report.browser(), "args": _browser_flags()}
        settings = {"browserName": "chromium", "userDataDir": str(folder / "profile"), "launchOptions": options}
        (folder / "peer.json").write_text(json.dumps({"browser": settings}))
        # By default it waits half a second after every call.
        command = [_program("playwright-mcp"), "--headless", "--config=peer.json", "--timeout-settle=0"]
        async with processes.running(command, folder, {}) as tree:
            peer = _PlaywrightMcp(tree, await bridges.connect(tree))
            await peer.go(url)
            yield peer


@asynccontextmanager
async def _devtools(url: str) -> AsyncIterator[Contender]:
    offline = {f"CHROME_DEVTOOLS_MCP_NO_{what}": "1" for what in ("USAGE_STATISTICS", "UPDATE_CHECKS")}
    with processes.scratch() as folder:
        command = [_program("chrome-devtools-mcp"), "--headless", "--categoryExperimentalWebmcp"]
        command += ["--no-usage-statistics", "--no-performance-crux"]
        command += [f"--executablePath={report.browser()}", f"--userDataDir={folder / 'profile'}"]
        command += [f"--chromeArg={flag}" for flag in _browser_flags()]
        async with processes.running(command, folder, offline) as tree:
            peer = _DevtoolsMcp(tree, await bridges.connect(tree))
            await peer.go(url)
            yield peer


STARTERS: dict[str, Callable[[str], AbstractAsyncContextManager[Contender]]] = {
    OURS: _ours,
    OURS_HTTP: _ours_over_http,
    PLAYWRIGHT: _playwright,
    DEVTOOLS: _devtools,
}


def _program(name: str) -> str:
    return str(_PACKAGES / ".bin" / name)


def _browser_flags() -> list[str]:
    offline = [f"--disable-{what}" for what in ("background-networking", "component-update", "sync", "quic")]
    return ["--enable-features=WebMCP", *offline] + ["--no-sandbox"] * (os.geteuid() == 0)


def _json_in(text: str, opening: str) -> Any:
    if (found := re.search(opening, text)) is None:
        raise Failure(f"no value in {text[:300]!r}")
    return json.JSONDecoder().raw_decode(text, found.start())[0]
