import random
import re

import pytest

from bridge.base import origins, values
from bridge.catalog.names import Namer, site_labels
from bridge.config.settings import Settings
from bridge.tools.registry import FIXED
from bridge.workspace.planning import Planner

POOL = ["cart.add", "cart_add", "cart_add_2", "n" * 120, "n" * 121, "search", *FIXED, "webmcp.wait"]


def test_names_are_safe_distinct_stable_and_never_pass_to_another_tool():
    for seed in range(50):
        dice, namer, owners, before = random.Random(seed), Namer(48, FIXED), {}, {}
        for _ in range(20):
            tools = {(frame, name): ("", name) for frame in range(2) for name in dice.sample(POOL, dice.randrange(6))}
            names = namer.assign(tools)
            assert len(set(names.values()) - set(FIXED)) == len(tools)
            for key, name in names.items():
                assert re.fullmatch(r"[A-Za-z0-9_-]{1,48}", name)
                assert before.get(key, name) == name and owners.setdefault(name, key[1]) == key[1]
            before = names


def test_a_name_that_needs_no_change_goes_to_its_own_tool():
    assert Namer(48, FIXED).assign({1: ("", "a.b"), 2: ("", "a_b"), 3: ("", "c.d")}).items() >= {(2, "a_b"), (3, "c_d")}


def test_site_labels_say_which_site_whatever_the_order():
    urls = ["https://www.shop.example/", "http://localhost:1/", "http://localhost:2/"]
    labels = site_labels(urls)
    assert labels[0] == "shop_example" and len(set(labels)) == 3
    assert site_labels(urls[::-1]) == labels[::-1] and site_labels(urls[:1]) == [""]


def test_the_fixed_tools_stay_under_2500_bytes():
    planner = Planner(Settings(), "default", Settings())
    listings = [tool.listing for tool in FIXED.values() if tool.listed and tool.offered(planner)]
    assert len(values.dumps(listings).encode()) < 2500


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com", "https://example.com/"),
        ("localhost:3000/app", "http://localhost:3000/app"),
        (" HTTPS://Bücher.example:443/a b ", "https://xn--bcher-kva.example/a%20b"),
    ],
)
def test_a_url_is_read_as_a_person_means_it(typed, url):
    assert origins.parse_url(typed) == url


def test_a_wildcard_covers_subdomains_and_nothing_else():
    allowed = [origins.parse_origin("*.example.com")]
    assert origins.matches("https://a.b.example.com", allowed)
    for other in (
        "https://example.com",
        "https://badexample.com",
        "http://a.example.com",
        "https://a.example.com:8443",
    ):
        assert not origins.matches(other, allowed)
