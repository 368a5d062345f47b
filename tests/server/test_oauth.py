import time

import anyio
import jwt
import pytest

from bridge.config.settings import load
from bridge.config.tokens import Credentials
from bridge.console.api import ROUTES as CONSOLE_ROUTES
from bridge.server.auth import Authenticator, Identity
from tests.runtime import wire
from tests.runtime.app import TOOLS
from tests.runtime.issuer import AUDIENCE, Issuer, new_key

pytestmark = pytest.mark.anyio

ALICE, SKEW = "alice@work", 60
REFUSED = {
    "missing": (401, lambda issuer: None),
    "malformed": (401, lambda issuer: "not.a.jwt"),
    "expired": (401, lambda issuer: issuer.token(ALICE, exp=time.time() - SKEW - 1)),
    "everlasting": (401, lambda issuer: issuer.token(ALICE, exp=None)),
    "not yet valid": (401, lambda issuer: issuer.token(ALICE, nbf=time.time() + 300)),
    "for another audience": (401, lambda issuer: issuer.token(ALICE, aud="https://other.example/mcp")),
    "for no audience": (401, lambda issuer: issuer.token(ALICE, aud=None)),
    "of another issuer": (401, lambda issuer: issuer.token(ALICE, iss="https://other.example")),
    "signed by a stranger": (401, lambda issuer: issuer.token(ALICE, key=new_key())),
    "unsigned": (401, lambda issuer: jwt.encode(issuer.claims(ALICE), None, "none", {"kid": "first"})),
    "HS256": (401, lambda issuer: jwt.encode(issuer.claims(ALICE), "k" * 32, "HS256", {"kid": "first"})),
    "without the scope": (403, lambda issuer: issuer.token(ALICE, scope="openid tabs-other")),
    "of an unknown subject": (403, lambda issuer: issuer.token("mallory@work")),
    "with a principal's name for a subject": (403, lambda issuer: issuer.token("alice")),
}


@pytest.mark.parametrize("kind", REFUSED)
async def test_a_bad_token_is_refused_on_every_route(team, issuer, kind):
    expected, make = REFUSED[kind]
    assert await wire.statuses(team.url, make(issuer)) == {expected}


@pytest.mark.parametrize("transport", ["http", "sse"])
async def test_a_good_token_opens_both_transports(team, issuer, transport):
    async with team.connect(transport, token=issuer.token(ALICE)) as host:
        assert set(await host.tools()) >= TOOLS


async def test_an_operators_token_reads_the_metrics_and_nothing_else(team):
    assert await wire.status(team.url, "GET", "/metrics", "ops") == 200
    assert await wire.statuses(team.url, "ops", routes=[r for r in wire.ROUTES if r[1] != "/metrics"]) == {401}


async def test_the_console_takes_no_agents_token_good_or_bad(team, issuer):
    url = (await team.logged("console"))["url"].rstrip("/")
    for token in (None, "alice", issuer.token(ALICE), issuer.token(ALICE, exp=1), issuer.token("ops")):
        assert await wire.statuses(url, token, routes=CONSOLE_ROUTES) == {401}
    assert await wire.statuses(url, "ops", {"Host": "rebound.example"}, CONSOLE_ROUTES) == {421}
    assert await wire.statuses(url, "ops", {"Origin": team.url}, CONSOLE_ROUTES) == {403}
    assert await wire.status(url, "GET", "/api/events", "ops") == 200


async def test_a_refusal_leads_to_the_protected_resource_metadata(team, issuer):
    path = "/.well-known/oauth-protected-resource/mcp"
    challenge = (await wire.request(team.url, "POST", "/mcp")).headers["www-authenticate"]
    assert challenge == f'Bearer resource_metadata="https://bridge.example{path}", scope="tabs"'
    metadata = (await wire.request(team.url, "GET", path)).json()
    assert (metadata["resource"], metadata["authorization_servers"]) == (AUDIENCE, [issuer.url])


def other_people(issuer):
    return ["bob", issuer.token("bob@work"), issuer.token("alice@home"), "alice"]


async def test_a_streamable_session_belongs_to_the_subject_that_opened_it(team, issuer):
    session, ping = await wire.open_session(team.url, issuer.token(ALICE)), wire.message("ping")
    for token in other_people(issuer):
        assert await wire.status(team.url, "POST", "/mcp", token, session, json=ping) == 404
        assert await wire.statuses(team.url, token, session, [("GET", "/mcp"), ("DELETE", "/mcp")]) == {404}
    assert await wire.status(team.url, "POST", "/mcp", issuer.token(ALICE, jti="renewed"), session, json=ping) == 200


@pytest.mark.parametrize("scheme", ["bearer ", "BEARER   "])
async def test_a_session_belongs_to_its_subject_however_the_header_is_spelled(team, issuer, scheme):
    spelled = {"Authorization": scheme + issuer.token(ALICE)}
    hello, ping = wire.message("initialize", wire.HELLO), wire.message("ping")
    opened = await wire.request(team.url, "POST", "/mcp", headers=spelled, json=hello)
    session = {"mcp-session-id": opened.headers["mcp-session-id"]}
    assert await wire.status(team.url, "POST", "/mcp", "alice", session, json=ping) == 404
    assert await wire.status(team.url, "POST", "/mcp", issuer.token(ALICE), session, json=ping) == 200


