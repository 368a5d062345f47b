import json
import random
import string

import pytest

from bridge.base.redaction import HIDDEN, redact, redact_url


def test_any_text_can_be_redacted():
    dice = random.Random(4)
    pieces = ["http://", "https://", "[", "]", "::", "@", "a.b", "/", "?", "%", "{", '"', "\\", " ", "℀", "9" * 9]
    for _ in range(2000):
        assert isinstance(redact("x" + "".join(dice.choices(pieces, k=6))), str)


def test_secrets_are_hidden_by_name_by_shape_and_on_the_pages_word():
    given = {"userPassword": 1, "cvv": 2, "word": 3, "note": "card 4111 1111 1111 1111", "json": '{"api_key": "k"}'}
    given |= {"link": "https://me:pw@example.com/cb?code=abc", "passengers": 2, "author": "me"}
    assert redact(given, {"word"}) == {
        **dict.fromkeys(("userPassword", "cvv", "word"), HIDDEN),
        "note": f"card {HIDDEN}",
        "json": {"api_key": HIDDEN},
        "link": "https://example.com/cb",
        "passengers": 2,
        "author": "me",
    }


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("/reset?token=x", "/reset"),
        ("reset?token=x", "reset"),
        ("reset?TOKEN", "reset"),
        ("reset?k3y", "reset"),
        ("ssh as me:p@ss#1@host now", "ssh as host now"),
        ("invite#a1b2c3", "invite"),
        ("?token=x", HIDDEN),
        ("#access_token=x", HIDDEN),
        ("#/reset/x", HIDDEN),
        ("//host/p?x", "//host/p"),
        ("../p#x", "../p"),
        ("docs/page#x", "docs/page"),
        ("example.com/p?x=1", "example.com/p"),
        ("example.com?x", "example.com"),
        ("localhost:8000/p?1", "localhost:8000/p"),
        ("10.0.0.1/p#1", "10.0.0.1/p"),
        ("reset?x#token=y", "reset"),
        ("HTTPS://Example.com/p?x", "HTTPS://Example.com/p"),
        ("myapp://cb#x", "myapp://cb"),
        ('/p?name=O\'Brien&filter={"a":1}&token=x', "/p"),
        ("Open /reset?token=x, then (see /help#x).", "Open /reset, then (see /help)."),
        ('<a href="/reset?token=x">here</a>', '<a href="/reset">here</a>'),
        ("postgres://app:pw@db/shop", "postgres://db/shop"),
        ("redis://:pw@cache:6379/0", "redis://cache:6379/0"),
        ("ssh://token@host/repo", "ssh://host/repo"),
        ("//me:pw@host/p", "//host/p"),
        ("postgres://app:12/p@s#s?@db/shop?ssl=1", "postgres://db/shop"),
        ("https://me:P@ss#1@example.com/p", "https://example.com/p"),
        ("Use amqp://app:two words@mq/ now", "Use amqp://mq/ now"),
        ("a://u:pw@one,b://u:pw@two", "a://two"),
        ("https://a.example/to/ftp://me:pw@b.example", "https://a.example/to/ftp://b.example"),
        ("https://me:pw@example.com/@you?to=a@b.example&token=x", "https://example.com/@you"),
        ("postgres://app:pw@db/shop?user=a@b&password=x", f"postgres://{HIDDEN}"),
    ],
)
def test_a_url_loses_its_userinfo_query_and_fragment(given, kept):
    assert redact(given) == kept
    assert redact({given: [given]}) in ({kept: [kept]}, {kept: HIDDEN})


@pytest.mark.parametrize(
    "text",
    [
        "Is it ready? Yes",
        "Ready?Yes!",
        "order #12, issue owner/repo#12",
        "#ff0000",
        "from:me@example.com mailto:me@example.com localhost:8000/@me",
        "color:#fff;width=2",
        "Did you see /help? Or example.com?!",
        "C#, C#/F# and Java/C#/Go, and/or?",
        "where a=?,b=? and c ? d : e",
        "好吗?是的",
        "mail me@example.com at 10:30",
        "https://example.com/@me and http://localhost:8000/@me and http://[::1]:80/@me",
        "postgres://db:5432/shop is run by me@example.com",
    ],
)
def test_prose_and_harmless_urls_stay_as_they_are(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({"pass1": "x", "pwd2": "x", "pin1": "x"}, dict.fromkeys(("pass1", "pwd2", "pin1"), HIDDEN)),
        ({"name": "password", "value": "x"}, {"name": "password", "value": HIDDEN}),
        ({"name": "word", "value": "x"}, {"name": "word", "value": HIDDEN}),
        ({"name": "city", "value": "x"}, {"name": "city", "value": "x"}),
        ([["user", "a"], ["password", "x"]], [["user", "a"], ["password", HIDDEN]]),
        ("user=a&password=two words&n=1", f"user=a&password={HIDDEN}&n=1"),
        ("user%5Bpin%5D=1&word=x", f"user%5Bpin%5D={HIDDEN}&word={HIDDEN}"),
        ("/a;jsessionid=x", f"/a;jsessionid={HIDDEN}"),
        ("Open /search?q=a b&code=x now", "Open /search now"),
        *((gap.join(["4111"] + ["1111"] * 3), HIDDEN) for gap in (".", "\u00a0", "\u202f", "  ", " - ")),
        ("3782.822463.10005", HIDDEN),
        ("card_4111111111111111", f"card_{HIDDEN}"),
        ("1700000000.123456 order_1700000000000", "1700000000.123456 order_1700000000000"),
    ],
)
def test_a_secret_is_hidden_however_its_field_is_written(given, kept):
    assert redact({"given": given}, {"word"}) == {"given": kept}


