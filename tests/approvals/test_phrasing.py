"""How a question reads in a host that shows three lines of it."""

import random
import re

import pytest

from bridge.approvals import phrasing
from bridge.approvals.questions import PageName, Question
from bridge.base.values import dumps
from bridge.catalog.tools import PageTool

TOOL = PageTool("pay", "Pays\nsomeone", "https://bank.example")
PAGE = PageName("https://bank.example/pay", "Payments")


def test_the_tool_the_page_and_short_values_are_in_the_first_three_lines():
    lines = phrasing.for_a_host(phrasing.approval(TOOL, {"to": "shop", "sum": 731}, [("fee", "2")], PAGE)).splitlines()
    assert lines[:2] == ['Run pay on https://bank.example/pay ("Payments")?', '"to": "shop", "sum": 731, "fee": "2"']


@pytest.mark.parametrize("seed", range(5))
def test_each_value_is_in_sight_or_counted_and_further_down(seed):
    chance = random.Random(seed)
    for _ in range(200):
        given = {
            f"f{n}": "".join(chance.choices("ab \n,", k=chance.choice([1, 5, 30, 200])))
            for n in range(chance.randrange(12))
        }
        message = phrasing.for_a_host(phrasing.approval(TOOL, given, [], PAGE))
        in_sight = "\n".join(line[:74] for line in message.splitlines()[:3])
        hidden = [name for name, value in given.items() if f"{dumps(name)}: {dumps(value)}" not in in_sight]
        counted = re.search(r"(\d+) of \d+ values (is|are) out of sight", in_sight)
        assert (int(counted[1]) if counted else 0) == len(hidden)
        assert all(dumps(value) in message for value in given.values())


def test_a_long_address_keeps_the_tool_the_host_and_the_paths_end_in_sight_and_the_whole_further_down():
    page = PageName(f"https://bank.example/{'accounts/' * 20}7", "Payments " * 9, "https://portal.example/")
    head, *rest = phrasing.for_a_host(phrasing.approval(TOOL, {}, [], page)).splitlines()
    assert len(head) <= 74 and head.startswith("Run pay on bank.example/acc") and head.endswith("/7, in a frame?")
    assert page.url in rest[-1] and page.framed_by in rest[-1]


def test_a_dialog_of_one_long_line_is_wrapped_and_wide_letters_count_twice():
    lines = phrasing.for_a_host(Question("confirm", TOOL.origin, "", "Delete it? " * 9 + "Really?")).splitlines()
    assert lines[2].endswith("Really?") and len(lines[1]) <= 74
    assert "out of sight" in phrasing.for_a_host(phrasing.approval(TOOL, {"to": "字" * 40}, [], PAGE))


def test_a_long_dialog_says_that_it_goes_on():
    text = "Delete these?\n" + "\n".join(f"note {n}" for n in range(9))
    message = phrasing.for_a_host(Question("confirm", TOOL.origin, "wipe", text, also_in="the console"))
    assert "out of sight" in message.splitlines()[2] and "the console" in message and message.endswith(text)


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
