"""From facts to an outcome: examples, then seeded random facts. VERDICT_SEED asks for others."""

import os
import random
from dataclasses import replace
from typing import get_args

import pytest

from bridge.outcomes.facts import Facts, Submission
from bridge.outcomes.judging import judge
from bridge.outcomes.results import render
from bridge.outcomes.types import (
    Answered,
    Away,
    DialogSeen,
    Download,
    Effects,
    Exchange,
    Failed,
    Loss,
    PageView,
    Refused,
    Unreachable,
)
from bridge.outcomes.wording import why_no_tools

SEED = int(os.environ.get("VERDICT_SEED", 1))
SITE = "https://shop.example"
DONE, NO = Answered("done"), Refused("Not run: the person declined.", "declined")
SENT = Submission(posts=True, submitted=True)
THANKS, SIGN_IN = PageView(f"{SITE}/thanks", status=200), PageView(f"{SITE}/login", status=200, asks_password=True)


def request(method, status, path="/book", **more):
    return Exchange(method, SITE + path, **{"ended": True, "status": status} | more)


def post(status, path="/book", **more):
    return request("POST", status, path, **more)


def get(status, path="/seats", **more):
    return request("GET", status, path, **more)


def script(*requests, landing=None, dialogs=(), downloads=(), **more):
    effects = Effects(list(requests), landing, dialogs=list(dialogs), downloads=list(downloads))
    return Facts(**{"tool": "book", "effects": effects} | more)


def form(*requests, **more):
    return script(*requests, **{"form": SENT, "owes_answer": False} | more)


def result_of(facts):
    return render(judge(facts), facts.effects, SITE, facts.shown)


EXAMPLES = {
    "ok": {
        "an answer": script(answer=DONE),
        "an answer beside failed analytics": script(post(500, "/collect", central=False), answer=DONE),
        "an answer after a retry that went through": script(post(503), post(200), answer=DONE),
        "an answer after a refused PUT and a good POST": script(request("PUT", 405), post(201), answer=DONE),
        "an answer to a lookup that found nothing": script(get(404), answer=DONE),
        "signing out onto the sign-in page": form(post(200, "/logout", landed=SIGN_IN.url), tool="leave"),
        "a tool that navigates as its answer": script(landing=THANKS, navigation="own", loss="navigated"),
        "a form whose write went through": form(post(200)),
        "a form whose write went through beside a failed read": form(post(200), get(500)),
        "a form that changed the page": form(changed=True),
        "a search beside a failed read of something else": form(
            get(200, "/search", carries=True), get(404, "/ads"), changed=True
        ),
        "an update of what could not be created": form(post(409), request("PUT", 200, "/book/7", carries=True)),
        "the same write to an older address": form(post(404, "/v2/book", content=1), post(200, content=1)),
        "a calendar's new event": form(post(201, "/api/events", carries=True)),
        "a save under a banner that was there before": form(
            post(200), form=replace(SENT, errors=("Old",)), shown=replace(THANKS, warnings=("Old",))
        ),
        "a search that warns of no results": form(get(200), form=Submission(), shown=replace(THANKS, warnings=("0",))),
        "a write that goes on with a way to elsewhere": form(post(200, landed=f"{SITE}/step2?next=/orders")),
        "a form that brought a download": form(downloads=[Download("a.csv", "/a.csv")]),
        "a form under an error that was there before": form(
            post(200), form=replace(SENT, errors=("Old",)), shown=replace(THANKS, errors=("Old",))
        ),
    },
    "error": {
        "a tool that threw": script(answer=Failed("Sold out")),
        "an answer although the write was refused": script(post(422), answer=DONE),
        "an answer although the only read was unauthorised": script(get(401), answer=DONE),
        "a form that was refused": form(post(422), changed=True),
        "a form with a field marked invalid": form(post(200), shown=replace(THANKS, invalid=("date: past",))),
        "a form under a new error": form(changed=True, shown=replace(THANKS, errors=("Sold out",))),
        "a handler that threw before it did anything": form(errors=["TypeError"]),
        "a submission that was blocked": form(form=replace(SENT, blocked=True), changed=True),
    },
    "unknown": {
        "an answer although the write met a server error": script(post(500), answer=DONE),
        "an answer although the write has no reply": script(post(0, ended=False), answer=DONE),
        "an answer although the write led to sign-in": script(post(200, landed=SIGN_IN.url), answer=DONE),
        "an answer beside an uncaught exception": script(answer=DONE, errors=["TypeError"]),
        "a refused write that is kept as a draft": form(post(422, content=1), post(200, "/drafts", content=1)),
        "a refused write that is logged with its values": form(post(404), post(200, "/api/log", carries=True)),
        "a refused write that is taken back": form(request("PUT", 422), request("DELETE", 200)),
        "a form that sent only the site's own tracking": form(post(200, "/api/events"), changed=True),
        "a form that was only checked": form(get(200, "/check", carries=True), changed=True),
        "a write that led to /auth": form(post(200, landed=f"{SITE}/auth?next=/x")),
        "a write that is to be come back to": form(post(200, landed=f"{SITE}/anmelden?ReturnUrl=%2Fbook")),
        "a save under a new warning": form(post(200), shown=replace(THANKS, warnings=("Taken",))),
        "a form that did nothing": form(),
        "a form that changed the page though another site refused it": form(post(422, central=False), changed=True),
        "a refused mutation and a good query to one endpoint": form(post(400, content=1), post(200, content=2)),
        "an answer after a refused write and an error report": script(post(422), post(200, "/log"), answer=DONE),
        "a form that sent only analytics": form(post(200, "/collect", central=False)),
        "a form that only looked something up": form(get(200)),
        "a form that still looks busy": form(changed=True, unfinished=True),
        "a form whose connection broke": form(post(0, failure="net::ERR_CONNECTION_RESET")),
        "one write that went through and one that was refused": form(post(200), post(422, "/pay")),
        "a 404 after a redirect, which may be the next page's": form(post(404, landed=THANKS.url)),
        "a handler that threw after its write": form(post(200), errors=["TypeError"]),
        "a submission that was blocked after a write": form(post(200), form=replace(SENT, blocked=True)),
        "a form that led to a sign-in page": form(landing=SIGN_IN, navigation="own", loss="navigated"),
        "a form that led to another site's sign-in": form(landing=Away("https://id.example", True), navigation="own"),
        "a download that broke off": form(downloads=[Download("a.csv", problem="cancelled")]),
        "a page that reloaded instead of answering": script(landing=THANKS, navigation="reload", loss="reloaded"),
        "a navigation that was not the call's": form(landing=THANKS, navigation="other", loss="navigated"),
        "a crash after a write": form(post(200), loss="crashed"),
        "a no that came after a write": form(post(200), refusal=NO),
    },
    "declined": {
        "a no": form(refusal=NO),
        "a no to the page's own question": form(dialogs=[DialogSeen("confirm", "Sure?", "dismissed")]),
    },
}


