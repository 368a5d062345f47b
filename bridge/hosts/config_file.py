"""One host's config file: read it, change its servers, and save it with a backup."""

import json
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from bridge.base.errors import UsageError
from bridge.hosts import backups, jsonc, toml
from bridge.hosts.known import Host
from bridge.storage.atomic_files import write_atomically

_BOM = "\ufeff"
_EDITORS = {"json": jsonc, "json with comments": jsonc, "jsonc": jsonc, "toml": toml}


def snippet(host: Host, name: str, entry: Mapping[str, Any]) -> str:
    """A whole config that holds only this entry."""
    return str(_EDITORS[host.syntax].dump({host.section: {name: entry}}))


class ConfigFile:
    def __init__(self, host: Host, path: Path) -> None:
        self.path = path
        self._host = host
        self._editor = _EDITORS[host.syntax]
        self._saved = self._read()
        try:
            text = (self._saved or b"").decode()
        except UnicodeDecodeError:
            raise self._refusal("it is not UTF-8 text", "Save it as UTF-8") from None
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._text = text.removeprefix(_BOM)
        self._data = self._parse()

    @property
    def servers(self) -> dict[str, Any]:
        return dict(self._data.get(self._host.section) or {})

    @property
    def may_confuse_host(self) -> str | None:
        """What the file may hold that we can read and its host cannot."""
        text = self._bom + self._text
        match self._host.syntax:
            case "json" if not _is_json(text):
                return "comments, a trailing comma or a byte order mark"
            case "json with comments" if not _is_json(jsonc.without_comments(text)):
                return "a trailing comma or a byte order mark"
        return None

    def put(self, name: str, entry: Mapping[str, Any]) -> None:
        """Add or update a server. Only the values that differ are rewritten, so comments in the entry stay."""
        wanted = self._data | {self._host.section: self.servers | {name: entry}}
        for path, value in _differences(self._data, wanted):
            self._text = self._editor.put(self._text, path, value)
        self._data = wanted

    def remove(self, name: str) -> None:
        section = self._host.section
        self._text = self._editor.remove(self._text, [section, name])
        del self._data[section][name]
        if not self.servers and not self._had_empty_section():
            self._text = self._editor.prune(self._text, [section])

    def save(self) -> Path | None:
        """Write the changes. Returns the backup, if there was a file to back up."""
        self._check_edit()
        # Claude Code rewrites its file all the time.
        if self._read() != self._saved:
            raise self._refusal("another program has just changed it", f"Quit {self._host.title}")
        target, backup, mode = self.path.resolve(), None, 0o600
        try:
            if self._saved is not None:
                # Replacing a file needs only its folder's permission, so a read-only file would be overwritten.
                if not os.access(target, os.W_OK):
                    raise self._refusal("it is read-only", "Make it writable")
                mode = stat.S_IMODE(target.stat().st_mode)
                backup = backups.make(self.path, self._saved)
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, (self._bom + self._text).encode(), mode)
        except OSError as error:
            raise self._refusal(f"it cannot be written ({error.strerror})", "Check its folder") from None
        return backup

    def _read(self) -> bytes | None:
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):
                raise self._refusal("it is not a file", "Name the config file itself with --file")
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._refusal(f"it cannot be read ({error.strerror})", "Check its path and permissions") from None

    def _parse(self) -> dict[str, Any]:
        section = self._host.section
        try:
            data = self._editor.load(self._text)
        except (ValueError, RecursionError) as error:
            language = "TOML" if self._editor is toml else "JSON"
            raise self._refusal(f"it is not valid {language} ({error})", "Correct that") from None
        if not isinstance(data, dict):
            raise self._refusal("it does not hold a JSON object, {...}", "Correct that")
        if data.get(section) is not None and not isinstance(data[section], dict):
            raise self._refusal(f"its {section!r} does not map names to servers", "Correct that")
        return data

    def _had_empty_section(self) -> bool:
        """Whether the file had a section for servers when it last had no servers."""
        for backup in backups.newest_first(self.path):
            with suppress(UsageError):
                earlier = ConfigFile(self._host, backup)
                if not earlier.servers:
                    return self._host.section in earlier._data
        return False

    def _check_edit(self) -> None:
        """Read the edited text back: a layout that the editor gets wrong must never cost a person their settings."""

        def meaning(data: dict[str, Any]) -> str:
            # As text, because TOML's nan does not equal itself.
            return json.dumps({self._host.section: {}} | data, sort_keys=True, default=str)

        with suppress(ValueError):
            if meaning(self._editor.load(self._text)) == meaning(self._data):
                return
        raise UsageError(
            f"{self.path} was left untouched: its layout cannot be edited safely. "
            "Edit it by hand; --print shows the entry."
        )

    def _refusal(self, reason: str, way_out: str) -> UsageError:
        return UsageError(
            f"{self.path} was left untouched: {reason}. {way_out} and try again, "
            "or use --print to get the entry and add it by hand."
        )


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[tuple[list[str], Any]]:
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            if value is not old[key]:
                yield from (([key, *path], changed) for path, changed in _differences(old[key], value))
        elif key not in old or (value is not old[key] and value != old[key]):
            yield [key], value
