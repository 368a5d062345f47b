"""Requests that an operator or a person has allowed for always."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import mcp_types as types
import pytest

from bridge.approvals import standing_writes, standing_yeses
from bridge.approvals.questions import Answer, Question
from bridge.approvals.writes import Endpoint
from bridge.base.errors import UsageError
from bridge.config.settings import load
from bridge.server import eliciting
from bridge.sign_in.profiles import Profile
from bridge.workspace.planning import Planner
from tests.support.host import run

SHOP, API = "https://shop.example", "https://api.shop.example"
REPORT = Endpoint(SHOP, "POST", "/api/report")


@pytest.fixture(autouse=True)
def own_home(home, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))


def policy(principal="default", environment=None, **given):
    settings = load(given, environment or {})
    return Planner(settings, principal, settings.accesses[principal]).policy(frozenset())


@pytest.mark.parametrize(
    ("entry", "changes", "allowed"),
    [
        ("POST /api/report", {}, True),
        (" post  /api/* ", {}, True),
        ("* /api/report", {"method": "PUT"}, True),
        ("POST /api/report", {"method": "PUT"}, False),
        ("POST /api/report", {"path": "/api/reports"}, False),
        ("POST /bücher", {"path": "/b%C3%BCcher"}, True),
        ("POST /api/report", {"origin": API}, False),
        ("POST https://*.shop.example/api/report", {"origin": API}, True),
        ("POST https://API.shop.example:443/api/report", {"origin": API}, True),
        (f"POST {API}/api/report", {}, False),
        ("POST /api/report", {"operation": "Wipe"}, False),
        ("POST /api/report Track*", {"operation": "TrackView"}, True),
        ("POST /api/report Track*", {"operation": "TrackView Wipe"}, False),
        ("POST /api/report Track*", {}, False),
        ("POST /api/report *", {"operation": "Wipe"}, True),
    ],
)
def test_an_operators_entry_covers_only_what_it_names(entry, changes, allowed):
    assert policy(allow_writes=[entry]).allows_request(replace(REPORT, **changes), SHOP) is allowed


@pytest.mark.parametrize(
    ("entry", "sign"),
    [
        ("/api/report", "METHOD PATH"),
        ("POST api/report", "starts with /"),
        ("POST https://ada:hunter2@shop.example/a", "starts with /"),
        ("POST /api?x=1", "query"),
        ("WebSocket /live", "socket"),
        ("* wss://shop.example/live", "socket"),
        ("POST https://sh*p.example/a", "subdomains"),
    ],
)
def test_a_wrong_entry_says_what_is_wrong(entry, sign):
    with pytest.raises(UsageError, match=f"--allow-write: .*{sign}") as raised:
        load({"allow_writes": [entry]}, {})
    assert "hunter2" not in str(raised.value)


def test_both_settings_can_be_for_one_origin_or_one_principal_or_come_from_variables():
    rules = {"browse": True, "allow_writes": ["POST /api/report"]}
    team = {"principals": {"ada": rules, "bo": {}}}
    variables = {"TABBRIDGE_BROWSE": "true", "TABBRIDGE_ALLOW_WRITES": "PUT /a, POST /api/report"}
    for each, holds in [
        (policy(origins={SHOP: rules}), True),
        (policy(origins={API: rules}), False),
        (policy("ada", **team), True),
        (policy("bo", **team), False),
        (policy(environment=variables), True),
    ]:
        assert (each.allows_browsing(SHOP), each.allows_request(REPORT, SHOP)) == (holds, holds)


def test_a_persons_yes_is_for_one_principal_sign_in_and_request():
    standing_writes.allow_request("ada", "shop", REPORT)
    assert standing_writes.allows_request("ada", "shop", REPORT)
    assert not standing_writes.allows_request("bo", "shop", REPORT)
    assert not standing_writes.allows_request("ada", "(none)", REPORT)
    assert not standing_writes.allows_request("ada", "shop", replace(REPORT, operation="Wipe"))
    assert not standing_writes.allows_browsing("ada", "shop", SHOP)


def test_answers_that_are_saved_at_once_are_all_kept():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: standing_writes.allow_browsing("ada", "shop", f"https://{n}.example"), range(12)))
    assert len(standing_writes.given()) == 12


@pytest.mark.parametrize("content", ['{"version": 2, "allowed": []}', '{"version": 1, "allowed": [{"x": 1}]}', "{"])
def test_a_newer_or_damaged_file_allows_nothing(home, content):
    home.mkdir(exist_ok=True)
    (home / "allowed-writes.json").write_text(content)
    assert not standing_writes.allows_request("ada", "shop", REPORT)


def test_profiles_lists_and_withdraws_them_beside_the_sites_of_an_earlier_release(home):
    Profile("shop").create()
    sites = [{"origin": SHOP, "principal": "default", "sign_in": "shop"}]
    (home / "allowed-sites.json").write_text(json.dumps({"version": 1, "sites": sites}))
    standing_writes.allow_request("default", "shop", REPORT)
    standing_writes.allow_browsing("default", "shop", SHOP)
    standing_writes.allow_browsing("default", "other", API)
    listed = [line.split(None, 3)[3] for line in run(home, "profiles").stdout.splitlines() if line.startswith(SHOP)]
    assert listed == ["POST /api/report", "browse", "open"]

    assert run(home, "profiles", "withdraw", "shop.example", "POST /api/report").returncode == 0
    assert not standing_writes.allows_request("default", "shop", REPORT)
    assert standing_writes.allows_browsing("default", "shop", SHOP) and standing_yeses.given()

    assert run(home, "profiles", "remove", "shop").returncode == 0
    assert [each.origin for each in standing_writes.given()] == [API] and not standing_yeses.given()


@pytest.mark.parametrize("offers", ["always", "browse", ""])
def test_only_a_ticked_box_that_was_offered_makes_a_yes_last(offers):
    question = Question("write", SHOP, "", "", offers=offers)

    def lasting(content, action="accept"):
        answer = eliciting._as_given(question, types.ElicitResult(action=action, content=content))
        return [name for name in ("always", "browse") if getattr(answer.limited_to(question), name)]

    boxes = eliciting._schema(question)["properties"]
    assert list(boxes) == ["approve", *filter(None, [offers])]
    both = {"always": True, "browse": True}
    assert lasting({"approve": True, **both}) == list(filter(None, [offers]))
    assert not lasting({name: box["default"] for name, box in boxes.items()})
    assert not (lasting(None) or lasting({"approve": False, **both}) or lasting({"approve": True, **both}, "decline"))
    assert Answer(True, "waiver").limited_to(question) == Answer(True, "waiver")