@pytest.mark.parametrize(
    ("facts", "status"),
    [pytest.param(facts, status, id=name) for status, group in EXAMPLES.items() for name, facts in group.items()],
)
def test_the_outcome_follows_from_the_facts(facts, status):
    result = result_of(facts)
    assert result.status == status, result.text
    assert ("may have happened" in result.text) == (status == "unknown")


SIGNING = ["logout", "signOut", "log_out_user", "sign_in_with_email", "open_login_page", "register", "reset_password"]
NOT_SIGNING = ["assign_invoice", "update_catalog_info", "register_for_event", "save_blog_outline", "sign_off_timesheet"]


@pytest.mark.parametrize("name", SIGNING + NOT_SIGNING)
def test_only_a_tool_that_is_about_signing_in_or_out_may_end_on_a_sign_in_page(name):
    result = result_of(script(post(200, landed=SIGN_IN.url), answer=DONE, tool=name))
    assert result.status == ("ok" if name in SIGNING else "unknown")


@pytest.mark.parametrize(
    ("path", "status"),
    [("/Account/LogOff", "ok"), ("/logout.php", "ok"), ("/catalog-offers", "unknown"), ("/7/sign-off", "unknown")],
)
def test_only_a_request_that_signs_out_may_end_on_a_sign_in_page(path, status):
    assert result_of(form(post(200, path, landed=SIGN_IN.url))).status == status


def test_a_page_that_is_still_loading_is_not_said_to_have_no_tools():
    assert "still loading" in why_no_tools(replace(THANKS, loading=True))


def test_a_frame_is_not_called_the_page():
    said = result_of(form(changed=True, shown=PageView("about:srcdoc", framed=True))).text
    assert "frame is now about:srcdoc" in said and "page is now" not in said


def test_a_no_after_a_lookup_is_not_submitted_rather_than_not_run():
    assert result_of(form(refusal=NO)).text.startswith("Not run")
    assert result_of(form(get(200), refusal=NO)).text.startswith("Not submitted")


def test_an_overruled_answer_is_kept_and_followed_by_what_was_sent():
    result = result_of(script(post(422, "/book?token=hunter2"), answer=DONE))
    assert result.content[0]["text"] == "done" and "POST /book -> 422" in result.text and "hunter2" not in result.text


