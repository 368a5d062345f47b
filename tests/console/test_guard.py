import json
import socket
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.async_api import expect
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from bridge.console.api import ROUTES

pytestmark = pytest.mark.anyio


@pytest.fixture
async def http(shared_bridge):
    async with httpx2.AsyncClient(base_url=shared_bridge[1], trust_env=False, verify=False, timeout=30) as client:
        yield client


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


async def test_every_route_takes_only_an_operators_token_from_the_consoles_own_page(http, console):
    ours = bearing(console.token)
    for method, path in ROUTES:

        async def status(headers, query=None):
            async with http.stream(method, path, headers=headers, params=query) as response:  # noqa: B023
                return response.status_code

        assert await status({}) == 401, path
        assert await status({}, {"token": console.token}) == 401, path
        assert await status(bearing("wrong")) == 401, path
        assert await status(bearing(console.agent_token)) == 401, path
        assert await status(ours | {"Host": "rebound.example"}) == 421, path
        assert await status(ours | {"Origin": "http://localhost:1"}) == 403, path
        assert await status(ours | {"Origin": "null"}) == 403, path
        assert await status(ours) in (200, 400, 404), path


async def test_a_socket_passes_the_same_checks_with_its_token_as_the_first_message(console):
    address = urlsplit(console.url)

    async def status(token, route="events", host=address.netloc, **options):
        try:
            line = socket.create_connection((address.hostname, address.port))
            async with connect(f"ws://{host}/api/{route}", sock=line, proxy=None, **options) as opened:
                await opened.send(token)
                return json.loads(await opened.recv())["status"]
        except InvalidStatus as refused:
            return refused.response.status_code

    assert await status(console.token) == 200
    assert await status(console.token, origin=console.url.rstrip("/")) == 200
    for wrong in ("", "wrong", "é\n", b"bytes", console.agent_token):
        assert await status(wrong) == 401
    assert await status("", f"events?token={console.token}") == 401
    assert await status(console.token, host="rebound.example") == 421
    assert await status(console.token, origin="http://localhost:1") == 403
    assert await status(console.token, origin="null") == 403
    assert await status(console.token, "wake") == 404
    assert console.token not in str(console.bridge.log)


async def test_the_page_is_served_without_a_token_under_a_strict_policy(http):
    response = await http.get("/")
    policy = response.headers["content-security-policy"]
    assert response.status_code == 200
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert (await http.get("/", headers={"Host": "rebound.example"})).status_code == 421
    assert (await http.get("/%2e%2e/app.py")).status_code == 401


@pytest.mark.parametrize(
    ("method", "path", "anonymous", "operator"),
    [
        ("HEAD", "/", 200, 200),
        ("GET", "/main.js", 200, 200),
        ("POST", "/main.js", 401, 404),
        ("GET", "/main.js/", 401, 404),
        ("GET", "/index.html", 401, 404),
        ("GET", "/api/events", 401, 200),
        ("HEAD", "/api/events", 401, 404),
        ("GET", "/api/events/", 401, 404),
        ("GET", "/api/call", 401, 404),
        ("POST", "/api/call", 401, 400),
        ("GET", "/nowhere", 401, 404),
    ],
)
async def test_a_route_answers_by_who_asks_and_every_answer_is_hardened(
    http, console, method, path, anonymous, operator
):
    for headers, status in (({}, anonymous), (bearing(console.token), operator), ({"Host": "rebound.example"}, 421)):
        async with http.stream(method, path, headers=headers) as response:
            assert response.status_code == status
            assert response.headers["x-content-type-options"] == "nosniff"


async def test_a_bad_body_is_refused_without_being_repeated(http, console):
    async def endless():
        for _ in range(20):
            yield b" " * 100_000

    headers = bearing(console.token)
    assert (await http.post("/api/call", content=endless(), headers=headers)).status_code == 413
    for body in (b"\xff", b"[" * 100_000, b"[]", b'{"name": "a", "arguments": {"n": NaN}}'):
        assert (await http.post("/api/call", content=body, headers=headers)).status_code == 400
    typed = await http.post(
        "/api/input", json={"gestures": [{"type": "keyDown", "key": "hunter2" * 9}]}, headers=headers
    )
    assert typed.status_code == 400 and "hunter2" not in typed.text
    assert (await http.post("/api/answer", json={"id": "x", "yes": "no"}, headers=headers)).status_code == 400
    assert (await http.post("/api/answer", json={"id": "x", "yes": True}, headers=headers)).status_code == 409


async def test_the_sign_in_field_turns_an_agents_token_away_and_signing_out_forgets_the_token(console):
    page = console.page
    await page.goto(console.url)
    await page.get_by_label("Operator's token").fill(console.agent_token)
    await page.keyboard.press("Enter")
    await expect(page.locator("#refused")).to_contain_text("not an operator's token")
    await page.get_by_label("Operator's token").fill(console.token)
    await page.keyboard.press("Enter")
    await page.get_by_role("button", name="Sign out").click()
    await page.reload()
    await expect(page.get_by_label("Operator's token")).to_be_visible()
