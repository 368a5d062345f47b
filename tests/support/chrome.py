"""A Chromium that the test starts as a user would, and a hand on it that does not go through the bridge."""

import json
import os
import subprocess
import urllib.request
from contextlib import asynccontextmanager
from itertools import count

import psutil
from websockets.sync.client import connect

from bridge.browser.launch import executable, flags
from tests.support.desktop import eventually, gone
from tests.support.own_browser import NO_OMNIBOX_PAGES, OFFLINE

FLAGS = [
    *("--remote-debugging-port=0", "--no-sandbox", "--no-first-run", "--password-store=basic"),
    *("--disable-sync", NO_OMNIBOX_PAGES, *OFFLINE),
]


class Chrome:
    def __init__(self, folder, socket, port, path):
        self.folder, self.http, self.ws = folder, f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}{path}"
        self._socket, self._ids, self._sessions = socket, count(1), {}

    def open(self, url):
        return self.send("Target.createTarget", url=url)["targetId"]

    def urls(self):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{self.http}/json") as reply:
            return sorted(tab["url"] for tab in json.load(reply) if tab["type"] == "page")

    def run(self, tab, code, *, wait=True):
        reply = self.send("Runtime.evaluate", tab, wait=wait, expression=code, userGesture=True)
        return reply and reply["result"].get("value")

    def send(self, method, tab=None, *, wait=True, **params):
        if tab and tab not in self._sessions:
            self._sessions[tab] = self.send("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]
        message = {"id": next(self._ids), "method": method, "params": params}
        self._socket.send(json.dumps(message | ({"sessionId": self._sessions[tab]} if tab else {})))
        while wait:
            if (reply := json.loads(self._socket.recv(30))).get("id") == message["id"]:
                assert "result" in reply, reply
                return reply["result"]
        return None

    def wait_for(self, event):
        """Sees only the events that come after the last reply."""
        while json.loads(self._socket.recv(30)).get("method") != event:
            pass


@asynccontextmanager
async def running_chrome(folder, display, feature=flags.WEBMCP):
    (folder / "Default").mkdir(parents=True)
    preferences = {"download": {"default_directory": str(folder / "downloads")}}
    (folder / "Default" / "Preferences").write_text(json.dumps(preferences))
    command = [executable.installed(None), f"--user-data-dir={folder}", *flags.merged([*FLAGS, feature]), "about:blank"]
    process = psutil.Popen(command, env=os.environ | {"DISPLAY": display}, stderr=subprocess.DEVNULL)
    try:
        file = folder / "DevToolsActivePort"
        port, path = await eventually(lambda: file.exists() and file.read_text().split())
        with connect(f"ws://127.0.0.1:{port}{path}", proxy=None, max_queue=None) as socket:
            yield Chrome(folder, socket, port, path)
    finally:
        tree = [process, *process.children(recursive=True)]
        process.kill()
        await gone(tree)
        process.wait()
