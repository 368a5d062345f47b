"""The profiles that a server keeps to itself for as long as it runs, whether or not their contexts are open.

servers/NAME.lock   held by that server. It lies outside the profile, which can be removed meanwhile.
servers/NAME.json   which process that is
"""

import os
import socket
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from pathlib import Path

from bridge.base.errors import UsageError
from bridge.config.settings import Settings
from bridge.sign_in.profiles import Profile, try_lock
from bridge.storage import home
from bridge.storage.atomic_files import with_retries


class ProfileInUse(UsageError):
    def __init__(self, profile: Profile) -> None:
        self.profile, self.holder = profile.name, server_of(profile) or "another tabbridge"
        super().__init__(
            f"the profile {profile.name} in {home.home()} is in use by {self.holder}, and two would overwrite each "
            "other's sign-in. Stop that one, or give this one a TABBRIDGE_HOME of its own. A server with principals "
            "can wait its turn with --standby."
        )


def is_exclusive(settings: Settings) -> bool:
    """Whether these settings make a server that locks its profiles.

    Other bridges do not: a host may start one on stdio twice, and bridges on a desktop share a browser.
    """
    serves = settings.principals or (settings.browser_endpoints and settings.transport == "http")
    return bool(serves) and not settings.ephemeral


def server_of(profile: Profile) -> str:
    """Names the process that serves the profile, if one does."""
    if (process := home.read(note := _note(profile), lambda saved: str(saved["process"]))) is None:
        return ""
    if lock := try_lock(note.with_suffix(".lock")):  # The lock is free, so that server was killed.
        _forget(note)
        lock.release()
        return ""
    return process


def is_held_exclusively(profile: Profile) -> bool:
    """Whether the profile is held by a process that has no browser to share."""
    return bool(server_of(profile)) or profile.in_use_alone()


class ServerLocks:
    def __init__(self) -> None:
        self._locks: dict[Profile, ExitStack] = {}
        self._named: set[Profile] = set()

    def set_configured(self, profiles: Collection[Profile]) -> None:
        """Locks the profiles that the settings name, in place of those named before. Raises ProfileInUse."""
        self.take(profiles)
        self._named = set(profiles)
        self.release_unused()

    def take(self, profiles: Iterable[Profile]) -> None:
        """Locks all the profiles, or none and raises ProfileInUse. Two standbys could otherwise deadlock."""
        locks: dict[Profile, ExitStack] = {}
        with ExitStack() as taking:
            for profile in sorted(set(profiles) - self._locks.keys(), key=lambda each: each.name):
                home.private_folder(_note(profile).parent)
                if not (lock := try_lock(_note(profile).with_suffix(".lock"))):
                    raise ProfileInUse(profile)
                locks[profile] = held = taking.enter_context(ExitStack())
                held.callback(lock.release)
                held.callback(_forget, _note(profile))
                if profile.folder.exists() and profile.in_use():
                    _forget(_note(profile))
                    raise ProfileInUse(profile)
            for profile in locks:
                home.write(_note(profile), {"process": f"process {os.getpid()} on {socket.gethostname()}"})
            taking.pop_all()
        self._locks |= locks

    def release_unused(self) -> None:
        """Releases the profiles that the settings do not name, once their contexts have closed."""
        for profile in self._locks.keys() - self._named:
            if not (profile.folder.exists() and profile.in_use()):
                self._locks.pop(profile).close()

    def close(self) -> None:
        while self._locks:
            self._locks.popitem()[1].close()


def _note(profile: Profile) -> Path:
    return home.home() / "servers" / f"{profile.name}.json"


def _forget(note: Path) -> None:
    with_retries(lambda: note.unlink(missing_ok=True))
