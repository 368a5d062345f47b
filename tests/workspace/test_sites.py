"""Sites come and go, and rules are swapped, while the rest carries on."""

from dataclasses import replace

import pytest

from bridge.calls.request import Caller
from bridge.config.settings import Rules, Settings
from bridge.runtime.local import open_bridge
from tests.support.site import js

pytestmark = pytest.mark.anyio

COUNTER = js("let n = 0; tool('count', () => `${++n}`)")


@pytest.fixture
async def bridge(home, site, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    async with open_bridge(Settings(urls=[site.page(COUNTER)], headless=True, ephemeral=True)) as bridge:
        assert await bridge.live.announcements.until(lambda: bridge.live.catalog.offered, 30)
        yield bridge


async def call(bridge, name):
    return await bridge.begin(name, {}, Caller("tests", "tests")).finished()


async def test_a_site_is_added_and_removed_while_another_keeps_its_state(bridge, site):
    live = bridge.live
    assert (await call(bridge, "count")).content[0]["text"] == "1"
    second = site.page(js("tool('stuck', () => hit('stuck').then(never))"))
    live.add(replace(live.sites.all[0].plan, url=second, label="b"))
    assert await live.announcements.until(lambda: "b_stuck" in live.catalog.offered, 30)
    stuck = bridge.begin("b_stuck", {}, Caller("tests", "tests"))
    await site.hit("stuck")
    live.sites.remove(live.sites.all[1])
    assert (await stuck.finished()).status == "unknown" and list(live.catalog.offered) == ["count"]
    assert (await call(bridge, "count")).content[0]["text"] == "2"


async def test_new_rules_apply_at_once_and_leave_the_tab_alone(bridge):
    rules = bridge.live.permissions.rules
    await call(bridge, "count")
    bridge.live.apply(replace(rules, everywhere=[Rules(deny_tools=["count"])]))
    assert not bridge.live.catalog.offered and (await call(bridge, "count")).status == "denied"
    bridge.live.apply(rules)
    assert (await call(bridge, "count")).content[0]["text"] == "2"
