import json

import pytest

from bridge.base import limits
from bridge.catalog.catalog import Sighting
from bridge.catalog.tools import PageTool
from bridge.sign_in.profiles import Profile
from bridge.workspace.remembered_tools import RememberedTools
from tests.support.host import over_http, over_stdio, run, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


async def test_hosts_that_list_once_get_the_tools_of_other_pages_which_run_only_there(home, site):
    cart = site.page(js("tool('pay', () => hit('paid').then(() => 'paid')); tool('wipe', () => 'wiped')"))
    shop = site.page(js(f"tool('open_cart', () => {{ location = '{cart}' }})"))
    async with over_stdio(home, "serve", shop, "--remember-tools", "on") as host:
        await host.call("open_cart")
        assert set(await host.tools()) == {"open_cart", "pay", "wipe"}

    async with over_http(home, "serve", shop, "--deny-tool", "wipe") as bridge:
        async with bridge.connect(client_name="claude-code") as host:
            assert set(await host.tools()) == {"open_cart"}
        for name in ("claude-ai", "local-agent-mode-tabbridge", "codex-mcp-client", "cursor-vscode"):
            async with bridge.connect(client_name=name) as host:
                assert set(await host.tools()) == {"open_cart", "pay"}
        async with bridge.connect(client_name="claude-ai") as host:
            assert (await host.tools())["pay"].description.startswith("[Belongs to another page or state.")
            early = await host.call("pay")
            assert early.is_error
            assert f"last seen on {cart}: it appeared after open_cart" in text(early)
            assert not site.hits["paid"]
            await host.call("open_cart")
            assert value(await host.call("pay")) == "paid"
            assert (await host.call("wipe")).is_error

    async with over_stdio(home, "serve", shop, "--remember-tools", "off", client_name="claude-ai") as host:
        assert set(await host.tools()) == {"open_cart"}
    run(home, "profiles", "remove", shop)
    async with over_stdio(home, "serve", shop, client_name="claude-ai") as host:
        assert set(await host.tools()) == {"open_cart"}


@pytest.fixture
def profile(home, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    return Profile("work").create()


def remember(profile, site, names, description="Does it"):
    memory = RememberedTools(site, profile)
    memory.see((PageTool(name, description, "https://a.example") for name in names), Sighting(site))
    memory.save()
    return [tool.name for tool, _ in RememberedTools(site, profile).all()]


def test_the_tools_seen_longest_ago_make_room(profile):
    names = [f"tool{n}" for n in range(limits.REMEMBERED_TOOLS + 5)]
    assert remember(profile, "https://a.example/", names) == names[5:]
    assert remember(profile, "https://b.example/", "abc", "x" * (limits.REMEMBERED_CHARACTERS // 2 - 100)) == ["b", "c"]


def test_the_start_urls_used_longest_ago_make_room(profile):
    urls = [f"https://a.example/{n}" for n in range(25)]
    for url in urls:
        remember(profile, url, ["one"])
    assert list(json.loads(profile.tools.read_text())["sites"]) == urls[5:]
