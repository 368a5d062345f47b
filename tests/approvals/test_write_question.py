"""How a held write reads to a person, to the agent and in the audit log."""

import json
import random
from urllib.parse import urlencode

import pytest

from bridge.approvals import phrasing, readable, write_question
from bridge.approvals.questions import EXPIRED, NOBODY, Answer, Held, PageName, Question, Secret
from bridge.approvals.writes import SOCKET, Write

SHOP = "https://shop.example"
PAGE = PageName(f"{SHOP}/invoices", "Invoices")
ROW = ('in the row "May"',)
STEP = Question("approval", SHOP, "webmcp_act", "", page=PAGE, action="Click the button", subject="Save", context=ROW)


def post(body, kind="application/json", path="/api"):
    data = body if isinstance(body, bytes | None) else (body if isinstance(body, str) else json.dumps(body)).encode()
    return Write("POST", SHOP + path, data, kind)


def frame(text):
    return Write(SOCKET, "wss://shop.example/live?sid=1", text.encode(), carrier="socket")


def multipart(fields, file=""):
    parts = [f'Content-Disposition: form-data; name="{name}"\r\n\r\n{value}' for name, value in fields.items()]
    parts += [f'Content-Disposition: form-data; name="doc"; filename="{file}"\r\n\r\n12345'] if file else []
    return post("".join(f"--b\r\n{part}\r\n" for part in parts) + "--b--\r\n", "multipart/form-data; boundary=b")


def shown(*writes, typed=()):
    return list(write_question.about(Held(writes, PAGE, typed), None).fields)


def test_the_first_three_lines_have_the_step_its_row_the_request_and_what_was_typed():
    held = Held([post({"csrf": "f00d", "id": 7, "customer": "Orchard Ltd"})], PAGE, [("Customer", "Orchard Ltd")])
    assert phrasing.for_a_host(write_question.about(held, STEP)).splitlines() == [
        'Click the button "Save": let it send to shop.example?',
        'in the row "May", request POST /api, customer: "Orchard Ltd", id: 7',
        "csrf: (secret)",
        "",
        'the agent entered "Orchard Ltd" in "Customer"',
        "",
        'The page is https://shop.example/invoices ("Invoices")',
    ]


@pytest.mark.parametrize(
    ("write", "lines"),
    [
        (post({"a": [{"b": "é\n"}], "paid": False}), ['a.1.b: "é↵"', "paid: no"]),
        (post("a=1+2&b=%C3%A9", "application/x-www-form-urlencoded"), ['a: "1 2"', 'b: "é"']),
        (post("", path="/api?id=7"), ['id: "7"']),
        (post("", path="/api?1767083812345"), ['query: "1767083812345"']),
        (post({"at": "20261230083647714", "n": "4111111111111111"}), ['at: "20261230083647714"', "n: (secret)"]),
        (
            post(b'\x06\x00\xff{"run": "6*7"}{"token": "abc"}{"cut'),
            ['run: "6*7"', "token: (secret)", "with 38 bytes in all, of which some are not text"],
        ),
        (post({"data": '{"n": 1}'}), ["data.n: 1"]),
        (post({"iban": "DE89370400440532013000", "key": "PROJ-1"}), ['key: "PROJ-1"', "iban: (secret)"]),
        (multipart({"größe": "süß"}, "März.pdf"), ['größe: "süß"', 'doc: the file "März.pdf" (5 bytes)']),
        (
            post({"query": "mutation A($n: Int) {pay(sum: $n, to: BANK) {id}}", "variables": {"n": 5}}),
            ['action: "pay"', "with.sum: 5", 'with.to: "BANK"'],
        ),
        (post("mutation {...F} fragment F on Root {wipe {n}}", "application/graphql"), ['action: "wipe"']),
        (frame('42["say",{"text":"hi"}]'), ['1: "say"', '2.text: "hi"']),
        (frame("move e4"), ['content: "move e4"']),
        (post(b"\x08\x96\xff"), ["with 3 bytes that are not text"]),
        (post(b"x" * 3_000_000), ["with 3,000,000 bytes, too many to show"]),
        (post(None), ["with content that the browser does not show, such as a file"]),
    ],
)
def test_a_body_is_shown_as_values(write, lines):
    assert shown(write)[1:] == lines


def test_in_a_whole_document_the_typed_value_comes_first_and_the_rest_is_counted():
    lines = shown(post([{"n": n} for n in range(500)] + [{"title": "Plan"}]), typed=[("Title", "Plan")])
    assert lines[1] == '501.title: "Plan"' and lines[-1] == "and 401 more values that are not shown"


def test_a_state_that_is_saved_again_shows_only_what_differs():
    state = {f"pane{n}": n for n in range(20)}
    assert shown(post(state), post(state | {"pane3": 9}))[21:] == [
        "request POST /api",
        "pane3: 9",
        "and 19 values as in the request before it to that address",
    ]


def test_an_account_that_the_agent_typed_is_shown_to_the_person_and_kept_from_the_log():
    held = Held([post({"iban": "DE89370400440532013000"})], PAGE, [("Payee", "DE89370400440532013000")])
    assert "DE8937" in write_question.about(held, STEP).fields[-1]
    assert "DE8937" not in str(write_question.recorded(held.writes[0], write_question.known_of(held)))


