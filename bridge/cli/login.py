"""Open an ordinary browser window to sign in to a site by hand, and keep the sign-in for the bridge."""

import argparse
from functools import partial
from typing import TYPE_CHECKING

from bridge.base import shell
from bridge.base.errors import BridgeError, UsageError
from bridge.cli import flags, running, terminal

if TYPE_CHECKING:
    from bridge.config.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    flags.add(parser, profile=flags.PROFILE)


def run(arguments: argparse.Namespace) -> int:
    settings = running.for_a_terminal(running.settings_from(arguments, [arguments.url]), "warning")
    if settings.ephemeral or settings.cdp_url:
        raise UsageError("ephemeral and cdp_url keep no sign-in of their own; remove that setting, or give --profile")
    return running.run(partial(_until_stopped, settings), settings.log_level)


async def _until_stopped(settings: "Settings") -> int:
    """Handles signals, since being killed would leave the window open and a folder with the sign-in on disk."""
    from bridge.base.waiting import first

    async def stopped() -> int:
        return 128 + await running.next_signal()

    return await first(stopped, partial(_login, settings))


async def _login(settings: "Settings") -> int:
    import anyio

    from bridge import browser
    from bridge.base.origins import site_of
    from bridge.sign_in.profiles import Profile

    url = settings.urls[0]
    profile = Profile.under(settings, settings.profile or site_of(url))
    profile.origins()  # A profile in a newer format is refused before the person has gone to any trouble.

    async def done() -> None:
        print(f"Sign in to {url} in the window that has opened, then close that window.", flush=True)
        await (terminal.read_line("(Or press Enter here.) ") if terminal.is_interactive() else anyio.sleep_forever())

    async with browser.open_browsers(settings) as browsers:
        incoming = await browser.sign_in_by_hand(browsers, profile, url, done)
        if not (incoming.sign_in.cookies or incoming.sign_in.origins):
            raise BridgeError("the site stored nothing, so there is no sign-in to keep. Sign in before you close it.")
        await browser.deliver_sign_in(browsers, profile, incoming)
    named = ["--profile", profile.name] if settings.profile else []
    print(f"\nKept in the profile {profile.name}.")
    print("To connect a host:", shell.command(["tabbridge", "install", "claude-desktop", url, *named]))
    return 0
