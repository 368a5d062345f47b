"""The gate, for a host that cannot ask: its questions go to the console, and the operator's own input needs none."""

from contextlib import closing

import pytest
from playwright.async_api import expect

from tests.gate.carriers import NEW, RecordingSite

pytestmark = pytest.mark.anyio

PAGE = """<button id=mine style='position: fixed; left: 0; top: 0; width: 200px; height: 100px'>Mine</button>
    <form toolname=note tooldescription=Note><input name=title required><input name=other required></form>"""


async def test_a_write_between_calls_is_asked_in_the_console_and_the_operators_click_is_not(own_console):
    script = "gate('sync').then(() => post('other', 'Plan')); mine.onclick = () => post('fetch', 'Mine')"
    with closing(RecordingSite()) as record:
        async with own_console("serve", record.plain(PAGE, script)) as console, console.agent() as agent:
            await agent.until_tools("note", "ping")
            assert (await agent.call("note", NEW | {"other": ""})).is_error  # Filled and never approved, so guarded.
            await console.open()
            record.open_gate("sync")
            await expect(console.questions).to_contain_text("/save/other")
            await console.click(100, 50)
            await record.has(1)
            assert record.ways == ["fetch"]
            await console.questions.get_by_role("button", name="Send", exact=True).click()
            await record.has(2)
            assert record.ways == ["fetch", "other"]
