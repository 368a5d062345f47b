"""Starting the bridge: headless, with a scratch home, and otherwise as it comes."""

import os
import re
import secrets
import signal
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import processes
from benchmarks.measure import until
from benchmarks.processes import Tree
from benchmarks.report import require
from benchmarks.rpc import HttpClient, StdioClient

_COMMAND = [sys.executable, "-m", "bridge"]


@dataclass
class HttpBridge:
    tree: Tree
    port: int
    tokens: dict[str, str]
    gauge_file: Path
    config: Path
    settings: str
    """What the config holds at each reload, beside what that changes."""
    reloads: int = 0
    clients: list[HttpClient] = field(default_factory=list)

    async def join(self, principal: str = "") -> HttpClient:
        self.clients.append(client := HttpClient(self.port, self.tokens.get(principal, "")))
        return await client.join()

    @property
    def can_reload(self) -> bool:
        """An older bridge has no handler for SIGHUP, and would die of it."""
        return processes.handles(self.tree.root, signal.SIGHUP)

    async def reload(self) -> None:
        """Changes a rule and the operator's token. With principals, one more comes or goes too."""
        self.reloads += 1
        top = f'deny_tools = ["denied_{self.reloads}"]\noperators.ops.token = "{secrets.token_hex(24)}"\n'
        extra = f'[principals.extra]\ntoken = "{secrets.token_hex(24)}"\nany_site = true\n'
        with self.tree.log.open("rb") as log:
            log.seek(0, os.SEEK_END)
            draft, written = self.config.with_suffix(".new"), bytearray()
            draft.write_text(top + self.settings + (extra if self.tokens and self.reloads % 2 else ""))
            draft.replace(self.config)
            self.tree.root.send_signal(signal.SIGHUP)

            async def is_done() -> bool:
                written.extend(log.read())
                require(b"not reloaded" not in written, "the bridge refused the config")
                return b'"reloaded"' in written

            await until(is_done, "the reload")

    async def gauges(self) -> tuple[int, int]:
        """Tasks and CDP sessions, of a bridge that was started with `probed`."""

        async def written() -> bool:
            return self.gauge_file.exists()

        self.gauge_file.unlink(missing_ok=True)
        self.tree.root.send_signal(signal.SIGUSR1)
        await until(written, "the probe")
        tasks, sessions = map(int, self.gauge_file.read_text().split())
        require(sessions, "the probe sees no CDP session, though a tab is open")
        return tasks, sessions


async def connect(tree: Tree, *, says_yes: bool = False) -> StdioClient:
    assert tree.child.stdout and tree.child.stdin
    return await StdioClient(tree.child.stdout, tree.child.stdin).greet({"elicitation": {}} if says_yes else {})


@asynccontextmanager
async def over_stdio(
    url: str, *flags: str, checkout: Path | None = None, kept_in: Path | None = None, says_yes: bool = False
) -> AsyncIterator[tuple[Tree, StdioClient]]:
    """`checkout` is another version of the project, which runs on this one's dependencies."""
    source = {"PYTHONPATH": str(checkout)} if checkout else {}
    with nullcontext(kept_in) if kept_in else processes.scratch() as home:
        async with processes.running([*_COMMAND, "serve", url, "--headless", *flags], home, _at(home) | source) as tree:
            yield tree, await connect(tree, says_yes=says_yes)


@asynccontextmanager
async def over_http(
    url: str,
    principals: Sequence[str] = (),
    *,
    probed: bool = False,
    kept_in: Path | None = None,
    checkout: Path | None = None,
) -> AsyncIterator[HttpBridge]:
    """`kept_in` is a home that outlasts the bridge. `checkout` holds the `bridge` to run in place of ours."""
    with nullcontext(kept_in) if kept_in else processes.scratch() as home:
        gauge_file, config = home / "gauges", home / "team.toml"
        tokens = {name: secrets.token_hex(24) for name in principals}
        settings = "".join(f'[principals.{n}]\ntoken = "{t}"\nurls = ["{url}"]\n' for n, t in tokens.items())
        config.write_text(settings)
        command = [
            *([sys.executable, str(Path(__file__).with_name("probe.py")), str(gauge_file)] if probed else _COMMAND),
            *("serve", "--headless", "--transport", "http", "--port", "0"),
            *("--config", str(config), *([] if tokens else [url])),
        ]
        variables = _at(home) | ({"PYTHONPATH": str(checkout)} if checkout else {})
        async with processes.running(command, home, variables) as tree:

            async def announced() -> re.Match[str] | None:
                require(tree.child.returncode is None, "the bridge exited at start")
                return re.search(r"127\.0\.0\.1:(\d+)/mcp", tree.log.read_text())

            port = int((await until(announced, "the start", 0.005))[1])
            bridge = HttpBridge(tree, port, tokens, gauge_file, config, settings)
            try:
                yield bridge
            finally:
                for client in bridge.clients:
                    client.vanish()


def _at(home: Path) -> dict[str, str]:
    return {"TABBRIDGE_HOME": str(home)}
