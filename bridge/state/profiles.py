"""A profile: one folder that holds a sign-in and what was seen with it.

profile.json    the folder's format version, and the origins that may hold storage
browser/        Chromium's own user data, where a browser of ours has run on this profile
sign-in.json    the latest snapshot of the sign-in
incoming.json   a sign-in from `login` or an import, which the next browser to look takes over
tools.json      the remembered catalog
owner.lock      held by the process whose browser uses browser/
owner.json      how other copies reach that browser
guests/         for each of those copies, a lock and the tabs that it opened
"""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.core.values import JsonObject
from bridge.errors import UsageError
from bridge.files import patiently
from bridge.state import home
from bridge.state.sign_in import SignIn

if TYPE_CHECKING:
    from filelock import BaseFileLock

_MOST_ORIGINS = 200


@dataclass(frozen=True)
class Incoming:
    sign_in: SignIn
    return_to: dict[str, str] = field(default_factory=dict)
    """For each origin that the person passed while signing in, where a tab that is stuck there should go."""


@dataclass(frozen=True)
class Profile:
    name: str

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
    def snapshot(self) -> Path:
        return self.folder / "sign-in.json"

    @property
    def tools(self) -> Path:
        return self.folder / "tools.json"

    @property
    def owner(self) -> Path:
        return self.folder / "owner.json"

    @property
    def last_used(self) -> float:
        # Not the folder's own time, which asking whether it is in use can change.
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

    def claim(self) -> "BaseFileLock | None":
        return try_lock(self.folder / "owner.lock")

    def disown(self) -> None:
        patiently(lambda: self.owner.unlink(missing_ok=True))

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

    def sign_in(self) -> SignIn:
        return home.read(self.snapshot, SignIn.parse) or SignIn()

    def save(self, sign_in: SignIn) -> None:
        home.write(self.snapshot, sign_in.as_json())

    def incoming(self) -> Incoming | None:
        return home.read(
            self.folder / "incoming.json", lambda saved: Incoming(SignIn.parse(saved), dict(saved["return_to"]))
        )

    def deliver(self, incoming: Incoming) -> None:
        earlier = self.create().incoming() or Incoming(SignIn())
        self.note_origins(each["origin"] for each in incoming.sign_in.origins)
        content = earlier.sign_in.updated_with(incoming.sign_in).as_json()
        home.write(self.folder / "incoming.json", content | {"return_to": earlier.return_to | incoming.return_to})

    def clear_incoming(self) -> None:
        patiently(lambda: (self.folder / "incoming.json").unlink(missing_ok=True))


def try_lock(path: Path) -> "BaseFileLock | None":
    """None if another process has it. The system frees it however that process ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, mode=0o600, thread_local=False, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        return None
    return lock


def _origins(saved: JsonObject) -> list[str]:
    return list(map(str, saved["origins"]))
