import json

import anyio
import pytest
from playwright.async_api import expect

from bridge.browser.launch.flags import NO_UPDATES
from tests.console.interference import stop_the_clock
from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

PAY = js("tool('pay', ({to}) => hit(to).then(() => 'paid'), {annotations: {consequentialHint: true}})")


async def test_a_form_is_made_from_the_schema_and_sends_typed_values(console, agent, site):
    properties = {
        "name": {"type": "string"},
        "size": {"type": "integer", "enum": [10, 20]},
        "gift": {"type": "boolean"},
        "weight": {"type": "number"},
        "address": {"type": "object"},
        "unused": {"type": "string"},
    }
    schema = json.dumps({"type": "object", "properties": properties, "required": ["name"]})
    script = f"""tool('echo', given => JSON.stringify(given), {{inputSchema: {schema}}});
      tool('more', () => {{ tool('extra', () => 1) }})"""
    await agent.go(site.page(js(script)))
    await console.open()
    form = await console.form("echo")
    await form.get_by_label("name").fill("Ada")
    await form.get_by_label("size").select_option(label="20")
    await form.get_by_label("gift").select_option(label="false")
    await form.get_by_label("weight").fill("1.5")
    await form.get_by_label("address").fill("{")
    await expect(form.locator("textarea:invalid")).to_have_count(1)
    await form.get_by_label("address").fill('{"lines": ["a"]}')
    await agent.call("more")
    await expect(console.page.locator("#tool-list")).to_contain_text("extra")
    await form.get_by_role("button", name="Call").dblclick()
    await expect(form.locator("output .mark")).to_have_text("ok")
    echoed = json.loads(await form.locator("pre").text_content())
    assert echoed == {"name": "Ada", "size": 20, "gift": False, "weight": 1.5, "address": {"lines": ["a"]}}
    await expect(console.row("lines")).to_have_count(1)
    await expect(console.row("lines")).to_contain_text("console:operator")


async def test_a_call_by_hand_is_bound_by_policy_and_can_be_cancelled(console, agent, site):
    await agent.go(site.page(js("tool('forbidden', () => hit('forbidden')); tool('slow', never)")))
    await console.open()
    await expect((await console.form("forbidden")).get_by_role("button")).to_be_disabled()
    headers = {"Authorization": f"Bearer {console.token}"}
    await console.page.request.post(f"{console.url}api/call", data={"name": "forbidden"}, headers=headers)
    await expect(console.row("denied by policy").locator(".mark")).to_have_text("denied")
    assert not site.hits["forbidden"]

    form = await console.form("slow")
    await form.get_by_role("button", name="Call").click()
    await console.page.locator("#rows summary.line:has(.mark:text-is('running'))").click()
    await console.page.get_by_role("button", name="Cancel the call").click()
    await expect(form.locator("output .mark")).to_have_text("cancelled")


async def test_clicking_on_after_an_answer_never_approves_the_next_question(console, agent, site):
    await agent.go(site.page(PAY))
    page, results = console.page, {}
    await page.clock.install()
    await console.open()

    async def pay(to):
        results[to] = await agent.call("pay", {"to": to})

    async with anyio.create_task_group() as tasks:
        for count, to in enumerate(("first", "second"), 1):
            tasks.start_soon(pay, to)
            await expect(console.questions).to_have_count(count)
        await expect(page).to_have_title("(2) tabbridge console")
        await console.questions.first.get_by_role("button", name="Approve").dblclick()
        await expect(page.locator(".settled")).to_contain_text("Approved")
        await page.clock.run_for(10_000)
        await page.mouse.down()
        await page.mouse.up()
        await page.mouse.move(0, 0)
        await expect(page.locator(".settled")).to_have_count(0)
        await console.questions.get_by_role("button", name="Decline").click()
    assert value(results["first"]) == "paid" and "declined" in text(results["second"])
    assert (site.hits["first"], site.hits["second"]) == (1, 0)


