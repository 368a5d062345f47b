"""A profile: one folder that holds a sign-in and what was seen with it.

profile.json    the folder's format version, and the origins that may hold storage
browser/        Chromium's own user data, where a browser of ours has run on this profile
tools.json      the remembered catalog
owner.lock      held by the process that has a context open on the profile, and saves its sign-in
owner.json      how other copies reach that browser, if they can
guests/         for each of those copies, a lock, the tabs that it opened, and whether it pauses requests
principal       an empty file, once a principal has had the profile

The sign-in itself is in the files of `saved_files.py`.
"""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from bridge.base.errors import UsageError
from bridge.base.values import JsonObject
from bridge.config.settings import DEFAULT, Settings
from bridge.sign_in.saved_files import PendingSignIn, SaveOptions, SignInFiles
from bridge.storage import home
from bridge.storage.atomic_files import with_retries

_MOST_ORIGINS = 200


@dataclass(frozen=True)
class Profile:
    name: str
    save_options: SaveOptions = field(default_factory=SaveOptions, compare=False)

    @classmethod
    def under(cls, settings: Settings, name: str, principal: str = DEFAULT) -> "Profile":
        """The profile, with the key and the limit from `settings` that its sign-in is saved with."""
        return cls(name, SaveOptions(settings.sign_in_key_file, settings.max_storage_bytes, principal))

    @classmethod
    def all(cls) -> list["Profile"]:
        return [cls(marker.parent.name) for marker in sorted(home.home().glob("profiles/*/profile.json"))]

    @property
    def folder(self) -> Path:
        return home.home() / "profiles" / self.name

    @property
    def browser_data(self) -> Path:
        return self.folder / "browser"

    @property
    def sign_in_files(self) -> SignInFiles:
        return SignInFiles(self.folder, self.save_options)

    @property
    def tools(self) -> Path:
        return self.folder / "tools.json"

    @property
    def owner(self) -> Path:
        return self.folder / "owner.json"

    @property
    def last_used(self) -> float:
        # The folder's own time is no guide, since checking the lock can change it.
        return max(each.stat().st_mtime for each in [*self.folder.glob("*.json"), *self.folder.glob("browser")])

    def create(self) -> "Profile":
        if home.read(self.folder / "profile.json", _origins) is None:
            home.write(self.folder / "profile.json", {"origins": []})
        return self

    def origins(self) -> list[str]:
        return home.read(self.folder / "profile.json", _origins) or []

    def note_origins(self, origins: Iterable[str]) -> None:
        """Chromium does not say which origins it has storage for, and an export has to know."""
        known = self.origins()
        if new := sorted({origin for origin in origins if origin.startswith("http")} - set(known)):
            home.write(self.folder / "profile.json", {"origins": (known + new)[-_MOST_ORIGINS:]})

    def claim(self) -> BaseFileLock | None:
        return try_lock(self.folder / "owner.lock")

    def own_alone(self) -> None:
        """Tells other copies that there is no browser to join."""
        home.write(self.owner, {"endpoint": "", "visible": False})

    def in_use_alone(self) -> bool:
        return home.read(self.owner, lambda saved: str(saved["endpoint"])) == "" and self.in_use()

    def mark_as_a_principals(self) -> None:
        (self.folder / "principal").touch(0o600)

    @property
    def stays_in_files(self) -> bool:
        """True for a principal's profile, whose storage a persistent browser would move into an unencrypted folder."""
        return (self.folder / "principal").exists() and not self.browser_data.exists()

    def clear_owner(self) -> None:
        with_retries(lambda: self.owner.unlink(missing_ok=True))

    def in_use(self) -> bool:
        if lock := self.claim():
            lock.release()
        return lock is None

    def remove(self) -> None:
        if self.in_use():
            raise UsageError(f"the profile {self.name} is in use; quit the host or the bridge that has it, then repeat")
        try:
            shutil.rmtree(self.folder)
        except OSError as error:
            raise UsageError(f"cannot remove {error.filename}: {error.strerror}. Close what has it open.") from None

    def deliver(self, pending: PendingSignIn) -> None:
        self.sign_in_files.check_key()
        self.create().note_origins(each["origin"] for each in pending.sign_in.origins)
        self.sign_in_files.deliver(pending)


def try_lock(path: Path) -> BaseFileLock | None:
    """Takes a lock, or returns None if another process has it. The system frees it however the holder ends."""
    lock = FileLock(path, mode=0o600, thread_local=False, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        return None
    return lock


def _origins(saved: JsonObject) -> list[str]:
    return list(map(str, saved["origins"]))
