"""Locks a server's profiles at its start. A standby waits until the active server has released them."""

import signal
import socket
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import anyio

from bridge import browser
from bridge.base.errors import UsageError
from bridge.base.log import log
from bridge.base.waiting import first
from bridge.cli import running
from bridge.config.settings import Settings
from bridge.sign_in import profile_locks
from bridge.sign_in.profiles import Profile
from bridge.web import listening
from bridge.workspace.planning import Planner

# No event says that a lock is free, so we poll. Any server retries briefly, since checking a lock also holds it.
_POLL_SECONDS, _GIVE_UP_SECONDS = 0.2, 1.0


async def take_profiles(
    settings: Settings,
    ours: profile_locks.ServerLocks,
    ports: Sequence[socket.socket],
    load_server: Callable[[], Awaitable[None]],
) -> bool:
    """False if a standby was told to stop first. Raises UsageError."""
    profiles = [each for name, access in settings.accesses.items() for each in Planner(settings, name, access).profiles]
    if not profile_locks.is_exclusive(settings):
        if settings.standby:
            raise UsageError("standby is for a server that saves sign-ins with principals, or with endpoints over HTTP")
        if taken := next(filter(profile_locks.server_of, profiles), None):
            raise profile_locks.ProfileInUse(taken)
        return True
    for profile in profiles:
        profile.sign_in_files.check_key()
    try:
        await _take(ours, profiles, _GIVE_UP_SECONDS)
    except profile_locks.ProfileInUse as taken:
        if not settings.standby:
            raise
        async with browser.open_browsers(settings) as browsers:
            await browsers.check()  # The moment of taking over is too late to find out.
        await load_server()
        if not await _stand_by(taken, ports, partial(_take, ours, profiles, float("inf"))):
            return False
    for profile in profiles:
        await anyio.to_thread.run_sync(_bring_up_to_date, profile, settings)
    return True


async def _take(ours: profile_locks.ServerLocks, profiles: list[Profile], seconds: float) -> None:
    deadline = anyio.current_time() + seconds
    while True:
        try:
            return ours.set_configured(profiles)
        except profile_locks.ProfileInUse:
            if anyio.current_time() > deadline:
                raise
        await anyio.sleep(_POLL_SECONDS)


async def _stand_by(
    taken: profile_locks.ProfileInUse, ports: Sequence[socket.socket], take: Callable[[], Awaitable[None]]
) -> bool:
    from bridge.web.standby import APP

    async def takes_over() -> bool:
        log.info("listening", url=f"{listening.address(ports[0])}/mcp")
        log.info("standing by", profile=taken.profile, in_use_by=taken.holder)
        await take()
        log.info("taking over")
        return True

    async def is_stopped() -> bool:
        await running.next_signal()
        return False

    async def answer_probes(port: socket.socket) -> bool:
        await listening.serve(APP, port.dup())  # The port itself stays open, so no request is refused in between.
        return False

    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        return await first(is_stopped, takes_over, *(partial(answer_probes, port) for port in ports))
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _bring_up_to_date(profile: Profile, settings: Settings) -> None:
    """Migrates a profile at the start, since it may go unused for weeks. A damaged one must not stop the others."""
    try:
        if settings.principals:
            profile.create().mark_as_a_principals()
        profile.sign_in_files.bring_up_to_date()
    except (OSError, UsageError) as error:
        log.error(
            "sign-in not opened", principal=profile.save_options.principal, profile=profile.name, reason=str(error)
        )
