"""Do whole jobs in Gitea, Syncthing, Node-RED and Fava, through the bridge and through @playwright/mcp."""

import argparse
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from benchmarks import contenders, processes, report
from benchmarks.apps import fava_jobs, gitea_jobs, installing, node_red_jobs, sides, syncthing_jobs, tables
from benchmarks.apps.agents import Agent, Ours, Peer, Stuck, ToldOfFailure
from benchmarks.apps.application import Application, free_port
from benchmarks.apps.fava import Fava
from benchmarks.apps.gitea import Gitea
from benchmarks.apps.job import Job
from benchmarks.apps.node_red import NodeRed
from benchmarks.apps.syncthing import Syncthing
from benchmarks.apps.tables import Attempt, Row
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
    print(f"With {', '.join(versions)}.\n")
    return held


async def _in_one_application(
    kind: type[Application], jobs: Sequence[Job[Any]], arguments: argparse.Namespace
) -> list[Row]:
    """Each server has a copy of the application. They take turns at going first, so both meet the same machine."""
    rows = [Row(f"{kind.name}: {job.name}", job.writes) for job in jobs]
    servers = [_SIDES[arguments.side]] if arguments.side else list(_SIDES.values())
    async with AsyncExitStack() as stack:
        home, started = stack.enter_context(processes.scratch()), {}
        for server in servers:
            app = await stack.enter_async_context(kind.running(arguments.cache, free_port()))
            starting = sides.ours(app, home, "--browse") if server == OURS else sides.peer(app)
            started[server] = app, await stack.enter_async_context(starting)
        for job, row in zip(jobs, rows, strict=True):
            for server in servers:
                app, client = started[server]
                request = f"{app.origin}{job.path} {job.request.format(**job.values[0])}"
                agent = (Ours if server == OURS else Peer)(client, request, not arguments.no_find, arguments.verbose)
                row.attempts[server] = attempt = await _attempt(job, app, agent)
                report.progress(f"{row.title}, {server}: {attempt}")
            servers.reverse()
    return rows


async def _attempt(job: Job[Any], app: Application, agent: Agent) -> Attempt:
    given = job.values[0]
    try:
        await agent.open(app.origin + job.path)
        answer = await job.run(agent, given)
    except Stuck as why:
        is_false = isinstance(why, ToldOfFailure) and job.writes > 0 and job.is_done(app, given, ())
        return Attempt("false" if is_false else "failed", agent.cost, str(why))
    if job.is_done(app, given, answer or ()):
        return Attempt("done", agent.cost)
    return Attempt("false", agent.cost, "every result was a success, but the application does not agree")
