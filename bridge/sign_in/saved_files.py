"""The files of a profile that hold its sign-in, encrypted if there is a key.

sign-in.json    the latest cookies. The first release kept the storage here too.
storage.json    local storage and IndexedDB, for a non-persistent context
incoming.json   a sign-in from `login` or an import, which the next browser to look takes over
*.oversize      one of these as it was, where a part of it was past the limit
"""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from bridge.base import limits
from bridge.base.log import log
from bridge.base.values import JsonObject, shorten
from bridge.config.settings import DEFAULT
from bridge.sign_in.encryption import Keys, WrongKey
from bridge.sign_in.state import SignIn
from bridge.sign_in.storage_parts import OversizeFilter, Part, origins_of, parts_of, within
from bridge.storage import home
from bridge.storage.atomic_files import with_retries, write_atomically

T = TypeVar("T")

TOO_LARGE = "it does not fit in max_storage_bytes"


@dataclass(frozen=True)
class PendingSignIn:
    sign_in: SignIn
    return_to: dict[str, str] = field(default_factory=dict)
    """For each origin that the person passed while signing in, where a tab that is stuck there should go."""


@dataclass(frozen=True)
class SaveOptions:
    key_file: Path | None = None
    """The key file is read at each use, so that a running bridge picks up a new key."""
    limit: int = limits.STORAGE_BYTES
    principal: str = DEFAULT
    warned: set[tuple[str, str]] = field(default_factory=set, repr=False)


