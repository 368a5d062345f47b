"""Opening sites at the console, and telling them apart."""

import pytest
from playwright.async_api import expect

from bridge.browser.launch.flags import NO_UPDATES
from tests.console.test_live_view import BLUE, RED, painted
from tests.support.host import text
from tests.support.site import js

pytestmark = pytest.mark.anyio

OFFLINE = f"browser_args = {list(NO_UPDATES)}"
WHO = js("tool('who', () => document.cookie || 'nobody')")


async def test_an_operator_opens_a_site_and_signs_in_first_and_the_view_follows_the_next_site(own_console, site):
    sign_in = "<button class=corner onclick='document.cookie = `user=ada`; hit(`in`)'></button>"
    first, second = site.page(painted(RED, sign_in + WHO)), site.page(painted(BLUE, WHO)).replace(site.url, site.other)
    async with own_console("serve", "--any-site", "--ephemeral", config=OFFLINE) as console:
        page, address = console.page, console.page.get_by_label("Address of the site")
        await console.open()
        await address.fill("file:///nothing")
        await address.press("Enter")
        await expect(page.locator("#opening-state")).to_contain_text("only a website can be opened")
        await address.fill(first)
        await address.press("Enter")
        await console.questions.get_by_role("button", name="Allow once").click()
        await console.shows(RED)
        await expect(address).to_be_hidden()
        await console.click(100, 50)
        await site.hit("in")
        await page.get_by_role("button", name="Use keyboard").focus()

        async with console.agent(person=True) as agent:
            (one,) = await agent.tools()
            assert "user=ada" in text(await agent.call(one))
            agent.answer = "accept"
            await agent.call("webmcp_open", {"url": second})
            await console.shows(BLUE)
            (other,) = set(await agent.tools()) - {one}
            await agent.call(other)
        for name, origin in ((one, site.url), (other, site.other)):
            line = page.locator("#rows > .call .what").filter(has=page.locator(f"code:text-is('{name}')"))
            await expect(line).to_contain_text(f"{name} on {origin.removeprefix('http://')}", use_inner_text=True)

        await page.get_by_role("button", name="Open a site").click()
        await page.keyboard.type(f"{first}\n")
        await console.shows(RED)

        async with console.agent(person=True) as agent:
            await agent.call("webmcp_close", {"site": second})
            await console.click(600, 400)
            agent.answer = "accept"
            await agent.call("webmcp_open", {"url": second})
            await expect(page.locator("#tabs button")).to_have_count(2)
            await expect(page.locator("#address")).to_have_text(first)  # The operator's keys are going there.


async def test_the_bridges_own_tools_are_listed_as_for_an_agent_and_can_be_called(console, agent, site):
    await agent.go(site.url)
    await console.open()
    await expect(console.page.locator("#own-tools summary code")).to_have_text(list(await agent.listed()))
    await expect(console.page.get_by_role("button", name="Open a site")).to_be_hidden()
    form = await console.form("webmcp_navigate")
    await form.get_by_label("url").fill(url := site.page("Arrived"))
    await console.page.keyboard.press("Enter")
    await expect(form.locator("output")).to_contain_text("Arrived")
    await expect(console.page.locator("#address")).to_have_text(url)
