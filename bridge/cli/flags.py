"""The flags that several commands share. Each one's `dest` is a field of `bridge.config.settings.Settings`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bridge.base.errors import UsageError

_Flag = tuple[str, dict[str, Any]]


def _switch(flag: str, dest: str, value: bool, summary: str) -> _Flag:
    return flag, {"dest": dest, "action": "store_const", "const": value, "help": summary}


def _value(flag: str, metavar: str, summary: str, **more: Any) -> _Flag:
    return flag, {"dest": flag[2:].replace("-", "_"), "metavar": metavar, "help": summary, **more}


def _repeated(flag: str, metavar: str, summary: str) -> _Flag:
    return _value(flag, metavar, f"{summary}; repeatable", dest=flag[2:].replace("-", "_") + "s", action="append")


def path(text: str) -> Path:
    return Path(text).expanduser().absolute()


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _program(text: str) -> str:
    return str(path(text)) if len(Path(text).parts) > 1 or text.startswith(".") else text


SETUP = [
    _value("--config", "FILE", "a TOML file of settings", type=path),
    _value("--browser", "PATH", "the Chrome, Edge or Chromium to use (default: the first found)", type=_program),
    _value("--basic-auth-file", "FILE", "sites' passwords, as lines of 'ORIGIN user:password'", type=path),
    _value("--proxy", "URL", "reach sites through this proxy (default: the system's)"),
    _value("--proxy-auth-file", "FILE", "the proxy's 'user:password'", type=path),
    _value("--proxy-bypass", "HOSTS", "hosts to reach without the proxy", type=_words, action="extend"),
    _value("--ca-file", "FILE", "also trust the certificate authorities in this file", type=path),
    _value("--sign-in-key-file", "FILE", "encrypt saved sign-ins with the key in this file", type=path),
    _value("--max-storage-bytes", "N", "how much local storage and IndexedDB a saved sign-in holds (default: 10 MB)"),
]
PROFILE = [
    *SETUP,
    _value("--profile", "NAME", "the saved sign-in to use (default: one named after the site)"),
]
BROWSER = [
    *PROFILE,
    _switch("--ephemeral", "ephemeral", True, "keep no sign-in"),
    _switch("--headless", "headless", True, "show no window"),
    _switch("--headed", "headless", False, "show the window (default where there is a display)"),
    _value("--cdp-url", "URL", "attach to a running Chrome: its debugging URL, or 'chrome' for its own switch"),
    _repeated("--browser-endpoint", "URL", "run the browser on a Playwright server"),
]
ORIGINS = [_repeated("--allow-origin", "ORIGIN", "also allow this origin")]
PAGES = [
    *ORIGINS,
    _switch("--forms", "forms", True, "offer a page's ordinary forms as tools"),
    _value(
        "--adapter",
        "FILE",
        "a script that gives a site tools; repeatable",
        dest="adapters",
        action="append",
        type=path,
    ),
]
POLICY = [
    _repeated("--deny-tool", "GLOB", "hide and refuse these tools"),
    _repeated("--approve-tool", "GLOB", "these tools need a person's yes"),
    _repeated("--allow-write", "REQUEST", "a page may send this unasked, such as 'POST /api/report'"),
    _switch("--read-only", "read_only", True, "offer only read-only tools"),
    *PAGES,
    _value("--call-timeout", "S", "seconds that a call may take (default: 55)"),
    _value("--upload-dir", "DIR", "let file fields and file choosers take files from this folder", type=path),
    _value("--audit-log", "FILE", "record every call as JSON lines", type=path),
]
HOST = [
    _switch("--any-site", "any_site", True, "let the agent open other sites, if a person agrees (default with no URL)"),
    _switch("--controls", "controls", True, "let the agent click and type in the page, if a person agrees"),
    _switch("--browse", "browse", True, "as --controls, but ask only when the page is about to send something"),
    _value("--remember-tools", "auto|on|off", "also list tools seen on the site's other pages (default: auto)"),
    _value("--ask", "WHO", "who may answer: any of host,window,console (default: all)", type=_words, action="extend"),
    _value("--still-waiting-after", "S", "seconds until a call that waits on a person says so (default: call timeout)"),
    _value("--max-name-length", "N", "the longest tool name to publish (default: 48)"),
    _switch("--sign-in-tool", "sign_in_tool", True, "add a tool that opens the window of 'login' for the person"),
    _switch("--console", "console", True, "serve the operator's web page"),
    _value("--console-port", "PORT", "the console's port (default: a free one)"),
]
TRANSPORT = [
    _value("--transport", "stdio|http", "http serves Streamable HTTP at /mcp and SSE at /sse (default: stdio)"),
    _value("--host", "ADDRESS", "the address to listen on (default: 127.0.0.1)"),
    _value("--port", "PORT", "the port to listen on (default: 8931)"),
    _switch("--standby", "standby", True, "if another server has the principals' state, wait and take over from it"),
    _value("--log-level", "LEVEL", "debug, info, warning or error"),
]


def add(parser: argparse.ArgumentParser, **groups: Sequence[_Flag]) -> None:
    for title, flags in groups.items():
        group = parser.add_argument_group(title)
        for flag, options in flags:
            group.add_argument(flag, **options)


def add_crawl(parser: "argparse._ActionsContainer") -> None:
    def pages(text: str) -> int:
        if not text.isdecimal() or int(text) < 1:
            raise argparse.ArgumentTypeError(f"give the most pages to visit, such as 20, and not {text!r}")
        return int(text)

    parser.add_argument("--crawl", type=pages, metavar="N", help="follow links with no sign-in, to at most N pages")


def add_signed_in(parser: argparse.ArgumentParser) -> None:
    explained = "with --crawl, load this page and the start page with your sign-in too (repeatable)"
    parser.add_argument("--signed-in", action="append", default=[], metavar="PAGE", help=explained)


def check_signed_in(arguments: argparse.Namespace) -> None:
    if arguments.signed_in and not arguments.crawl:
        raise UsageError("--signed-in goes with --crawl. Without it, the one page is loaded with your sign-in anyway")


def add_bridge_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that `install` and `demo` can pass on to the bridge that a host starts."""
    add(parser, browser=BROWSER, policy=POLICY, host=HOST)


def as_words(arguments: argparse.Namespace) -> list[str]:
    """The bridge flags that were given, as words for another command line."""
    words: list[str] = []
    for flag, options in (*BROWSER, *POLICY, *HOST):
        given = getattr(arguments, options["dest"])
        if "const" in options:
            words += [flag] if given is options["const"] else []
        elif given is not None:
            for value in map(str, given if isinstance(given, list) else [given]):
                words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return words


def given(arguments: argparse.Namespace) -> dict[str, Any]:
    """The settings that were given as flags."""
    names = {options["dest"] for _, options in (*BROWSER, *POLICY, *HOST, *TRANSPORT)}
    return {name: value for name, value in vars(arguments).items() if name in names and value is not None}