@dataclass(frozen=True)
class SignInFiles:
    folder: Path
    save_options: SaveOptions

    @property
    def snapshot(self) -> Path:
        return self.folder / "sign-in.json"

    @property
    def _storage(self) -> Path:
        return self.folder / "storage.json"

    @property
    def _pending(self) -> Path:
        return self.folder / "incoming.json"

    def check_key(self) -> None:
        """Raises UsageError unless there is a key for every file."""
        self._keys_for(self.snapshot, self._storage, self._pending)

    def cookies(self) -> list[JsonObject]:
        return self._bounded_snapshot().cookies

    def save_cookies(self, cookies: list[JsonObject]) -> None:
        self._write(self.snapshot, SignIn(cookies).as_json())

    def saved(self) -> tuple[list[JsonObject], list[Part]]:
        """The cookies, and the storage that fits."""
        snapshot = self._bounded_snapshot()
        return snapshot.cookies, self.fitted(parts_of(snapshot.origins) or self._parts())

    def save_storage(self, origin: str, parts: Iterable[Part], unchanged: Iterable[str | None] = ()) -> list[Part]:
        """Replaces the origin's storage, but for the `unchanged` databases. Returns all that is saved now."""
        before, stay = self._parts(), set(unchanged)
        after = self.fitted([*(each for each in before if each.origin != origin or each.database in stay), *parts])
        if after != before:
            self._write_parts(after)
        return after

    def clear_storage(self) -> None:
        with_retries(lambda: self._storage.unlink(missing_ok=True))

    def sign_in(self) -> SignIn:
        """All that is saved or has been delivered, whatever its size."""
        saved = self._read(self.snapshot, SignIn.parse) or SignIn()
        saved = SignIn(saved.cookies, saved.origins or origins_of(self._parts()))
        return saved.updated_with((self._read(self._pending, _pending) or PendingSignIn(SignIn())).sign_in)

    def deliver(self, pending: PendingSignIn) -> None:
        earlier = self._read(self._pending, _pending) or PendingSignIn(SignIn())
        content = earlier.sign_in.updated_with(pending.sign_in).as_json()
        self._write(self._pending, content | {"return_to": earlier.return_to | pending.return_to})

    def pending(self) -> tuple[PendingSignIn, dict[str, list[Part]]] | None:
        """The pending sign-in's cookies, and as much of its storage as fits, by origin."""
        if (found := self._read(self._pending, _pending, bounded=True)) is None:
            return None
        kept, left_out = within(self.save_options.limit, parts_of(found.sign_in.origins))
        if left_out:
            content = SignIn(found.sign_in.cookies, origins_of(kept)).as_json() | {"return_to": found.return_to}
            self._cut_down(self._pending, content, left_out)
        origins = [each["origin"] for each in found.sign_in.origins]
        storage = {origin: [each for each in kept if each.origin == origin] for origin in origins}
        return PendingSignIn(SignIn(found.sign_in.cookies), found.return_to), storage

    def clear_pending(self) -> None:
        with_retries(lambda: self._pending.unlink(missing_ok=True))

    def bring_up_to_date(self) -> None:
        """Moves the storage out of an old snapshot, and encrypts with the first key. Needs the profile's lock."""
        self.check_key()
        if (snapshot := self._bounded_snapshot()).origins:
            kept, left_out = within(self.save_options.limit, parts_of(snapshot.origins))
            self._write_parts(kept)
            self._cut_down(self.snapshot, SignIn(snapshot.cookies).as_json(), left_out)
        kept, left_out = within(self.save_options.limit, self._parts())
        if left_out:  # The limit has been lowered.
            self._cut_down(self._storage, _rows(kept), left_out)
        for draft in (*self.folder.glob(".sign-in.*"), *self.folder.glob(".storage.*")):  # left by a killed write
            draft.unlink(missing_ok=True)
        keys = self._keys_for()
        aside = (*self.folder.glob("*.oversize"), *self.folder.glob("*.damaged"))
        for path in filter(keys.would_change, (self.snapshot, self._storage, self._pending, *aside)):
            with suppress(WrongKey, ValueError):  # Set aside under a key that is gone, or damaged.
                before = path.stat()
                write_atomically(path, keys.encrypt(keys.decrypt(path.read_bytes(), path)))
                _date(path, before)

    def warn(self, origin: str, databases: Iterable[str | None], reason: str, **more: str) -> None:
        """Says that these parts are not saved, once for each origin and reason."""
        names = ["local storage" if name is None else f"IndexedDB {shorten(name, 100)}" for name in databases]
        if (origin, reason) not in self.save_options.warned:
            self.save_options.warned.add((origin, reason))
            whose = {"principal": self.save_options.principal, "profile": self.folder.name, "origin": origin}
            log.warning("storage left out", **whose, parts=names[:10] or ["all"], reason=reason, **more)

    def fitted(self, parts: Iterable[Part]) -> list[Part]:
        kept, left_out = within(self.save_options.limit, parts)
        self._warn_of(left_out)
        return kept

    def _warn_of(self, left_out: list[Part], **more: str) -> None:
        for origin in {each.origin for each in left_out}:
            self.warn(origin, [each.database for each in left_out if each.origin == origin], TOO_LARGE, **more)

    def _cut_down(self, path: Path, content: JsonObject, left_out: list[Part]) -> None:
        """Replaces the file with `content`. If parts are left out, the original is kept beside it."""
        before, draft = path.stat(), path.with_name(f".{path.name}.next")
        self._write(draft, content)
        _date(draft, before)
        if left_out:
            aside = path.with_suffix(f".{before.st_mtime_ns}.oversize")
            with_retries(lambda: path.replace(aside))
            self.save_options.warned.difference_update((each.origin, TOO_LARGE) for each in left_out)
            self._warn_of(left_out, kept_in=str(aside))
        with_retries(lambda: draft.replace(path))

    def _bounded_snapshot(self) -> SignIn:
        return self._read(self.snapshot, SignIn.parse, bounded=True) or SignIn()

    def _parts(self) -> list[Part]:
        return self._read(self._storage, lambda saved: list(map(_part, saved["parts"]))) or []

    def _write_parts(self, parts: list[Part]) -> None:
        self._write(self._storage, _rows(parts))

    def _keys_for(self, *paths: Path) -> Keys:
        keys = Keys.read(self.save_options.key_file)
        for path in paths:
            keys.check(path)
        return keys

    def _read(self, path: Path, parse: Callable[[JsonObject], T], *, bounded: bool = False) -> T | None:
        def load(data: bytes) -> Any:
            data = Keys.read(self.save_options.key_file).decrypt(data, path)
            is_large = bounded and len(data) > self.save_options.limit
            return json.loads(data, object_hook=OversizeFilter(self.save_options.limit) if is_large else None)

        return home.read(path, parse, load)

    def _write(self, path: Path, content: JsonObject) -> None:
        home.write(path, content, self._keys_for(path).encrypt)


def _pending(saved: JsonObject) -> PendingSignIn:
    return PendingSignIn(SignIn.parse(saved), dict(saved["return_to"]))


def _part(row: Mapping[str, Any]) -> Part:
    return Part(str(row["origin"]), row["database"], int(row["size"]), str(row["text"]))


def _rows(parts: list[Part]) -> JsonObject:
    return {"parts": list(map(asdict, parts))}


def _date(path: Path, like: os.stat_result) -> None:
    """Keeps a file's modification time, which says whether a snapshot is newer than the browser's own cookies."""
    os.utime(path, ns=(like.st_atime_ns, like.st_mtime_ns))
