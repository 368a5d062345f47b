"""Metrics, the log and the audit log."""

import json

import pytest

from tests.runtime import wire

pytestmark = pytest.mark.anyio


async def test_calls_are_counted_by_outcome_and_no_label_comes_from_a_caller(team):
    before = await wire.metrics(team.url, "ops")
    async with team.connect(token="day") as host:
        for name in ("account", "account", "repeat", "buy", "made_up"):
            await host.call(name)
    after = await wire.metrics(team.url, "ops")
    assert after.keys() == before.keys()
    outcomes = {"ok": 2, "denied": 1, "declined": 1, "error": 1, "cancelled": 0, "unknown": 0}
    expected = {f"tabbridge_calls_total {outcome}": n for outcome, n in outcomes.items()}
    expected["tabbridge_call_seconds_count"] = 5
    assert {name: after[name] - before[name] for name in expected} == expected


async def test_a_calls_id_joins_its_log_line_and_its_audit_rows(team, issuer):
    token = issuer.token("bob@work")
    async with team.connect(token=token, client_name="traced") as host:
        await host.call("account")
    audit = (team.home / "audit.jsonl").read_text()
    begin, end = [row for row in map(json.loads, audit.splitlines()) if row["client"] == "traced"]
    line = await wire.logged(team, "call", call=begin["id"])
    assert (end["id"], end["principal"], end["subject"]) == (begin["id"], "bob", "bob@work")
    assert (line["principal"], line["tool"], line["outcome"]) == ("bob", "account", "ok")
    assert token not in audit + str(team.log)
