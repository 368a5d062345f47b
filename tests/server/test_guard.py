"""Host, Origin and TABBRIDGE_TOKEN, on a bridge with one caller."""

import pytest

from tests.runtime import wire
from tests.runtime.app import TOOLS
from tests.support.host import over_http, run

pytestmark = pytest.mark.anyio

TOKEN = "a-long-random-token"
EVERY_ROUTE = [*wire.ROUTES, ("GET", "/healthz"), ("GET", "/readyz"), ("GET", "/.well-known/oauth-protected-resource")]


@pytest.fixture(scope="module")
async def guarded(app_url, tmp_path_factory):
    settings = {"TABBRIDGE_TOKEN": TOKEN, "TABBRIDGE_ALLOWED_HOSTS": "bridge.internal"}
    async with over_http(tmp_path_factory.mktemp("home"), "serve", app_url, "--ephemeral", **settings) as bridge:
        yield bridge


@pytest.mark.parametrize("name", ["rebound.example", "localhost.example", "localhost@rebound.example", "192.0.2.1"])
async def test_a_foreign_host_header_is_refused_on_every_route(guarded, name):
    assert await wire.statuses(guarded.url, TOKEN, {"Host": name}, EVERY_ROUTE) == {421}


async def test_a_page_of_another_origin_is_refused_on_every_route(guarded, site):
    for origin in ("https://elsewhere.example", "null", "", site.url, site.other):
        assert await wire.statuses(guarded.url, TOKEN, {"Origin": origin}, EVERY_ROUTE) == {403}, origin


async def test_its_own_origin_and_an_allowed_host_are_served(guarded):
    for headers in ({"Origin": guarded.url}, {"Host": "bridge.internal:8931"}):
        assert await wire.status(guarded.url, "GET", "/sse", TOKEN, headers) == 200


@pytest.mark.parametrize("token", [None, "wrong", TOKEN[:-1], TOKEN + "x"])
async def test_a_missing_or_wrong_token_is_refused_on_every_route(guarded, token):
    assert await wire.statuses(guarded.url, token) == {401}


@pytest.mark.parametrize("transport", ["http", "sse"])
async def test_the_token_opens_both_transports(guarded, transport):
    async with guarded.connect(transport, token=TOKEN) as host:
        assert set(await host.tools()) == TOOLS


async def test_the_probes_need_no_token(guarded):
    async with guarded.connect(token=TOKEN) as host:
        await host.tools()
    assert await wire.statuses(guarded.url, routes=[("GET", "/healthz"), ("GET", "/readyz")]) == {200}


def test_listening_off_loopback_without_authentication_is_refused(home, app_url):
    done = run(home, "serve", app_url, "--transport", "http", "--host", "0.0.0.0", "--port", "0")
    assert done.returncode != 0
    assert "needs authentication" in done.stderr
