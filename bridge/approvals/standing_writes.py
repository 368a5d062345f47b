"""What a person has allowed for always on a site: browsing it, and requests that need no question.

The file is read anew each time, so that a withdrawal holds for bridges that are running.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from bridge.approvals.writes import Endpoint
from bridge.base.errors import UsageError
from bridge.base.log import log
from bridge.base.values import JsonObject
from bridge.storage import home


@dataclass(frozen=True)
class Allowance:
    principal: str
    sign_in: str
    origin: str
    method: str = ""
    """Empty for browsing the origin."""
    path: str = ""
    operation: str = ""

    @property
    def what(self) -> str:
        return f"{self.method} {self.path} {self.operation}".strip() or "browse"


def allows_request(principal: str, sign_in: str, endpoint: Endpoint) -> bool:
    return _is_given(Allowance(principal, sign_in, **asdict(endpoint)))


def allow_request(principal: str, sign_in: str, endpoint: Endpoint) -> None:
    _keep(Allowance(principal, sign_in, **asdict(endpoint)))


def allows_browsing(principal: str, sign_in: str, origin: str) -> bool:
    return _is_given(Allowance(principal, sign_in, origin))


def allow_browsing(principal: str, sign_in: str, origin: str) -> None:
    _keep(Allowance(principal, sign_in, origin))


def given() -> list[Allowance]:
    """Raises UsageError."""
    return home.read(_file(), _parse) or []


def withdraw(which: Callable[[Allowance], bool]) -> list[Allowance]:
    if gone := list(filter(which, given())):
        _change(lambda before: [each for each in before if each not in gone])
    return gone


def _is_given(allowance: Allowance) -> bool:
    try:
        return allowance in given()
    except UsageError as error:
        log.warning("standing yeses not read", reason=str(error))
        return False


def _keep(allowance: Allowance) -> None:
    try:
        _change(lambda before: list(dict.fromkeys([*before, allowance])))
    except (OSError, UsageError) as error:
        log.warning("standing yes not saved, so it holds once", reason=str(error))


def _change(edit: Callable[[list[Allowance]], list[Allowance]]) -> None:
    from filelock import FileLock

    with FileLock(home.private_folder(home.home()) / "allowed-writes.lock", mode=0o600):
        home.write(_file(), {"allowed": list(map(asdict, edit(given())))})


def _file() -> Path:
    # Not allowed-sites.json, since an earlier tabbridge rewrites that with only the keys that it knows.
    return home.home() / "allowed-writes.json"


def _parse(saved: JsonObject) -> list[Allowance]:
    return [Allowance(**{key: str(value) for key, value in row.items()}) for row in saved["allowed"]]