async def test_an_sse_session_belongs_to_the_subject_that_opened_it(team, issuer):
    async with wire.sse_session(team.url, issuer.token(ALICE)) as path:
        for token in other_people(issuer):
            assert await wire.status(team.url, "POST", path, token, json=wire.message("ping")) == 404
        assert await wire.status(team.url, "POST", path, issuer.token(ALICE), json=wire.message("ping")) == 202


async def test_a_standing_stream_ends_with_its_token(team, issuer):
    with anyio.fail_after(30):
        response = await wire.request(team.url, "GET", "/sse", issuer.token(ALICE, exp=int(time.time()) - SKEW + 3))
    assert "event: endpoint" in response.text


@pytest.fixture
def own_issuer(site, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return Issuer(site)


@pytest.fixture
def authenticator(own_issuer):
    oauth = {"issuer": own_issuer.url, "jwks_url": own_issuer.jwks_url, "audience": AUDIENCE}
    settings = load({"transport": "http", "oauth": oauth, "principals": {"alice": {"subjects": [ALICE]}}}, {})
    return Authenticator(settings, Credentials.of(settings), "http://127.0.0.1")


async def test_first_requests_that_come_together_share_one_fetch_of_the_keys(authenticator, own_issuer, site):
    async def identify():
        assert isinstance(await authenticator.identify(own_issuer.token(ALICE), {}), Identity)

    async with anyio.create_task_group() as tasks:
        for _ in range(5):
            tasks.start_soon(identify)
    assert site.hits[own_issuer.jwks_url.removeprefix(site.other)] == 1


async def test_a_new_key_is_good_at_once_and_a_withdrawn_one_no_longer(authenticator, own_issuer):
    old = own_issuer.token(ALICE)
    assert isinstance(await authenticator.identify(old, {}), Identity)
    own_issuer.keys = {"second": new_key()}
    assert isinstance(await authenticator.identify(own_issuer.token(ALICE), {}), Identity)
    assert (await authenticator.identify(old, {})).status_code == 401


async def test_an_issuer_that_is_down_is_not_blamed_on_the_token(authenticator, own_issuer):
    own_issuer.is_up = False
    assert (await authenticator.identify(own_issuer.token(ALICE), {})).status_code == 503
    own_issuer.is_up = True
    assert isinstance(await authenticator.identify(own_issuer.token(ALICE), {}), Identity)


APP, TENANT = "6e74172b-be56-4843-9ff4-e66a39bb12e3", "aaaabbbb-0000-cccc-1111-dddd2222eeee"
V1, V2 = f"https://sts.windows.net/{TENANT}/", f"https://login.microsoftonline.com/{TENANT}/v2.0"
ENTRA = {
    "issuer": V2,
    "other_issuers": [V1],
    "audience": [APP, "api://app"],
    "claim": "oid",
    "scopes": ["api://app/use"],
    "roles": ["Bridge.Use"],
}


@pytest.mark.parametrize(
    ("oauth", "claims", "expected"),
    [
        ({}, {}, "alice"),
        ({}, {"iss": V1, "aud": "api://app", "scp": "profile use"}, "alice"),
        ({}, {"scp": "api://app/use"}, "alice"),
        ({}, {"scp": None, "roles": ["Other", "Bridge.Use"]}, "alice"),
        ({"scopes": ["api://app/.default"]}, {"scp": "anything"}, "alice"),
        ({"scopes": ["https://bridge.example/mcp/use"]}, {}, "alice"),
        ({}, {"exp": -30}, "alice"),
        ({}, {"nbf": 30, "iat": 30}, "alice"),
        ({"clock_skew": 0}, {"exp": -30}, (401, "expired", "alice")),
        ({}, {"nbf": 300}, (401, "early", "alice")),
        ({}, {"aud": "00000003-0000-0000-c000-000000000000"}, (401, "audience", "alice")),
        ({}, {"iss": V2.replace("aaaa", "ffff")}, (401, "issuer", "alice")),
        ({"other_issuers": []}, {"iss": V1}, (401, "issuer", "alice")),
        ({}, {"exp": -300, "key": "a stranger's"}, (401, "invalid", "")),
        ({}, {"scp": "user"}, (403, "scope", "alice")),
        ({}, {"scp": None, "scope": "use"}, (403, "scope", "alice")),
        ({}, {"scp": None, "roles": ["use"]}, (403, "scope", "alice")),
        ({"scopes": ["api://app/.default"]}, {"scp": None}, (403, "scope", "alice")),
        ({"scopes": []}, {}, (403, "scope", "alice")),
        ({}, {"oid": "someone else"}, (403, "subject", "")),
    ],
    ids=str,
)
async def test_tokens_in_the_shapes_of_entra(issuer, monkeypatch, oauth, claims, expected):
    """Only the keys are fetched, from loopback, and like Entra's they name no `alg`."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    oauth = ENTRA | {"jwks_url": issuer.jwks_url} | oauth
    settings = load({"transport": "http", "oauth": oauth, "principals": {"alice": {"subjects": ["her-oid"]}}}, {})
    authenticator = Authenticator(settings, Credentials.of(settings), "http://127.0.0.1")
    claims = {"iss": V2, "aud": APP, "oid": "her-oid", "scope": None, "scp": "use"} | claims
    claims |= {name: time.time() + claims[name] for name in ("exp", "nbf", "iat") if name in claims}
    claims |= {"key": new_key()} if "key" in claims else {}
    who = await authenticator.identify(issuer.token("pairwise", **claims), {})
    assert (who.principal if isinstance(who, Identity) else (who.status_code, who.reason, who.principal)) == expected
    assert authenticator.metadata()["scopes_supported"] == oauth["scopes"]
