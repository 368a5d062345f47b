"""The gate's rules, on writes and situations that are made at random."""

import json
import random
from dataclasses import replace

import pytest

from bridge.approvals.gate import Clearance, Rules, Ruling, Situation
from bridge.approvals.writes import SOCKET, Write

URL = "https://shop.example/api"
GUARDED = Situation(guarded=True)


def writes_and_situations():
    pick = random.Random(1).choice
    for n in range(1000):
        carrier = pick(["request", "navigation", "beacon", "socket"])
        method = SOCKET if carrier == "socket" else pick(["POST", "PUT", "PATCH", "DELETE"])
        body = pick(
            [None, b"", b"title=%d" % n, b'{"n": %d}' % n, b"\xff\x00", b"[" * 5000, b"[]", b'{"query": "tea"}']
        )
        write = Write(method, f"{URL}/{pick('abc')}?try={n}", body, carrier=carrier)
        yield write, Situation(True, read_only=pick([False, True]), to_another_site=pick([False, True]))


def posted(message, url=URL):
    return Write("POST", url, json.dumps(message).encode())


def test_on_a_guarded_site_nothing_goes_without_a_yes_and_read_only_asks_nobody():
    for write, now in writes_and_situations():
        is_dropped = write.carrier == "beacon" and now.to_another_site
        assert Rules().rule(write, now) is (
            Ruling.DROP if is_dropped else Ruling.REFUSE if now.read_only else Ruling.HOLD
        )


def test_a_person_lets_out_even_what_was_refused_and_policy_only_what_is_neither_held_nor_refused():
    for write, now in writes_and_situations():
        rules, by_policy = Rules(), replace(now, clearance=Clearance.POLICY)
        assert rules.rule(write, by_policy) is Ruling.SEND
        assert rules.rule(write, replace(by_policy, held={write.address})) is not Ruling.SEND
        rules.refuse([replace(write, url=write.url + "0", body=b"another attempt")])
        assert rules.rule(write, by_policy) in (Ruling.REFUSE, Ruling.DROP)
        rules.ask_again()
        assert rules.rule(write, by_policy) is Rules().rule(write, now)
        for opened in ({"clearance": Clearance.PERSON}, {"follows_a_person": True}, {"guarded": False}):
            assert rules.rule(write, replace(now, **opened)) is Ruling.SEND
        rules.note_approved(write)
        assert rules.rule(write, by_policy) is Ruling.SEND


def test_a_declined_operation_needs_a_yes_of_its_own_and_others_at_its_address_do_not():
    rules, approved = Rules(), replace(GUARDED, clearance=Clearance.PERSON)
    wipe, pay, read = (posted({"query": each}) for each in ("mutation {wipe}", "mutation {pay}", "{notes}"))
    rules.note_answer([wipe], yes=False)
    rules.note_answer([pay], yes=True)
    assert [rules.rule(each, approved) for each in (wipe, pay, read)] == [Ruling.HOLD, Ruling.SEND, Ruling.SEND]
    rules.note_answer([wipe], yes=True)
    assert rules.rule(wipe, approved) is Ruling.SEND


def test_only_the_very_write_that_the_page_sent_before_the_first_change_is_its_own():
    for write, now in writes_and_situations():
        early, late = Rules(), Rules()
        early.note_unprompted(write)
        early.note_change()
        late.note_change()
        for _ in range(5):
            late.note_unprompted(write)
        assert (early.rule(write, now) is Ruling.SEND) == (write.body is not None)
        assert early.rule(replace(write, body=(write.body or b"") + b"x"), now) is not Ruling.SEND
        assert late.rule(write, now) is not Ruling.SEND


QUERY, MUTATION = "query Q {notes {id}}", "mutation M {void(id: 7)}"


@pytest.mark.parametrize(
    ("message", "reads"),
    [
        ({"query": "{notes {id}}"}, True),
        ({"query": '{notes(text: "mutation") {id}}', "variables": {}}, True),
        ([{"query": QUERY}, {"query": QUERY}], True),
        ({"query": QUERY + MUTATION, "operationName": "Q"}, True),
        ({"query": QUERY + MUTATION, "operationName": "M"}, False),
        ({"query": QUERY + MUTATION}, False),
        ({"query": "# query\n" + MUTATION}, False),
        ([{"query": QUERY}, {"query": MUTATION}], False),
        ({"query": QUERY, "title": "Saved search"}, False),
        ({"query": "DELETE FROM notes"}, False),
        ({"operationName": "Q", "extensions": {"persistedQuery": {}}}, False),
    ],
)
def test_graphql_goes_unasked_only_if_all_of_it_parses_as_queries(message, reads):
    assert Rules().rule(posted(message), GUARDED) is (Ruling.SEND if reads else Ruling.HOLD)


@pytest.mark.parametrize("frame", [b"2", b"3", b"ping", b'{"type":"ping"}', b'{"type":6}\x1e', b"\n", b"\xc0\x00"])
def test_a_keep_alive_goes_unasked_only_bare_and_on_a_socket(frame):
    assert Rules().rule(Write(SOCKET, "wss://shop.example/", frame, carrier="socket"), GUARDED) is Ruling.SEND
    assert Rules().rule(Write("POST", URL, frame), GUARDED) is Ruling.HOLD
    for more in (frame + b'["save"]', b'{"type":"ping","title":"Plan"}'):
        assert Rules().rule(Write(SOCKET, "wss://shop.example/", more, carrier="socket"), GUARDED) is Ruling.HOLD


def test_what_can_be_always_allowed_is_one_operation_and_never_a_socket():
    bodies = [{"query": MUTATION}, {"query": "mutation {pay}"}, {"query": "mutation {wipe}"}, {}]
    bodies += [{"jsonrpc": "2.0", "method": name} for name in ("list", "drop")]
    assert len({posted(each).endpoint for each in bodies}) == len(bodies)
    assert posted({"page": 1}, f"{URL}?a").endpoint == posted({"page": 2}, f"{URL}?b").endpoint
    assert Write(SOCKET, "wss://shop.example/", b"x", carrier="socket").endpoint is None
