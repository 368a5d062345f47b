"""What the bridge costs a page's own work, beside a Chromium that nothing drives."""

import argparse
import asyncio
import os
import statistics
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from playwright.async_api import async_playwright

from benchmarks import bridges, processes, report, website
from benchmarks.measure import within
from benchmarks.report import amount
from benchmarks.rpc import Client
from benchmarks.website import Website
from bridge.browser.launch import flags
from bridge.config.settings import Settings

_JOBS = {
    "posts": "5 JSON POSTs of 0.5 MB",
    "messages": "3,000 `MessageChannel` hops",
    "timers": "5,000 timers",
    "promises": "300,000 promises",
    "churn": "4,000 rows drawn and replaced",
    "form": "loading a form with 10,000 tick boxes",
}
_PLAIN, _DRIVEN, _IDLE, _BROWSING, _CALLING = (
    "plain",
    "Playwright alone",
    "idle",
    "idle, `--browse --forms`",
    "in a call",
)
_AT_MOST = {_IDLE: 1.1, _BROWSING: 1.1, _CALLING: 2.0}
_FLAGS = flags.automated(Settings(browser_args=list(flags.NO_UPDATES)), headless=True, partitioned=True)
# Playwright's own flags that bear on a page's speed.
_AS_UNDER_PLAYWRIGHT = ("--disable-field-trial-config", "--disable-back-forward-cache", "--disable-extensions")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", action="append", choices=_JOBS, help="run this job; repeatable")
    parser.add_argument("--rounds", type=report.count, default=20, help="how many turns each browser gets at a job")


async def run(arguments: argparse.Namespace) -> bool:
    jobs: list[str] = arguments.only or list(_JOBS)
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    async with website.serving() as site, AsyncExitStack() as stack:
        turns = await _start_all(site, stack)
        names = list(turns)
        for job in jobs:
            report.progress(_JOBS[job])
            # A load takes as long as a hundred of the other jobs.
            for n in range(1 + (max(1, arguments.rounds // 4) if job == "form" else arguments.rounds)):
                for name in names[n % len(names) :] + names[: n % len(names)]:
                    async with within(120, f"{_JOBS[job]}, {name}"):
                        times[name, job].append(await turns[name](job))

    def typical(name: str, job: str) -> float:
        """The median of the faster half, since other work on the machine only ever adds time."""
        measured = sorted(times[name, job][1:])  # The first turn warms up.
        return statistics.median(measured[: max(1, len(measured) // 2)])

    ratios = {(name, job): typical(name, job) / typical(_PLAIN, job) for name, job in times}
    missed = {key for key, ratio in ratios.items() if ratio > _AT_MOST.get(key[0], sys.maxsize)}

    def cell(name: str, job: str) -> str:
        said = amount(typical(name, job), "ms") if name == _PLAIN else amount(ratios[name, job], "x")
        return f"**{said}**" if (name, job) in missed else said

    head = [f"{name}, at most {_AT_MOST[name]:g} x" if name in _AT_MOST else name for name in names]
    report.print_table(["job", *head], ([_JOBS[job], *(cell(name, job) for name in names)] for job in jobs))
    return not missed


async def _start_all(site: Website, stack: AsyncExitStack) -> dict[str, Callable[[str], Awaitable[float]]]:
    """For each browser, what has it do a job and gives the time."""
    await stack.enter_async_context(_plain_chromium(site.work_page("plain")))
    await stack.enter_async_context(_under_playwright(site.work_page("driven")))
    clients = {}
    for who, words in {"idle": (), "browsing": ("--browse", "--forms"), "calling": ()}.items():
        _, clients[who] = await stack.enter_async_context(bridges.over_stdio(site.work_page(who), *words))
        await clients[who].listing()
    whos = {_PLAIN: "plain", _DRIVEN: "driven", _IDLE: "idle", _BROWSING: "browsing"}
    turns: dict[str, Callable[[str], Awaitable[float]]] = {
        name: partial(site.have_done, who) for name, who in whos.items()
    }
    return turns | {_CALLING: partial(_in_a_call, site, clients["calling"])}


async def _in_a_call(site: Website, client: Client, job: str) -> float:
    if job != "form":
        return float(await client.call("work", job=job))
    await client.go(f"{site.origin}/work/form?who=calling")
    return await site.time_from("calling")


@asynccontextmanager
async def _plain_chromium(url: str) -> AsyncIterator[None]:
    with processes.scratch() as folder:
        own = ["--headless", "--no-first-run", f"--user-data-dir={folder}", *(["--no-sandbox"] * (os.geteuid() == 0))]
        async with processes.running([report.browser(), *own, *_AS_UNDER_PLAYWRIGHT, *_FLAGS, url], folder, {}):
            yield


@asynccontextmanager
async def _under_playwright(url: str) -> AsyncIterator[None]:
    """Shows how much of a cost is Playwright's, which has Chromium report every request with its body."""
    async with async_playwright() as driver:
        browser = await driver.chromium.launch(executable_path=report.browser(), args=_FLAGS)
        await (await browser.new_page(no_viewport=True)).goto(url)
        yield
        await asyncio.shield(browser.close())
