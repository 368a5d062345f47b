"""Lets only one process save a profile's sign-in when there is no browser to share. Others work on a copy."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

import anyio

from bridge.base.log import log
from bridge.browser import timing
from bridge.browser.launch.browsers import Browsers
from bridge.sign_in import profile_locks
from bridge.sign_in.profiles import Profile


class SaveLock(ExitStack):
    def __init__(self, profile: Profile, *, may_take_over: bool) -> None:
        super().__init__()
        self.profile, self._may_take_over = profile, may_take_over
        self.is_ours = False

    def claim(self) -> bool:
        if not self.is_ours and (lock := self.profile.claim()):
            self.callback(lock.release)
            self.callback(self.profile.clear_owner)
            self.profile.own_alone()
            self.is_ours = True
        return self.is_ours

    def may_write(self, in_use: bool) -> bool:
        """Whether this process may save, taking the lock over if its holder has gone.

        A host may start two bridges and end one. The other takes over at its next use, since an unused one has nothing
        newer to save.
        """
        if (
            not self.is_ours
            and in_use
            and self._may_take_over
            and not profile_locks.server_of(self.profile)
            and self.claim()
        ):
            self.profile.sign_in_files.bring_up_to_date()
        return self.is_ours


@asynccontextmanager
async def holding_save_lock(profile: Profile, browsers: Browsers) -> AsyncIterator[SaveLock]:
    """Takes the save lock if it is free. If not, a server raises UsageError, and any other bridge uses a copy."""
    if (ours := browsers.server_locks) is not None:
        ours.take([profile])
    server = "" if ours else profile_locks.server_of(profile)
    with SaveLock(profile.create(), may_take_over=not server) as held:
        if ours:
            held.callback(ours.release_unused)
        with anyio.move_on_after(timing.LOCK_PROBE):
            while not (server or held.claim()):  # noqa: ASYNC110
                await anyio.sleep(timing.POLL)
        if not held.is_ours:
            if ours:
                raise profile_locks.ProfileInUse(profile)
            # This is logged as an error because a one-off command shows nothing below that level.
            log.error(
                "the profile is in use, so this works on a copy of its sign-in and saves nothing",
                profile=profile.name,
                by=server or "another tabbridge",
            )
        elif browsers.settings.principals:
            profile.mark_as_a_principals()
        yield held
