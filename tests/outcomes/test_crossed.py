"""Ways to send a form, crossed with replies, people, fields and polling, and checked against the site's own record.

CROSSED_SEED asks for other cases, and CROSSED_CASES for more. `-k` runs only the cases that it selects.
"""

import json
import os
import re
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass, field

import anyio
import pytest

from tests.outcomes.crossing import STATUSES, VALUES, Case, choose, publish
from tests.outcomes.recording_site import Ledger
from tests.support.host import over_stdio, text, value
from tests.support.site import Site

SEED = int(os.environ.get("CROSSED_SEED", 1))
CASES = choose(SEED, int(os.environ.get("CROSSED_CASES", 0)))

pytestmark = [pytest.mark.anyio, pytest.mark.timeout(120 + 15 * len(CASES))]


@dataclass
class Run:
    case: Case
    ledger: Ledger
    tool: str
    result: object = None
    questions: int = 0
    rows: list = field(default_factory=list)

    def __str__(self):
        audited = [(row["event"], row.get("outcome"), row["approved_by"]) for row in self.rows]
        return f"{self.case} (seed {SEED})\narrived: {self.ledger.arrivals}\naudited: {audited}\n{text(self.result)}"


def bridge_for(case):
    """Whether the host can ask a person, and the call timeout. Only a hang gets one that a busy machine could miss."""
    if case.hangs:
        return True, 4
    return case.person not in ("nobody", "autosubmit"), 30


def is_about_polling(question):
    """An earlier case's no keeps the site guarded, so a new page's polling by POST is asked about between calls."""
    requests = re.findall(r"request \w+ \S*/(\w+)", question)
    return set(requests) == {"news"}


async def play(run, host):
    case, ledger = run.case, run.ledger
    url, person = publish(case, ledger, run.tool), ledger.person(yes=False)

    async def answer(question):
        return "accept" if is_about_polling(question) else await person(question)

    host.answer = answer
    for _ in range(5):  # A short call timeout may cut off the loading too.
        if not (await host.go(url)).is_error:
            break
    person, host.asked = ledger.person(yes=case.person.endswith("yes"), slow=case.person.startswith("slow")), []
    result = await host.call(run.tool, VALUES)
    while "Still waiting" in value(result):
        result = await host.call("webmcp_wait", {"call": re.search(r'"call": "(\w+)"', value(result))[1]})
    await ledger.let_timers_run()
    run.result = result
    run.questions = sum(not (each.startswith("Between") and is_about_polling(each)) for each in host.asked)


@pytest.fixture(scope="module")
async def runs(request, tmp_path_factory):
    """Plays every selected case and stops the browsers before any is judged, so that late sends are on the record."""
    selected = [item.callspec.params["case"] for item in request.session.items if item.path == request.path]

    async def play_all(queue, person, seconds):
        home = tmp_path_factory.mktemp("home")
        log = home / "audit.jsonl"
        flags = ("--call-timeout", seconds, "--audit-log", log)
        async with over_stdio(home, "serve", site.page(""), *flags, person=person) as host:
            for run in queue:
                await play(run, host)
        rows = [json.loads(line) for line in log.read_text().splitlines()]
        for run in queue:
            run.rows = [row for row in rows if row["tool"] == run.tool]

    with closing(Site()) as site:
        played = {case: Run(case, Ledger(site), f"pay_{n}") for n, case in enumerate(selected)}
        queues = defaultdict(list)
        for case, run in played.items():
            queues[bridge_for(case)].append(run)
        try:
            async with anyio.create_task_group() as bridges:
                for settings, queue in queues.items():
                    bridges.start_soon(play_all, queue, *settings)
        finally:
            site.open_gate("end")
    return played


def lists_a_lone_poll(result):
    """A poll that the page began just before the call, with none after it, cannot be told from a write of the call's."""
    polls = re.findall(r"^POST \S+/news -> .*", text(result).partition("[tabbridge]")[0], re.MULTILINE)
    return len(polls) == 1 and not polls[0].endswith("times)")


def broken_rules(run):
    case, ledger, arrivals = run.case, run.ledger, run.ledger.arrivals
    ends = [row for row in run.rows if row["event"] == "end"]
    if len(ends) != 1:
        return ["the audit log ends each call once"]
    outcome, approver = ends[0]["outcome"], ends[0]["approved_by"]
    not_run, ok = value(run.result).startswith("Not run"), outcome == "ok"
    times = Counter(each.at for each in arrivals)
    rightly_unknown = outcome == "unknown" and lists_a_lone_poll(run.result)
    rules = {
        "the result and the audit log agree": ok != bool(run.result.is_error),
        "no ok without the action": not ok or ledger.acted_on,
        'nothing reached the site after "Not run"': not (not_run and arrivals),
        "no value but the approved one": all(each.values == VALUES for each in arrivals),
        "nothing twice": all(n == 1 for n in times.values()),
        "nothing without a yes": case.person == "autosubmit" or all(each.after_yes for each in arrivals),
        "a person is named only after a yes": ledger.said_yes or not any(row["approved_by"] for row in run.rows),
        "the person who said yes is named": not (ledger.said_yes and times["pay"]) or approver == "host",
        "the audit log holds the values": VALUES.items() <= ends[0]["arguments"].items(),
    }
    # The rest keeps a bridge from passing by always saying "unknown". A hang may time out before it is asked or sent.
    if not case.hangs:
        rules["a person is asked once, where needed"] = run.questions == (case.person not in ("nobody", "autosubmit"))
        rules["a form that may go out does"] = times["pay"] or not case.may_send
    if not case.may_send:
        rules['without a yes it is "Not run" and declined'] = not_run and outcome == "declined"
    elif case.reply == "2xx":
        rules["a 2xx is ok"] = ok or rightly_unknown
    elif case.reply == "4xx":
        rules["a 4xx is an error, or unknown if a draft was saved"] = (
            outcome == "error" or rightly_unknown or (times["draft"] and outcome == "unknown")
        )
        rules["a 4xx has its status in the text"] = re.search(rf"\b{STATUSES['4xx']}\b", text(run.result))
    else:
        rules["a 5xx, a sign-in page or a hang is not ok"] = not ok
    return [rule for rule, holds in rules.items() if not holds]


@pytest.mark.parametrize("case", CASES, ids=str)
async def test_a_call_says_what_the_site_saw_and_sends_only_what_was_approved(runs, case):
    if broken := broken_rules(runs[case]):
        pytest.fail(f"Broken: {'; '.join(broken)}\n{runs[case]}", pytrace=False)
