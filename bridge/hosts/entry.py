"""The entry that makes a host start tabbridge: building one, and recognising one."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from bridge.base.origins import parse_url
from bridge.hosts.known import Host, Machine

DEMO, ANY_SITE = "demo", "--any-site"
CONFIG_PREFIX = "--config="
"""Starts an entry whose sites are in a config file. We write it as one word, to tell it from entries made by hand."""

# These say where the sign-ins and the browser are, and a host started from the desktop never sees a shell's variables.
_FOLDER_VARIABLES = ("TABBRIDGE_HOME", "XDG_DATA_HOME", "PLAYWRIGHT_BROWSERS_PATH")
# What finding a browser and showing its window take, beyond the few variables that every host passes on.
_SESSION_VARIABLES = {
    "linux": ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE"),
    "win32": ("APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)", "SYSTEMROOT"),
}
# Codex allows as little as 10 s for the start and the first list of tools, which waits for a browser and a page.
_STARTUP_SECONDS = 60
_CODEX_TOOL_SECONDS, _GEMINI_SECONDS, _OPENCODE_START_SECONDS = 60, 600, 30
_ANSWER_MARGIN_SECONDS = 5


@dataclass(frozen=True)
class Launch:
    """What the host is to run. `site` is a URL, `DEMO` or `ANY_SITE`."""

    python: str
    site: str
    flags: Sequence[str]
    longest_request: float

    @property
    def arguments(self) -> list[str]:
        command = [DEMO, "--serve"] if self.site == DEMO else ["serve", self.site]
        # Without -P, a folder named `bridge` in the project that the host has open would run in our place.
        return ["-P", "-m", "bridge", *command, *(flag for flag in self.flags if not flag == self.site == ANY_SITE)]


def build(host: Host, machine: Machine, launch: Launch, existing: Mapping[str, Any]) -> dict[str, Any]:
    """The entry for `launch`, with whatever else a person has put in the `existing` one."""
    entry = {**existing, "type": host.server_type} if host.server_type else {**existing}
    if host.dialect == "opencode":
        entry["command"] = [launch.python, *launch.arguments]
    else:
        entry |= {"command": launch.python, "args": launch.arguments}
    return entry | _environment(host, machine, existing) | _timeouts(host, launch, existing)


def command_of(entry: Any) -> list[str]:
    """The words after `tabbridge` in an entry that starts it, ours or written by hand. Empty for any other entry."""
    match entry:
        case {"command": [*line]}:
            words = [str(word) for word in line]
        case {"command": program, "args": [*line]}:
            words = [str(word) for word in (program, *line)]
        case _:
            return []
    for index in range(1, len(words)):
        # A Windows path splits at either kind of slash.
        is_ours = words[index - 2 : index] == ["-m", "bridge"] or PureWindowsPath(words[index - 1]).stem == "tabbridge"
        if is_ours and words[index] in ("serve", DEMO):
            return words[index:]
    return []


def site_in(entry: Any) -> str | None:
    """The site that an entry of ours serves, where it comes first as `install` writes it."""
    match command_of(entry):
        case ["demo", *_]:
            return DEMO
        case ["serve"] | ["serve", "--any-site", *_]:
            return ANY_SITE
        case ["serve", word, *_] if word.startswith(CONFIG_PREFIX):
            return ANY_SITE
        case ["serve", url, *_] if not url.startswith("-"):
            with suppress(ValueError):
                return parse_url(url)
    return None


def is_temporary(environment: Path) -> bool:
    """Whether a Python environment lies in a cache, as those of `uvx` and `pipx run` do."""
    # Only the folders above it count: uv marks every environment itself as a cache.
    return any((folder / "CACHEDIR.TAG").is_file() for folder in environment.resolve().parents)


def _environment(host: Host, machine: Machine, existing: Mapping[str, Any]) -> dict[str, Any]:
    key = "environment" if host.dialect == "opencode" else "env"
    env = dict(existing[key]) if isinstance(existing.get(key), dict) else {}
    for name in _FOLDER_VARIABLES:
        # To Playwright, 0 is not a folder but "inside the package".
        if value := machine.environ.get(name):
            env[name] = value if value == "0" else str(Path(value).expanduser().absolute())
    session = _SESSION_VARIABLES.get(machine.platform, ())
    fields: dict[str, Any] = {}
    if host.session == "by name" and session:
        listed = existing["env_vars"] if isinstance(existing.get("env_vars"), list) else []
        fields["env_vars"] = [*listed, *(name for name in session if name not in listed)]
    elif host.session != "inherited" and machine.platform == "linux":
        for name in filter(machine.environ.get, session):
            if host.session == "by value":
                env[name] = machine.environ[name]
            elif host.session == "by reference":
                env.setdefault(name, f"${{env:{name}}}")
            elif "AUTH" in name:  # Gemini CLI takes XAUTHORITY for a secret, and no window opens without it.
                env.setdefault(name, f"${{{name}}}")
    return {key: env, **fields} if env else fields


def _timeouts(host: Host, launch: Launch, existing: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that make the host wait long enough for the bridge to start, and for each call to end."""
    # The bridge must answer first, or the agent never hears that the action may have happened.
    call = math.ceil(launch.longest_request) + _ANSWER_MARGIN_SECONDS

    def at_least(key: str, needed: int, default: int) -> dict[str, int]:
        allowed = existing.get(key, default)
        return {} if isinstance(allowed, int | float) and allowed >= needed else {key: needed}

    match host.dialect:
        case "codex":
            # Without `required`, `codex exec` goes to the model before the server is up, and never lists again.
            fields = {"required": existing.get("required", True)}
            if not existing.keys() & {"startup_timeout_sec", "startup_timeout_ms"}:
                fields["startup_timeout_sec"] = _STARTUP_SECONDS
            return fields | at_least("tool_timeout_sec", call, _CODEX_TOOL_SECONDS)
        case "gemini":
            return at_least("timeout", call * 1000, _GEMINI_SECONDS * 1000)
        case "opencode":
            return at_least("timeout", max(call, _STARTUP_SECONDS) * 1000, _OPENCODE_START_SECONDS * 1000)
    return {}
