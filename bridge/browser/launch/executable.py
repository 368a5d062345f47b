"""Finding a browser, and what it is started with."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bridge.base import shell
from bridge.base.errors import BrowserError
from bridge.browser import timing
from bridge.browser.launch import flags
from bridge.config.settings import Settings

_COMMANDS = (
    *("google-chrome-stable", "google-chrome", "microsoft-edge-stable", "microsoft-edge"),
    *("chromium", "chromium-browser"),
)
_MAC_APPS = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)


def installed(named: str | None) -> str | None:
    """The browser that the settings name, else the first Chrome, Edge or Chromium on this machine."""
    if named is None:
        # Windows looks in the working directory first, which is whatever project the host has open.
        return next((each for each in map(shutil.which, _candidates()) if each and Path(each).is_absolute()), None)
    # `which` gets a string: before Python 3.12, it fails on a Path on Windows and returns a Path elsewhere.
    if found := shutil.which(str(Path(named).expanduser())):
        return found
    raise BrowserError(f"the browser {named} was not found. Correct the browser setting, or {_how_to_install()}")


def missing(settings: Settings) -> BrowserError:
    if settings.sign_in_tool:  # The person has no terminal.
        return BrowserError("no Chrome, Edge or Chromium was found. Install one of them, then restart the host.")
    return BrowserError(f"no Chrome, Edge or Chromium was found. Name one with --browser, or {_how_to_install()}")


def has_display() -> bool:
    return sys.platform in ("darwin", "win32") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def is_headless(settings: Settings) -> bool:
    if settings.headless is False and not has_display():
        raise BrowserError(
            "--headed needs a display, and there is none. Use --headless, with --console to see the tab."
        )
    return not has_display() if settings.headless is None else settings.headless


def is_sandboxed(settings: Settings) -> bool:
    """Playwright turns the sandbox off by default. A browser with sign-ins needs it, but it fails as root."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return not is_root if settings.sandbox is None else settings.sandbox


def environment() -> dict[str, str]:
    """This process's environment without the `TABBRIDGE_*` variables, which may hold tokens."""
    return {name: value for name, value in os.environ.items() if not name.startswith("TABBRIDGE_")}


def launch_options(settings: Settings, program: str, *more: str, partitioned: bool) -> dict[str, Any]:
    """What Playwright is told for any browser on this machine, with or without a profile."""
    return {
        "executable_path": program,
        "headless": is_headless(settings),
        "chromium_sandbox": is_sandboxed(settings),
        "args": flags.automated(settings, *more, headless=is_headless(settings), partitioned=partitioned),
        "ignore_default_args": flags.unwanted(settings),
        "env": environment(),
        # The bridge drains its calls and saves the sign-in first, then closes the browser itself.
        "handle_sigint": False,
        "handle_sigterm": False,
        "timeout": timing.LAUNCH * 1000,
    }


def _candidates(platform: str = sys.platform, variables: Mapping[str, str] = os.environ) -> Iterator[str]:
    yield from _COMMANDS
    if platform == "win32":
        # Edge is in Program Files (x86), and hosts do not pass that folder's variable on.
        drive = variables.get("SYSTEMDRIVE", "C:")
        folders = (
            variables.get("PROGRAMFILES", f"{drive}/Program Files"),
            variables.get("PROGRAMFILES(X86)", f"{drive}/Program Files (x86)"),
            variables.get("LOCALAPPDATA"),
        )
        yield from (f"{folder}/{program}" for program in _WINDOWS_PROGRAMS for folder in folders if folder)
        return
    # A desktop host starts us with a bare PATH.
    for folder in ("/usr/bin", "/usr/local/bin", "/snap/bin"):
        yield from (f"{folder}/{command}" for command in _COMMANDS)
    for app in _MAC_APPS:
        for folder in ("/Applications", f"{Path.home()}/Applications"):
            yield f"{folder}/{app}.app/Contents/MacOS/{app}"


def _how_to_install() -> str:
    return f"install one with: {shell.command([sys.executable, '-m', 'playwright', 'install', 'chromium'])}"
