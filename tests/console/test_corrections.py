"""An operator corrects a waiting form in the live view."""

from contextlib import closing

import anyio
import pytest
from playwright.async_api import expect

from tests.gate.carriers import RecordingSite
from tests.support.host import text

pytestmark = pytest.mark.anyio

FORM = """<form %s method=post action=/save/form><h2>Order</h2>
  <input name=who required style='position: fixed; left: 0; top: 0; width: 200px; height: 100px'>
  <input type=checkbox name=gift style='position: fixed; left: 0; top: 200px; width: 100px; height: 100px'>
  <button>Order</button></form>"""
KINDS = {"order": "toolname=order tooldescription=Order", "form_order": "id=order"}


@pytest.fixture
def record():
    with closing(RecordingSite()) as record:
        yield record


def bodies(record):
    return [each.body for each in record.arrivals]


@pytest.mark.parametrize("name", KINDS, ids=["declared", "ordinary"])
async def test_the_card_follows_a_correction_and_its_submit_sends_that(own_console, record, name):
    async with own_console("serve", record.page(FORM % KINDS[name]), "--forms") as console, console.agent() as agent:
        await agent.until_tools(name)
        await console.open()
        keyboard, submit = console.page.keyboard, console.questions.get_by_role("button", name="Submit", exact=True)
        async with anyio.create_task_group() as tasks:
            results = await console.calling(tasks, agent, name, {"who": "Ada"})
            await console.click(190, 50)
            await keyboard.press("Control+a")
            await keyboard.press("Backspace")
            await expect(console.questions).to_contain_text("It cannot be sent yet. who:")
            await expect(submit).to_be_disabled()
            await keyboard.type("Grace")
            await expect(console.questions.locator("pre")).to_contain_text('"Grace"')
            await console.click(50, 250)
            await expect(console.questions.locator("pre")).to_contain_text("gift: ticked")
            await submit.click()
        assert bodies(record) == ["who=Grace&gift=on"] and not results[0].is_error, text(results[0])
        assert 'A person changed the form before it was submitted: "who", "gift"' in text(results[0])
        await expect(await console.fact("corrected", "Asked for")).to_have_text('{"who": "Ada"}')
        await expect(await console.fact("corrected", "Sent")).to_contain_text('"who": "Grace"')


async def test_a_yes_to_the_values_before_a_correction_sends_neither_and_keeps_the_correction(own_console, record):
    corrected = anyio.Event()

    async def at_the_host(message):
        await corrected.wait()
        assert not record.arrivals
        return "accept"

    async with own_console("serve", record.page(FORM % KINDS["order"])) as console, console.agent(person=True) as agent:
        agent.answer, page = at_the_host, console.page
        await console.open()
        async with anyio.create_task_group() as tasks:
            await console.calling(tasks, agent, "order", {"who": "Ada"})
            await console.click(190, 50)
            await page.keyboard.type("m")
            await expect(console.questions).to_contain_text('"Adam"')

            # As from a console that has not heard of the correction yet.
            await page.route(
                "**/api/answer*",
                lambda route: route.continue_(post_data=route.request.post_data_json | {"revision": 0}),
            )
            await console.questions.get_by_role("button", name="Submit", exact=True).click()
            await expect(page.locator("#toast")).to_contain_text("The form has changed since you read it")
            corrected.set()
        assert ['"Adam"' in each for each in agent.asked] == [False, True] and bodies(record) == ["who=Adam"]
