"""Sites come and go, and rules are swapped, while the rest carries on."""

from dataclasses import replace

import pytest

from bridge.config import Rules, Settings
from bridge.service.call import Caller
from bridge.service.local import open_bridge
from tests.support.site import js

pytestmark = pytest.mark.anyio

COUNTER = js("let n = 0; tool('count', () => `${++n}`)")


@pytest.fixture
async def bridge(home, site, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    async with open_bridge(Settings(urls=[site.page(COUNTER)], headless=True, ephemeral=True)) as bridge:
        assert await bridge.mirror.announcements.until(lambda: bridge.mirror.catalog.offered, 30)
        yield bridge


async def call(bridge, name):
    return await bridge.begin(name, {}, Caller("tests", "tests")).finished()


async def test_a_site_is_added_and_removed_while_another_keeps_its_state(bridge, site):
    mirror = bridge.mirror
    assert (await call(bridge, "count")).content[0]["text"] == "1"
    second = site.page(js("tool('stuck', () => hit('stuck').then(never))"))
    mirror.add(replace(mirror.sites.all[0].plan, url=second, label="b"))
    assert await mirror.announcements.until(lambda: "b_stuck" in mirror.catalog.offered, 30)
    stuck = bridge.begin("b_stuck", {}, Caller("tests", "tests"))
    await site.hit("stuck")
    mirror.sites.remove(mirror.sites.all[1])
    assert (await stuck.finished()).status == "unknown" and list(mirror.catalog.offered) == ["count"]
    assert (await call(bridge, "count")).content[0]["text"] == "2"


async def test_new_rules_apply_at_once_and_leave_the_tab_alone(bridge):
    rules = bridge.mirror.permissions.rules
    await call(bridge, "count")
    bridge.mirror.apply(replace(rules, everywhere=[Rules(deny_tools=["count"])]))
    assert not bridge.mirror.catalog.offered and (await call(bridge, "count")).status == "denied"
    bridge.mirror.apply(rules)
    assert (await call(bridge, "count")).content[0]["text"] == "2"
