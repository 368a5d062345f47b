"""`tab_per_session`, for agents and at the console."""

import signal

import anyio
import pytest
from playwright.async_api import expect

from tests.console.conftest import OPERATOR, Console
from tests.runtime import wire
from tests.support.host import over_http, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

PAGE = js("""let n = 0; tool('add', () => 'count ' + ++n);
tool('sign_in', () => document.cookie = 'account=ada'); tool('account', () => document.cookie || 'nobody');
tool('sign_out', () => 'left at ' + n);
tool('more', () => { tool('extra', () => 1) })""")
TOOLS = "add", "sign_in", "account", "sign_out", "more"


@pytest.fixture(scope="module")
async def bridge(shared_site, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    config = f"""urls = ["{shared_site.page(PAGE)}"]
        tab_per_session = true
        console = true
        ask = ["console"]
        approve_tools = ["sign_out"]
        console_token = "{OPERATOR}"
        max_session_tabs = 2
        principals.ada.token = "ada"
        principals.bob.token = "bob"
        principals.cy.token = "cy"
        principals.di.token = "di"\n"""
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
        await host.until_tools("add", "sign_in", "account", "sign_out")
        times = sum(line.get("event") == "closing an idle tab" and line["principal"] == "di" for line in bridge.log)
        await bridge.change("idle_timeout = 0.01")
        await wire.logged(bridge, "closing an idle tab", times + 1, principal="di")
        await bridge.change("")
        again = await host.call("add")
        assert value(again) == "count 1" and "idle tab had been closed" in text(again)
        assert "idle" not in text(await host.call("add"))


async def test_a_conversation_that_is_asleep_hears_of_a_rule_and_of_a_site_that_has_gone(bridge, site):
    hal = f'[principals.hal]\ntoken = "hal"\nallow_origins = ["{site.other}"]\nany_site = true\n'
    await bridge.change(hal)
    async with bridge.connect(token="hal") as host:
        await host.call("webmcp_open", {"url": site.page(js("tool('find', () => 1)")).replace(site.url, site.other)})
        assert any(name.endswith("find") for name in await host.tools())
        await bridge.change("idle_timeout = 0.01\n" + hal)
        await wire.logged(bridge, "closing an idle tab", principal="hal")
        heard = host.changes
        await bridge.change('[principals.hal]\ntoken = "hal"\nany_site = true\ndeny_tools = ["more"]')
        assert await host.signal.until(lambda: host.changes > heard, 30)
        assert set(await host.tools()) == set(TOOLS) - {"more"}


async def test_conversations_end_after_a_reload_has_taken_the_contexts_past_their_cap(bridge):
    pair = 'principals.fay = {token = "fay", profile = "%s"}\nprincipals.gus = {token = "gus", profile = "both"}\n'
    await bridge.change(pair % "both")
    async with bridge.connect(token="gus") as gus, bridge.connect(token="fay") as fay:
        async with bridge.connect(token="fay") as other:
            for each in (gus, fay, other):
                await each.call("add")
            await bridge.change(pair % "own" + "max_contexts = 1")
            assert value(await other.call("add")) == "count 1"
            await bridge.change(pair % "own" + "max_contexts = 1\nidle_timeout = 0.01")
            await wire.logged(bridge, "closing an idle tab", 2, principal="fay")
        await bridge.change(pair % "own")
        assert value(await fay.call("add")) == "count 1"


@pytest.fixture
async def console(bridge, page):
    return Console(bridge, (await bridge.logged("console"))["url"], page)


async def test_the_console_shows_each_conversations_tab_tools_and_approvals(bridge, console):
    page, tabs = console.page, console.page.locator("#tabs button")
    async with bridge.connect(token="ada", client_name="one") as one:
        await one.call("add")
        await console.open("principal=ada")
        async with bridge.connect(token="ada", client_name="two") as two:
            await two.call("more")
            await tabs.filter(has_text="two #").click()
            await expect(page.locator("#tool-count")).to_have_text(str(len(TOOLS) + 1))
            await tabs.filter(has_text="one #").click()
            await expect(page.locator("#tool-count")).to_have_text(str(len(TOOLS)))
            await (form := await console.form("add")).get_by_role("button", name="Call").click()
            await expect(form).to_contain_text("count 2")
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(two.call, "sign_out")
                await console.questions.get_by_role("button", name="Show its page").click()
                await expect(tabs.filter(has_text="two #")).to_have_attribute("aria-pressed", "true")
                await console.questions.get_by_role("button", name="Approve").click()
            await expect(console.row("left at 0")).to_be_visible()
        await expect(tabs).to_have_count(1)


async def test_the_console_follows_a_reload(bridge, console):
    page = console.page
    await console.open()
    await bridge.change('principals.eve.token = "eve"\noperators.guest.token = "guest"')
    await page.get_by_label("Principal").select_option("eve")
    await expect(page.locator("#connection")).to_have_text("Live")
    await bridge.change('operators.guest.token = "guest"')
    await expect(page.get_by_label("Principal")).to_have_value("ada")
    await console.open(token="guest")
    await expect(page.locator("#operator")).to_have_text("guest")
    await bridge.change("")
    await expect(page.locator("#sign-in")).to_be_visible()
