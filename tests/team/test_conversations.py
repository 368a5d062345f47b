"""`tab_per_session`."""

import signal

import pytest

from tests.support.host import over_http, text, value
from tests.support.site import js
from tests.team import wire

pytestmark = pytest.mark.anyio

PAGE = js("""let n = 0; tool('add', () => 'count ' + ++n);
tool('sign_in', () => document.cookie = 'account=ada'); tool('account', () => document.cookie || 'nobody');
tool('more', () => { tool('extra', () => 1) })""")
TOOLS = "add", "sign_in", "account", "more"


@pytest.fixture(scope="module")
async def bridge(shared_site, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    config = f"""urls = ["{shared_site.page(PAGE)}"]
        tab_per_session = true
        max_session_tabs = 2
        principals = {{ ada.token = "ada", bob.token = "bob", cy.token = "cy", di.token = "di" }}\n"""
    (file := home / "config.toml").write_text(config)
    async with over_http(home, "serve", "--config", file) as bridge:

        async def change(more):
            times = sum(line.get("event") == "reloaded" for line in bridge.log) + 1
            file.write_text(config + more)
            bridge.process.send_signal(signal.SIGHUP)
            await wire.logged(bridge, "reloaded", times)

        bridge.change = change
        yield bridge
        assert not [line for line in bridge.log if "exception" in line or "text" in line]


async def test_conversations_share_a_sign_in_but_no_page_tools_or_changes(bridge, site):
    async with bridge.connect(token="ada") as one, bridge.connect("sse", token="ada") as two:
        assert [value(await each.call("add")) for each in (one, one, two)] == ["count 1", "count 2", "count 1"]
        await one.call("sign_in")
        assert value(await two.call("account")) == "account=ada"
        heard = two.changes
        await one.call("more")
        await one.until_tools(*TOOLS, "extra")
        await one.go(site.page(""))
        assert text(await two.call("add")) == "count 2"
        assert set(await two.tools()) == set(TOOLS) and two.changes == heard
        async with bridge.connect(token="bob") as bob:
            assert value(await bob.call("account")) == "nobody"


async def test_past_the_cap_a_conversation_is_refused_until_another_ends(bridge):
    async with bridge.connect(token="bob") as one, bridge.connect(token="bob") as third:
        await one.call("add")
        async with bridge.connect(token="bob") as two:
            await two.call("add")
            assert "max_session_tabs" in text(await third.call("add"))
        assert value(await third.call("add")) == "count 1"


async def test_a_client_without_sessions_names_its_conversation(bridge):
    async def add(name):
        async with bridge.connect(token="cy", era="modern", headers={"Tabbridge-Conversation": name}) as host:
            return value(await host.call("add"))

    assert [await add(name) for name in "aab"] == ["count 1", "count 2", "count 1"]


@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_a_reload_reaches_each_tab_and_an_idle_one_is_closed_which_its_next_result_says(bridge, era):
    async with bridge.connect(token="di", era=era) as host:
        await host.call("add")
        await bridge.change('deny_tools = ["more"]')
        await host.until_tools("add", "sign_in", "account")
        times = sum(line.get("event") == "closing an idle tab" and line["principal"] == "di" for line in bridge.log)
        await bridge.change("idle_timeout = 0.01")
        await wire.logged(bridge, "closing an idle tab", times + 1, principal="di")
        await bridge.change("")
        again = await host.call("add")
        assert value(again) == "count 1" and "idle tab had been closed" in text(again)
        assert "idle" not in text(await host.call("add"))
