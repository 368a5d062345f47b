"""A cancelled call says that it may have happened only if it may have."""

import re
from contextlib import closing

import anyio
import pytest
from playwright.async_api import expect

from tests.gate.carriers import KEPT_NOTE, NEW, RecordingSite
from tests.support.host import text, value

pytestmark = pytest.mark.anyio

SCRIPT = """tool('pay', () => post('fetch', 'paid'), {annotations: {consequentialHint: true}});
    tool('wipe', () => confirm('Sure?')); send.onclick = () => post('fetch', 'clicked')"""


async def test_what_waited_for_approval_is_said_not_to_have_happened(own_console):
    with closing(RecordingSite()) as record:
        url = record.plain(f"{KEPT_NOTE}<button id=send>Send</button>", SCRIPT)
        async with own_console("serve", url, "--browse") as console, console.agent() as agent:

            async def cancelled(name, arguments=None):
                async with anyio.create_task_group() as tasks:
                    results = await console.calling(tasks, agent, name, arguments)
                    await console.page.get_by_role("button", name="1 running").click()
                    await console.page.get_by_role("button", name="Cancel the call").click()
                await expect(console.questions).to_have_count(0)
                await expect(console.page.locator("#running")).to_be_hidden()
                return value(results[0])

            await console.open()
            assert await cancelled("pay") == "Not run: the call was cancelled before it began."
            assert (await cancelled("note", NEW)).startswith("Not submitted: the call was cancelled")
            (line,) = [each for each in text(await agent.call("webmcp_snapshot")).splitlines() if '"Send"' in each]
            click = {"ref": re.search(r"\b[a-z0-9]*e\d+\b", line)[0], "action": "click"}
            assert "that request was not sent" in await cancelled("webmcp_act", click)
            assert "may have happened" in await cancelled("wipe")
        assert not record.arrivals
