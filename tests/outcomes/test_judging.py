"""From facts to an outcome: examples, then seeded random facts. JUDGING_SEED asks for others."""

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
    PageChanges,
    PageView,
    Refused,
    Reply,
    Unreachable,
)
from bridge.outcomes.wording import why_no_tools

SEED = int(os.environ.get("JUDGING_SEED", 1))
SITE = "https://shop.example"
DONE, NO = Answered("done"), Refused("the person declined.", "declined", "Not run")
SENT, SEARCH = Submission(), Submission(searches=True)
NOTHING = "Nothing was sent to the site."
REJECTED = Reply("Nicht berechtigt", is_certain=True)
THANKS, SIGN_IN = PageView(f"{SITE}/thanks", status=200), PageView(f"{SITE}/login", status=200, asks_password=True)


def request(method, status, path="/book", **more):
    return Exchange(method, SITE + path, **{"ended": True, "status": status} | more)


def post(status, path="/book", **more):
    return request("POST", status, path, **more)


def get(status, path="/seats", **more):
    return request("GET", status, path, **more)


def script(*requests, landing=None, dialogs=(), downloads=(), **more):
    effects = Effects(list(requests), landing, dialogs=list(dialogs), downloads=list(downloads))
    return Facts(effects=effects, **more)


def form(*requests, **more):
    return script(*requests, **{"form": SENT, "owes_answer": False} | more)


def act(*requests, **more):
    return script(*requests, gesture="Clicked Save.", owes_answer=False, **more)


def message(**more):
    return Exchange("WebSocket", "wss://shop.example/live", ended=True, **more)


def page(form="kept", **more):
    return PageChanges(form=form, **more)


def result_of(facts):
    return render(judge(facts), facts.effects, SITE, facts.shown)


