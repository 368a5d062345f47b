"""What each job cost, and the targets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from benchmarks import report
from benchmarks.apps.agents import Cost
from benchmarks.contenders import OURS, PLAYWRIGHT
from benchmarks.report import Check, amount


@dataclass(frozen=True)
class Attempt:
    ending: Literal["done", "failed", "false"]
    """`false` is for results that say one thing while the application says another."""
    cost: Cost
    why: str = ""

    def __str__(self) -> str:
        return f"{self.ending}, {_cost(self.cost)} {self.why[:300]}".rstrip()


@dataclass
class Row:
    title: str
    writes: int
    attempts: dict[str, Attempt] = field(default_factory=dict)
    """By server."""


def print_jobs(rows: Sequence[Row]) -> bool:
    """Returns whether every job was done, with the right questions. A missed ratio is reported but is no failure."""
    servers = [server for server in (OURS, PLAYWRIGHT) if server in rows[0].attempts]
    totals = {server: sum((row.attempts[server].cost for row in rows), Cost()) for server in servers}
    lines = [[row.title, *(_cell(row.attempts[server]) for server in servers)] for row in rows]
    report.print_table(["job: calls, bytes, time", *servers], [*lines, ["all", *map(_cost, totals.values())]])

    checks = []
    for server in servers:
        endings = [row.attempts[server].ending for row in rows]
        done = endings.count("done")
        checks.append(Check(f"{server}: jobs not done", f"{done} of {len(rows)} done", len(rows) - done, 0))
    if OURS in servers:
        wrong = sum(row.attempts[OURS].cost.questions != row.writes for row in rows)
        asked = f"{totals[OURS].questions} questions for {sum(row.writes for row in rows)} steps that write"
        checks.append(Check("false outcomes", "", sum(row.attempts[OURS].ending == "false" for row in rows), 0))
        checks.append(Check("jobs with other than one question for each write", asked, wrong, 0))
    ratios = []
    both_did = [row for row in rows if all(each.ending == "done" for each in row.attempts.values())]
    if len(servers) == 2 and both_did:
        ours, peers = (sum((row.attempts[server].cost for row in both_did), Cost()) for server in servers)
        over = f"{len(both_did)} jobs that both did"
        ratios = [
            Check("bytes to the model", over, ours.size / peers.size, 0.5, "x"),
            Check("calls", over, ours.calls / peers.calls, 0.7, "x"),
            Check("time, without the person", over, ours.seconds / peers.seconds, 1, "x"),
        ]
    report.print_checks([*checks, *ratios])
    return all(check.holds for check in checks)


def _cell(attempt: Attempt) -> str:
    return _cost(attempt.cost) + ("" if attempt.ending == "done" else f", **{attempt.ending}**")


def _cost(cost: Cost) -> str:
    return f"{cost.calls}, {amount(cost.size, 'B')}, {amount(cost.seconds, 's')}"
