"""Chromium's user data folder: which browser has it open, and what that browser has noted in it."""

import base64
import json
import re
import shutil
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from bridge.base.errors import BrowserError
from bridge.browser import timing
from bridge.storage import home
from bridge.storage.atomic_files import write_atomically

if TYPE_CHECKING:
    from psutil import Process

_LAST_WINDOW_CLOSED = 2  # SessionServiceEventLogType::kExit
_FIRST_PREFERENCES = {
    "session": {"restore_on_startup": 1},
    # No offer to save a password: `login` deletes its folder, and a profile's has no keyring to protect one.
    "credentials_enable_service": False,
}


def keep_session_cookies(folder: Path) -> list[str]:
    """Sets `folder` to "continue where you left off", less the tabs, and returns the flags that go with that.

    With the flag alone, Chromium wipes session cookies when its last window closes. The preference alone may be
    reset on Windows and macOS, where it is a protected one.
    """
    preferences = home.private_folder(folder / "Default") / "Preferences"
    if not preferences.exists():
        preferences.write_text(json.dumps(_FIRST_PREFERENCES))
    shutil.rmtree(folder / "Default" / "Sessions", ignore_errors=True)
    return ["--restore-last-session"]


def trust(folder: Path, authorities: list[bytes]) -> None:
    """Makes the folder trust these authorities as well as the system's, in place of any that were set before.

    This sets the preference behind the CACertificates policy, so Chromium verifies a chain in full. The flag
    --ignore-certificate-errors-spki-list would check no name, date or signature.
    """
    file = home.private_folder(folder / "Default") / "Preferences"
    preferences = {}
    with suppress(FileNotFoundError, ValueError):  # Chromium too starts afresh from a damaged file.
        preferences = json.loads(file.read_bytes())
    wanted = [base64.b64encode(each).decode() for each in authorities]
    if preferences.setdefault("certificates", {}).get("ca_certificates", []) != wanted:
        preferences["certificates"]["ca_certificates"] = wanted
        write_atomically(file, json.dumps(preferences).encode())


def is_partitioned(folder: Path) -> bool:
    """Whether the folder uses storage partitioning, as every new one does.

    Switching it on in a folder that began without it would hide what embedded sites have stored.
    """
    marker = folder / "Partitioned"
    if not (folder / "Default").exists():
        marker.touch(0o600)
    return marker.exists()


def last_window_closed(folder: Path) -> str:
    """Chromium's timestamp for the last window closing, or "" if one is open. It is written up to 10 s late."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        event = json.loads((folder / "Default" / "Preferences").read_bytes())["sessions"]["event_log"][-1]
        return str(event["time"]) if event["type"] == _LAST_WINDOW_CLOSED else ""
    return ""


async def browsers_on(folder: Path) -> list["Process"]:
    """The browser's main process, and any launcher that waits for it, whoever started them."""
    return await anyio.to_thread.run_sync(_browsers_on, folder)


def _browsers_on(folder: Path) -> list["Process"]:
    import psutil

    flag = re.compile(re.escape(f"--user-data-dir={folder}") + "( |$)")
    found = []
    for process in psutil.process_iter():
        if flag.search(line := command_line(process)) and " --type=" not in line:
            found.append(process)
    return found


def command_line(process: "Process") -> str:
    """The command line as one string, which is how Chromium rewrites its own on Linux. Empty after its exit."""
    import psutil

    with suppress(psutil.Error, OSError):
        return " ".join(process.cmdline()) if process.is_running() else ""
    return ""


async def have_exited(processes: list["Process"], seconds: float) -> bool:
    with anyio.move_on_after(seconds):
        while any(map(command_line, processes)):  # noqa: ASYNC110
            await anyio.sleep(timing.POLL)
        return True
    return False


async def wait_until_vacant(folder: Path) -> None:
    """Waits until no browser has the folder open, and removes stale locks.

    The browser of a bridge that was just killed is still closing. A browser that was itself killed leaves a lock, which
    Chromium will not break if it names another host, as it does after a container is recreated.
    """
    for _ in range(int(timing.SLOW_WORK / timing.POLL)):
        if not _is_locked(folder):
            for name in ("SingletonLock", "SingletonSocket", "SingletonCookie"):
                (folder / name).unlink(missing_ok=True)
            return
        await anyio.sleep(timing.POLL)
    raise BrowserError(f"a browser that tabbridge does not control has {folder} open; close it")


def _is_locked(folder: Path) -> bool:
    if sys.platform == "win32":
        try:
            (folder / "lockfile").unlink(missing_ok=True)
        except PermissionError:  # The browser keeps it open, and shares it for reading only.
            return True
        return False
    else:  # noqa: RET505
        if not (link := folder / "SingletonSocket").is_symlink():
            return False
        with socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(timing.POLL)
            return probe.connect_ex(str(link.readlink())) == 0
