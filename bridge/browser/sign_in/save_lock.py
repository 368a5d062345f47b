"""Who saves a sign-in where there is no browser to share: one process. Any other works on a copy of it."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

import anyio

from bridge.base.log import log
from bridge.browser import timing
from bridge.browser.launch.browsers import Browsers
from bridge.sign_in import profile_locks
from bridge.sign_in.profiles import Profile


class SaveLock(ExitStack):
    def __init__(self, profile: Profile, *, is_heir: bool) -> None:
        super().__init__()
        self.profile, self._is_heir = profile, is_heir
        self.is_ours = False

    def claim(self) -> bool:
        if not self.is_ours and (lock := self.profile.claim()):
            self.callback(lock.release)
            self.callback(self.profile.disown)
            self.profile.own_alone()
            self.is_ours = True
        return self.is_ours

    def may_write(self, in_use: bool) -> bool:
        """Of a host's two copies, the one that stays saves from its next use on. An unused one has nothing newer."""
        if not self.is_ours and in_use and self._is_heir and not profile_locks.server_of(self.profile) and self.claim():
            self.profile.vault.bring_up_to_date()
        return self.is_ours


@asynccontextmanager
async def tenancy(profile: Profile, browsers: Browsers) -> AsyncIterator[SaveLock]:
    """Raises UsageError for a server, which never works on a copy."""
    if (ours := browsers.served) is not None:
        ours.take([profile])
    server = "" if ours else profile_locks.server_of(profile)
    with SaveLock(profile.create(), is_heir=not server) as held:
        if ours:
            held.callback(ours.let_go)
        with anyio.move_on_after(timing.LOCK_LOOKED_AT):
            while not (server or held.claim()):  # noqa: ASYNC110
                await anyio.sleep(timing.POLL)
        if not held.is_ours:
            if ours:
                raise profile_locks.Taken(profile)
            # As an error, which is all that a one-off command shows.
            log.error(
                "the profile is in use, so this works on a copy of its sign-in and saves nothing",
                profile=profile.name,
                by=server or "another tabbridge",
            )
        elif browsers.settings.principals:
            profile.mark_as_a_principals()
        yield held
