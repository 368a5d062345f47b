"""List, remove, export and import saved sign-ins, and see what is always allowed.

  tabbridge profiles                    list both
  tabbridge profiles withdraw URL       ask again about all that is allowed for that site
  tabbridge profiles withdraw URL WHAT  or about one thing, as listed: open, browse, 'POST /api/report'
  tabbridge profiles remove NAME        delete one, with its remembered tools and standing yeses
  tabbridge profiles export NAME FILE   write it as Playwright storage state (- for stdout)
  tabbridge profiles import NAME FILE   add such a file to a profile, new or not (- for stdin)

NAME is a profile's name, or the URL of a site for that site's own profile.
"""

import argparse
import json
import sys
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.base.errors import UsageError
from bridge.cli import flags, running, terminal
from bridge.storage.atomic_files import write_atomically

if TYPE_CHECKING:
    from bridge.config.settings import Settings
    from bridge.sign_in.profiles import Profile

_OPEN = "open"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="list", choices=["list", "withdraw", "remove", "export", "import"])
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("file", nargs="?", metavar="FILE")
    flags.add(parser, browser=flags.SETUP)


def run(arguments: argparse.Namespace) -> int:
    if arguments.action == "list":
        _list()
        return 0
    if arguments.action == "withdraw":
        _withdraw(arguments.name or "", arguments.file)
        return 0
    moves = arguments.action != "remove"
    if not arguments.name or moves != bool(arguments.file):
        raise UsageError(f"write: tabbridge profiles {arguments.action} NAME{' FILE' if moves else ''}")
    profile = _named(arguments.name, must_exist=arguments.action != "import")
    if moves:
        settings = running.for_a_terminal(running.settings_from(arguments, []), "warning")
        move = _export if arguments.action == "export" else _import
        running.run(partial(move, settings, profile.under(settings, profile.name), arguments.file), settings.log_level)
    else:
        from bridge.approvals import standing_writes, standing_yeses

        profile.remove()
        standing_writes.withdraw(lambda each: each.sign_in == profile.name)
        standing_yeses.withdraw(lambda yes: yes.sign_in == profile.name)
        print(f"Removed the profile {profile.name}.")
    return 0


def _named(name: str, *, must_exist: bool) -> "Profile":
    from bridge.base.origins import parse_url, site_of
    from bridge.config.settings import check_name
    from bridge.sign_in.profiles import Profile

    try:
        profile = Profile(site_of(parse_url(name)) if ":" in name else check_name(name))
    except ValueError as error:
        raise UsageError(str(error)) from None
    if must_exist and profile not in Profile.all():
        raise UsageError(f"there is no profile {profile.name}; 'tabbridge profiles' lists them")
    return profile


def _withdraw(site: str, what: str | None) -> None:
    from bridge.approvals import standing_writes, standing_yeses
    from bridge.base import origins

    if not site:
        raise UsageError("write: tabbridge profiles withdraw URL [WHAT]")
    try:
        origin = origins.origin_of(origins.parse_url(site))
    except ValueError as error:
        raise UsageError(str(error)) from None

    def is_meant(its_origin: str, listed_as: str) -> bool:
        return bool(origins.spellings(origin) & origins.spellings(its_origin)) and what in (None, listed_as)

    openings = standing_yeses.withdraw(lambda yes: is_meant(yes.origin, _OPEN))
    others = standing_writes.withdraw(lambda each: is_meant(each.origin, each.what))
    if not (openings or others):
        missing = f"{what!r} on {origin}" if what else origin
        raise UsageError(f"there is no standing yes for {missing}; 'tabbridge profiles' lists them")
    if openings:
        print(f"A person is asked again before {origin} opens. If it is open now, it stays so until it is closed.")
    for withdrawn in dict.fromkeys(each.what for each in others):
        terminal.show(f"Withdrawn for {origin}, also in bridges that are running: {withdrawn}")


def _list() -> None:
    from bridge.approvals import standing_writes, standing_yeses
    from bridge.sign_in import profile_locks
    from bridge.sign_in.profiles import Profile

    rows = [
        (
            profile.name,
            f"{datetime.fromtimestamp(profile.last_used):%Y-%m-%d %H:%M}",
            "yes" if profile.in_use() or profile_locks.server_of(profile) else "no",
            str(profile.folder),
        )
        for profile in Profile.all()
    ]
    none = "There are no profiles yet. 'tabbridge login URL' makes one."
    print(terminal.table(("PROFILE", "LAST USED", "IN USE", "FOLDER"), rows) if rows else none)
    yeses = [(yes.origin, yes.sign_in, yes.principal, _OPEN) for yes in standing_yeses.given()]
    yeses += [(each.origin, each.sign_in, each.principal, each.what) for each in standing_writes.given()]
    if yeses:
        print("\n" + terminal.table(("ALWAYS ALLOWED", "PROFILE", "PRINCIPAL", "WHAT"), sorted(yeses)))


async def _export(settings: "Settings", profile: "Profile", file: str) -> None:
    from bridge import browser

    async with browser.open_browsers(browser.without_updates(settings)) as browsers:
        state = json.dumps((await browser.export_sign_in(browsers, profile)).as_json(), indent=2)
    if file == "-":
        print(state)
        return
    try:
        write_atomically(Path(file), state.encode())
    except OSError as error:
        raise UsageError(f"cannot write {file}: {error.strerror}") from None
    print(f"Wrote {file}. Whoever has it is signed in as you, so delete it once it is imported.")


async def _import(settings: "Settings", profile: "Profile", file: str) -> None:
    import anyio

    from bridge import browser
    from bridge.sign_in.encryption import Keys
    from bridge.sign_in.saved_files import PendingSignIn
    from bridge.sign_in.state import SignIn
    from bridge.sign_in.storage_parts import parts_of

    try:
        data = sys.stdin.buffer.read() if file == "-" else await anyio.Path(file).read_bytes()
        sign_in = SignIn.parse(json.loads(Keys.read(settings.sign_in_key_file).decrypt(data, file)))
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except (json.JSONDecodeError, UnicodeError) as error:
        raise UsageError(f"cannot import {file}: it is not JSON ({error})") from None
    except ValueError as error:
        raise UsageError(f"cannot import {file}: {error}") from None
    async with browser.open_browsers(browser.without_updates(settings)) as browsers:
        await browser.deliver_sign_in(browsers, profile, PendingSignIn(sign_in))
    profile.sign_in_files.fitted(parts_of(sign_in.origins))  # for its warning, which a bridge gives only in its own log
    print(f"Imported into {profile.name}: cookies {len(sign_in.cookies)}, origins with storage {len(sign_in.origins)}.")
