"""A page whose button posts, for tests of the answers that last."""

import re

from tests.support.host import text
from tests.support.site import js

REPORT = """<title>Reports</title><div role=dialog><p>Load the next page of the report?</p>
<button onclick="fetch('/hit/report', {method: 'POST', body: JSON.stringify({page: ++n, token: 'f00d'})})">More</button>
</div>""" + js("let n = 0; tool('ping', () => 1)")


def click_on_more(snapshot):
    return {"ref": re.search(r'"More".*\[ref=(\w+)\]', snapshot)[1], "action": "click"}


async def click_more(agent):
    return await agent.call("webmcp_act", click_on_more(text(await agent.call("webmcp_snapshot"))))
