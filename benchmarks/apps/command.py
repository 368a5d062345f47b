"""Do whole jobs in Gitea, Syncthing, Node-RED and Fava, through the bridge and through @playwright/mcp."""

import argparse
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from benchmarks import contenders, processes, report
from benchmarks.apps import attempts, fava_jobs, gitea_jobs, installing, node_red_jobs, sides, syncthing_jobs, tables
from benchmarks.apps.agents import Ours, Peer
from benchmarks.apps.application import Application, free_port
from benchmarks.apps.fava import Fava
from benchmarks.apps.gitea import Gitea
from benchmarks.apps.job import Job
from benchmarks.apps.node_red import NodeRed
from benchmarks.apps.syncthing import Syncthing
from benchmarks.apps.tables import Row
from benchmarks.contenders import OURS, PLAYWRIGHT
from benchmarks.report import require

JOBS: dict[type[Application], Sequence[Job[Any]]] = {
    Gitea: gitea_jobs.JOBS,
    Syncthing: syncthing_jobs.JOBS,
    NodeRed: node_red_jobs.JOBS,
    Fava: fava_jobs.JOBS,
}
_SIDES = {"ours": OURS, "peer": PLAYWRIGHT}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = [job.name for jobs in JOBS.values() for job in jobs]
    parser.add_argument("--app", action="append", choices=[kind.name for kind in JOBS], help="only this; repeatable")
    parser.add_argument("--job", action="append", choices=names, help="only this; repeatable")
    parser.add_argument("--side", choices=_SIDES, help="only this server")
    parser.add_argument("--no-find", action="store_true", help="both agents look at the page, and never search it")
    parser.add_argument("--no-replay", action="store_true", help="do not save the jobs as tools and call those")
    parser.add_argument("--verbose", action="store_true", help="print every call and its result")
    parser.add_argument("--cache", type=Path, default=installing.DEFAULT_CACHE, help="where to install (%(default)s)")


async def run(arguments: argparse.Namespace) -> bool:
    arguments.cache = arguments.cache.expanduser().resolve()
    chosen = {
        kind: wanted
        for kind, jobs in JOBS.items()
        if not arguments.app or kind.name in arguments.app
        if (wanted := [job for job in jobs if not arguments.job or job.name in arguments.job])
    }
    require(chosen, "no application of --app has a job of --job")
    for kind in chosen:
        kind.install(arguments.cache)
    versions = [f"{kind.name} {kind.version}" for kind in chosen]
    if arguments.side != "ours":
        versions.append(f"{PLAYWRIGHT} {contenders.install_peers()[PLAYWRIGHT]}")
    rows = [row for kind, jobs in chosen.items() for row in await _in_one_application(kind, jobs, arguments)]
    held = tables.print_jobs(rows)
    if rows[0].replay:
        held &= tables.print_replays(rows)
    print(f"With {', '.join(versions)}.\n")
    return held


async def _in_one_application(
    kind: type[Application], jobs: Sequence[Job[Any]], arguments: argparse.Namespace
) -> list[Row]:
    rows, port = [(job, Row(f"{kind.name}: {job.name}", job.writes)) for job in jobs], free_port()
    with processes.scratch() as home:
        await _do(kind, rows, home, port, arguments)
        if arguments.side != "peer" and not arguments.no_replay:
            await _replay(kind, rows, home, port, arguments)
    return [row for _, row in rows]


async def _do(
    kind: type[Application], jobs: Sequence[tuple[Job[Any], Row]], home: Path, port: int, arguments: argparse.Namespace
) -> None:
    """Each server has a copy of the application. They take turns at going first, so both meet the same machine."""
    servers = [_SIDES[arguments.side]] if arguments.side else list(_SIDES.values())
    async with AsyncExitStack() as stack:
        started = {}
        for server in servers:
            app = await stack.enter_async_context(
                kind.running(arguments.cache, port if server == OURS else free_port())
            )
            starting = sides.ours(app, home, "--browse") if server == OURS else sides.peer(app)
            started[server] = app, await stack.enter_async_context(starting)
        for job, row in jobs:
            for server in servers:
                app, client = started[server]
                request = f"{app.origin}{job.path} {job.request.format(**job.values[0])}"
                agent = (Ours if server == OURS else Peer)(client, request, not arguments.no_find, arguments.verbose)
                row.attempts[server] = attempt = await attempts.do(job, app, agent)
                report.progress(f"{row.title}, {server}: {attempt}")
                if server == OURS and not arguments.no_replay:
                    row.replay = await attempts.save(job, attempt, agent)
            servers.reverse()


async def _replay(
    kind: type[Application], jobs: Sequence[tuple[Job[Any], Row]], home: Path, port: int, arguments: argparse.Namespace
) -> None:
    """Both the application and the bridge are new. The bridge has no controls, so it offers the saved tools alone."""
    async with kind.running(arguments.cache, port, reordered=True) as app, sides.ours(app, home) as client:
        for job, row in jobs:
            row.replay = row.replay or await attempts.replay(job, app, Ours(client, "", is_verbose=arguments.verbose))
            report.progress(f"{row.title}, replay: {row.replay}")
