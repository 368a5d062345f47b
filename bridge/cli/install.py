"""Add tabbridge to a host's MCP config, or take it out. The rest of the file is kept, and a backup is made first.

tabbridge install claude-desktop       # any site that you agree to, with its forms and controls
tabbridge install claude-desktop example.com
tabbridge install cursor example.com --read-only
tabbridge install claude-desktop example.com --uninstall
"""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bridge.base import url_credentials
from bridge.base.errors import UsageError
from bridge.cli import flags
from bridge.hosts.known import HOSTS, Host, Machine

if TYPE_CHECKING:
    from bridge.hosts.config_file import ConfigFile
    from bridge.hosts.entry import Launch

_TEMPORARY_COPY = (
    "this copy of tabbridge is a temporary one, as uvx makes, and the host would lose it when that cache is cleaned. "
    "Install it for good with 'uv tool install', from the same path or git URL, then run 'tabbridge install' again."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s HOST [URL] [flags]"
    parser.add_argument("app", metavar="HOST", type=str.lower, choices=list(HOSTS), help=", ".join(HOSTS))
    parser.add_argument("url", metavar="URL", nargs="?", help="the page to bridge, or 'demo' (default: any site)")
    parser.add_argument("--name", help="the server's name in the host (default: one made from the site's)")
    parser.add_argument("--file", metavar="PATH", help="another config file of this host, such as a project's")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--print", action="store_true", help="show the entry and write nothing")
    action.add_argument("--uninstall", action="store_true", help="remove the entries for URL, or the one with --name")
    flags.add_bridge_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    from bridge.hosts.config_file import ConfigFile
    from bridge.hosts.entry import ANY_SITE

    host, machine = HOSTS[arguments.app], Machine(sys.platform, Path.home(), os.environ)
    path = host.locate(machine) if arguments.file is None else Path(arguments.file).expanduser().absolute()
    site = ANY_SITE if arguments.url is None else _site(arguments.url)
    if arguments.uninstall:
        by_name_alone = arguments.url is None and arguments.name is not None
        _uninstall(host, ConfigFile(host, path), None if by_name_alone else site, arguments.name)
    elif arguments.print:
        _print(host, machine, path, site, arguments)
    else:
        _install(host, machine, ConfigFile(host, path), site, arguments)
    return 0


def _install(host: Host, machine: Machine, config: ConfigFile, site: str, arguments: argparse.Namespace) -> None:
    from bridge.hosts import entry, names

    if entry.is_temporary(Path(sys.prefix)):
        raise UsageError(_TEMPORARY_COPY)
    name = names.to_install(config.servers, site, arguments.name)
    old = config.servers.get(name, {})
    new = entry.build(host, machine, _launch(host, name, site, arguments), old)
    if new == old:
        print(f"{name} is already in {config.path}. Nothing changed.")
    else:
        config.put(name, new)
        backup = config.save()
        print(f"Updated {name} in {config.path}" if old else f"Added {name} to {config.path}")
        before, now = entry.command_of(old), entry.command_of(new)
        if before and before != now:
            print(f"  It ran:  tabbridge {_shown(before)}")
        print(f"  It runs: tabbridge {_shown(now)}")
        if backup:
            print(f"  Backup:  {backup}")
    if oddities := config.may_confuse_host:
        _warn(f"the file has {oddities}, which {host.title} may refuse to read")
    print(host.next_step)


def _uninstall(host: Host, config: ConfigFile, site: str | None, given_name: str | None) -> None:
    from bridge.hosts import entry, names

    chosen = names.to_uninstall(config.servers, site, given_name)
    if not chosen:
        print(f"There is no such entry in {config.path}. Nothing changed.")
        for name, server in config.servers.items():
            if words := entry.command_of(server):
                print(f"  --name {name} would remove: tabbridge {_shown(words)}")
        return
    for name in chosen:
        config.remove(name)
    backup = config.save()
    print(f"Removed {', '.join(chosen)} from {config.path}\n  Backup: {backup}\n{host.next_step}")


def _print(host: Host, machine: Machine, path: Path, site: str, arguments: argparse.Namespace) -> None:
    from bridge.hosts import entry, names
    from bridge.hosts.config_file import ConfigFile, snippet

    servers: dict[str, Any] = {}
    # --print must work even if the file cannot be read, since the file only helps to choose a free name.
    with suppress(UsageError):
        servers = ConfigFile(host, path).servers
    name = names.to_install(servers, site, arguments.name)
    launch = _launch(host, name, site, arguments)
    if entry.is_temporary(Path(sys.prefix)):
        _warn(_TEMPORARY_COPY)
    print(f"This goes in {path}, beside any servers that are there:", file=sys.stderr)
    print(snippet(host, name, entry.build(host, machine, launch, {})), end="")


def _site(text: str) -> str:
    from bridge.base.origins import parse_url
    from bridge.hosts.entry import DEMO

    try:
        return DEMO if text == DEMO else parse_url(text)
    except ValueError as error:
        raise UsageError(str(error)) from None


def _launch(host: Host, name: str, site: str, arguments: argparse.Namespace) -> Launch:
    """Check the flags now: in a host, a wrong one shows only as a server that does not start."""
    from bridge.config import intranet
    from bridge.config.settings import load
    from bridge.files.upload_folder import UploadFolder
    from bridge.hosts.entry import ANY_SITE, CONFIG_PREFIX, Launch

    settings = load(flags.given(arguments), environment={})
    if arguments.browser:
        # The host's PATH is not this shell's.
        if not (browser := shutil.which(arguments.browser)):
            raise UsageError(f"--browser: there is no program {arguments.browser}; give the browser's full path")
        arguments.browser = Path(browser).absolute()
    intranet.check(settings)
    for access in settings.accesses.values():
        if folder := access.upload_dir or settings.upload_dir:
            UploadFolder(folder)
    if url_credentials.split(site)[1] or url_credentials.of(settings.proxy):
        _warn(
            f"the password goes into {host.title}'s config as plain text, and shows in the list of processes. "
            "Keep it in a file instead, with --basic-auth-file or --proxy-auth-file."
        )
    arguments.allow_origins = arguments.allow_origins and settings.allow_origins
    if settings.max_name_length > (limit := host.max_tool_name(name)):
        if "max_name_length" in settings.model_fields_set:
            _warn(f"{host.title} may refuse or cut a tool's name of over {limit} characters in a server named {name}")
        else:
            arguments.max_name_length = limit
    if site == ANY_SITE and arguments.config:  # --any-site would add every site to those that the file names.
        site, arguments.config = f"{CONFIG_PREFIX}{arguments.config}", None
    elif site == ANY_SITE:  # Few sites have tools of their own. A config file makes this choice itself.
        arguments.forms = True
        arguments.controls = arguments.controls or not (arguments.browse or arguments.read_only) or None
    longest_request = max(settings.call_timeout, settings.still_waiting_after or 0)
    # The path is not resolved: in a virtual environment it is a link to a Python that lacks our packages.
    return Launch(sys.executable, site, flags.as_words(arguments), longest_request)


def _shown(words: list[str]) -> str:
    return shlex.join(url_credentials.masked(word) if _has_login(word) else word for word in words)


def _has_login(word: str) -> bool:
    """A proxy may be written with no scheme."""
    return bool(url_credentials.split(word)[1] if "://" in word else ":" in word.partition("@")[0] and "@" in word)


def _warn(message: str) -> None:
    print(f"tabbridge: warning: {message}", file=sys.stderr)
