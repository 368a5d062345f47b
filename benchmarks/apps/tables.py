"""What each job cost, and the targets."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks import report
from benchmarks.apps.agents import Cost
from benchmarks.apps.attempts import Attempt
from benchmarks.contenders import OURS, PLAYWRIGHT
from benchmarks.report import Check, amount


@dataclass
class Row:
    title: str
    writes: int
    attempts: dict[str, Attempt] = field(default_factory=dict)
    """By server."""
    replay: Attempt | None = None


def print_jobs(rows: Sequence[Row]) -> bool:
    """Returns whether every job was done, with the right questions. A missed ratio is reported but is no failure."""
    servers = [server for server in (OURS, PLAYWRIGHT) if server in rows[0].attempts]
    totals = {server: sum((row.attempts[server].cost for row in rows), Cost()) for server in servers}
    lines = [[row.title, *(_cell(row.attempts[server]) for server in servers)] for row in rows]
    report.print_table(["job: calls, bytes, time", *servers], [*lines, ["all", *map(str, totals.values())]])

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


def print_replays(rows: Sequence[Row]) -> bool:
    """Returns whether enough of them ran, and the rest told the truth."""
    replays = [(row, row.replay) for row in rows if row.replay]
    done = [(row, replay) for row, replay in replays if replay.ending == "done"]
    sizes = {
        row.title: (replay.cost.size, peer.cost.size)
        for row, replay in done
        if (peer := row.attempts.get(PLAYWRIGHT)) and peer.ending == "done"
    }
    shares = {title: amount(ours / peers, "x") for title, (ours, peers) in sizes.items()}
    report.print_table(
        ("replay", "calls, bytes, time", "questions", "of the peer's bytes", "why not"),
        (
            (row.title, _cell(each), str(each.cost.questions), shares.get(row.title, ""), each.reason.replace("|", "/"))
            for row, each in replays
        ),
    )
    too_many = sum(replay.cost.questions > min(1, row.writes) for row, replay in replays)
    checks = [
        Check("jobs not replayed", f"{len(done)} of {len(rows)} replayed", len(rows) - len(done), len(rows) // 6),
        Check("false outcomes", "", sum(replay.ending == "false" for _, replay in replays), 0),
        Check("replays with a second question, or one for a read", "", too_many, 0),
    ]
    ratios = []
    if sizes:
        ours, peers = map(sum, zip(*sizes.values(), strict=True))
        largest = max(sizes, key=lambda title: sizes[title][0] / sizes[title][1])
        ratios = [
            Check("bytes to the model", f"{len(sizes)} jobs together", ours / peers, 0.1, "x"),
            Check("the same, for the worst job", largest, sizes[largest][0] / sizes[largest][1], 0.1, "x"),
        ]
    report.print_checks([*checks, *ratios])
    return all(check.holds for check in checks)


def _cell(attempt: Attempt) -> str:
    return str(attempt.cost) + ("" if attempt.ending == "done" else f", **{attempt.ending}**")
