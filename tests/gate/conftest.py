import re
from contextlib import closing

import pytest

from bridge.browser.launch.flags import NO_UPDATES
from tests.gate.carriers import RecordingSite
from tests.support.host import over_stdio, text

CONFIG = f"""browse = true
forms = true
waive_tools = ["form_waived"]
browser_args = {list(NO_UPDATES)}
"""


@pytest.fixture
def record():
    with closing(RecordingSite()) as site:
        yield site


@pytest.fixture(scope="session")
async def shared_browser_host(tmp_path_factory):
    async with over_stdio(tmp_path_factory.mktemp("home"), "serve", person=True, config=CONFIG) as host:
        yield Agent(host)


@pytest.fixture
async def agent(shared_browser_host, record):
    """One bridge that browses and offers forms. A guard belongs to a site, and each test opens its own."""
    yield shared_browser_host
    await shared_browser_host.close(record)


class Agent:
    def __init__(self, host):
        self.host = host

    async def open(self, record, url, answer="decline", *, reports_ready=True):
        ready, self.host.answer = record.hits["ready"], "accept"
        result = await self.host.call("webmcp_open", {"url": url})
        assert not result.is_error, text(result)
        if reports_ready:
            await record.hit("ready", ready + 1)
        self.host.answer, self.host.asked = answer, []

    async def close(self, record):
        self.host.answer = "decline"
        await self.host.call("webmcp_close", {"site": record.url})

    async def call(self, name, arguments=None):
        """A site that the agent has opened has its name before those of its tools."""
        while not (found := [each for each in await self.host.tools() if each.endswith(name)]):
            heard = self.host.changes
            assert await self.host.signal.until(lambda: self.host.changes > heard, 10), name  # noqa: B023
        return await self.host.call(found[0], arguments)

    async def act(self, name, action="click", typed=None):
        shown = text(await self.host.call("webmcp_snapshot"))
        found = re.search(rf'"{name}".*?\[ref=(\w+)\]', shown)
        assert found, shown
        return await self.host.call("webmcp_act", {"ref": found[1], "action": action, "text": typed})

    @property
    def asked(self):
        return self.host.asked
