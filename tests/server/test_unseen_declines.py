"""Some hosts say "decline" for a question that they never showed."""

import anyio
import pytest

from tests.support.host import over_stdio, text
from tests.support.site import js

pytestmark = pytest.mark.anyio

PAY = js("tool('pay', () => hit('paid').then(() => 'paid'), {annotations: {consequentialHint: true}})")


async def after_reading_it(_):
    await anyio.sleep(0.6)
    return "decline"


@pytest.mark.parametrize(("client_name", "era"), [("claude-code", "legacy"), ("codex-mcp-client", "modern")])
async def test_an_instant_decline_is_not_said_to_be_a_persons(home, site, client_name, era):
    async with over_stdio(home, "serve", site.page(PAY), person=True, client_name=client_name, era=era) as host:
        said = text(await host.call("pay"))
        assert "turned the question down by itself" in said and "declined" not in said
        for host.answer in (after_reading_it, "untick"):
            assert "declined" in text(await host.call("pay"))
    assert not site.hits["paid"]