async def test_a_question_that_has_just_appeared_takes_no_yes_and_a_withdrawn_one_goes(console, agent, site):
    await agent.go(site.page(PAY))
    page = console.page
    await stop_the_clock(page)
    await console.open()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(agent.call, "pay", {"to": "hasty"})
        await console.questions.get_by_role("button", name="Approve").dispatch_event("click")
        await expect(console.questions.get_by_role("button", name="Decline")).to_be_enabled()
        await agent.go(site.url)
    await expect(page.locator(".settled")).to_contain_text("No longer waiting")
    assert not site.hits["hasty"]


@pytest.mark.parametrize("by", ["button", "Enter"])
async def test_a_prompt_is_answered_with_text(console, agent, site, by):
    await agent.go(site.page(js("tool('rename', () => hit(prompt('New name?', 'draft')).then(() => 1))")))
    await console.open()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(agent.call, "rename")
        await expect(console.questions).to_contain_text("New name?")
        await expect(console.questions.get_by_label("Your answer")).to_have_value("draft")
        await console.questions.get_by_label("Your answer").fill("final")
        ok = console.questions.get_by_role("button", name="OK")
        await (ok.click() if by == "button" else console.page.keyboard.press("Enter"))
    await site.hit("final")


async def test_what_a_page_or_an_agent_writes_stays_text(console, site):
    markup = "<img id=planted src=x onerror=alert(1)>"
    schema = {"type": "object", "properties": {markup: {"type": "string", "enum": [markup], "description": markup}}}
    more = json.dumps({"description": markup, "inputSchema": schema, "annotations": {"consequentialHint": True}})
    async with console.agent(client_name=markup) as agent, anyio.create_task_group() as tasks:
        await agent.go(site.page(js(f"tool('hostile', () => {json.dumps(markup)}, {more})")))
        await console.open()
        await expect((await console.form("hostile")).locator("option").last).to_have_text(markup)
        tasks.start_soon(agent.call, "hostile", {"note": f"{markup}\u202egpj.exe"})
        await expect(console.questions.locator("pre")).to_contain_text(f"{markup}\ufffdgpj.exe")
        await expect(console.questions.locator("blockquote")).to_have_text(markup)
        await console.questions.get_by_role("button", name="Approve").click()
        await expect(console.row("gpj.exe").locator("pre").first).to_contain_text(markup)
    assert await console.page.locator("#planted").count() == 0


async def test_the_page_reconnects_by_itself_and_catches_up(console, proxy, agent, site):
    await console.open()
    proxy.cut()
    await expect(console.page.locator("#connection")).to_have_text("Reconnecting")
    await agent.go(site.page(js("tool('meanwhile', () => 1)")))
    proxy.mend()
    await expect(console.page.locator("#tool-list")).to_contain_text("meanwhile")
    await expect(console.row("+meanwhile")).to_have_count(1)


async def test_a_question_that_the_host_cancels_stays_in_the_console(console, site):
    async with console.agent(person=True) as agent, anyio.create_task_group() as tasks:
        await agent.go(site.page(PAY))
        await console.open()
        agent.answer = "cancel"
        tasks.start_soon(agent.call, "pay", {"to": "after-cancel"})
        assert await agent.signal.until(lambda: agent.asked, 30)
        await agent.call("webmcp_list_tools")  # The cancel has arrived by now.
        await console.questions.get_by_role("button", name="Approve").click()
        await site.hit("after-cancel")


async def test_with_no_site_open_the_console_says_so_and_can_allow_one_for_always(own_console, home, site):
    url, offline = site.page(PAY), f"browser_args = {list(NO_UPDATES)}"
    async with own_console("serve", "--ephemeral", config=offline) as console, console.agent() as agent:
        await console.open()
        await expect(console.page.locator("#why")).to_contain_text("No site is open")
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(agent.call, "webmcp_open", {"url": url})
            await expect(console.questions).to_contain_text(url)
            await console.questions.get_by_role("button", name="Always allow").click()
        await expect(console.picture).to_be_visible()
        await agent.call("webmcp_close", {"site": url})
        await expect(console.page.locator("#why")).to_contain_text("No site is open")
    assert site.url in (home / "allowed-sites.json").read_text()
