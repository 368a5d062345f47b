"""Fill one principal's IndexedDB while another keeps calling, restart, and start on a snapshot of that size."""

import argparse
import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import bridges, processes, report, website
from benchmarks.measure import elapsed_ms, within
from benchmarks.report import Check, amount
from benchmarks.rpc import HttpClient

_NAMES = ("hoarder", "neighbour")
_AT_ONCE = 10_000


@dataclass
class _Phase:
    name: str
    peak_mb: float = 0
    failed: int = 0
    signed_out: int = 0
    times: list[float] = field(default_factory=list)
    """Of the neighbour's calls."""

    async def call(self, client: HttpClient, tool: str, **arguments: object) -> str:
        result = await client.attempt(tool, **arguments)
        if result.get("isError"):
            self.failed += 1
            report.progress(f"{tool}: {str(result['content'])[:200]}")
            return ""
        return str(result["content"][0]["text"])

    async def check_account(self, client: HttpClient, name: str) -> None:
        self.signed_out += await self.call(client, "account") not in ("", f"user={name},{name},{name}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--thousands", type=report.count, default=500, help="of records")
    parser.add_argument("--seconds", type=report.count, default=20, help="of calls by both, in each phase")


async def run(arguments: argparse.Namespace) -> bool:
    records = arguments.thousands * 1000
    phases = filling, restarted, upgraded = [_Phase(name) for name in ("filling", "after a restart", "old snapshot")]
    async with within(1500, "the run"), website.serving() as site:
        with processes.scratch() as home:
            url = site.page(stores=1)
            async with _running(filling, url, home, arguments.seconds, signs_in=True) as hoarder:
                for start in range(0, records, _AT_ONCE):
                    await filling.call(hoarder, "fill", **{"from": start, "to": min(records, start + _AT_ONCE)})
                report.require_equal(await filling.call(hoarder, "count"), str(records), "the records")
            async with _running(restarted, url, home, arguments.seconds):
                pass
            size = _write_old_snapshot(home / "profiles" / "principal-hoarder", site.origin, records)
            async with _running(upgraded, url, home, arguments.seconds):
                pass

    print(f"{records:,} records in one principal's IndexedDB. The old snapshot has {amount(size / 2**20, 'MB')}.\n")
    report.print_table(
        ("phase", "bridge and driver, peak RSS", "the neighbour's calls", "its slowest"),
        ([p.name, amount(p.peak_mb, "MB"), amount(len(p.times)), amount(max(p.times), "ms")] for p in phases),
    )
    return report.print_checks(
        [
            Check("memory", "the two processes' peaks, added up", max(p.peak_mb for p in phases), 500, "MB"),
            Check("calls lost", "by either principal", sum(p.failed for p in phases), 0),
            Check("sign-ins lost", "cookie, local storage or IndexedDB", sum(p.signed_out for p in phases), 0),
        ]
    )


@asynccontextmanager
async def _running(
    phase: _Phase, url: str, home: Path, seconds: float, *, signs_in: bool = False
) -> AsyncIterator[HttpClient]:
    """Yields the hoarder. The neighbour calls all the while, and both do for `seconds` afterwards."""

    async def keep_calling() -> None:
        while True:
            phase.times.append(await elapsed_ms(phase.check_account(neighbour, "neighbour")))
            await asyncio.sleep(0.1)

    report.progress(phase.name)
    async with bridges.over_http(url, _NAMES, kept_in=home) as bridge:
        clients = hoarder, neighbour = [await bridge.join(name) for name in _NAMES]
        for name, client in zip(_NAMES, clients, strict=True) if signs_in else ():
            await client.call("sign_in_everywhere", name=name)
        await phase.check_account(neighbour, "neighbour")
        async with asyncio.TaskGroup() as tasks:
            calling = tasks.create_task(keep_calling())
            yield hoarder
            stop = time.monotonic() + seconds
            while time.monotonic() < stop:
                await phase.check_account(hoarder, "hoarder")
                await asyncio.sleep(0.5)
            calling.cancel()
        phase.peak_mb = processes.peak_rss_mb(bridge.tree.own())
        report.progress(f"{amount(phase.peak_mb, 'MB')}, {phase.failed} calls lost")


def _write_old_snapshot(profile: Path, origin: str, records: int) -> int:
    """As the first release wrote it: everything in `sign-in.json`. Returns its size."""

    def database(name: str, rows: list[dict[str, object]]) -> dict[str, object]:
        store = {"name": "rows", "autoIncrement": False, "records": rows, "indexes": []}
        return {"name": name, "version": 1, "stores": [store]}

    mail = ({"id": n, "subject": f"Message {n}", "body": "x" * 100} for n in range(records))
    databases = [
        database("auth", [{"key": "user", "value": "hoarder"}]),
        database("mail", [{"key": each["id"], "value": each} for each in mail]),
    ]
    stored = {"origin": origin, "localStorage": [{"name": "user", "value": "hoarder"}], "indexedDB": databases}
    file = profile / "sign-in.json"
    (profile / "storage.json").unlink(missing_ok=True)
    return file.write_text(json.dumps(json.loads(file.read_text()) | {"origins": [stored]}))