ARRIVED = {"landing": THANKS, "navigation": "own", "loss": "navigated"}
CAME_BACK = page("cleared", came_back=True, has_new_text=True)
EXAMPLES = {
    "ok": {
        "an answer": script(answer=DONE),
        "an answer beside failed analytics": script(post(500, "/collect", central=False), answer=DONE),
        "an answer after a retry that went through": script(post(503), post(200), answer=DONE),
        "an answer to a lookup that found nothing": script(get(404), answer=DONE),
        "an answer from a tool that has read its reply's errors": script(post(200, reply=REJECTED), answer=DONE),
        "a tool that navigates as its answer": script(**ARRIVED),
        "a form whose write went through": form(post(200), changes=page()),
        "a form whose write went through beside a failed read": form(post(200), get(500)),
        "a form that went through at the second try": form(post(429, content=1), post(201, content=1)),
        "a form that the page cleared": form(changes=page("cleared")),
        "a form that the page removed": form(changes=page("gone")),
        "a form whose values show elsewhere": form(changes=page(shows_values=True)),
        "a socket's form that the page took": form(message(), changes=page("cleared")),
        "a save that closes its form beside an error": form(
            post(200), changes=page("gone", has_alert=True, has_error=True)
        ),
        "a save that leads to a page with a warning": form(post(200), changes=page("gone", has_alert=True), **ARRIVED),
        "a save that keeps its form and says so in plain text": form(post(200), changes=page(has_new_text=True)),
        "a form that comes back after a redirect": form(
            post(200, navigates=True, landed=THANKS.url), changes=CAME_BACK, **ARRIVED
        ),
        "a form that comes back after a script has moved on": form(
            post(200, navigates=True), get(200, navigates=True), changes=CAME_BACK, **ARRIVED
        ),
        "a search beside a failed read of something else": form(get(200), get(404, "/ads"), form=SEARCH),
        "a search that warns of no results": form(get(200), form=SEARCH, changes=page(has_alert=True)),
        "a search that filters the page's own rows": form(form=SEARCH, changes=page(has_other_text=True)),
        "a write that goes on with a way to elsewhere": form(post(200, landed=f"{SITE}/step2?next=/orders")),
        "a write that leads to a page with the sign-in box of every page": form(
            post(200, landed=THANKS.url, reply=Reply(asks_to_sign_in=True)), asked_password=True
        ),
        "a form that brought a download": form(downloads=[Download("a.csv", "/a.csv")]),
        "an act that did nothing": act(),
        "typing a name that the page looks up and finds free": act(get(404), typed=True),
        "an act that sent a socket message": act(message()),
        "an act that opens settings with a password field": act(shown=replace(THANKS, asks_password=True)),
    },
    "error": {
        "a tool that threw": script(answer=Failed("Sold out")),
        "an answer although the write was refused": script(post(422), answer=DONE),
        "an answer although the only read was unauthorised": script(get(401), answer=DONE),
        "an answer although the gate kept its write in": script(answer=DONE, refused_writes=[post(0)]),
        "a form that was refused": form(post(422), changes=page("cleared")),
        "a form that was refused for good, with a toast's timer": form(post(422), postponed=True),
        "a form with errors inside a 200": form(post(200, reply=REJECTED)),
        "a click on something that the site does not have": act(get(404)),
        "typing that the site refuses to save": act(post(404), typed=True),
        "an act with errors inside a 200": act(post(200, reply=REJECTED)),
        "a form with a field marked invalid": form(post(200), changes=page(invalid=("date: past",))),
        "a socket message that could not leave": form(message(failure="it had closed"), changes=page("cleared")),
        "a handler that threw before it did anything": form(errors=["TypeError"]),
        "a submission that was blocked": form(form=replace(SENT, blocked=True), changes=page("cleared")),
    },
    "unknown": {
        "an answer although the write met a server error": script(post(500), answer=DONE),
        "an answer although the write has no reply": script(post(0, ended=False), answer=DONE),
        "an answer although the write led to sign-in": script(post(200, landed=SIGN_IN.url), answer=DONE),
        "an answer beside an uncaught exception": script(answer=DONE, errors=["TypeError"]),
        "a refusal that the page may yet try again": form(post(429), postponed=True),
        "one write that went through and one that was refused": form(post(200), post(422, "/pay")),
        "a refused mutation and another to the same address": form(post(400, content=1), post(200, content=2)),
        "errors inside a 200 beside another write": form(post(200, "/draft"), post(200, reply=REJECTED)),
        "errors beside data": form(post(200, reply=Reply("No avatar"))),
        "an invalid field after two writes": form(post(200), post(200, "/pay"), changes=page(invalid=("a",))),
        "a form that was only checked": form(get(200, "/check"), changes=page(has_other_text=True)),
        "a form that its script refused in plain text": form(changes=page(has_new_text=True, has_other_text=True)),
        "a form whose values show in an alert": form(changes=page(shows_values=True, has_alert=True)),
        "a form whose values show in a dialog": form(changes=page(shows_values=True, is_unfinished=True)),
        "a socket's form that the page did not take": form(message(), changes=page()),
        "a form that holds its values beside a new alert": form(post(200), changes=page(has_alert=True)),
        "a form that holds its values after alert()": form(
            post(200), changes=page(), dialogs=[DialogSeen("alert", "Vergeben", "accepted")]
        ),
        "a form that comes back with new text": form(post(200, navigates=True), changes=CAME_BACK, **ARRIVED),
        "a form that leads to a page with an error message": form(
            post(200, landed=THANKS.url), changes=page("gone", has_error=True), **ARRIVED
        ),
        "a typed value that the field did not keep": act(changes=PageChanges(field_holds="")),
        "a write that led to a password field at any address": form(
            post(200, landed=f"{SITE}/kirjaudu", reply=Reply(asks_to_sign_in=True))
        ),
        "a write that led to /auth": form(post(200, landed=f"{SITE}/auth?next=/x")),
        "a write that is to be come back to": form(post(200, landed=f"{SITE}/anmelden?ReturnUrl=%2Fbook")),
        "a password field where none was": form(post(200), shown=replace(THANKS, asks_password=True)),
        "a form that did nothing": form(changes=page()),
        "a form that the page took though another site refused it": form(
            post(422, central=False), changes=page("cleared")
        ),
        "a form that sent only analytics": form(post(200, "/collect", central=False), changes=page()),
        "a form whose connection broke": form(post(0, failure="net::ERR_CONNECTION_RESET")),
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
        "a no that came after an act's first write": act(post(200), refusal=NO),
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


def test_what_the_page_newly_said_comes_first():
    result = result_of(act(changes=PageChanges(("Wähle einen Ordner",), ("name: zu kurz",))))
    assert result.text.splitlines()[:2] == ['The page said: "Wähle einen Ordner"', "Field error: name: zu kurz"]


def test_the_errors_inside_a_reply_are_quoted():
    assert '"Nicht berechtigt"' in result_of(form(post(200, reply=REJECTED))).text


@pytest.mark.parametrize("call", [act, form])
def test_a_call_that_sent_nothing_says_so_and_no_other_does(call):
    taken = page("cleared")
    assert NOTHING in result_of(call(changes=taken)).text
    assert "a later result" in result_of(call(changes=taken, postponed=True)).text
    for sent in (get(200), post(200), message(), post(200, central=False)):
        assert NOTHING not in result_of(call(sent, changes=taken)).text


def test_a_page_that_is_still_loading_is_not_said_to_have_no_tools():
    assert "still loading" in why_no_tools(replace(THANKS, loading=True))


def test_a_frame_is_not_called_the_page():
    said = result_of(form(shown=PageView("about:srcdoc", framed=True))).text
    assert "frame is now about:srcdoc" in said and "page is now" not in said


def test_a_no_after_a_lookup_is_not_submitted_rather_than_not_run():
    assert result_of(form(refusal=NO)).text.startswith("Not run")
    assert result_of(form(get(200), refusal=NO)).text.startswith("Not submitted")


def test_an_overruled_answer_is_kept_and_followed_by_what_was_sent():
    result = result_of(script(post(422, "/book?token=hunter2"), answer=DONE))
    assert result.content[0]["text"] == "done" and "POST /book -> 422" in result.text and "hunter2" not in result.text


SIGNS = ["has_new_text", "has_other_text", "has_alert", "has_error", "came_back", "shows_values", "is_unfinished"]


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
    ]
    places = [*pages, Away(""), Away("https://id.example", True), Unreachable(THANKS.url, "refused")]
    submission = dice.choice([None, Submission(searches=dice.random() < 0.3)])
    return Facts(
        gesture="" if submission else rarely("Clicked.", otherwise=""),
        answer=dice.choice([None, None, None, DONE, DONE, Failed("Sold out")]),
        owes_answer=not submission or dice.random() < 0.2,
        refusal=rarely(NO, Refused("denied.", "denied", "Not sent")),
        loss=rarely(*get_args(Loss)),
        form=submission and replace(submission, blocked=bool(rarely(True))),
        navigation=dice.choice([None, None, None, "own", "reload", "other"]),
        errors=some("TypeError"),
        changes=PageChanges(
            invalid=tuple(some("a: b")),
            form=dice.choice(["kept", "kept", "cleared", "gone"]) if submission else "none",
            **{name: bool(rarely(True)) for name in SIGNS},
        ),
        postponed=bool(rarely(True)),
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
            facts.gesture,
            facts.changes.form in ("cleared", "gone") or facts.changes.shows_values,
            facts.form and facts.form.searches and (facts.changes.has_other_text or effects.route),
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
    "an invalid field": lambda facts: not facts.answer and facts.changes.invalid,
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
        assert not (facts.effects.requests and result.text.startswith(("Not run", "Not sent"))), facts
        assert not (writes(facts) and NOTHING in result.text), facts
        assert not (writes(facts) and result.text.startswith("Not submitted")), facts
        assert not (writes(facts) and result.status in ("declined", "denied")), facts


def test_analytics_never_count_for_a_success_nor_against_one_that_has_more_evidence_than_a_changed_page(judged):
    for facts, result in judged:
        central = [each for each in facts.effects.requests if each.central]
        without = replace(facts, effects=replace(facts.effects, requests=central))
        plain = result_of(without)
        assert plain.is_error == result.is_error or "The page's own script" in plain.text, facts


def test_a_form_that_is_refused_beside_a_report_to_the_sites_analytics_is_no_success():
    refused = page(has_new_text=True, said=("Zu kurz",))
    assert result_of(form(post(204, "/t", carries=False), changes=refused)).status == "unknown"
    assert result_of(form(post(204, "/t", carries=False), post(201), changes=refused)).status == "ok"
    assert result_of(form(post(201, carries=False), changes=page("cleared", has_new_text=True))).status == "ok"
