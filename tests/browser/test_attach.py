import pytest

from tests.support.chrome import running_chrome
from tests.support.desktop import command, eventually
from tests.support.host import over_stdio, run, text, value
from tests.support.site import Site, js

pytestmark = pytest.mark.anyio


@pytest.fixture
async def chrome(tmp_path, display):
    async with running_chrome(tmp_path / "config" / "chromium", display) as chrome:
        yield chrome


def offering(site, name, more=""):
    return site.page(js(f"tool('{name}', () => '{name} ran'); {more}; onload = () => hit('{name}')"))


def foreign(site, url):
    return url.replace(site.url, site.other)


async def test_only_tabs_on_allowed_origins_are_bridged_and_leaving_closes_nothing(home, site, chrome):
    url = offering(site, "early", "tool('fails', () => { throw new Error('Out of stock') })")
    mine = chrome.open(url)
    private = chrome.open(foreign(site, offering(site, "private")))
    await site.hit("early")
    await site.hit("private")
    async with over_stdio(home, "serve", url, "--cdp-url", chrome.http) as host:
        assert set(await host.tools()) == {"early", "fails"}
        assert site.hits["early"] == 1
        assert value(await host.call("early")) == "early ran"
        assert "Out of stock" in value(await host.call("fails"))
        assert chrome.run(private, "Symbol.for('tabbridge') in window") is False

        chrome.open(foreign(site, offering(site, "private_too")))
        await site.hit("private_too")
        later = chrome.open(offering(site, "later"))
        await host.until_tools("early", "fails", "later")
        chrome.run(private, f"location = '{offering(site, 'arrived')}'")
        await host.until_tools("early", "fails", "later", "arrived")
        chrome.send("Target.closeTarget", targetId=later)

        chrome.run(mine, f"window.kept = true; location = '{foreign(site, offering(site, 'away'))}'")
        await site.hit("away")
        await host.until_tools("arrived")
        assert "not on an allowed origin" in text(await host.go(site.other))
        chrome.run(mine, "history.back()", wait=False)
        await host.until_tools("early", "fails", "arrived")
        assert chrome.run(mine, "window.kept"), "the page did not come from the back-forward cache"
        assert value(await host.call("early")) == "early ran"
        tabs = chrome.urls()
    assert chrome.urls() == tabs
    assert list(home.glob("profiles/*")) == []


async def test_the_dialogs_and_downloads_of_the_user_are_left_alone(home, site, chrome):
    headers = {"Content-Disposition": "attachment; filename=mine.txt"}
    file = foreign(site, site.page(lambda request: request.reply("mine", headers=headers)))
    url = offering(site, "ping")
    async with over_stdio(home, "serve", url, "--cdp-url", chrome.ws) as host:
        assert value(await host.call("ping")) == "ping ran"
        private = chrome.open(foreign(site, offering(site, "private")))
        await site.hit("private")
        chrome.run(private, f"location = '{file}'")
        await eventually((chrome.folder / "downloads" / "mine.txt").exists)

        chrome.send("Page.enable", private)
        chrome.run(private, "navigator.sendBeacon('/hit/asking'); hit('said-' + confirm('Sure?'))", wait=False)
        await site.hit("asking")
        assert value(await host.call("ping")) == "ping ran"
    chrome.send("Page.handleJavaScriptDialog", private, accept=True)
    await site.hit("said-true")
    assert url in chrome.urls()


async def test_frozen_and_hung_tabs_do_not_hang_the_bridge_and_are_not_closed(home, site, chrome):
    hang = "navigator.sendBeacon('/hit/hung'); for (;;);"
    url = offering(site, "asleep", "tool('spin', () => { for (;;); })")
    for each in (url, foreign(site, offering(site, "private"))):
        tab = chrome.open(each)
        await site.hit("asleep" if each == url else "private")
        chrome.send("Page.setWebLifecycleState", tab, state="frozen")
    allowed = site.url.replace("localhost", "allowed.localhost")
    for origin in (allowed, site.url.replace("localhost", "private.localhost")):
        chrome.open(site.page(js(hang)).replace(site.url, origin))
    await site.hit("hung", 2)
    tabs = chrome.urls()
    words = ["serve", url, "--cdp-url", "chromium", "--allow-origin", allowed, "--call-timeout", "3"]
    async with over_stdio(home, *words, XDG_CONFIG_HOME=str(chrome.folder.parent)) as host:
        assert value(await host.call("asleep")) == "asleep ran"
        assert "may have happened" in text(await host.call("spin"))
        assert value(await host.call("asleep")) == "asleep ran"
    assert chrome.urls() == sorted([*tabs, url])


async def test_a_chrome_without_webmcp_gives_script_tools_and_says_what_is_missing(home, site, tmp_path, display):
    url = offering(site, "ping")
    async with running_chrome(tmp_path / "old", display, "--disable-features=WebMCP") as chrome:
        checked = await command(home, "doctor", "--cdp-url", chrome.folder)
        assert "not native" in checked.stdout
        assert chrome.urls() == ["about:blank"]
        async with over_stdio(home, "serve", url, "--cdp-url", chrome.folder) as host:
            assert value(await host.call("ping")) == "ping ran"
            assert "no native WebMCP" in text(await host.call("webmcp_list_tools"))


def test_a_chrome_that_is_not_listening_gives_the_way_to_switch_it_on(home, site, tmp_path):
    (down := Site()).close()
    for address in (down.other, tmp_path):
        done = run(home, "tools", site.url, "--cdp-url", address)
        assert (done.returncode, "chrome://inspect/#remote-debugging" in done.stderr) == (3, True)
