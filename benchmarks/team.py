"""Hold many principals and clients on one bridge, all calling at once through reloads, and weigh a principal."""

import argparse
import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AsyncExitStack

import psutil

from benchmarks import bridges, report, website
from benchmarks.measure import elapsed_ms, together, within
from benchmarks.processes import cpu_seconds, pss_mb
from benchmarks.report import Check, amount, require, require_equal
from benchmarks.rpc import HttpClient

_BETWEEN_RELOADS = 2.0
# A bridge saves sign-ins for up to 2 s after its last call. That work must not fall into the next turn.
_AFTER_THE_CALLS = 2.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--principals", type=int, choices=range(2, 33), metavar="2..32", default=20)
    parser.add_argument("--clients", type=report.count, default=10, help="for each principal")
    parser.add_argument("--calls", type=report.count, default=25, help="by each client in each turn")
    parser.add_argument("--turns", type=report.count, default=1, help="for each bridge")
    parser.add_argument(
        "--beside",
        type=report.checkout,
        action="append",
        default=[],
        metavar="CHECKOUT",
        help="also measure this checkout's bridge, in alternating turns; may be repeated",
    )


class Team:
    """One bridge, its clients, and what has been measured of them."""

    def __init__(self, bridge: bridges.HttpBridge, calls: int) -> None:
        self.bridge, self._calls = bridge, calls
        self.seats: list[tuple[str, HttpClient]] = []
        self.errors = self.crossed = 0
        self.times: list[float] = []
        self.rates: list[float] = []
        """The calls a second of each turn."""
        self.cpu_seconds = defaultdict[str, float](float)

    async def sign_in(self, name: str, clients: int) -> None:
        report.progress(f"signing in {name}")
        joined = await together(self.bridge.join(name) for _ in range(clients))
        require_equal(await joined[0].call("whoami", text=""), "nobody <>", f"{name} before signing in")
        await joined[0].call("sign_in", name=name)
        self.seats += [(name, client) for client in joined]

    async def work(self) -> list[float]:
        """Every client makes its calls. Returns the time of each call."""

        async def of(seat: int) -> list[float]:
            return [await elapsed_ms(self._ask(*self.seats[seat], f"{seat}.{n}")) for n in range(self._calls)]

        return [ms for times in await together(map(of, range(len(self.seats)))) for ms in times]

    async def take_turn(self, *, reloads: bool) -> None:
        async def keep_reloading() -> None:
            while reloads:
                await self.bridge.reload()
                await asyncio.sleep(_BETWEEN_RELOADS)

        before, began = self._cpu_so_far(), time.perf_counter()
        async with asyncio.TaskGroup() as group:
            reloading = group.create_task(keep_reloading())
            times = await self.work()
            reloading.cancel()
        self.rates.append(len(times) / (time.perf_counter() - began))
        self.times += times
        await asyncio.sleep(_AFTER_THE_CALLS)
        for role, seconds in self._cpu_so_far().items():
            self.cpu_seconds[role] += seconds - before[role]

    def weigh(self) -> dict[str, float]:
        bridge, browser = pss_mb(self.bridge.tree.own()), pss_mb(self.bridge.tree.browser())
        require(browser, "the browser was not found")
        return {"bridge and driver": bridge, "browser": browser, "together": bridge + browser}

    async def announce(self) -> int:
        """Each principal's page gains a tool of its own. Returns how many clients do not then see exactly that one."""
        since = time.time()

        async def is_misled(name: str, client: HttpClient) -> bool:
            told = await client.notice(since, 30)
            return not told or {tool for tool in await client.names() if tool.startswith("only_")} != {f"only_{name}"}

        await together(client.call("plant", name=f"only_{name}", delay=0) for name, client in dict(self.seats).items())
        return sum(await together(is_misled(*seat) for seat in self.seats))

    async def _ask(self, name: str, client: HttpClient, text: str) -> None:
        result = await client.attempt("whoami", text=text)
        if result.get("isError"):
            self.errors += 1
            report.progress(f"{name}: {result['content']}")
        elif result["content"][0]["text"] != f"user={name} <{text}>":
            self.crossed += 1

    def _cpu_so_far(self) -> dict[str, float]:
        roles = self.bridge.tree.by_role() | {"clients and site": [psutil.Process()]}
        return {role: cpu_seconds(each) for role, each in roles.items()}


