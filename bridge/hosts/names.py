"""Which entry of a config a command is about."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

from bridge.base.errors import UsageError
from bridge.base.origins import site_of
from bridge.hosts.entry import ANY_SITE, DEMO, command_of, site_in

# Hosts put the server's name before each tool's, and allow about 64 characters for both.
_LONGEST = 32


def to_install(servers: Mapping[str, Any], site: str, given: str | None) -> str:
    if given is not None:
        if not re.fullmatch(rf"[A-Za-z0-9_-]{{1,{_LONGEST}}}", given):
            raise UsageError(
                f"--name {given!r} does not suit every host: use up to {_LONGEST} of A-Z, a-z, 0-9, - and _"
            )
        _refuse_foreign(servers, given)
        return given
    candidates = _defaults(site)
    usable = [name for name in candidates if site_in(servers.get(name)) == site]
    usable += [name for name in candidates if name not in servers]
    if not usable:
        raise UsageError(f"another server is already named {candidates[-1]!r}; choose a name with --name")
    return usable[0]


def to_uninstall(servers: Mapping[str, Any], site: str | None, given: str | None) -> list[str]:
    if given is not None:
        _refuse_foreign(servers, given)
    return [
        name
        for name, entry in servers.items()
        if command_of(entry) and given in (None, name) and site in (None, site_in(entry))
    ]


def _defaults(site: str) -> list[str]:
    """A readable name, then one for when that is too long or taken: many pages can share a host name."""
    label = {DEMO: DEMO, ANY_SITE: ""}[site] if site in (DEMO, ANY_SITE) else site_of(site)
    readable = re.sub(r"[^a-z0-9]+", "-", f"tabbridge-{label}".lower()).rstrip("-")
    digest = hashlib.sha256(site.encode()).hexdigest()[:6]
    unique = f"{readable[: _LONGEST - len(digest) - 1].rstrip('-')}-{digest}"
    return [readable, unique] if len(readable) <= _LONGEST else [unique]


def _refuse_foreign(servers: Mapping[str, Any], name: str) -> None:
    if name in servers and not command_of(servers[name]):
        raise UsageError(f"the server named {name!r} does not run tabbridge, so it was left alone; give another --name")
