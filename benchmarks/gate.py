"""What the gate costs a page: its load, and 100 fetches in a row, beside a checkout that has no gate."""

import argparse
import re
import statistics
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks import bridges, report, website
from benchmarks.report import Check, amount, require
from benchmarks.rpc import Client

_BASE, _IDLE, _GUARDED = "the other checkout", "neither forms nor controls", "guarded"
_AT_MOST = {_IDLE: 1.05, _GUARDED: 1.2}
_JOBS = {"load": "a page's load", "fetch": "100 fetches in a row"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--beside", required=True, type=_checkout, help="the folder of the version to compare with")
    parser.add_argument("--rounds", type=report.count, default=30, help="how many turns each bridge gets")


async def run(arguments: argparse.Namespace) -> bool:
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    async with website.serving() as site, AsyncExitStack() as stack:
        url = f"{site.origin}/application"
        starts = {
            _BASE: bridges.over_stdio(url, checkout=arguments.beside),
            _IDLE: bridges.over_stdio(url),
            _GUARDED: bridges.over_stdio(url, "--browse"),
        }
        clients = {name: (await stack.enter_async_context(start))[1] for name, start in starts.items()}
        await _guard(clients[_GUARDED])
        names = list(clients)
        for n in range(arguments.rounds + 1):
            # The order rotates, so that no bridge always runs in the wake of the same other.
            for name in names[n % len(names) :] + names[: n % len(names)]:
                await clients[name].go(f"{url}?turn={n}")
                for job in _JOBS:
                    times[name, job].append(float(await clients[name].call(job)))

    def check(name: str, job: str) -> Check:
        ours, theirs = times[name, job][1:], times[_BASE, job][1:]  # The first turn warms up.
        detail = f"{amount(statistics.median(ours), 'ms')}, against {amount(statistics.median(theirs), 'ms')}"
        ratio = statistics.median(one / other for one, other in zip(ours, theirs, strict=True))
        return Check(f"{_JOBS[job]}, {name}", detail, ratio, _AT_MOST[name], "x")

    return report.print_checks([check(name, job) for name in _AT_MOST for job in _JOBS])


async def _guard(client: Client) -> None:
    """An act under `--browse` guards the site until it is closed."""
    await client.call("load")
    button = re.search(r'"Touch".*?\[ref=(\w+)\]', await client.call("webmcp_snapshot"))
    require(button, "the snapshot has no button")
    assert button is not None
    result = await client.attempt("webmcp_act", ref=button[1], action="click")
    require("Clicked" in str(result["content"]), f"the act was not made: {result['content']}")


def _checkout(text: str) -> Path:
    if not (Path(text) / "bridge" / "__main__.py").is_file():
        raise argparse.ArgumentTypeError("give the folder of a checkout of this project")
    return Path(text).resolve()