def test_no_query_or_fragment_survives_in_any_kind_of_url_or_sentence():
    dice = random.Random(5)
    starts = ["", "/", "./", "//host/", "example.com/", "https://a.example:8443/", "HTTP://A/", "app+x://cb/"]
    for _ in range(3000):
        url = dice.choice(starts) + dice.choice(["reset", "a/b.html", "é/%20", "@me"])
        noise = "".join(dice.choices("&=/:@?#%'\"[]{}<.,;", k=dice.randrange(5)))
        given = f"{url}{dice.choice('?#')}{dice.choice(['t', 'a[0]', 'x-y'])}={noise}SECRET"
        before, after = dice.choice([("", ""), ("Ready? See ", " for #12."), ("(", ")."), ('say "', '"\nthen')])
        assert redact(before + given + after) == before + url + after, given
        assert redact_url(given) == url, given


def test_no_password_survives_whatever_its_characters():
    dice = random.Random(6)
    for _ in range(3000):
        password = "SECRET".join("".join(dice.choices(string.punctuation + "1é", k=dice.randrange(4))) for _ in "123")
        scheme = dice.choice(["postgres", "mongodb+srv", "REDIS", "ftp"])
        url = f"{scheme}://{dice.choice(['app', '', 'a@b.example'])}:{password}@db/shop"
        safe = (f"{scheme}://db/shop", f"{scheme}://{HIDDEN}")
        assert redact(f"use {url} now") in [f"use {each} now" for each in safe], url
        assert redact_url(url) in safe, url


def test_a_password_that_runs_past_the_length_that_is_kept_is_hidden_too():
    url = f"postgres://app:{'SECRET' * 500}@db/shop"
    assert redact(url) == redact_url(url) == "postgres://"
    path = "https://example.com/" + "x" * 3000
    assert redact(path) == redact_url(path) == path[:499] + "…"


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("reset?x", "reset"),
        ("#12", ""),
        ("/search?q=two words", "/search"),
        ("/@me/posts#x?y", "/@me/posts"),
        ("me:pw@example.com/p", "example.com/p"),
        (" https://me:two words@example.com/p", "https://example.com/p"),
        ("https:/\t/me:pw@example.com", "https://example.com"),
        ("https:\\\\me:pw@example.com", "https:\\\\example.com"),
        ("https://real.example\\@shown.example", "https://real.example\\@shown.example"),
        ("back", "back"),
    ],
)
def test_a_value_known_to_be_a_url_needs_no_clues(given, kept):
    assert redact_url(given) == kept


def card(dice, prefix, length):
    digits = prefix + "".join(dice.choices(string.digits, k=length - len(prefix) - 1))
    doubled = [int("0246813579"[int(d)]) if n % 2 == 0 else int(d) for n, d in enumerate(reversed(digits))]
    return int(digits + str(-sum(doubled) % 10))


def test_a_card_number_is_hidden_as_an_integer_and_as_a_float():
    dice = random.Random(7)
    kinds = [("4", 13), ("4", 16), ("4", 19), ("51", 16), ("2221", 16), ("37", 15), ("36", 14), ("35", 16), ("62", 19)]
    assert redact([4111111111111111, 378282246310005.0]) == [HIDDEN] * 2
    for _ in range(1000):
        number = card(dice, *dice.choice(kinds))
        mantissa, _, exponent = f"{float(number)!r}".partition("e+")
        from_javascript = int(mantissa.replace(".", "").ljust(int(exponent) + 1, "0")) if exponent else number
        assert redact([number, float(number), from_javascript]) == [HIDDEN] * 3, number
        assert redact(json.dumps({"n": number})) == {"n": HIDDEN}


def test_ordinary_numbers_stay():
    dice = random.Random(8)
    numbers = [True, 0, -5, 19.99, 1e300, 10**5000, 4111111111111112, 4111111111111111.5, 4111111111111111111]
    assert redact(numbers) == numbers
    for _ in range(1000):
        seconds = dice.uniform(1e9, 2.2e9)
        stamps = [seconds, seconds * 1000, *(int(seconds * unit) for unit in (1, 10**3, 10**6, 10**9))]
        assert redact(stamps) == stamps


@pytest.mark.parametrize(
    "piece", ["a", "/", "//a", "://", "://a:", "http:", "?a", "#", "a/", "@", "[", "eyJ", "1 ", "a.", "pin=", "?a= &"]
)
def test_hostile_text_does_not_hold_up_the_log(piece):
    """A quadratic pass over all of it, or an exponential one over its beginning, would run into the tests' timeout."""
    for text in (piece * 100_000, f"x://{piece * 100_000}:@", f"//{piece * 100_000}@"):
        assert len(str(redact({text: text}))) < 2000 and len(redact_url(text)) < 2000
