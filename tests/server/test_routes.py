"""Which path and method gets which answer, with and without a token."""

import pytest

from tests.runtime import wire

pytestmark = pytest.mark.anyio

METADATA = "/.well-known/oauth-protected-resource"


@pytest.mark.parametrize(
    ("method", "path", "anonymous", "operator", "agent"),
    [
        ("GET", "/healthz", 200, 200, 200),
        ("POST", "/healthz//", 200, 200, 200),
        ("GET", "/healthz/more", 401, 401, 404),
        ("GET", METADATA, 200, 200, 200),
        ("POST", f"{METADATA}/any/path/", 200, 200, 200),
        ("GET", "/metrics", 401, 200, 200),
        ("POST", "/metrics/", 401, 200, 200),
        ("GET", "/sse/", 401, 401, 200),
        ("HEAD", "/sse", 401, 401, 405),
        ("POST", "/sse", 401, 401, 405),
        ("GET", "/messages/", 401, 401, 405),
        ("POST", "/messages", 401, 401, 400),
        ("GET", "/", 401, 401, 404),
        ("POST", "/mcp/more", 401, 401, 404),
        ("POST", "//mcp", 401, 401, 404),
    ],
)
async def test_a_route_answers_by_who_asks(team, method, path, anonymous, operator, agent):
    answers = [await wire.status(team.url, method, path, token) for token in (None, "ops", "alice")]
    assert answers == [anonymous, operator, agent]


@pytest.mark.parametrize("path", ["/mcp", "/mcp/", "/mcp//"])
async def test_a_trailing_slash_is_served_and_not_redirected(team, path):
    response = await wire.request(team.url, "POST", path, "alice", json=wire.message("initialize", wire.HELLO))
    assert response.status_code == 200 and "mcp-session-id" in response.headers


async def test_a_wrong_path_or_method_is_told_where_to_go(team):
    assert "/mcp" in (await wire.request(team.url, "GET", "/nowhere", "alice")).json()["error"]
    refused = await wire.request(team.url, "POST", "/sse", "alice")
    assert refused.headers["allow"] == "GET" and "/mcp" in refused.json()["error"]


@pytest.mark.parametrize("path", ["/mcp", "/metrics", "/nowhere"])
async def test_the_size_of_a_body_is_checked_after_the_token_and_before_the_path(team, path):
    answers = [await wire.status(team.url, "POST", path, token, content=b" " * 20_001) for token in (None, "alice")]
    assert answers == [401, 413]
