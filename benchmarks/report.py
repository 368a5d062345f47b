"""Verdicts, and the Markdown that they are printed in."""

import argparse
import platform
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import psutil

from bridge.browser import installed


class Failure(Exception):
    """A wrong or missing result, after which no figure is worth having."""


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise Failure(complaint[:600])


def require_equal(got: object, wanted: object, what: str) -> None:
    if got != wanted:
        raise Failure(f"{what}: expected {repr(wanted)[:250]}, got {repr(got)[:250]}")


def first_of(error: BaseException) -> BaseException:
    return first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


@dataclass(frozen=True)
class Check:
    subject: str
    detail: str
    value: float
    limit: float
    unit: str = ""

    @property
    def holds(self) -> bool:
        return self.value <= self.limit


def print_checks(checks: Sequence[Check]) -> bool:
    """Returns whether all of them hold."""
    rows = [
        (c.subject, c.detail, amount(c.value, c.unit), amount(c.limit, c.unit), "yes" if c.holds else "**no**")
        for c in checks
    ]
    print_table(("check", "measured", "figure", "at most", "holds"), rows)
    return all(check.holds for check in checks)


def print_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def amount(value: float, unit: str = "") -> str:
    decimals = 2 if unit in ("x", "%") else 0 if abs(value) >= 100 or unit in ("", "B") else 1
    return f"{value:,.{decimals}f} {unit}".strip()


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def count(text: str) -> int:
    if not 1 <= int(text) <= 1000:
        raise argparse.ArgumentTypeError("give a number from 1 to 1000")
    return int(text)


def fraction(text: str) -> float:
    if not 0 < float(text) <= 1:
        raise argparse.ArgumentTypeError("give a fraction above 0, up to 1")
    return float(text)


def checkout(text: str) -> Path:
    # Python would quietly fall back on the installed package, which would then be compared with itself.
    if not (Path(text) / "bridge" / "__init__.py").is_file():
        raise argparse.ArgumentTypeError(f"{text} holds no `bridge` package; give the root of a checkout")
    return Path(text).resolve()


def browser() -> str:
    """The one that the bridge picks by default, so that the peers can be given the same."""
    found = installed(None)
    if found is None:
        raise Failure("no Chrome, Edge or Chromium is installed")
    return found


def version_of(program: str) -> str:
    said = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=30, check=True).stdout
    return re.split(r" built on", said)[0].strip()


def machine() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    packages = ", ".join(f"{name} {version(name)}" for name in ("tabbridge", "mcp", "playwright"))
    return (
        f"Measured on {len(psutil.Process().cpu_affinity())} cores of {model[1] if model else platform.machine()}"
        f" with {psutil.virtual_memory().total / 2**30:.0f} GB, {platform.freedesktop_os_release()['PRETTY_NAME']}:"
        f" {packages}, Python {platform.python_version()}, {version_of(browser())}."
    )
