"""The origins that a person has allowed the agent to open for always."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from bridge.base.values import JsonObject
from bridge.storage import home


@dataclass(frozen=True)
class StandingYes:
    origin: str
    principal: str
    sign_in: str
    """A yes to a site as a guest is no yes to it signed in."""


def given() -> list[StandingYes]:
    """Read anew each time, so that a withdrawal holds for bridges that are running."""
    return home.read(_file(), _parse) or []


def add(yes: StandingYes) -> None:
    _change(lambda before: list(dict.fromkeys([*before, yes])))


def withdraw(which: Callable[[StandingYes], bool]) -> list[StandingYes]:
    if gone := list(filter(which, given())):
        _change(lambda before: [yes for yes in before if yes not in gone])
    return gone


def _change(edit: Callable[[list[StandingYes]], list[StandingYes]]) -> None:
    from filelock import FileLock

    with FileLock(home.private_folder(home.home()) / "allowed-sites.lock", mode=0o600):
        home.write(_file(), {"sites": list(map(asdict, edit(given())))})


def _file() -> Path:
    return home.home() / "allowed-sites.json"


def _parse(saved: JsonObject) -> list[StandingYes]:
    return [StandingYes(str(row["origin"]), str(row["principal"]), str(row["sign_in"])) for row in saved["sites"]]
