"""`tabbridge test`, as a person or a CI job runs it."""

import json
import re
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bridge.browser.launch import executable
from bridge.demo.shop import running_shop
from tests.support.chrome import running_chrome
from tests.support.host import COMMAND, environment, run
from tests.support.model import Raw, call, model_server
from tests.support.site import js

FORMS = f"""<form toolname=book tooldescription=Books action=/booked><input name=who><button>Book</button></form>
<form toolname=plan tooldescription=Plans toolautosubmit onsubmit="event.preventDefault(); event.respondWith(Promise.resolve('planned'))">
{"".join(f"<input required type={kind} name={kind}>" for kind in ("time", "datetime-local", "month", "week", "color", "email", "url"))}
<select name=room required><option value="">Choose<option>Bar</select><button>Plan</button></form>"""
PAGE = FORMS + js("""
const number = {type: 'object', properties: {n: {type: 'integer', maximum: 9}}, required: ['n']};
tool('visit', () => {document.cookie += 'x'; return [localStorage.n = +(localStorage.n ?? 0) + 1, document.cookie]});
tool('echo', a => a, {inputSchema: number});
tool('open', () => {setTimeout(() => tool('late', () => 'here'), 900)});
tool('sorry', () => ({success: false, why: '\\x1b[2J<]]>\\0'}));
tool('leave', () => {location = '/broken'});
tool('pay', () => hit('paid').then(() => 'paid'), {annotations: {consequentialHint: true}});
tool('wipe', () => confirm('Sure?') ? hit('wiped').then(() => 'wiped') : 'kept');
tool('noisy', () => {setTimeout(() => {throw new RangeError('too many')}); return 'done'});
tool('secret', () => hit('secret'));
tool('hang', () => hit('hanging').then(never));""")


def expects(name, arguments=None, **more):
    return {"functionName": name, "arguments": arguments} | more


def case(name, *calls, earlier=()):
    return {
        "name": name,
        "messages": [*earlier, {"role": "user", "type": "message", "content": name}],
        "expectedCall": calls or None,
    }


@pytest.fixture
def page(site):
    site.page('<script type="application/ld+json">{"@type": "Booking"}</script>Booked' + js("track()"), "/booked")
    site.page(js("setUpShop()"), "/broken")
    site.page("<input type=password>", "/login")
    return site.page(PAGE)


@pytest.fixture
def suite(tmp_path):
    def write(*cases):
        (file := tmp_path / "evals.json").write_text(json.dumps(cases))
        return file

    return write


@pytest.fixture
def browser(tmp_path):
    """It adds a line to `launches`, beside it, each time that it is started."""
    (script := tmp_path / "browser").write_text(
        f'#!/bin/sh\necho started >> "{tmp_path}/launches"\nexec "{executable.installed(None)}" "$@"\n'
    )
    script.chmod(0o755)
    return script


def cases_in(output):
    return {each["name"]: each for each in json.loads(output)["cases"]}


