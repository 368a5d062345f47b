"""Measure the bridge beside @playwright/mcp and chrome-devtools-mcp, and draw the chart."""

import argparse
import asyncio
import json
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks import chart, contenders, report, website
from benchmarks.contenders import DEVTOOLS, OURS, PLAYWRIGHT, STARTERS, Contender
from benchmarks.measure import paced_ms, together, typical_ms, until
from benchmarks.processes import rss_mb
from benchmarks.report import amount, require, require_equal

Medians = dict[str, dict[str, float | None]]
"""By figure, then by server. None is for a notice that did not come."""

_NO_NOTICE = "no notice without a request"
_CHANGE_AFTER, _NOTICE_WITHIN = 0.7, 1.8
_BETWEEN_CHANGES, _CHANGES = 0.15, 9


@dataclass(frozen=True)
class Figure:
    title: str
    unit: str
    most: float
    of: str
    base: Callable[[Medians], float | None]


def _best(figure: str, *servers: str) -> Callable[[Medians], float | None]:
    return lambda medians: min(filter(None, (medians[figure][server] for server in servers)), default=None)


_PEERS = (PLAYWRIGHT, DEVTOOLS)
FIGURES = {
    "start": Figure("start to first result", "ms", 1.1, "the faster peer", _best("start", *_PEERS)),
    "call": Figure("a call that changes nothing", "ms", 2, "the faster peer", _best("call", *_PEERS)),
    "page": Figure("a call that changes the page", "ms", 1, PLAYWRIGHT, _best("page", PLAYWRIGHT)),
    "route": Figure("a call that changes the route", "ms", 1, PLAYWRIGHT, _best("route", PLAYWRIGHT)),
    "tools": Figure("a call that changes the tools", "ms", 1, PLAYWRIGHT, _best("tools", PLAYWRIGHT)),
    "burst": Figure("16 calls of 20 ms at once", "ms", 0.5, "the faster peer", _best("burst", *_PEERS)),
    "large": Figure("a 480 KB result", "ms", 1, "the faster peer", _best("large", *_PEERS)),
    "notice": Figure("page's change to `list_changed`", "ms", 6, "the faster peer's call", _best("call", *_PEERS)),
    "memory": Figure("memory without the browser", "MB", 1.1, DEVTOOLS, _best("memory", DEVTOOLS)),
    "crowd": Figure("a call among 500 tools", "ms", 1.2, "our own call", _best("call", OURS)),
    "listing": Figure("`tools/list` of an empty page", "B", 1, "2,500 B", lambda _: 2500),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rounds", type=report.count, default=5, help="how many times each server is started")
    parser.add_argument("--chart", type=Path, default=Path(__file__).parents[1] / "docs/images/performance.svg")


async def run(arguments: argparse.Namespace) -> bool:
    versions = contenders.install_peers()
    servers = list(STARTERS)
    rounds: dict[str, list[dict[str, float | None]]] = {server: [] for server in servers}
    async with website.serving() as site:
        for n in range(arguments.rounds):
            # The order rotates, so that no server always runs in the wake of the same other.
            for server in servers[n % len(servers) :] + servers[: n % len(servers)]:
                report.progress(f"round {n + 1} of {arguments.rounds}: {server}")
                rounds[server].append(await _one_life(server, site))
    medians = {key: {server: _median([each[key] for each in rounds[server]]) for server in servers} for key in FIGURES}

    heads = [f"{server} {versions.get(server, '')}".strip() for server in servers]
    report.print_table(("figure", *heads, "target", "ratio", "met"), (_row(key, medians) for key in FIGURES))
    print(
        f"Medians of {arguments.rounds} rounds, over stdio except where marked; the targets are for stdio."
        f" The peers run on Node {report.version_of('node')}, {PLAYWRIGHT} with its settle time off."
        f" Calls that change something are {_BETWEEN_CHANGES * 1000:.0f} ms apart."
        f" A notice is awaited for {_NOTICE_WITHIN} s after the page's change, with no request meanwhile.\n"
    )
    panels = [chart.Panel(f.title.replace("`", ""), f.unit, _shown(medians[key])) for key, f in FIGURES.items()]
    arguments.chart.parent.mkdir(parents=True, exist_ok=True)
    arguments.chart.write_text(chart.draw(panels, f"Shorter is better. Medians of {arguments.rounds} rounds."))
    # A target is a ratio to another program on a noisy machine, so missing one is reported but is no failure.
    return True


async def _one_life(name: str, site: website.Website) -> dict[str, float | None]:
    began = time.perf_counter()
    async with STARTERS[name](site.page(kit=1)) as server:

        async def echo(tool: str = "echo", text: str = "hello") -> None:
            require_equal(await server.call(tool, text=text), f"<{text}>", f"{tool} through {name}")

        async def large() -> None:
            require_equal(await server.call("large", size=480_000), website.large_text(480_000), f"large via {name}")

        await until(lambda: server.offers("echo"), "listing the first tool")
        await echo()
        got: dict[str, float | None] = {"start": (time.perf_counter() - began) * 1000}
        await asyncio.sleep(2)  # Chromium goes on starting its services after the first page is up.
        got["call"] = await typical_ms(echo, 1)
        for what in ("page", "route", "tools"):
            calls = [partial(echo, f"change_{what}", f"{what}{n}") for n in range(_CHANGES)]
            got[what] = await paced_ms(calls, _BETWEEN_CHANGES)
        if name != PLAYWRIGHT:  # 0.0.86 looks for new tools only when it takes a snapshot.
            await until(lambda: server.offers(f"on_tools{_CHANGES - 1}"), "listing the last route's tool")
        got["burst"] = await typical_ms(lambda: together(echo("slow", str(n)) for n in range(16)), 0.3)
        got["large"] = await typical_ms(large, 0.3)
        got["notice"] = await _notice_ms(server)
        got["memory"] = rss_mb(server.tree.own())

        await server.go(site.page(kit=1, fillers=500))
        await until(lambda: server.offers("filler_499"), "listing 500 tools")
        got["crowd"] = await typical_ms(echo, 1)

        await server.go(f"{site.origin}/blank")
        require(not await server.offers("echo"), f"{name} still offers the tools of the page that it left")
        got["listing"] = len(json.dumps(await server.client.listing(), separators=(",", ":")))
    return got


async def _notice_ms(server: Contender) -> float | None:
    """The page changes well after the call has returned, so that no request can have prompted the notice."""
    due = time.time() + _CHANGE_AFTER
    await server.call("plant", name="newcomer", delay=round(_CHANGE_AFTER * 1000))
    heard = await server.client.notice(due, _CHANGE_AFTER + _NOTICE_WITHIN)
    if heard is None:
        return None
    require(await server.offers("newcomer"), "list_changed came, but the new tool is not listed")
    return heard * 1000 - int((await server.call("planted_at")).removeprefix("at "))


def _median(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if len(known) == len(values) else None


def _shown(figures: dict[str, float | None]) -> dict[str, float | str]:
    return {server: _NO_NOTICE if value is None else value for server, value in figures.items()}


def _row(key: str, medians: Medians) -> list[str]:
    figure = FIGURES[key]
    ours, base = medians[key][OURS], figure.base(medians)
    ratio = ours / base if ours is not None and base else None
    return [
        figure.title,
        *(value if isinstance(value, str) else amount(value, figure.unit) for value in _shown(medians[key]).values()),
        f"at most {figure.most:.1f} x {figure.of}",
        "" if ratio is None else amount(ratio, "x"),
        "yes" if ratio is not None and ratio <= figure.most else "**no**",
    ]
