"""The real `tabbridge` command, behind the MCP SDK's own client."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import anyio
import httpx2
import mcp_types as types
import psutil
from anyio.streams.buffered import BufferedByteReceiveStream
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from bridge.base.waiting import Signal
from bridge.tools.registry import FIXED

COMMAND = [sys.executable, "-m", "bridge"]
ERAS = {"legacy": "legacy", "modern": "2026-07-28"}
PATIENCE = 30


def text(result):
    return "\n".join(getattr(block, "text", "") for block in result.content)


def value(result):
    """The page's own text, without the bridge's notes."""
    return result.content[0].text


def environment(home, **more):
    """Headless unless a test gives a DISPLAY, and with none of the developer's own settings."""
    ours = {k: v for k, v in os.environ.items() if not k.startswith("TABBRIDGE_") and not k.endswith("DISPLAY")}
    headless = {} if "DISPLAY" in more else {"TABBRIDGE_HEADLESS": "true"}
    browser = {"TABBRIDGE_BROWSER": os.environ["TEST_BROWSER"]} if "TEST_BROWSER" in os.environ else {}
    return ours | {"TABBRIDGE_HOME": str(home)} | headless | browser | more


def run(home, *words, stdin="", **env):
    """Runs a command of the CLI to its end."""
    return subprocess.run(
        [*COMMAND, *map(str, words)],
        env=environment(home, **env),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=90,
    )


class Host:
    """`answer` is what the person at this host says: an action, "untick", "always", or an async function of the question's message."""

    def __init__(self):
        self.client, self.process = None, None
        self.answer, self.typed, self.asked = "decline", None, []
        self.changes, self.resource_changes, self.signal = 0, 0, Signal()

    async def listed(self):
        tools, cursor = {}, None
        while True:
            page = await self.client.list_tools(cursor=cursor)
            tools |= {tool.name: tool for tool in page.tools}
            if (cursor := page.next_cursor) is None:
                return tools

    async def tools(self):
        """The page's tools by name, without the fixed ones."""
        return {name: tool for name, tool in (await self.listed()).items() if name not in FIXED}

    async def until_tools(self, *names):
        """Waits until the list is exactly `names`, listing again only when the bridge announces a change."""
        while True:
            heard = self.changes
            if (now := set(await self.tools())) == set(names):
                return
            assert await self.signal.until(lambda: self.changes > heard, PATIENCE), f"the list stayed {now}"  # noqa: B023

    async def call(self, name, arguments=None, **options):
        return await self.client.call_tool(name, arguments or {}, **options)

    async def go(self, url):
        return await self.call("webmcp_navigate", {"url": url})

    def descendants(self, marker=""):
        """The bridge's own processes whose command line holds `marker`."""
        found = []
        for child in self.process.children(recursive=True):
            try:
                found += [child] if marker in " ".join(child.cmdline()) else []
            except psutil.Error:
                continue
        return found

    async def _on_message(self, message):
        if isinstance(message, types.ToolListChangedNotification):
            self.changes += 1
        self.resource_changes += isinstance(message, types.ResourceListChangedNotification)
        self.signal.fire()

    async def _on_elicitation(self, context, params):
        self.asked.append(params.message)
        self.signal.fire()
        action = await self.answer(params.message) if callable(self.answer) else self.answer
        content = {"text": self.typed} if self.typed else {"approve": action != "untick"}
        content |= {"always": True} if action == "always" else {}
        action = "accept" if action in ("untick", "always") else action
        return types.ElicitResult(action=action, content=content if action == "accept" else None)


@asynccontextmanager
async def _connected(server, era, person, client_name):
    host = Host()
    async with AsyncExitStack() as stack:
        host.client = await stack.enter_async_context(
            Client(
                server,
                mode=ERAS[era],
                cache=None,
                validate_tool_results=False,
                read_timeout_seconds=90,
                client_info=types.Implementation(name=client_name, version="1"),
                message_handler=host._on_message,
                elicitation_callback=host._on_elicitation if person else None,
            )
        )
        if era == "modern":
            await stack.enter_async_context(host.client.listen(tools_list_changed=True))
        yield host


def _with_config(words, config, home):
    if not config:
        return [*map(str, words)]
    Path(home).mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", suffix=".toml", dir=home, delete=False) as file:
        file.write(config)
    return [*map(str, words), "--config", file.name]


@asynccontextmanager
async def over_stdio(home, *words, era="legacy", person=False, client_name="tests", config="", **env):
    """Starts `tabbridge WORDS` as a host does. `config` is TOML, and `person` declares elicitation."""
    marker = {"TEST_PROCESS": os.urandom(8).hex()}
    words = _with_config(words, config, home)
    server = StdioServerParameters(command=COMMAND[0], args=COMMAND[1:] + words, env=environment(home, **env) | marker)
    async with _connected(server, era, person, client_name) as host:
        children = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
        host.process = next(child for child in children if marker.items() <= child.environ().items())
        yield host


class HttpBridge:
    def __init__(self, process):
        self.process, self.url, self.log, self.signal = process, None, [], Signal()

    async def logged(self, event):
        """Waits for a log line of that event, and returns it."""

        def find():
            return next((line for line in self.log if line.get("event") == event), None)

        assert await self.signal.until(find, 60), f"{event!r} is not in {self.log}"
        return find()

    @asynccontextmanager
    async def connect(
        self, transport="http", *, era="legacy", token=None, person=False, client_name="tests", headers=()
    ):
        headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
        async with httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http:
            if transport == "sse":
                server = sse_client(f"{self.url}/sse", headers=headers)
            else:
                server = streamable_http_client(f"{self.url}/mcp", http_client=http)
            async with _connected(server, era, person, client_name) as host:
                host.process = psutil.Process(self.process.pid)
                yield host

    async def _read_log(self):
        lines = BufferedByteReceiveStream(self.process.stderr)
        try:
            while True:
                line = (await lines.receive_until(b"\n", 10_000_000)).decode()
                print(line, file=sys.stderr)
                self.log.append(json.loads(line) if line.startswith("{") else {"text": line})
                self.signal.fire()
        except (anyio.IncompleteRead, anyio.ClosedResourceError):
            return


@asynccontextmanager
async def over_http(home, *words, config="", **env):
    """Starts `tabbridge WORDS` on a free port. Clients come from `connect`."""
    command = [*COMMAND, *_with_config(words, config, home), "--transport", "http", "--port", "0"]
    async with (
        await anyio.open_process(command, env=environment(home, **env)) as process,
        anyio.create_task_group() as tasks,
    ):
        bridge = HttpBridge(process)
        tasks.start_soon(bridge._read_log)
        try:
            bridge.url = (await bridge.logged("listening"))["url"].removesuffix("/mcp")
            yield bridge
        finally:
            if process.returncode is None:
                process.terminate()
            with anyio.move_on_after(40, shield=True):
                await process.wait()
            tasks.cancel_scope.cancel()
