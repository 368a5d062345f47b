"""How a question reads in a host that shows three lines of it."""

import random
import re
from dataclasses import replace

import pytest

from bridge.approvals import phrasing, readable
from bridge.approvals.questions import PageName, Question
from bridge.catalog.tools import PageTool

TOOL = PageTool("pay", "Pays\nsomeone", "https://bank.example")
PAGE = PageName("https://bank.example/pay", "Payments")
HOSTILE = ['"', "«", "»", "\n", "\r", "\u2028", "\x1b[2J", "\u202e", "\uf00c", " " * 90, "字", "x", ", ", "FORGED"]


def outside_quotes(text):
    return re.sub(r'"[^"\n]*"|«[^»\n]*»', "", text)


def test_the_tool_the_page_and_short_values_are_in_the_first_three_lines():
    given = {"to": "shop", "sum": 731, "when": {"now": True}, "tags": ["rent"], "note": None}
    assert phrasing.for_a_host(phrasing.approval(TOOL, given, [("fee", "2")], PAGE)).splitlines() == [
        'Run "pay" on https://bank.example/pay ("Payments")?',
        'to: "shop", sum: 731, when.now: yes, tags.1: "rent", note: nothing',
        'fee: "2"',
        "",
        'The page describes it as "Pays someone"',
    ]


def test_an_ordinary_form_is_shown_by_its_labels_and_not_described_twice():
    form = PageTool(
        "form_add_entry", 'Fills in and submits the form under "Add entry".', TOOL.origin, kind="manual_form"
    )
    values = [("(button)", "\uf00c Save", "button"), ("", "23.50", "field", "Amount"), ("pw", "•••", "secret", "")]
    assert phrasing.for_a_host(phrasing.submission(replace(form, source="form"), values, PAGE)).splitlines() == [
        'Submit the form "add entry" on https://bank.example/pay ("Payments")?',
        'with the button "Save", Amount: "23.50", pw: (secret)',
    ]


@pytest.mark.parametrize("seed", range(5))
def test_each_value_is_in_sight_or_counted_and_further_down(seed):
    chance = random.Random(seed)
    for _ in range(200):
        given = {
            f"f{n}": "".join(chance.choices("ab \n,字", k=chance.choice([1, 5, 30, 200])))
            for n in range(chance.randrange(12))
        }
        question = replace(phrasing.approval(TOOL, given, [], PAGE), also_in=chance.choice(["", "the console"]))
        lines = phrasing.for_a_host(question).splitlines()
        in_sight = "\n".join(lines[:3])
        assert all(readable.columns(line) <= 74 for line in lines[:3])
        hidden = [field for field in question.fields if field not in in_sight]
        counted = re.search(r"\[(\d+) more", in_sight)
        assert (int(counted[1]) if counted else 0) == len(hidden)
        assert all(field in lines[3:] for field in hidden) and len(question.fields) == len(given)


@pytest.mark.parametrize("seed", range(5))
def test_no_text_of_the_pages_gets_out_of_its_quotes_or_pushes_the_host_out_of_sight(seed):
    chance = random.Random(seed)

    def forged():
        return "".join(chance.choices(HOSTILE, k=chance.randrange(12))) + " FORGED WORDS"

    for _ in range(200):
        tool = replace(TOOL, title=forged(), description=forged())
        held = [(forged(), forged(), chance.choice(["field", "row", "hidden"]), forged())]
        question = phrasing.approval(tool, {forged(): [forged()]}, held, replace(PAGE, title=forged()))
        for message in (phrasing.for_a_host(question), phrasing.in_full(question)):
            assert not re.search("FORG|WORDS", outside_quotes(message))
            assert message.replace("\n", "").isprintable() and "\\" not in message
        head = phrasing.for_a_host(question).splitlines()[0]
        assert "bank.example" in outside_quotes(head) and readable.columns(head) <= 74


def test_quotes_in_a_value_are_shown_as_they_are():
    assert readable.quoted('rm "a b"\nls') == '«rm "a b"↵ls»'


def test_a_long_address_keeps_the_tool_the_host_and_the_paths_end_in_sight_and_the_whole_further_down():
    page = PageName(f"https://bank.example/{'accounts/' * 20}7", "Payments " * 9, "https://portal.example/")
    head, *rest = phrasing.for_a_host(phrasing.approval(TOOL, {}, [], page)).splitlines()
    assert len(head) <= 74 and head.startswith('Run "pay" on bank.example/acc') and head.endswith("/7, in a frame?")
    assert page.url in rest[-1] and page.framed_by in rest[-1] and "Run" not in "".join(rest)


def test_a_dialog_of_one_long_line_is_wrapped_and_wide_letters_count_twice():
    lines = phrasing.for_a_host(Question("confirm", TOOL.origin, "", "Delete it? " * 9 + "Really?")).splitlines()
    assert lines[2].endswith("Really?") and len(lines[1]) <= 74
    assert "[1 more" in phrasing.for_a_host(phrasing.approval(TOOL, {"to": "字" * 40}, [], PAGE))


def test_a_long_dialog_says_that_it_goes_on():
    text = "Delete these?\n" + "\n".join(f"note {n}" for n in range(9))
    message = phrasing.for_a_host(Question("confirm", TOOL.origin, "wipe", text, also_in="the console"))
    assert "[9 more" in message.splitlines()[2] and "the console" in message and message.endswith(text)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        *(
            (text, True)
            for text in ("Password:", "Enter your PIN", "API key", "Enter the code we sent you", "Kennwort")
        ),
        *((text, True) for text in ("Card number?", "6-digit code", "Paste your access token")),
        *(
            (text, True)
            for text in ("Enter the code:", "Enter the 6 digits", "Enter your OpenAI key", "Social security no.")
        ),
        *((text, True) for text in ("Enter GITHUB_TOKEN", "client_secret:", "accessToken", "passwd:", "Card #:")),
        *((text, True) for text in ("Stripe key (sk_live_...)", "Encryption key:", "Admin pin:", "Pin number?")),
        *((text, True) for text in ("Your recovery phrase", "12-word mnemonic", "Type the code shown in your app")),
        *((text, True) for text in ("Card security number", "Credit-card #", "Postal code and door code")),
        *((text, False) for text in ("Promo code?", "Issue key", "Name for the new key", "Keyboard layout")),
        *((text, False) for text in ("Name of the secretary?", "How many tokens to buy?", "Name for this pin")),
        *((text, False) for text in ("New name?", "Shipping address", "Postal code", "Type DELETE to confirm")),
    ],
)
def test_a_prompt_for_a_secret_is_told_from_others(text, secret):
    assert phrasing.wants_a_secret(Question("prompt", TOOL.origin, "", text)) == secret
