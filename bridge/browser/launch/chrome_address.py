"""Finding the debugging socket of a Chrome that is already running, without making it ask the person anything."""

import json
import sys
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit

import platformdirs

from bridge.base.errors import BrowserError
from bridge.browser import timing
from bridge.browser.failures import summary

# Each browser's user data folder on Linux, macOS and Windows.
_CHANNELS = {
    "chrome": ("google-chrome", "Google/Chrome", "Google/Chrome/User Data"),
    "chromium": ("chromium", "Chromium", "Chromium/User Data"),
    "edge": ("microsoft-edge", "Microsoft Edge", "Microsoft/Edge/User Data"),
}
_SWITCH = "chrome://inspect/#remote-debugging"
_BROWSER_PATH = "/devtools/browser"


@dataclass(frozen=True)
class Socket:
    url: str
    asks_consent: bool
    """With Chrome's own switch, each connection brings up a dialog."""


def find(address: str) -> Socket:
    """Blocks. Raises BrowserError."""
    try:
        if address.startswith(("ws://", "wss://")):
            return _at_socket(address)
        if folder := _folder(address):
            return _at_socket(_published_in(folder))
        base = address if "://" in address else f"http://{'127.0.0.1:' if address.isdigit() else ''}{address}"
        return _at_port(base.rstrip("/"))
    except (OSError, ValueError, KeyError, HTTPException) as error:
        raise unreachable(error) from None


def unreachable(error: Exception) -> BrowserError:
    is_closed = isinstance(getattr(error, "reason", error), ConnectionRefusedError)
    return _not_switched_on("nothing is listening at its debugging port" if is_closed else summary(error))


def _not_switched_on(cause: str) -> BrowserError:
    way_on = f"Start Chrome and switch on {_SWITCH}, or start it with --remote-debugging-port"
    return BrowserError(f"cannot attach to Chrome: {cause}. {way_on}.")


def _folder(address: str) -> Path | None:
    if address in _CHANNELS:
        return platformdirs.user_config_path() / _CHANNELS[address][{"darwin": 1, "win32": 2}.get(sys.platform, 0)]
    folder = Path(address).expanduser()
    return folder if folder.is_absolute() or folder.is_dir() else None


def _published_in(folder: Path) -> str:
    try:
        port, path = (folder / "DevToolsActivePort").read_text().split()
    except PermissionError:
        # macOS 27 keeps other programs out of Chrome's folder, with EPERM.
        access = ", or give the app that starts tabbridge Full Disk Access" if sys.platform == "darwin" else ""
        raise BrowserError(
            f"cannot attach to Chrome: the system does not let this program read {folder}. "
            f"Give --cdp-url the port that {_SWITCH} shows, such as 9222{access}."
        ) from None
    except (FileNotFoundError, ValueError):
        raise _not_switched_on(f"it has named no debugging port in {folder}") from None
    return f"ws://127.0.0.1:{port}{path}"


def _at_socket(url: str) -> Socket:
    parts = urlsplit(url)
    if parts.scheme == "ws" and parts.path.startswith(_BROWSER_PATH):
        # A proxy may pass on nothing but the socket. If that is not there either, connecting to it says so.
        with suppress(OSError, ValueError, KeyError, HTTPException):
            return Socket(url, _at_port(f"http://{parts.netloc}").asks_consent)
    return Socket(url, asks_consent=False)


def _at_port(base: str) -> Socket:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"{base}/json/version", timeout=timing.WORK) as response:
            return Socket(str(json.load(response)["webSocketDebuggerUrl"]), asks_consent=False)
    except HTTPError as error:
        if error.code != 404:
            raise
        # Chrome's own switch serves the socket and nothing else.
        return Socket(f"ws{base.removeprefix('http')}{_BROWSER_PATH}", asks_consent=True)
