"""List, show, export, import and remove saved tools. A bridge that is running notices each change.

tabbridge saved                    list them, and any file that is damaged
tabbridge saved show NAME          its parameters, steps and writes in plain words, and where its file is
tabbridge saved export NAME FILE   copy its file (- or no FILE for stdout)
tabbridge saved import FILE        add such a file (- for stdin); with --origin, for another copy of the application
tabbridge saved remove NAME        delete it
"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.base import limits, origins
from bridge.base.errors import UsageError
from bridge.cli import terminal
from bridge.storage.atomic_files import write_atomically

if TYPE_CHECKING:
    from bridge.saved.store import Store
    from bridge.saved.tool import SavedTool

_USAGE = {"list": "", "show": "NAME", "export": "NAME [FILE]", "import": "FILE", "remove": "NAME"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="list", choices=list(_USAGE))
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("file", nargs="?", metavar="FILE")
    parser.add_argument("--origin", metavar="URL", help="only this site's tools; for import, the site that gets it")
    parser.add_argument("--principal", metavar="NAME", help="whose tools, on a team server")
    parser.add_argument("--replace", action="store_true", help="let import replace a tool of the same name")


def run(arguments: argparse.Namespace) -> int:
    from bridge.config.settings import DEFAULT, check_name
    from bridge.saved.store import Store

    action, name = arguments.action, arguments.name
    if bool(name) != bool(_USAGE[action]) or (arguments.file and action != "export"):
        raise UsageError(f"write: tabbridge saved {action} {_USAGE[action]}".rstrip())
    try:
        store = Store(check_name(arguments.principal or DEFAULT))
        origin = origins.origin_of(origins.parse_url(arguments.origin)) if arguments.origin else ""
    except ValueError as error:
        raise UsageError(str(error)) from None
    if action == "list":
        return _list(store, origin)
    if action == "import":
        _import(store, name, origin, replaces=arguments.replace)
    elif action == "remove":
        store.remove(path := _path_of(store, name, origin, even_if_damaged=True))
        terminal.show(f"Removed {path}.")
    elif action == "export":
        _export(_path_of(store, name, origin), arguments.file or "-")
    else:
        path = _path_of(store, name, origin)
        terminal.show(f"{in_words(store.read().tools[path])}\nFile: {path}")
    return 0


def in_words(tool: "SavedTool") -> str:
    from bridge.saved import plain_words

    parameters = ", ".join(f"{name}: {each.type}" for name, each in tool.parameters.items())
    lines = [tool.description, *plain_words.summary(tool)]
    return "\n  ".join([f"{tool.name}({parameters}) on {tool.origin}", *filter(None, lines)])


def _list(store: "Store", origin: str) -> int:
    contents = store.read()
    rows = [
        (tool.name, tool.origin, ", ".join(tool.parameters), "yes" if tool.writes else "no", tool.description)
        for tool in contents.tools.values()
        if origin in ("", tool.origin)
    ]
    none = f"There are no saved tools{f' for {origin}' if origin else ''}. 'tabbridge teach URL NAME' makes one."
    print(terminal.table(("NAME", "ORIGIN", "PARAMETERS", "WRITES", "DESCRIPTION"), sorted(rows)) if rows else none)
    for path, fault in contents.faults.items():
        terminal.show(f"tabbridge: {path} is not used: {fault}", sys.stderr)
    return 1 if contents.faults else 0


def _path_of(store: "Store", name: str, origin: str, *, even_if_damaged: bool = False) -> Path:
    contents = store.read()
    found = {path: each for path, each in contents.tools.items() if each.name == name and origin in ("", each.origin)}
    if len(found) > 1:
        places = ", ".join(sorted(each.origin for each in found.values()))
        raise UsageError(f"{name} is saved for {places}. Choose one with --origin")
    if found:
        return next(iter(found))
    damaged = [path for path in contents.faults if name in (path.stem, str(path))]
    if even_if_damaged and len(damaged) == 1 and not origin:
        return damaged[0]
    if damaged:
        raise UsageError("; ".join(f"{path} is not used: {contents.faults[path]}" for path in damaged))
    raise UsageError(f"there is no saved tool {name}{f' for {origin}' if origin else ''}; 'tabbridge saved' lists them")


def _export(path: Path, file: str) -> None:
    try:
        data = path.read_bytes()
        if file == "-":
            sys.stdout.buffer.write(data)
            return
        write_atomically(target := Path(file, path.name) if Path(file).is_dir() else Path(file), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot copy {path} to {file}: {error.strerror}") from None
    print(f"Wrote {target}.")


def _import(store: "Store", file: str, origin: str, *, replaces: bool) -> None:
    from bridge.saved import files

    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            tool = files.load(source.read(limits.SAVED_FILE_BYTES + 1))
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except files.DamagedFile as error:
        raise UsageError(f"cannot import {file}: {error}") from None
    tool = tool.moved_to(origin) if origin else tool
    if not replaces and store.read().find(tool.origin, tool.name) not in (None, tool):
        raise UsageError(
            f"{tool.origin} has another tool called {tool.name}. Add --replace, or change the file's name line"
        )
    store.save(tool)
    terminal.show(f"Imported {in_words(tool)}")
