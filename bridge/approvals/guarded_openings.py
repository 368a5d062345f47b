"""The sites whose next opening starts guarded, because a page may have kept a change that a person said no to."""

from collections.abc import Callable

from bridge.approvals.standing_yeses import StandingYes
from bridge.base.errors import UsageError
from bridge.base.log import log
from bridge.base.values import JsonObject
from bridge.storage import home

Site = StandingYes
"""An origin, with the principal and the sign-in that it is used with."""


class GuardedOpening:
    """For one opening of a site."""

    def __init__(self, site: Site, in_memory: set[Site] | None) -> None:
        """`in_memory` takes the place of the file for a browser context that ends with this process."""
        self._site, self._in_memory = site, in_memory
        self.starts_guarded = site in (_saved() if in_memory is None else in_memory)
        self._guards_the_next = False

    def guard_the_next(self) -> None:
        if not self._guards_the_next:
            self._guards_the_next = True
            self._change(lambda sites: sites.add(self._site))

    def note_closed(self) -> None:
        if self.starts_guarded and not self._guards_the_next:
            self._change(lambda sites: sites.discard(self._site))

    def _change(self, edit: Callable[[set[Site]], None]) -> None:
        if self._in_memory is not None:
            return edit(self._in_memory)
        from filelock import FileLock

        try:
            with FileLock(home.private_folder(home.home()) / "guarded-sites.lock", mode=0o600):
                edit(sites := _saved())
                home.write(home.home() / "guarded-sites.json", {"sites": [vars(each) for each in sites]})
        except (OSError, UsageError) as error:
            log.warning("guarded sites not saved", reason=str(error))


def _saved() -> set[Site]:
    try:
        return home.read(home.home() / "guarded-sites.json", _parse) or set()
    except UsageError as error:
        log.warning("guarded sites not read", reason=str(error))
        return set()


def _parse(saved: JsonObject) -> set[Site]:
    return {Site(str(row["origin"]), str(row["principal"]), str(row["sign_in"])) for row in saved["sites"]}