def test_writes_that_are_held_together_share_a_question_that_names_each():
    other = Write("DELETE", "https://ada:pw@files.example/7")
    question = write_question.about(Held([post({"a": 1}), other], PAGE), None)
    assert phrasing.headline(question) == "Between the agent's steps: let the page send to shop.example and 1 more?"
    assert question.fields == ("request POST /api", "a: 1", "request DELETE https://files.example/7")
    assert question.offers == "always"


def test_always_is_not_offered_with_a_socket_message():
    assert not write_question.about(Held([post({}), frame("x")], PAGE), STEP).offers


def test_a_forms_question_has_what_its_filling_set_off_without_its_password():
    form = Question("form", SHOP, "join", "", fields=("p: (secret)",), secret_names=frozenset({"p"}))
    fields = write_question.with_held(form, Held([post({"p": "hunter2", "n": 1})], PAGE)).fields
    assert fields == ("p: (secret)", "filling it in also sends POST /api", "n: 1", "p: (secret)")


CARRIERS = [
    lambda name, secret: post({"user": {name: secret}}),
    lambda name, secret: post({name: [secret, secret]}),
    lambda name, secret: post([{"name": name, "value": secret}]),
    lambda name, secret: post({"fields": [[name, secret]]}),
    lambda name, secret: post({"data": json.dumps({name: secret})}),
    lambda name, secret: post(json.dumps({name: secret, "cut": "off"})[:-3]),
    lambda name, secret: post(urlencode({"a": "b", name: secret}), "application/x-www-form-urlencoded"),
    lambda name, secret: post("", path="/api?" + urlencode({name: secret})),
    lambda name, secret: post(f"<a><{name}>{secret}</{name}></a>", "text/xml"),
    lambda name, secret: multipart({name: secret}),
    lambda name, secret: post({"query": f"mutation {{set({name}: {json.dumps(secret)})}}"}),
    lambda name, secret: post({"query": f"mutation($x: S) {{set({name}: $x)}}", "variables": {"x": secret}}),
    lambda name, secret: frame("42" + json.dumps(["auth", {name: secret}])),
    lambda name, secret: frame(f"CONNECT\nlogin:ada\n{name}:{secret}\n\n\0"),
]


@pytest.mark.parametrize("seed", range(3))
def test_no_secret_is_shown_told_or_recorded_whatever_carries_it(seed):
    chance = random.Random(seed)
    for carrier in CARRIERS * 10:
        secret = "".join(chance.choices("ghijkmn", k=8)) + chance.choice(["", " zz", "&zz", "!"])
        name = chance.choice(["password", "newPassword", "senha", "Kennwort", "api_key", "_csrf", "access_token", "v"])
        held = Held([carrier(name, secret)], PAGE, [("Card", Secret(secret))] if name == "v" else [])
        question = write_question.about(held, STEP)
        row = write_question.recorded(held.writes[0], write_question.known_of(held))
        everything = f"{phrasing.in_full(question)} {row} {write_question.refusal(held.writes, NOBODY)} {held.typed}"
        assert secret[:8] not in everything, held.writes[0].body


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_body_still_makes_a_question_of_three_lines_and_a_row(seed):
    chance = random.Random(seed)
    for carrier in CARRIERS * 20:
        write = carrier("note", "text")
        body = bytearray(write.body)
        for _ in range(chance.randrange(4)):
            at = chance.randrange(len(body) + 1)
            body[at : at + chance.randrange(3)] = chance.choice([b'"', b"\n", b"\xff", b"[" * 2000, b"\\ud800", b";"])
        held = Held([Write(write.method, write.url, bytes(body), write.content_type, write.carrier)], PAGE)
        message = phrasing.for_a_host(write_question.about(held, STEP))
        assert message.replace("\n", "").isprintable()
        assert all(readable.columns(line) <= 74 for line in message.splitlines()[:3])
        row = write_question.recorded(held.writes[0], write_question.known_of(held))
        assert json.dumps(row, ensure_ascii=False).encode()


def test_the_audit_row_has_what_was_sent():
    held = Held([post({"sum": 5, "pin": "1234"}, path="/pay?to=shop")], PAGE)
    assert write_question.recorded(held.writes[0], write_question.known_of(held)) == {
        "method": "POST",
        "url": f"{SHOP}/pay",
        "sent": {"sum": 5, "pin": "[redacted]", "to": "shop"},
    }


@pytest.mark.parametrize(
    ("answer", "sign"),
    [
        (Answer(False, "host"), f"the person declined POST {SHOP}/api. Do not try again"),
        (EXPIRED, "in time"),
        (NOBODY, f"--console, or allow that request with --allow-write 'POST {SHOP}/api'."),
        (None, "--read-only"),
    ],
)
def test_the_agent_is_told_why_and_the_way_on(answer, sign):
    said = write_question.refusal([post({})], answer)
    assert said.startswith("Not sent: ") and sign in said
    assert ("declined" in said) == (answer == Answer(False, "host"))
    assert "--allow-write" not in write_question.refusal([frame("x")], answer)
