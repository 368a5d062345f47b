"""Finding a browser, and what it is started with."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bridge.browser import timing
from bridge.config import Settings
from bridge.errors import BrowserError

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
_DISABLED_FEATURES = (
    # Two hidden pages for the address bar's popup, which cost more processor time than all the rest of the start.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    # Chromium heeds only the last --disable-features, so those that Playwright relies on are named again.
    *("AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay"),
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
    *("TcpPortRandomizationWin", "ThirdPartyStoragePartitioning"),
    *("msEdgeUpdateLaunchServicesPreferredVersion", "msForceBrowserSignIn"),
)
WEBMCP = "--enable-features=WebMCP"


def installed(named: str | None) -> str | None:
    """The browser that the settings name, else the first Chrome, Edge or Chromium on this machine."""
    if named is None:
        return next(filter(None, map(shutil.which, _candidates())), None)
    if found := shutil.which(Path(named).expanduser()):
        return found
    raise BrowserError(f"the browser {named} was not found. Correct the browser setting, or {_how_to_install()}")


def missing() -> BrowserError:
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
    """Playwright's default is off. A browser with sign-ins needs it, but it cannot start as root."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return not is_root if settings.sandbox is None else settings.sandbox


def arguments(settings: Settings) -> list[str]:
    return [
        WEBMCP,
        f"--disable-features={','.join(_DISABLED_FEATURES)}",
        "--window-size=1280,860",
        *settings.browser_args,
    ]


def environment() -> dict[str, str | float | bool]:
    """Ours, less the tokens."""
    return {name: value for name, value in os.environ.items() if not name.startswith("TABBRIDGE_")}


def launch_options(settings: Settings, program: str, *flags: str) -> dict[str, Any]:
    """What Playwright is told for any browser on this machine, with or without a profile."""
    return {
        "executable_path": program,
        "headless": is_headless(settings),
        "chromium_sandbox": is_sandboxed(settings),
        "args": [*flags, *arguments(settings)],
        "env": environment(),
        # The bridge drains its calls and saves the sign-in first, then closes the browser itself.
        "handle_sigint": False,
        "handle_sigterm": False,
        "timeout": timing.LAUNCH * 1000,
    }


def _candidates() -> Iterator[str]:
    yield from _COMMANDS
    # A desktop host starts us with a bare PATH.
    for folder in ("/usr/bin", "/usr/local/bin", "/snap/bin"):
        yield from (f"{folder}/{command}" for command in _COMMANDS)
    for app in _MAC_APPS:
        for folder in ("/Applications", f"{Path.home()}/Applications"):
            yield f"{folder}/{app}.app/Contents/MacOS/{app}"
    for program in _WINDOWS_PROGRAMS:
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if variable in os.environ:
                yield str(Path(os.environ[variable], program))


def _how_to_install() -> str:
    return f'install one with: "{sys.executable}" -m playwright install chromium'
