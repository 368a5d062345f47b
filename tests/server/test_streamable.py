"""Streams that break and come back, and sessions that fall idle."""

import anyio
import pytest

from tests.server.raw import hears, raw_client
from tests.support.host import over_http
from tests.support.site import js

pytestmark = pytest.mark.anyio

CHANGED = "notifications/tools/list_changed"
PING = {"id": "ping", "method": "ping"}


@pytest.mark.parametrize("modern", [False, True], ids=["legacy", "modern"])
async def test_a_change_made_while_the_stream_was_down_is_announced_when_it_is_back(shared_http, site, modern):
    async with shared_http.connect() as other, raw_client(shared_http, "returning", modern=modern) as client:
        async with client.standing_stream() as stream:
            await other.go(site.page(js("tool('heard', () => 1)")))
            await hears(stream, CHANGED)
        await client.request("tools/list")
        await other.go(site.page(js("tool('missed', () => 1)")))
        async with client.standing_stream() as stream:
            await hears(stream, CHANGED)


async def test_two_clients_of_one_name_are_each_told_what_is_new_to_them(shared_http, site):
    async with raw_client(shared_http) as one, raw_client(shared_http) as two:
        page = site.page(js("tool('enter', () => {tool('orders', () => 1)}); tool('look', () => 1)"))
        await one.call("webmcp_navigate", {"url": page})
        await two.request("tools/list")
        assert "orders" in await one.says("enter")
        assert "orders" in await two.says("look")
        assert "orders" not in await one.says("look")


async def test_an_idle_session_ends_after_its_timeout_but_not_while_its_stream_is_open(home, site):
    async with (
        over_http(home, "serve", site.url, config="session_timeout = 1") as bridge,
        raw_client(bridge) as listening,
        listening.standing_stream(),
        raw_client(bridge) as idle,
    ):
        with anyio.fail_after(30):
            while (await idle.post(PING)).status_code != 404:  # noqa: ASYNC110 - its end sends nothing to wait on
                await anyio.sleep(1.5)
        assert (await listening.post(PING)).status_code == 200
