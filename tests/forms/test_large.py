"""A page with thousands of rows can be read, and its form used. `python -m benchmarks pages` has the times."""

import pytest

from tests.support.host import text

pytestmark = pytest.mark.anyio

ROW = "<tr><td><a href=/o/{0}>Order {0}</a><td><input type=checkbox name=ids value={0} id=c{0}><label for=c{0}>Pick {0}</label>"


async def test_one_of_10000_tick_boxes_is_read_and_sent_by_its_label(agent, site):
    sent = []

    def take(request):
        sent.append(request.rfile.read(int(request.headers["Content-Length"])))
        request.reply("Archived")

    rows = "".join(map(ROW.format, range(10_000)))
    await agent.go(
        site.page(f"<form method=post action={site.page(take)}><button>Archive</button><table>{rows}</table></form>")
    )
    await agent.until_tools("form_archive")
    assert "Order 7\t[ ] Pick 7" in text(await agent.call("webmcp_read_page"))
    agent.answer = "accept"
    result = await agent.call("form_archive", {"ids": ["Pick 9876"]})
    assert sent == [b"ids=9876"] and not result.is_error, text(result)
    assert "Pick 9876" in agent.asked[0]
