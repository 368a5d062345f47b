"""A bridge with no URL opens the sites that a person agrees to."""

import json
import re

import anyio
import pytest

from bridge.base import origins
from bridge.browser.launch.flags import NO_UPDATES
from tests.support.display import click_in_window
from tests.support.host import over_stdio, run, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

OFFLINE = f"browser_args = {list(NO_UPDATES)}"
PING = js("tool('ping', () => 'pong from ' + location.hostname)")


@pytest.fixture(scope="module")
async def shared_roamer(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    config = 'max_sites = 2\naudit_log = "audit.jsonl"\nwaive_tools = ["*"]\n' + OFFLINE
    async with over_stdio(home, "serve", "--ephemeral", person=True, config=config) as host:
        host.home = home
        yield host


@pytest.fixture
async def roamer(shared_roamer):
    shared_roamer.answer, shared_roamer.asked = "accept", []
    yield shared_roamer
    for name in ("localhost", "127.0.0.1"):
        await shared_roamer.call("webmcp_close", {"site": name})


def elsewhere(site, url):
    return url.replace(site.url, site.other)


async def test_with_no_site_open_every_tool_says_how_to_open_one(roamer):
    assert {"webmcp_open", "webmcp_close"} < set(await roamer.listed()) and not await roamer.tools()
    for call in (["webmcp_read_page"], ["webmcp_navigate", {"url": "/"}], ["webmcp_list_tools"], ["ping"]):
        assert "webmcp_open" in text(await roamer.call(*call))


@pytest.mark.parametrize("answer", ["decline", "cancel", "untick"])
async def test_without_a_yes_nothing_is_loaded_whatever_is_waived(roamer, site, answer):
    roamer.answer = answer
    assert (await roamer.call("webmcp_open", {"url": site.page(PING, "/wanted") + "?q=1"})).is_error
    assert f"{site.url}/wanted?q=1" in roamer.asked[0].splitlines()[:3] and not site.hits["/wanted"]


@pytest.mark.parametrize("url", [f"file://{__file__}", __file__, "javascript:alert(1)", "http://a:b@SITE/", ""])
async def test_only_a_website_is_ever_put_to_the_person(roamer, site, url):
    roamer.answer = "decline"
    result = await roamer.call("webmcp_open", {"url": url.replace("http://a:b@SITE", site.url.replace("//", "//a:b@"))})
    assert "Not opened" in value(result) and not roamer.asked


async def test_a_site_that_cannot_be_reached_does_not_stay_open(roamer, site):
    result = await roamer.call("webmcp_open", {"url": site.page(lambda request: request.connection.close())})
    assert result.is_error and "No site is open" in text(await roamer.call("webmcp_list_tools"))


async def test_names_stay_as_sites_come_and_go_and_a_yes_for_once_ends_with_its_site(roamer, site):
    url, first, second = site.page(PING), f"localhost-{site.port}_ping", f"127_0_0_1-{site.port}_ping"
    assert first in text(await roamer.call("webmcp_open", {"url": url}))
    await roamer.call("webmcp_open", {"url": elsewhere(site, url)})
    await roamer.until_tools(first, second)
    assert "limit of 2" in value(await roamer.call("webmcp_open", {"url": f"http://third.localhost:{site.port}"}))
    assert first in text(await roamer.call("webmcp_close", {"site": url}))
    await roamer.until_tools(second)
    assert value(await roamer.call("webmcp_call_tool", {"name": second})) == "pong from 127.0.0.1"
    assert "webmcp_open" in value(await roamer.go(url)) and len(roamer.asked) == 2
    await roamer.call("webmcp_open", {"url": url})
    assert value(await roamer.call(first)) == "pong from localhost" and len(roamer.asked) == 3
    assert "Other page" in text(await roamer.call("webmcp_open", {"url": site.page("Other page")}))
    assert len(roamer.asked) == 3


@pytest.mark.parametrize("way", ["redirect", "script"])
async def test_a_page_cannot_open_another_origin(roamer, site, way):
    target = elsewhere(site, site.page("Private" + PING))
    url = site.redirect(target) if way == "redirect" else site.page(js(f"location = '{target}'"))
    await roamer.call("webmcp_open", {"url": url})
    read = text(await roamer.call("webmcp_read_page"))
    assert "Private" not in read and "webmcp_open gives" in read and not await roamer.tools()


async def test_a_yes_to_one_site_does_not_hold_in_the_tab_of_another(roamer, site):
    there, name = elsewhere(site, site.page("There" + PING)), f"127_0_0_1-{site.port}_ping"
    await roamer.call("webmcp_open", {"url": site.redirect(there)})
    await roamer.call("webmcp_open", {"url": there})
    assert "could not be loaded" not in text(await roamer.call("webmcp_list_tools"))
    again = text(await roamer.call("webmcp_open", {"url": site.redirect(there)}))
    assert "There" not in again and "webmcp_open gives" in again and set(await roamer.tools()) == {name}
    assert "There" in text(await roamer.go(there)) and len(roamer.asked) == 2


async def test_an_address_that_gives_a_download_is_named_as_such(roamer, site):
    url = site.page(lambda request: request.reply("a,b", headers={"Content-Disposition": "attachment"}))
    assert "a download" in value(await roamer.call("webmcp_open", {"url": url}))
    assert "No site is open" in text(await roamer.call("webmcp_list_tools"))


async def test_closing_a_site_ends_the_call_that_is_opening_it(roamer, site):
    async def close():
        await site.hit("/gate/opening")
        await roamer.call("webmcp_close", {"site": site.url})

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(close)
        assert "closed the site" in value(await roamer.call("webmcp_open", {"url": f"{site.url}/gate/opening"}))
    site.open_gate("opening")


async def test_a_standing_yes_is_on_record_is_listed_and_can_be_withdrawn(roamer, site):
    async def visit():
        await roamer.call("webmcp_open", {"url": site.page(PING)})
        await roamer.call("webmcp_close", {"site": f"localhost-{site.port}"})
        rows = map(json.loads, (roamer.home / "audit.jsonl").read_text().splitlines())
        return [row["approved_by"] for row in rows if row["tool"] == "webmcp_open"][-1]

    roamer.answer = "always"
    assert [await visit(), await visit()] == ["host", "standing"] and len(roamer.asked) == 1
    assert site.url in run(roamer.home, "profiles").stdout
    assert run(roamer.home, "profiles", "withdraw", site.url).returncode == 0
    roamer.answer = "accept"
    assert await visit() == "host" and site.url not in run(roamer.home, "profiles").stdout


async def test_a_host_with_no_elicitation_asks_in_a_window_and_the_site_keeps_its_sign_in(home, site, display):
    url = site.page(js("tool('visits', () => localStorage.visits = +(localStorage.visits ?? 0) + 1)"))
    name = f"localhost-{site.port}_visits"
    async with over_stdio(
        home, "serve", "--still-waiting-after", 1, client_name="claude-ai", config=OFFLINE, DISPLAY=display
    ) as host:
        result = await host.call("webmcp_open", {"url": url})
        call = re.search(r'"call": "(\w+)"', value(result))[1]
        while "Still waiting" in value(result):  # A window gives no sign of when it starts to take clicks.
            await anyio.to_thread.run_sync(click_in_window, display, "approval needed", -210, -95)
            result = await host.call("webmcp_wait", {"call": call})
        assert value(await host.call("webmcp_call_tool", {"name": name})) == "1"
        await host.call("webmcp_close", {"site": url})
        await host.call("webmcp_open", {"url": url})
        await host.until_tools(name)
        assert value(await host.call(name)) == "2"
    assert (home / "profiles" / f"localhost-{site.port}").is_dir()


@pytest.mark.parametrize(
    ("origin", "others"),
    [
        ("https://example.com", {"https://www.example.com"}),
        ("http://www.example.com", {"http://example.com", "https://example.com", "https://www.example.com"}),
        ("https://10.0.0.5:8443", set()),
        ("https://wiki", set()),
    ],
)
def test_a_yes_covers_www_and_the_upgrade_to_https_but_no_downgrade(origin, others):
    assert origins.spellings(origin) == {origin, *others}
