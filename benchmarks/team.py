"""Hold many principals and clients on one bridge, all calling at once through reloads, and weigh a principal."""

import argparse
import asyncio
import statistics
import time

from benchmarks import bridges, report, website
from benchmarks.measure import elapsed_ms, together, within
from benchmarks.processes import Tree, pss_mb
from benchmarks.report import Check, amount, require, require_equal
from benchmarks.rpc import HttpClient

_BETWEEN_RELOADS = 2.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--principals", type=int, choices=range(2, 33), metavar="2..32", default=20)
    parser.add_argument("--clients", type=report.count, default=10, help="for each principal")
    parser.add_argument("--calls", type=report.count, default=25, help="by each client")


async def run(arguments: argparse.Namespace) -> bool:
    names = [f"member{n}" for n in range(arguments.principals)]
    seats: list[tuple[str, HttpClient]] = []
    times: list[float] = []
    errors = crossed = 0

    async def ask(name: str, client: HttpClient, text: str) -> None:
        nonlocal errors, crossed
        result = await client.attempt("whoami", text=text)
        if result.get("isError"):
            errors += 1
            report.progress(f"{name}: {result['content']}")
        elif result["content"][0]["text"] != f"user={name} <{text}>":
            crossed += 1

    async def work(seat: int) -> None:
        for n in range(arguments.calls):
            times.append(await elapsed_ms(ask(*seats[seat], f"{seat}.{n}")))

    async def keep_reloading() -> None:
        while True:
            await bridge.reload()
            await asyncio.sleep(_BETWEEN_RELOADS)

    async with (
        within(900, "the team's run"),
        website.serving() as site,
        bridges.over_http(site.page(kit=1), names) as bridge,
    ):
        for name in names:
            report.progress(f"signing in {name}")
            clients = await together(bridge.join(name) for _ in range(arguments.clients))
            require_equal(await clients[0].call("whoami", text=""), "nobody <>", f"{name} before signing in")
            await clients[0].call("sign_in", name=name)
            seats += [(name, client) for client in clients]
            if name == names[0]:
                # After the same work as the others will have done, or their share would include the warming up.
                await together(work(seat) for seat in range(len(seats)))
                alone = await _weigh(bridge.tree)
                times.clear()
        async with asyncio.TaskGroup() as group:
            reloading = group.create_task(keep_reloading())
            seconds = await elapsed_ms(together(work(seat) for seat in range(len(seats)))) / 1000
            reloading.cancel()
        full = await _weigh(bridge.tree)
        misled = await _announce(seats)
        dropped = sum(not client.is_listening for _, client in seats)

    print(
        f"{len(names)} principals and {len(seats)} clients, each with its notification stream open and one call in"
        f" flight: {len(times):,} calls that reach the site in {seconds:.1f} s, {len(times) / seconds:,.0f} a second."
        f" The median took {amount(statistics.median(times), 'ms')}, the slowest {amount(max(times), 'ms')}."
        f" The config was reloaded {bridge.reloads} times meanwhile.\n"
    )
    report.print_table(
        ("memory (PSS)", "1 principal", f"{len(names)} principals", f"each further one, with {len(clients)} clients"),
        (
            [part, *(amount(mb, "MB") for mb in (one, full[part], (full[part] - one) / (len(names) - 1)))]
            for part, one in alone.items()
        ),
    )
    return report.print_checks(
        [
            Check("errors", "among all calls", errors, 0),
            Check("crossed results", "another's cookie or another call's argument", crossed, 0),
            Check("clients misled", "not told of their own new tool, or shown another's", misled, 0),
            Check("streams dropped", "by the end", dropped, 0),
        ]
    )


async def _weigh(tree: Tree) -> dict[str, float]:
    await asyncio.sleep(2)
    bridge, browser = pss_mb(tree.own()), pss_mb(tree.browser())
    require(browser, "the browser was not found")
    return {"bridge and driver": bridge, "browser": browser, "together": bridge + browser}


async def _announce(seats: list[tuple[str, HttpClient]]) -> int:
    """Each principal's page gains a tool of its own. Returns how many clients do not then see exactly that one."""
    since = time.time()

    async def is_misled(name: str, client: HttpClient) -> bool:
        told = await client.notice(since, 30)
        return not told or {tool for tool in await client.names() if tool.startswith("only_")} != {f"only_{name}"}

    await together(client.call("plant", name=f"only_{name}", delay=0) for name, client in dict(seats).items())
    return sum(await together(is_misled(*seat) for seat in seats))
