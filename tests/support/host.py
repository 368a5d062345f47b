"""The real `tabbridge` command, behind the MCP SDK's own client."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache, cached_property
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
COLD = {"TEST_COLD_START": "1"}
"""The variables for a test about the start itself, which must not begin in a fork."""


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


@cache
def _fork_server():
    """It ends with this process, which holds its standard input."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "tests.support.fork_server"]
    server = subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, start_new_session=True, **pipes)
    server.socket = server.stdout.readline().strip()
    assert server.socket, server.stderr.read()
    return server


def _command(env):
    """A quicker `COMMAND`. A fork would miss the variables that Python and the libraries read as they start."""
    read_early = any(name.startswith(("PYTHON", "LANG", "LC_", "OTEL_")) for name in env)
    if sys.platform != "linux" or read_early or "TEST_COLD_START" in os.environ | env:
        return COMMAND
    return [sys.executable, "-I", "-S", str(Path(__file__).with_name("fork_client.py")), _fork_server().socket]


def _bridge_of(child):
    """The bridge's own process, which `child` either is or stands in for."""
    if sys.platform == "linux" and child.cmdline()[1:3] != COMMAND[1:]:
        return psutil.Process(int(Path(f"{_fork_server().socket}.{child.pid}").read_text()))
    return child


def run(home, *words, stdin="", **env):
    """Runs a command of the CLI to its end."""
    return subprocess.run(
        [*_command(env), *map(str, words)],
        env=environment(home, **env),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=90,
    )


class Host:
    """`answer` is what the person at this host says: an action, "untick", a box to tick, or an async function of the question's message."""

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
        content |= {action: True} if action in ("always", "browse") else {}
        action = "accept" if action in ("untick", "always", "browse") else action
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
    program, *words = *_command(env), *_with_config(words, config, home)
    server = StdioServerParameters(command=program, args=words, env=environment(home, **env) | marker)
    async with _connected(server, era, person, client_name) as host:
        children = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
        host.process = _bridge_of(next(child for child in children if marker.items() <= child.environ().items()))
        yield host


def _http_client(**options):
    # Loading the certificate authorities would take longer than most calls, and nothing here is TLS.
    return httpx2.AsyncClient(trust_env=False, verify=False, **options)


class HttpBridge:
    """`process` takes signals and has the exit code. `own_process` is the one with the bridge's ports and children."""

    def __init__(self, process):
        self.process, self.url, self.log, self.signal = process, None, [], Signal()

    @cached_property
    def own_process(self):
        return _bridge_of(psutil.Process(self.process.pid))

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
        async with _http_client(headers=headers, timeout=120) as http:
            if transport == "sse":
                server = sse_client(f"{self.url}/sse", headers=headers, httpx_client_factory=_http_client)
            else:
                server = streamable_http_client(f"{self.url}/mcp", http_client=http)
            async with _connected(server, era, person, client_name) as host:
                host.process = self.own_process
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
    command = [*_command(env), *_with_config(words, config, home), "--transport", "http", "--port", "0"]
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