def test_a_replay_judges_each_case_in_a_tab_of_its_own(home, site, page, suite, browser, tmp_path):
    visited = {"role": "model", "type": "functioncall", "name": "visit", "arguments": {}}
    passing = [
        case("earlier calls", expects("visit", result=[2, "xx"]), earlier=[visited]),
        case(
            "a journey, into which nothing leaks",
            expects("visit", result=[1, "x"]),
            expects("secret", optional=True),
            {
                "unordered": [
                    expects("echo", {"n": {"$gt": 4}}, result={"n": 5}),
                    {"ordered": [expects("open"), expects("late")]},
                ]
            },
            expects("echo", {"n": "many"}, result={"error": {"$contains": "n must be"}}),
            expects("plan", result="planned"),
            expects("book", {"who": "Ann"}, result="pending form submission"),
        ),
    ]
    failing = {
        "echo: result.n differs": case("wrong", expects("echo", {"n": 1}, result={"n": True}), expects("hang")),
        "sorry failed": case("soft", expects("sorry")),
        "Page error: Uncaught ReferenceError: setUpShop": case("broken page", expects("leave")),
        "noisy ended as unknown": case("noisy", expects("noisy")),
        "gone is not among": case("absent", expects("webmcp_navigate", {"url": "/login"}), expects("gone")),
        "a person's approval. Pass --yes": case("pay", expects("pay")),
        "to confirm. Pass --yes": case("wipe", expects("wipe")),
        "has to submit. Pass --yes": case("book", expects("book", {"who": "Ann"})),
    }
    file, junit = suite(*passing, *failing.values(), case("no call")), tmp_path / "reports" / "junit.xml"
    done = run(home, "test", page, file, "--json", "--junit", junit, "--tool-timeout", 5, "--browser", browser)
    assert (tmp_path / "launches").read_text() == "started\n"
    cases = cases_in(done.stdout)
    assert [each["status"] for each in cases.values()] == ["passed"] * 2 + ["failed"] * 8 + ["skipped"], done.stderr
    for said, each in failing.items():
        assert any(said in fault["message"] for fault in cases[each["name"]]["runs"][0]["faults"]), done.stderr
    assert not {"paid", "wiped", "secret", "hanging", "/booked"} & set(site.hits) and not (home / "profiles").exists()
    assert "    expected  true\n    got       1\n" in done.stderr and "\x1b" not in done.stderr
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "2 passed, 8 failed, 1 skipped")
    assert f"tabbridge login {page} --profile tester" in done.stderr and "--console" not in done.stderr
    written = ElementTree.parse(junit).getroot()
    assert [len(written.findall(f".//{tag}")) for tag in ("testcase", "failure", "skipped")] == [11, 8, 1]


def test_yes_answers_for_a_person_and_policy_still_holds(home, site, page, suite, browser, tmp_path):
    acts = [
        expects("noisy", result="done"),
        expects("pay"),
        expects("wipe", result="wiped"),
        expects("book", {"who": "Ann"}, result=[{"@type": "Booking"}]),
    ]
    pending = expects("book", {"who": "Bo"}, result="pending form submission")
    file = suite(
        case("mine: acts", expects("visit"), pending, *acts),
        case("mine: denied", expects("visit", result=[2, "xx"]), expects("secret")),
        case("another", expects("hang")),
    )
    flags = ["--yes", "--deny-tool", "secret", "--profile", "tester", "--audit-log", tmp_path / "audit.jsonl"]
    flags += ["--ignore-error", "RangeError"]
    done = run(
        home, "test", page, file, "--case", "MINE", "--json", "--browser", browser, "--ignore-error", "track", *flags
    )
    assert (tmp_path / "launches").read_text() == "started\n"
    assert [each["reason"] for each in cases_in(done.stdout).values()] == [None, "secret ended as denied"], done.stderr
    assert [site.hits[name] for name in ("paid", "wiped", "/booked", "secret")] == [1, 1, 1, 0]
    rows = [json.loads(line) for line in (tmp_path / "audit.jsonl").read_text().splitlines()]
    approved = [(row["tool"], row["approved_by"]) for row in rows if row["event"] == "end" and row["approved_by"]]
    assert approved == [("pay", "waiver"), ("wipe", "waiver"), ("book", "waiver")]


def test_a_models_choices_get_a_pass_rate(home, site, page, suite):
    firsts = {
        "half right": iter([call("echo", {"n": 2}), call("echo", {"n": 7})]),
        "chat": iter([call("visit"), call("visit")]),
        "buy": iter([call("pay"), Raw(500, {"error": {"message": "overloaded"}})]),
    }

    def script(request):
        return "Done." if request.results else next(firsts[request.body["messages"][-1]["content"]])

    file = suite(
        case("half right", expects("echo", {"n": {"$lt": 5}}, result={"n": 2})),
        case("chat"),
        case("buy", expects("pay")),
    )
    with model_server(script) as model:
        done = run(home, "test", page, file, *model.flags, "--runs", 2, "--min-pass-rate", "50%", "--json")
    rates = [(each["status"], each["pass_rate"]) for each in cases_in(done.stdout).values()]
    assert (done.returncode, rates) == (1, [("passed", 0.5), ("failed", 0), ("error", 1)]), done.stderr
    for said in (
        "1 of 2 runs passed (50%)",
        "echo: arguments.n differs",
        "visit was not expected",
        "overloaded",
        "--yes",
    ):
        assert said in done.stderr
    assert not site.hits["paid"]


