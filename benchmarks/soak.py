"""Call, navigate, come and go, reload and kill renderers for long, and see that nothing is lost and nothing grows."""

import argparse
import asyncio
import itertools
import json
import math
import time
from collections import Counter
from collections.abc import Awaitable, Callable

from benchmarks import bridges, report, website
from benchmarks.measure import elapsed_ms, flat, together, until, within
from benchmarks.processes import descriptors, rss_mb
from benchmarks.report import Check, amount, require, require_equal
from benchmarks.rpc import Client
from bridge.server.streamable import IDLE_KEPT

CALLS, NAVIGATIONS, CLIENTS, KILLS, RELOADS = 100_000, 2_000, 1_000, 50, 200
_LANES = 10
_SAMPLES = 15
# The unit of each gauge, and how far it may rise between the last two thirds. One object kept for each call would
# pass the allowance for memory at 150 bytes, and one kept for each killed renderer would pass the others.
_GAUGES = {
    "Python memory": ("MB", 5),
    "driver memory": ("MB", 10),
    "tasks": ("", 3),
    "Python descriptors": ("", 2),
    "driver descriptors": ("", 2),
    "CDP sessions": ("", 0),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scale", type=report.fraction, default=1.0, help="the fraction of the full soak to run")


async def run(arguments: argparse.Namespace) -> bool:
    totals = (CALLS, NAVIGATIONS, CLIENTS, KILLS, RELOADS)
    calls, navigations, clients, kills, reloads = (math.ceil(n * arguments.scale) for n in totals)
    steps = max(navigations, _SAMPLES)
    spent = Counter[str]()
    rows, samples = list[list[str]](), list[dict[str, float]]()
    async with (
        within(120 + 1800 * arguments.scale, "the soak"),
        website.serving() as site,
        bridges.over_http(site.page(kit=1, visit=0), probed=True) as bridge,
    ):
        soak, began = _Soak(site, bridge, await bridge.join()), time.monotonic()
        await soak.fill_idle_sessions()
        chores: dict[str, tuple[int, Callable[[], Awaitable[None]]]] = {
            "clients": (clients, soak.receive_guest),
            "kills": (kills, soak.kill),
            "navigations": (navigations, soak.navigate),
        }
        for step in range(steps):
            spent["calls"] += round(
                await elapsed_ms(soak.call(_share(calls, step, steps), _share(reloads, step, steps)))
            )
            for name, (total, chore) in chores.items():
                for _ in range(_share(total, step, steps)):
                    spent[name] += round(await elapsed_ms(chore()))
            if _share(_SAMPLES, step, steps):
                samples.append(sample := await soak.sample())
                gauges = [amount(sample[name], unit) for name, (unit, _) in _GAUGES.items()]
                rows.append([f"{time.monotonic() - began:.0f} s", amount(soak.called), *gauges])
                report.progress(f"sample {len(rows)} of {_SAMPLES}: {', '.join(rows[-1])}")
    print(
        f"{soak.called:,} calls ({spent['calls'] / 1000:.0f} s), {soak.visit:,} navigations"
        f" ({spent['navigations'] / 1000:.0f} s), {soak.guests:,} clients ({spent['clients'] / 1000:.0f} s), of which"
        f" {soak.vanished:,} left without ending their session, and {soak.kills:,} kills of the renderers in mid-call"
        f" ({spent['kills'] / 1000:.0f} s), over HTTP. The config was reloaded {bridge.reloads} times in mid-call."
        f" Calls refused while a tab reopened: {soak.refused}. Memory is RSS.\n"
    )
    report.print_table(("time", "calls", *_GAUGES), rows)
    cut_off = [site.hangs[n + 1] for n in range(soak.kills)]
    return report.print_checks(
        [
            Check("calls lost", "against the page's record", soak.lost, 0),
            Check("calls doubled", "against the page's record", soak.doubled, 0),
            Check("calls retried after a kill", "against the site's record", sum(n > 1 for n in cut_off), 0),
            *(
                flat(f"growth of {name}", [sample[name] for sample in samples], allowance, unit)
                for name, (unit, allowance) in _GAUGES.items()
            ),
        ]
    )


def _share(total: int, step: int, steps: int) -> int:
    return total * (step + 1) // steps - total * step // steps


class _Soak:
    def __init__(self, site: website.Website, bridge: bridges.HttpBridge, client: Client) -> None:
        self._site, self._bridge, self._client = site, bridge, client
        self.called = self.visit = self.guests = self.vanished = self.kills = 0
        self.lost = self.doubled = self.refused = 0
        self._framed = False

    async def call(self, count: int, reloads: int) -> None:
        serials = range(self.called, self.called + count)
        self.called += count

        async def lane(first: int) -> None:
            for serial in itertools.islice(serials, first, None, _LANES):
                require_equal(await self._client.call("enter", serial=serial), f"{self.visit}/{serial}", "a call")

        async def reload() -> None:
            for _ in range(reloads):
                await self._bridge.reload()

        await together([*map(lane, range(_LANES)), reload()])
        sent, ran = Counter(serials), Counter(json.loads(await self._client.call("close_ledger")))
        self.lost += (sent - ran).total()
        self.doubled += (ran - sent).total()

    async def navigate(self) -> None:
        self.visit += 1
        self._framed = self.visit % 20 == 7  # A cross-site frame brings a CDP session, which has to go again.
        await self._client.go(self._site.page(kit=1, visit=self.visit, frames=int(self._framed)))
        require_equal(self._site.visits[self.visit], 1, f"loads of page {self.visit}")

    async def fill_idle_sessions(self) -> None:
        """The bridge keeps this many for clients that may come back. From here on their number must not grow."""
        for _ in range(IDLE_KEPT):
            (await self._bridge.join()).vanish()

    async def receive_guest(self) -> None:
        self.guests += 1
        guest = await self._bridge.join()
        await guest.echo(f"guest {self.guests}")
        if self.guests % 4:
            await guest.leave()
        else:
            guest.vanish()
            self.vanished += 1

    async def kill(self) -> None:
        self.kills += 1

        async def is_running() -> bool:
            return self.kills in self._site.hangs

        async with asyncio.TaskGroup() as group:
            doomed = group.create_task(self._client.attempt("hang", serial=self.kills))
            await until(is_running, "the call to be cut off")
            require(self._bridge.tree.kill_renderers(), "no renderer was found")
        result = doomed.result()
        require(result.get("isError") and "may have" in str(result).lower(), f"a call that was cut off gave {result}")
        await until(self._is_back, "reopening the tab", pause=0.25)

    async def _is_back(self) -> bool:
        """A call that is refused, and says so, is not a lost one. It is counted all the same."""
        result = await self._client.attempt("echo", text="back")
        if result.get("isError"):
            self.refused += 1
            report.progress(f"after kill {self.kills}: {result['content']}")
            return False
        require_equal(result["content"][0]["text"], "<back>", "the call after a kill")
        return True

    async def sample(self) -> dict[str, float]:
        if self._framed:  # Samples compare only if all are taken on the same kind of page.
            await self.navigate()
        await asyncio.sleep(0.6)  # The tasks of the last navigation and the last client are still ending.
        tree = self._bridge.tree
        tasks, sessions = await self._bridge.gauges()
        python, driver = [tree.root], tree.helpers()
        require(driver, "Playwright's driver was not found")
        values = (rss_mb(python), rss_mb(driver), tasks, descriptors(python), descriptors(driver), sessions)
        return dict(zip(_GAUGES, values, strict=True))
