"""Browsers on real `playwright run-server` processes."""

import socket
import subprocess
import sys
from contextlib import AsyncExitStack, suppress

import anyio
import psutil
import pytest

from bridge.sign_in.profiles import Profile
from tests.runtime import wire
from tests.runtime.app import signed_in_as
from tests.support.host import over_http, text

pytestmark = pytest.mark.anyio


class Server:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.place, self._process = f"127.0.0.1:{self.port}", None
        self.url = f"ws://{self.place}/secret-path"

    def start(self):
        words = f"-m playwright run-server --host 127.0.0.1 --port {self.port} --path /secret-path --unsafe"
        self._process = subprocess.Popen([sys.executable, *words.split()], stdout=subprocess.PIPE, text=True)
        assert "Listening" in self._process.stdout.readline()

    def freeze(self):
        self._for_each(psutil.Process.suspend)

    def kill(self):
        if self._process and self._process.returncode is None:
            self._for_each(psutil.Process.kill)
            self._process.communicate()

    def _for_each(self, act):
        root = psutil.Process(self._process.pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                act(process)


@pytest.fixture
def servers():
    servers = Server(), Server()
    yield servers
    for server in servers:
        server.kill()


async def saved(name):
    """The bridge gives no sign that it has written a snapshot."""
    with anyio.fail_after(30):
        while not any(each.get("indexedDB") for each in Profile(f"principal-{name}").sign_in_files.sign_in().origins):  # noqa: ASYNC110
            await anyio.sleep(0.05)


async def test_sign_ins_follow_their_principals_from_endpoint_to_endpoint(servers, home, app_url, site, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    (first, second), page = servers, app_url.removeprefix(site.url)
    words = [word for server in servers for word in ("--browser-endpoint", server.url)]
    config = 'principals = { alice = { token = "alice" }, bob = { token = "bob" } }'

    async def ready():
        return await wire.status(bridge.url, "GET", "/readyz") == 200

    async def restarts():
        return (await wire.metrics(bridge.url, "bob"))["tabbridge_restarts_total browser"]

    async def cut_off():
        assert "may have" in text(await bob.call("hold", {"name": "cut"}))

    async with AsyncExitStack() as stack:
        bridge = await stack.enter_async_context(over_http(home, "serve", app_url, *words, config=config))
        alice = await stack.enter_async_context(bridge.connect(token="alice"))
        bob = await stack.enter_async_context(bridge.connect(token="bob"))
        assert not await ready()
        assert await wire.status(bridge.url, "GET", "/healthz") == 200

        for server in servers:
            server.start()
        for server in servers:
            await wire.logged(bridge, "browser ready", place=server.place)
        assert await ready()
        for name, host in (("alice", alice), ("bob", bob)):
            await host.call("sign_in", {"name": name})
        await saved("alice")
        await saved("bob")
        assert not alice.descendants("--remote-debugging-pipe")

        # Each endpoint has one context, so only Bob's moves.
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(cut_off)
            await site.hit("holding-cut")
            second.kill()
        await site.hit(page, 3)
        assert (await signed_in_as(alice), await signed_in_as(bob)) == ("alice", "bob")
        assert (await ready(), await restarts(), site.hits["holding-cut"]) == (True, 1, 1)

        first.freeze()
        second.start()
        await wire.logged(bridge, "browser lost", place=first.place)
        await wire.logged(bridge, "browser ready", 2, place=second.place)
        await site.hit(page, 5)
        assert (await signed_in_as(alice), await signed_in_as(bob)) == ("alice", "bob")
        # Only Chromium's own WebMCP makes a tool of a form.
        await alice.go(site.page("<form toolname=native tooldescription=A toolautosubmit></form>"))
        await alice.until_tools("native")

        first.kill()
        second.kill()
        await wire.logged(bridge, "browser lost", 2, place=second.place)
        assert not await ready()
        answer = text(await bob.call("account"))
        assert "gave no browser" in answer
        assert "secret-path" not in answer + str(bridge.log)