@pytest.mark.anyio
async def test_ctrl_c_keeps_what_was_done_and_an_attached_chrome_keeps_its_tabs(
    home, site, page, suite, tmp_path, display
):
    file = suite(case("done", expects("visit")), case("cut short", expects("hang")))
    async with running_chrome(tmp_path / "chrome", display) as chrome:
        chrome.open(own := site.page(js("hit('mine')")))
        await site.hit("mine")
        command = [*COMMAND, "test", page, file, "--json", "--junit", tmp_path / "junit.xml", "--cdp-url", chrome.http]
        with subprocess.Popen(command, env=environment(home), stdout=subprocess.PIPE) as process:  # noqa: ASYNC220
            try:
                await site.hit("hanging")
            finally:
                process.send_signal(signal.SIGINT)
            report = json.load(process.stdout)
        assert (chrome.urls(), site.hits["mine"]) == (["about:blank", own], 1)
    assert (process.returncode, report["complete"], report["cases"][0]["status"]) == (130, False, "passed")
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("errors") == "1"


def test_the_example_suite_passes_on_the_demo_shop(home):
    with running_shop() as url:
        done = run(home, "test", url, Path(__file__).parents[2] / "examples" / "shop-evals.json")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "3 passed, 1 skipped"), done.stdout


def test_what_cannot_be_run_is_said_before_a_browser_is_looked_for(home, site, suite, tmp_path):
    file = suite(case("tea", expects("a")), case("chat"))
    for words, code, said in [
        (["--junit", tmp_path], 2, "cannot write the report"),
        (["--junit", file], 2, "would overwrite the suite"),
        (["--case", "coffee"], 2, "The cases are: tea; chat"),
        (["--case", "chat"], 1, "Nothing ran"),
    ]:
        done = run(home, "test", site.url, file, "--browser", tmp_path / "no-browser", *words)
        assert done.returncode == code and said in done.stdout + done.stderr


SECRETIVE = """<form toolname=unlock tooldescription=Unlocks toolautosubmit onsubmit="event.preventDefault();
    event.respondWith(Promise.resolve('open'))"><input type=password name=phrase><button>Open</button></form>""" + js("""
tool('key', () => ({owner: 'Ada', api_token: 'HUSH1', credentials: {value: 'HUSH2'}, link: 'https://a.test/reset?t=HUSH3'}));
tool('choose', () => 1, {inputSchema: {type: 'object', properties: {password: {enum: ['a']}}}});
tool('noisy', () => {setTimeout(() => {throw new Error('Bearer HUSH4')}); return 'done'});""")


def test_the_text_and_the_junit_report_hide_secrets_and_the_json_has_everything(home, site, suite, tmp_path):
    wanted = {"owner": "Bo", "api_token": {"$pattern": "^tk_"}, "credentials": {"value": "x"}, "link": "x"}
    file = suite(
        case("Key", expects("key", {"dsn": "postgres://app:HUSH5@db.test/app"}, result=wanted)),
        case("Field", expects("unlock", {"phrase": "HUSH6"})),
        case("Repeated", expects("choose", {"password": "HUSH7"})),
        case("Thrown", expects("noisy")),
    )
    done = run(home, "test", site.page(SECRETIVE), file, "--json", "--junit", tmp_path / "report.xml")
    assert set(re.findall(r"HUSH\d", done.stdout)) == {f"HUSH{n}" for n in range(1, 8)}
    assert json.loads(done.stdout)["cases"][0]["runs"][0]["faults"][0].keys() == {"message", "expected", "got"}
    for report in (run(home, "test", site.page(SECRETIVE), file).stdout, (tmp_path / "report.xml").read_text()):
        assert "HUSH" not in report
        assert all(each in report for each in ("result.api_token differs", "^tk_", "Ada", "--json shows it"))
