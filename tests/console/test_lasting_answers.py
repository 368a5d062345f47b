"""`browse` and `always` at the console."""

import anyio
import pytest
from playwright.async_api import expect

from tests.support.browsing import REPORT, click_more

pytestmark = pytest.mark.anyio


async def test_an_operator_can_allow_browsing_and_then_a_request_for_always(own_console, site):
    words = ("serve", site.page(REPORT), "--controls", "--ephemeral")
    async with own_console(*words) as console, console.agent() as agent:
        await console.open()
        for shown, offer in [("Load the next page", "ask only before"), ("page: 2", "Always allow this request")]:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(click_more, agent)
                await expect(console.questions.locator("pre")).to_contain_text(shown)
                await console.questions.get_by_role("button", name=offer).click()
        assert not (await click_more(agent)).is_error and site.hits["report"] == 3
