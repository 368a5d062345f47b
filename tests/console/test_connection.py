import anyio
import pytest
from playwright.async_api import expect

from tests.console.conftest import Console
from tests.console.interference import stop_the_clock
from tests.support.site import js

pytestmark = pytest.mark.anyio

SHOP = js("""tool('pay', () => hit('paid').then(() => 1), {annotations: {consequentialHint: true}});
  tool('order', () => hit('ordered').then(() => 'placed'))""")


async def test_with_more_windows_than_the_browser_has_connections_each_can_approve_and_call(console, agent, site):
    await agent.go(site.page(SHOP))
    windows = [console, *[Console(None, console.url, await console.page.context.new_page()) for _ in range(6)]]
    for window in windows:
        await window.open()
        await expect(window.picture).to_be_visible()
    await (await windows[-1].form("pay")).get_by_role("button", name="Call").click()
    await console.questions.get_by_role("button", name="Approve").click()
    await site.hit("paid")


async def test_behind_a_proxy_that_passes_no_websocket_the_console_still_works(console, proxy, agent, site):
    proxy.passes_sockets = False
    await agent.go(site.page(SHOP))
    async with console.page.expect_response("**/api/screen*"):
        await console.open()
    await expect(console.picture).to_be_visible()
    await expect(console.page.locator("#tool-list")).to_contain_text("order")


async def test_a_line_that_falls_silent_is_not_called_live(console, proxy):
    await stop_the_clock(console.page)
    await console.open()
    proxy.is_silent = True
    with anyio.fail_after(30):  # What was on its way may still arrive, and then the silence begins anew.
        while await console.page.locator("#connection").text_content() == "Live":
            await console.page.clock.run_for(15_000)


async def test_after_a_lost_reply_a_card_offers_nothing_until_it_knows_and_then_says_so(console, proxy, agent, site):
    await agent.go(site.page(SHOP))
    await console.open()
    card = console.page.locator(".question")

    async def lose_the_reply(route):
        proxy.cut()  # First, or the feed would bring the news.
        bearer = {"Authorization": f"Bearer {console.token}"}
        await route.fetch(url=route.request.url.replace(console.url, proxy.target), headers=bearer)
        await route.abort()

    await console.page.route("**/api/answer*", lose_the_reply)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(agent.call, "pay")
        await card.get_by_role("button", name="Approve").click()
        await site.hit("paid")
    await expect(card).to_contain_text("No reply")
    await expect(card.locator(".actions").get_by_role("button")).to_have_count(0)
    await expect(console.page.locator("#connection")).to_have_text("Reconnecting")
    proxy.mend()
    await expect(card).to_contain_text("Approved by operator")


async def test_an_answer_that_never_arrived_is_offered_again(console, agent, site):
    await agent.go(site.page(SHOP))
    await console.open()
    await console.page.route("**/api/answer*", lambda route: route.fulfill(status=502), times=1)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(agent.call, "pay")
        await console.questions.get_by_role("button", name="Approve").click()
        await expect(console.questions).to_contain_text("Your answer did not arrive")
        assert not site.hits["paid"]
        await console.questions.get_by_role("button", name="Approve").click()
    assert site.hits["paid"] == 1


async def test_calling_again_after_a_lost_reply_shows_the_first_call_and_runs_nothing(console, proxy, agent, site):
    await agent.go(site.page(SHOP))
    await console.open()
    form = await console.form("order")
    proxy.cuts_after = b"POST /api/call"
    await form.get_by_role("button", name="Call").click()
    await expect(form.locator("output")).to_contain_text("this may have run")
    await site.hit("ordered")
    proxy.mend()
    await expect(console.page.locator("#connection")).to_have_text("Live")
    await form.get_by_role("button", name="Call").click()
    await expect(form.locator("output pre")).to_have_text("placed")
    assert site.hits["ordered"] == 1