async def run(arguments: argparse.Namespace) -> bool:
    names = [f"member{n}" for n in range(arguments.principals)]
    checkouts = [None, *arguments.beside]
    async with (
        within(900 * len(checkouts) * arguments.turns, "the team's run"),
        website.serving() as site,
        AsyncExitStack() as stack,
    ):
        teams, alone = list[Team](), dict[str, float]()
        for checkout in checkouts:
            bridge = await stack.enter_async_context(bridges.over_http(site.page(kit=1), names, checkout=checkout))
            teams.append(team := Team(bridge, arguments.calls))
            await team.sign_in(names[0], arguments.clients)
            # After the same work as the others will have done, or their share would include the warming up.
            await team.work()
            await asyncio.sleep(_AFTER_THE_CALLS)
            alone = alone or team.weigh()
            for name in names[1:]:
                await team.sign_in(name, arguments.clients)
            await asyncio.sleep(_AFTER_THE_CALLS)
        reloads = all(team.bridge.can_reload for team in teams)
        for turn in range(arguments.turns):
            report.progress(f"turn {turn + 1} of {arguments.turns}")
            # The order changes, so that a machine that slows down over time favours no bridge.
            for team in reversed(teams) if turn % 2 else teams:
                await team.take_turn(reloads=reloads)
        ours, full = teams[0], teams[0].weigh()
        misled = sum([await team.announce() for team in teams])
        dropped = sum(not client.is_listening for team in teams for _, client in team.seats)

    reloaded = f"The config was reloaded {ours.bridge.reloads} times meanwhile."
    print(
        f"{len(names)} principals and {len(ours.seats)} clients, each with its notification stream open and one call"
        f" in flight, made {len(ours.times):,} calls that reach the site."
        f" {reloaded if reloads else 'No config was reloaded, since one of the bridges cannot reload.'}\n"
    )
    _print_speeds([checkout.name if checkout else "this checkout" for checkout in checkouts], teams)
    # A page of memory that several browsers share is split between them, so each would seem lighter than it is.
    if not arguments.beside:
        _print_memory(alone, full, len(names), arguments.clients)
    return report.print_checks(
        [
            Check("errors", "among all calls", sum(team.errors for team in teams), 0),
            Check("crossed results", "another's cookie or another call's argument", sum(t.crossed for t in teams), 0),
            Check("clients misled", "not told of their own new tool, or shown another's", misled, 0),
            Check("streams dropped", "by the end", dropped, 0),
        ]
    )


def _print_speeds(labels: Sequence[str], teams: Sequence[Team]) -> None:
    def figures(team: Team) -> dict[str, str]:
        cpu = {**team.cpu_seconds, "together": sum(team.cpu_seconds.values())}
        return {
            "calls a second": amount(statistics.median(team.rates)),
            **({"in each turn": ", ".join(map(amount, team.rates))} if len(team.rates) > 1 else {}),
            "median call": amount(statistics.median(team.times), "ms"),
            "slowest call": amount(max(team.times), "ms"),
            **{f"CPU per call, {role}": amount(used * 1000 / len(team.times), "ms") for role, used in cpu.items()},
        }

    columns = [figures(team) for team in teams]
    report.print_table(("figure", *labels), ([row, *(column[row] for column in columns)] for row in columns[0]))


def _print_memory(alone: dict[str, float], full: dict[str, float], principals: int, clients: int) -> None:
    report.print_table(
        ("memory (PSS)", "1 principal", f"{principals} principals", f"each further one, with {clients} clients"),
        (
            [part, *(amount(mb, "MB") for mb in (one, full[part], (full[part] - one) / (principals - 1)))]
            for part, one in alone.items()
        ),
    )