def random_facts(dice):
    """Most are absent most of the time, so that a single fault is often all that stands in the way of `ok`."""

    def rarely(*options, otherwise=None):
        return dice.choice(options) if dice.random() < 0.15 else otherwise

    def some(*options):
        return [dice.choice(options) for _ in range(rarely(1, 2, otherwise=0))]

    def exchange():
        ending = dice.choice([{}, {}, {}, {"ended": False, "status": 0}, {"failure": "net::ERR_FAILED", "status": 0}])
        return Exchange(
            dice.choice(["GET", "POST", "POST", "DELETE"]),
            SITE + dice.choice(["/book", "/seats", "/pay?n=1"]),
            central=dice.random() < 0.8,
            navigates=dice.random() < 0.2,
            landed=rarely(THANKS.url, SIGN_IN.url, otherwise=""),
            **{"ended": True, "status": dice.choice([200, 200, 200, 204, 401, 404, 422, 500])} | ending,
        )

    pages = [
        THANKS,
        SIGN_IN,
        replace(THANKS, status=500),
        replace(THANKS, invalid=("a",)),
        replace(THANKS, errors=("b",)),
    ]
    places = [*pages, Away(""), Away("https://id.example", True), Unreachable(THANKS.url, "refused")]
    submission = dice.choice([None, Submission(posts=dice.random() < 0.5, submitted=dice.random() < 0.5)])
    return Facts(
        tool="book",
        answer=dice.choice([None, None, None, DONE, DONE, Failed("Sold out")]),
        owes_answer=not submission or dice.random() < 0.2,
        refusal=rarely(NO, Refused("Not run: denied.", "denied")),
        loss=rarely(*get_args(Loss)),
        form=submission and replace(submission, blocked=bool(rarely(True))),
        navigation=dice.choice([None, None, None, "own", "reload", "other"]),
        errors=some("TypeError"),
        changed=dice.random() < 0.3,
        unfinished=bool(rarely(True)),
        asked_password=bool(rarely(True)),
        shown=rarely(*pages),
        effects=Effects(
            requests=[exchange() for _ in range(dice.randrange(4))],
            landing=dice.choice([None, dice.choice(places)]),
            route=rarely(THANKS.url, SIGN_IN.url, otherwise=""),
            frames=some(*places),
            tabs=some(*places),
            dialogs=some(*(DialogSeen("confirm", "Sure?", fate) for fate in ("accepted", "dismissed", "nobody"))),
            downloads=some(Download("a.csv", "/a.csv"), Download("a.csv", problem="cancelled")),
        ),
    )


@pytest.fixture(scope="module")
def judged():
    dice = random.Random(SEED)
    return [(facts, result_of(facts)) for facts in (random_facts(dice) for _ in range(10_000))]


def test_any_facts_have_an_outcome_with_something_to_read(judged):
    assert {result.status for _, result in judged} == {"ok", "error", "unknown", "declined", "denied"}
    assert all(result.content[0]["text"] for _, result in judged)


def test_nothing_is_ok_without_evidence(judged):
    for facts, result in judged:
        effects = facts.effects
        evidence = (
            facts.answer == DONE,
            facts.navigation in ("own", "reload") or effects.tabs or effects.downloads,
            any(each.central and each.ended and 200 <= each.status < 400 for each in effects.requests),
            facts.changed,
        )
        assert result.is_error or any(evidence), facts


def writes(facts):
    return [each for each in facts.effects.requests if each.central and each.method != "GET"]


def own_landing(facts):
    return facts.effects.landing if facts.navigation != "other" else None


FAULTS = {
    "a refusal": lambda facts: facts.refusal,
    "a tool that threw": lambda facts: isinstance(facts.answer, Failed),
    "an uncaught exception": lambda facts: facts.errors,
    "a blocked submission": lambda facts: facts.form and facts.form.blocked,
    "a last write that failed": lambda facts: any(not 200 <= each.status < 400 for each in writes(facts)[-1:]),
    "a write that led to sign-in": lambda facts: any(each.landed == SIGN_IN.url for each in writes(facts)),
    "a sign-in page": lambda facts: own_landing(facts) == SIGN_IN or facts.effects.route == SIGN_IN.url,
    "an error page": lambda facts: getattr(own_landing(facts), "status", 0) >= 400,
    "a page that did not load": lambda facts: isinstance(own_landing(facts), Unreachable),
    "an invalid field": lambda facts: facts.form and not facts.answer and facts.shown and facts.shown.invalid,
    "a loss before the answer": lambda facts: not facts.answer and facts.loss not in (None, "navigated", "reloaded"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_nothing_is_ok_with_a_fault(judged, fault):
    faulty = [(facts, result) for facts, result in judged if FAULTS[fault](facts)]
    assert len(faulty) > 20
    for facts, result in faulty:
        assert result.is_error, facts


def test_nothing_is_not_run_once_a_request_has_left(judged):
    for facts, result in judged:
        assert not (facts.effects.requests and result.text.startswith("Not run")), facts
        assert not (writes(facts) and result.text.startswith("Not submitted")), facts
        assert not (writes(facts) and result.status in ("declined", "denied")), facts


def test_analytics_never_count_for_a_success_nor_against_one_that_has_more_evidence_than_a_changed_page(judged):
    for facts, result in judged:
        central = [each for each in facts.effects.requests if each.central]
        without = replace(facts, effects=replace(facts.effects, requests=central))
        plain = result_of(without)
        assert plain.is_error == result.is_error or "changed the page, with no answer" in plain.text, facts
