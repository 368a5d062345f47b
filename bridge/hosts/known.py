"""What differs from host to host. The facts come from these sources:

Claude Desktop  modelcontextprotocol.io/docs/develop/connect-local-servers, and users' reports for MSIX and Linux.
                Its limit on names is assumed to be Claude Code's.
Claude Code     its command line, version 2.1.358
Cursor          cursor.com/docs/mcp, and users' reports for its limit on names
VS Code         its MCP configuration reference, and userDataPath.ts and mcpTypes.ts in microsoft/vscode
Codex           rmcp-client/src/utils.rs and mcp_connection_manager.rs in openai/codex, and version 0.177.3
Gemini CLI      the code of its package, version 0.72.0
opencode        the code of its package, version 1.19.5
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Machine:
    platform: str
    home: Path
    environ: Mapping[str, str]

    def folder(self, variable: str, default: Path) -> Path:
        value = self.environ.get(variable)
        return Path(value).expanduser().absolute() if value else default


@dataclass(frozen=True)
class Host:
    title: str
    locate: Callable[[Machine], Path]
    syntax: Literal["json", "json with comments", "jsonc", "toml"]
    section: str
    next_step: str
    # How the variables of the desktop session reach a server that this host starts.
    session: Literal["inherited", "inherited but for secrets", "by value", "by reference", "by name"]
    # The longest name that a tool may have, given its server's name.
    max_tool_name: Callable[[str], int]
    server_type: str | None = None
    # The dialect of the entry's keys, where it is not Claude Desktop's.
    dialect: Literal["codex", "gemini", "opencode"] | None = None


def _limit_after_prefix(prefix: str, limit: int = 64) -> Callable[[str], int]:
    return lambda server: limit - len(prefix.format(server))


def _app_data(machine: Machine) -> Path:
    """Where Electron apps keep their settings."""
    if machine.platform == "win32":
        return machine.folder("APPDATA", machine.home / "AppData/Roaming")
    if machine.platform == "darwin":
        return machine.home / "Library/Application Support"
    return machine.folder("XDG_CONFIG_HOME", machine.home / ".config")


def _claude_desktop(machine: Machine) -> Path:
    name = "Claude/claude_desktop_config.json"
    candidates = [_app_data(machine) / name]
    if machine.platform == "win32":
        # The MSIX build has a private copy of AppData, and a file there hides the ordinary one from it.
        packages = machine.folder("LOCALAPPDATA", machine.home / "AppData/Local") / "Packages"
        candidates[:0] = [package / "LocalCache/Roaming" / name for package in sorted(packages.glob("Claude_*"))]
    return next(filter(Path.exists, candidates), candidates[0])


def _claude_code(machine: Machine) -> Path:
    return machine.folder("CLAUDE_CONFIG_DIR", machine.home) / ".claude.json"


def _cursor(machine: Machine) -> Path:
    return machine.home / ".cursor/mcp.json"


def _vscode(machine: Machine) -> Path:
    if portable := machine.environ.get("VSCODE_PORTABLE"):
        return Path(portable).absolute() / "user-data/User/mcp.json"
    return machine.folder("VSCODE_APPDATA", _app_data(machine)) / "Code/User/mcp.json"


def _codex(machine: Machine) -> Path:
    return machine.folder("CODEX_HOME", machine.home / ".codex") / "config.toml"


def _gemini(machine: Machine) -> Path:
    return machine.folder("GEMINI_CLI_HOME", machine.home) / ".gemini/settings.json"


def _opencode(machine: Machine) -> Path:
    """The same on every system. opencode merges these files, and the first takes precedence."""
    folder = machine.folder("XDG_CONFIG_HOME", machine.home / ".config") / "opencode"
    candidates = [folder / "opencode.jsonc", folder / "opencode.json", folder / "config.json"]
    return next(filter(Path.exists, candidates), folder / "opencode.json")


HOSTS = {
    "claude-desktop": Host(
        title="Claude Desktop",
        locate=_claude_desktop,
        syntax="json",
        section="mcpServers",
        next_step="Quit Claude Desktop completely (closing its window is not enough), then open it again.",
        session="by value",
        max_tool_name=_limit_after_prefix("mcp__{}__"),
    ),
    "claude-code": Host(
        title="Claude Code",
        locate=_claude_code,
        syntax="json",
        section="mcpServers",
        next_step="Restart Claude Code. Its /mcp command lists the servers.",
        session="inherited",
        max_tool_name=_limit_after_prefix("mcp__{}__"),
        server_type="stdio",
    ),
    "cursor": Host(
        title="Cursor",
        locate=_cursor,
        syntax="jsonc",
        section="mcpServers",
        next_step="Restart Cursor.",
        session="by reference",
        max_tool_name=_limit_after_prefix("{}:", 60),
        server_type="stdio",
    ),
    "vscode": Host(
        title="VS Code",
        locate=_vscode,
        syntax="jsonc",
        section="servers",
        next_step="Restart VS Code. Its command 'MCP: List Servers' lists the servers.",
        session="inherited",
        # The prefix is cut to 18 characters, and gains a digit when two servers share it, as ours do.
        max_tool_name=lambda server: 64 - 19,
        server_type="stdio",
    ),
    "codex": Host(
        title="Codex",
        locate=_codex,
        syntax="toml",
        section="mcp_servers",
        next_step="Restart Codex. Its /mcp command lists the servers.",
        session="by name",
        max_tool_name=_limit_after_prefix("mcp__{}__"),
        dialect="codex",
    ),
    "gemini": Host(
        title="Gemini CLI",
        locate=_gemini,
        syntax="json with comments",
        section="mcpServers",
        next_step="Restart Gemini CLI in a folder that you have told it to trust. Its /mcp command lists the servers.",
        session="inherited but for secrets",
        max_tool_name=_limit_after_prefix("mcp_{}_", 63),
        dialect="gemini",
    ),
    "opencode": Host(
        title="opencode",
        locate=_opencode,
        syntax="jsonc",
        section="mcp",
        next_step="Restart opencode. 'opencode mcp list' lists the servers.",
        session="inherited",
        max_tool_name=_limit_after_prefix("{}_"),
        server_type="local",
        dialect="opencode",
    ),
}
