"""Starting a server, reading what it and its descendants use, and ending all of them."""

import asyncio
import os
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.report import progress

Processes = Iterable[psutil.Process]

_ROLES = {"--type=renderer": "renderers", "--utility-sub-type=network.": "network service"}


@dataclass
class Tree:
    child: asyncio.subprocess.Process
    root: psutil.Process
    log: Path

    def helpers(self) -> list[psutil.Process]:
        """Descendants outside the browser. For the bridge, that is Playwright's driver."""
        browser = set(self.browser())
        return [each for each in self.root.children(recursive=True) if each not in browser]

    def own(self) -> list[psutil.Process]:
        return [self.root, *self.helpers()]

    def browser(self) -> list[psutil.Process]:
        found = set()
        for each in self.root.children(recursive=True):
            # By executable, since one peer calls its Node process "chrome-devtools-mcp".
            with suppress(psutil.Error):
                if each not in found and Path(each.exe()).name.startswith(("chrom", "msedge")):
                    found |= {each, *each.children(recursive=True)}
        return list(found)

    def by_role(self) -> dict[str, list[psutil.Process]]:
        found = {"Python": [self.root], "driver": self.helpers(), "browser": [], "network service": [], "renderers": []}
        for each in self.browser():
            with suppress(psutil.NoSuchProcess):
                words = " ".join(each.cmdline())
                found[next((role for mark, role in _ROLES.items() if mark in words), "browser")].append(each)
        return found

    def kill_renderers(self) -> int:
        killed = 0
        for each in self.by_role()["renderers"]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
                killed += 1
        return killed


def rss_mb(processes: Processes) -> float:
    return _total(processes, lambda each: each.memory_info().rss) / 2**20


def peak_rss_mb(processes: Processes) -> float:
    """The kernel's own high-water marks, which miss no spike. Their sum is at least the peak of the sum."""
    return _total(processes, lambda each: float(_status(each, "VmHWM"))) / 2**10


def pss_mb(processes: Processes) -> float:
    """A page that processes share is split between them, so a browser's many processes can be added up."""
    return _total(processes, lambda each: each.memory_full_info().pss) / 2**20


def descriptors(processes: Processes) -> float:
    return _total(processes, lambda each: each.num_fds())


def cpu_seconds(processes: Processes) -> float:
    """From each process's own clock, since /proc counts in steps of 10 ms, a third of what an idle bridge may use."""

    def used(process: psutil.Process) -> float:
        try:
            return time.clock_gettime(~process.pid << 3 | 2)  # The id that Linux's clock_getcpuclockid gives.
        except OSError:
            raise psutil.NoSuchProcess(process.pid) from None

    return _total(processes, used)


def handles(process: psutil.Process, signal: int) -> bool:
    return bool(int(_status(process, "SigCgt"), 16) >> (signal - 1) & 1)


def _status(process: psutil.Process, field: str) -> str:
    return Path(f"/proc/{process.pid}/status").read_text().partition(f"{field}:")[2].split()[0]


def _total(processes: Processes, read: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    for each in processes:
        with suppress(psutil.NoSuchProcess):
            total += read(each)
    return total


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tabbridge-benchmark-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@asynccontextmanager
async def running(
    command: Sequence[str], folder: Path, variables: Mapping[str, str], *, is_mcp: bool = True
) -> AsyncIterator[Tree]:
    """Any other program gets `variables` alone, and its output goes to the log."""
    # The user's own settings would change what is measured.
    inherited = {name: value for name, value in os.environ.items() if is_mcp and not name.startswith("TABBRIDGE_")}
    log, pipe = folder / "stderr.log", asyncio.subprocess.PIPE
    with log.open("wb") as stderr:
        child = await asyncio.create_subprocess_exec(
            *command,
            stdin=pipe,
            stdout=pipe if is_mcp else stderr,
            stderr=stderr,
            cwd=folder,
            env={**inherited, **variables},
        )
    tree = Tree(child, psutil.Process(child.pid), log)
    try:
        yield tree
    except Exception:
        progress("\n".join(["The server's log ends:", *log.read_text(errors="replace").splitlines()[-8:]]))
        raise
    finally:
        await _end(tree)


async def _end(tree: Tree) -> None:
    everyone = [tree.root]
    try:
        with suppress(psutil.NoSuchProcess, TimeoutError):
            everyone += tree.root.children(recursive=True)
            tree.root.terminate()
            await asyncio.wait_for(tree.child.wait(), 10)
    finally:
        for each in everyone:
            with suppress(psutil.NoSuchProcess):
                each.kill()  # psutil refuses if the id has passed to another process.
