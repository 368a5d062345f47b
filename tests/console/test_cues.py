"""Nothing arrives out of sight without a sign."""

import anyio
import pytest
from playwright.async_api import expect

from tests.console.conftest import DESKTOP, PHONE
from tests.console.test_panels import PAY
from tests.support.site import js

pytestmark = pytest.mark.anyio

LONG = {f"line{n}": n for n in range(9)}


async def test_settled_cards_under_a_resting_pointer_make_room_for_a_new_one(console, agent, site):
    await agent.go(site.page(PAY))
    await console.open()
    for to in ("first", "second", "third"):
        async with anyio.create_task_group() as tasks:
            await console.calling(tasks, agent, "pay", {"to": to} | LONG)
            decline = console.questions.get_by_role("button", name="Decline")
            await expect(decline).to_be_in_viewport(ratio=0.99)
            await decline.click()


async def test_a_question_below_another_has_a_button_that_leads_to_it(console, agent, site):
    await agent.go(site.page(PAY))
    await console.open()
    more = console.page.get_by_role("button", name="More below")
    async with anyio.create_task_group() as tasks:
        await console.calling(tasks, agent, "pay", {"to": "first"} | LONG)
        await expect(more).to_be_hidden()
        await console.calling(tasks, agent, "pay", {"to": "second"} | LONG)
        await more.click()
        await expect(console.questions.last.get_by_role("button", name="Approve")).to_be_in_viewport(ratio=0.99)
        await expect(more).to_be_hidden()
        tasks.cancel_scope.cancel()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_new_rows_that_are_out_of_sight_are_counted_until_they_are_seen(console, agent, site, device):
    await agent.go(site.page(js("for (let n = 0; n < 30; n++) tool('t' + n, () => 'done' + n)")))
    for _ in range(12):
        await agent.call("t0")
    await agent.call("t1")
    await console.open()
    page, cue = console.page, console.page.locator("#new-rows")
    await expect(console.row("done1").first).to_be_attached()
    await page.locator("#rows").evaluate("rows => rows.scrollTop = 1e6")
    await expect(cue).to_be_hidden()
    for name in ("t28", "t29"):
        await agent.call(name)
    await expect(cue).to_contain_text("new in the timeline")
    await expect(cue).to_be_in_viewport(ratio=0.99)
    await cue.click()
    await expect(console.row("done29").first).to_be_in_viewport()
    await agent.call("t27")
    await expect(console.row("done27").first).to_be_in_viewport()
    await expect(cue).to_be_hidden()


@pytest.mark.parametrize("device", [PHONE], ids=["phone"])
async def test_on_a_phone_a_result_that_comes_after_an_approval_can_be_gone_to(console, agent, site, device):
    await agent.go(site.page(js("for (let n = 0; n < 30; n++) tool('a' + n, () => 1)") + PAY))
    await console.open()
    form = await console.form("pay")
    await form.get_by_role("button", name="Call").tap()
    await console.questions.locator(".page").tap()
    # Playwright scrolls each time that it retries a tap, which could bring the result into view.
    await expect(approve := console.questions.get_by_role("button", name="Approve")).to_be_enabled()
    await console.page.evaluate("scrollTo(0, 0)")
    await expect(form).not_to_be_in_viewport()
    await approve.tap()
    await console.page.get_by_role("button", name="Show the result").tap()
    await expect(form.locator("output pre")).to_be_in_viewport(ratio=0.99)
    await expect(form.locator("output pre")).to_have_text("paid")
