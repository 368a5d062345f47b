"""The gate in each kind of browser. It holds its own site's writes, and nobody else's."""

from contextlib import suppress

import pytest
from mcp import MCPError

from tests.gate.carriers import CARRIERS, KEPT_NOTE, NEW
from tests.runtime.test_endpoints import Server
from tests.support.chrome import running_chrome
from tests.support.host import over_http, over_stdio, text

pytestmark = pytest.mark.anyio

ALL = sorted(CARRIERS)
AUTOSAVE = """note.title.onchange = () => note.title.value == 'Plan' && send('Plan');
    tool('send', () => (send('Theirs'), 'sent'))"""


async def says_no(host, record):
    await host.until_tools("note", "send", "ping")
    host.answer = record.person("decline", after="tried")
    result = await host.call("note", NEW)
    await record.let_it_try()
    assert result.is_error and not record.arrivals, text(result)


async def says_yes(host, record):
    record.arrivals.clear()
    record.hits["tried"], host.answer = 0, record.person("accept", after="tried")
    result = await host.call("note", NEW)
    assert record.ways == sorted([*ALL, "form"]) and not result.is_error, text(result)
    assert all(each.after_yes for each in record.arrivals)


async def test_a_second_copy_that_joins_the_profiles_browser_has_its_own_gate(home, site, record):
    url = record.with_every_carrier(KEPT_NOTE, AUTOSAVE)
    async with over_stdio(home, "serve", site.url, "--profile", "desk") as first:
        await first.tools()
        async with over_stdio(home, "serve", url, "--profile", "desk", person=True) as second:
            await second.tools()
            await record.hit("ready")
            await says_no(second, record)
            await says_yes(second, record)


@pytest.fixture
def remote_browser():
    (server := Server()).start()
    yield server.url
    server.kill()


async def test_a_remote_browser_holds_like_a_local_one(home, record, remote_browser):
    url, config = record.with_every_carrier(KEPT_NOTE, AUTOSAVE), f'browser_endpoints = ["{remote_browser}"]'
    async with over_stdio(home, "serve", url, "--ephemeral", person=True, config=config) as host:
        await host.tools()
        await record.hit("ready")
        await says_no(host, record)
        await says_yes(host, record)


async def test_under_read_only_a_searchs_writes_are_refused_unasked(home, record):
    search = "<form id=find role=search><input type=search name=q><button>Search</button></form>"
    script = "document.forms[0].onsubmit = e => {e.preventDefault(); send(e.target.q.value)}"
    url = record.with_every_carrier(search, script)
    async with over_stdio(home, "serve", url, "--forms", "--read-only", person=True) as host:
        await host.until_tools("form_search")
        await record.hit("ready")
        result = await host.call("form_search", {"q": "Plan"})
        await record.hit("tried")
        await record.let_it_try()
    assert result.is_error and not host.asked and not record.arrivals, text(result)


async def test_one_principals_no_holds_nothing_of_anothers(home, record):
    url = record.with_every_carrier(KEPT_NOTE, AUTOSAVE)
    config = 'principals = {ann = {token = "ann"}, bob = {token = "bob"}}'
    async with (
        over_http(home, "serve", url, config=config) as bridge,
        bridge.connect(token="ann", person=True) as ann,
        bridge.connect(token="bob") as bob,
    ):
        await ann.tools(), await bob.tools()
        await record.hit("ready", 2)
        await says_no(ann, record)
        await bob.call("send")
        await record.has(len(ALL))
        assert record.ways == ALL and {each.body for each in record.arrivals} == {"Theirs"}


async def test_a_bridge_that_ends_while_it_asks_sends_nothing_and_the_next_starts_guarded(home, record):
    outbox = """note.title.onchange = () => note.title.value == 'Plan' && send(localStorage.kept = 'Plan');
        const flush = () => localStorage.kept && navigator.sendBeacon('/save/beacon', localStorage.kept);
        onpagehide = flush; flush()"""
    url = record.with_every_carrier(KEPT_NOTE, outbox)
    async with over_stdio(home, "serve", url, person=True) as host:
        await host.until_tools("note", "ping")
        await record.hit("ready")

        async def stop_the_bridge(_):
            await record.let_it_try()
            host.process.terminate()
            return "cancel"

        host.answer = stop_the_bridge
        with suppress(MCPError):
            await host.call("note", NEW)
    async with over_stdio(home, "serve", url) as host:
        await host.until_tools("note", "ping")
        await record.hit("ready", 2)
        assert "/save/beacon" in text(await host.call("webmcp_read_page"))
    assert record.hits["tried"] == 1 and not record.arrivals


async def test_an_attached_chrome_is_held_only_in_our_tabs_and_works_again_afterwards(tmp_path, home, display, record):
    url = record.with_every_carrier(KEPT_NOTE, AUTOSAVE)
    private_page = record.plain("").replace(record.url, record.other)
    async with running_chrome(tmp_path / "chromium", display) as chrome:
        async with over_stdio(home, "serve", url, "--cdp-url", chrome.http, person=True) as host:
            await host.tools()
            await record.hit("ready")
            await says_no(host, record)
            private = chrome.open(private_page)
            await record.hit("ready", 2)
            chrome.run(private, "post('other', 'Private')")
            await record.has(1)
            chrome.send("Target.closeTarget", targetId=private)
            await says_yes(host, record)
            await host.go(url)
            await record.hit("ready", 3)
            record.arrivals.clear()
            record.hits["tried"] = 0
            await says_no(host, record)
        (ours,) = [each["targetId"] for each in chrome.send("Target.getTargets")["targetInfos"] if each["url"] == url]
        await record.let_it_try()
        assert not record.arrivals
        chrome.run(ours, "send('Theirs')")
        await record.has(len(ALL))

        # This bridge finds the page and its workers running, and a shared worker is then out of its reach.
        record.arrivals.clear()
        async with over_stdio(home, "serve", url, "--cdp-url", chrome.http, person=True) as host:
            await host.until_tools("note", "send", "ping")
            record.hits["tried"], host.answer = 0, record.person("decline", after="tried")
            result = await host.call("note", NEW)
        assert record.ways in ([], ["shared_worker"]), text(result)
        assert ("/save/shared_worker" in text(result) and "Not " not in text(result)) == bool(record.ways), text(result)
