"""Chrome's own debugging switch, with which each connection brings up the dialog "Allow remote debugging?"."""

import errno
import json
import os
import socket
import subprocess
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio
import psutil
import pytest
from anyio.abc import SocketAttribute

from bridge.base.errors import BrowserError
from bridge.browser.launch import chrome_address, executable, flags
from tests.support.chrome import FLAGS
from tests.support.desktop import eventually, focus, gone
from tests.support.display import xdotool
from tests.support.host import PATIENCE, over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

# From the left of a window that is 1,000 pixels wide. How far down the buttons are depends on the fonts.
CANCEL, ALLOW, HEIGHTS = 574, 663, range(250, 370, 20)


class AskingChrome:
    """A real Chromium, behind a port that counts the requests for its socket. Each of those is one dialog."""

    def __init__(self, folder, display):
        self.folder, self.display, self.dialogs, self.port = folder, display, 0, None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._own_port = free.getsockname()[1]

    @asynccontextmanager
    async def running(self):
        self.folder.mkdir(exist_ok=True)
        (self.folder / "Local State").write_text(json.dumps({"devtools": {"remote_debugging": {"user-enabled": True}}}))
        # The switch takes the port that it had last.
        (file := self.folder / "DevToolsActivePort").write_text(last := f"{self._own_port}\n/devtools/browser/last")
        words = [each for each in FLAGS if "debugging" not in each] + [flags.WEBMCP, "--window-size=1000,700"]
        command = [executable.installed(None), f"--user-data-dir={self.folder}", *flags.merged(words), "about:blank"]
        process = psutil.Popen(command, env=os.environ | {"DISPLAY": self.display}, stderr=subprocess.DEVNULL)
        try:
            await eventually(lambda: file.read_text() not in (last, ""))
            self._window = await focus(self.display, "about:blank")
            yield
        finally:
            tree = [process, *process.children(recursive=True)]
            process.kill()
            await gone(tree)
            process.wait()

    async def forward(self, client):
        async def copy(source, to):
            with suppress(anyio.BrokenResourceError):
                async for data in source:
                    self.dialogs += data.startswith(b"GET /devtools/browser")
                    await to.send(data)
            tasks.cancel_scope.cancel()

        with suppress(OSError):
            async with (
                client,
                await anyio.connect_tcp("127.0.0.1", self._own_port) as chrome,
                anyio.create_task_group() as tasks,
            ):
                tasks.start_soon(copy, client, chrome)
                tasks.start_soon(copy, chrome, client)

    async def pressing(self, button, host, *call):
        """The dialog gives no sign of when it starts to take clicks, so they go on until a call has its answer."""

        async def click():
            while True:
                for height in HEIGHTS:
                    where = ("mousemove", "--window", self._window, button, height)
                    await anyio.to_thread.run_sync(xdotool, self.display, *where, "click", 1)
                await anyio.sleep(1)  # Chrome ignores clicks that follow each other too closely.

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(click)
            with anyio.fail_after(3 * PATIENCE):
                while "yet to press Allow" in text(result := await host.call(*call)):
                    pass
            tasks.cancel_scope.cancel()
        return result


@pytest.fixture
async def chrome(tmp_path, display):
    chrome = AskingChrome(tmp_path / "chromium", display)
    async with await anyio.create_tcp_listener(local_host="127.0.0.1") as listener, anyio.create_task_group() as tasks:
        chrome.port = listener.extra(SocketAttribute.local_port)
        tasks.start_soon(listener.serve, chrome.forward)
        yield chrome
        tasks.cancel_scope.cancel()


async def test_the_person_is_asked_once_for_each_call_and_never_without_one(home, site, chrome):
    urls = site.page(js("tool('ping', () => 'pong')")), site.other
    async with over_stdio(home, "serve", *urls, "--cdp-url", chrome.port) as host:
        async with chrome.running():
            assert await host.tools() == {}
            await anyio.sleep(2)  # Several of the pauses after which a site without a browser is tried again.
            assert chrome.dialogs == 0

            assert "presses Cancel" in text(await chrome.pressing(CANCEL, host, "webmcp_list_tools"))
            await host.tools()
            await anyio.sleep(2)
            assert chrome.dialogs == 1

            # A call for one site brings back both.
            await chrome.pressing(ALLOW, host, "webmcp_navigate", {"url": site.other})
            await host.until_tools(name := "localhost_ping")
            assert value(await host.call(name)) == "pong"
            assert chrome.dialogs == 2
        async with chrome.running():
            await anyio.sleep(2)
            assert chrome.dialogs == 2
            assert value(await chrome.pressing(ALLOW, host, name)) == "pong"


async def test_every_form_of_address_shows_that_chrome_will_ask(chrome):
    async with chrome.running():
        for address in (str(chrome.folder), str(chrome.port), f"ws://127.0.0.1:{chrome.port}/devtools/browser"):
            with anyio.fail_after(PATIENCE):
                assert (await anyio.to_thread.run_sync(chrome_address.find, address)).asks_consent
    assert chrome.dialogs == 0


def test_a_folder_that_the_system_protects_is_not_taken_for_a_switch_that_is_off(tmp_path, monkeypatch):
    with pytest.raises(BrowserError, match=r"no debugging port in .*switch on"):
        chrome_address.find(str(tmp_path))

    def as_on_macos(path):
        raise PermissionError(errno.EPERM, "Operation not permitted", str(path))

    monkeypatch.setattr(Path, "read_text", as_on_macos)
    monkeypatch.setattr("sys.platform", "darwin")
    with pytest.raises(BrowserError, match=r"does not let this program read .* such as 9222.*Full Disk Access"):
        chrome_address.find(str(tmp_path))
