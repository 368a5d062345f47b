"""Telling a file that is only half written from one that was edited.

An editor, or a shell's `>`, empties a file before it writes, and a full disk leaves it so. The part that is there
often parses.
"""

import re
import tomllib
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from bridge.base.errors import UsageError

# Taking one of these out of the config can only take a permission away.
_GRANTS = {
    *("waive_tools", "read_only_tools", "browse", "allow_writes", "allow_origins", "any_site", "forms", "controls"),
    *("adapters", "upload_dir", "token", "token_file", "subjects", "oauth", "console_token", "principals", "operators"),
}
_NAMED_TABLES = ("principals", "operators")
_ONLY_COMMENTS = re.compile(r"(?:\s|//.*+|/\*[\s\S]*?(?:\*/|\Z))*+")
_TO_CONFIRM = "If that is meant, end it with a comment, or send SIGHUP"


def is_cut_short(before: str, now: str) -> bool:
    before, now = before.strip(), now.strip()
    return before != now and before.startswith(now)


def check_config(file: PurePath, before: str, now: str, *, confirmed: bool) -> None:
    """Both texts are valid TOML. `confirmed` is the operator's word that the file is complete. Raises UsageError."""
    earlier, given = tomllib.loads(before), tomllib.loads(now)
    if earlier and not given:
        raise UsageError(f"the config {file} has no settings in it. To do without any, restart")
    if not confirmed and is_cut_short(before, now) and not _lacks_only_grants(earlier, given):
        raise UsageError(f"the config {file} has lost its end, so it may be half written. {_TO_CONFIRM}")


def check_adapter(file: PurePath, before: str, now: str, *, confirmed: bool) -> None:
    """Raises UsageError."""
    if _ONLY_COMMENTS.fullmatch(now) and not _ONLY_COMMENTS.fullmatch(before):
        raise UsageError(f"the adapter {file} has no code in it. To do without it, take it out of the config")
    if not confirmed and is_cut_short(before, now):
        raise UsageError(f"the adapter {file} has lost its end, so it may be half written. {_TO_CONFIRM}")


def _lacks_only_grants(before: Mapping[str, Any], now: Mapping[str, Any], table: str = "") -> bool:
    """Deleting the last lines is also how a principal or a waiver is withdrawn, and that must not be ignored."""

    def is_harmless(key: str, value: Any) -> bool:
        if key not in now and (table in _NAMED_TABLES or key in _GRANTS):
            return True
        return _lacks_only_grants(value, now.get(key, {}), key) if isinstance(value, dict) else value == now.get(key)

    return all(is_harmless(key, value) for key, value in before.items())
