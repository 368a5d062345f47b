from urllib.parse import quote

import pytest

from tests.support.accounts import PASSWORD, everywhere
from tests.support.desktop import eventually, gone, kill_tree, saved
from tests.support.host import over_http, over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


async def test_a_sign_in_survives_a_restart_and_a_killed_bridge_and_stays_private(home, accounts):
    async with over_http(home, "serve", accounts.start, "--log-level", "debug") as first, first.connect() as host:
        await accounts.sign_in(host, "ada")
    async with over_stdio(home, "serve", accounts.start) as host:
        assert value(await host.call("whoami")) == everywhere("ada")
        children = host.descendants()
        await host.call("renew", {"name": "bob"})
        host.process.kill()
    await gone(children)
    async with over_stdio(home, "serve", accounts.start) as host:
        assert value(await host.call("whoami")) == everywhere("bob")

    [profile] = home.glob("profiles/*")
    ours = [home, profile.parent, profile, *profile.iterdir()]
    assert [path.name for path in ours if path.stat().st_mode & 0o077] == []
    assert {saved(home, name)["version"] for name in ("profile.json", "sign-in.json", "tools.json")} == {1}
    log = str(first.log)
    assert "sign_in" in log
    assert not any(secret in log for secret in (PASSWORD, *accounts.issued))


async def test_signing_in_and_signing_out_both_survive_the_death_of_every_process(home, accounts):
    def cookies():
        return [cookie["value"] for cookie in saved(home, "sign-in.json").get("cookies", [])]

    async with over_stdio(home, "serve", accounts.start) as host:
        await accounts.sign_in(host, "ada")
        await eventually(lambda: cookies() == accounts.issued)
        await kill_tree(host)
    # Chromium's lock is still there. After a container is recreated, it names another host.
    lock = next(home.glob("profiles/*/browser")) / "SingletonLock"
    lock.unlink()
    lock.symlink_to("another-host-1")
    async with over_stdio(home, "serve", accounts.start) as host:
        assert value(await host.call("whoami")).startswith("ada,")
        await kill_tree(host)
    async with over_stdio(home, "serve", accounts.start) as host:
        assert value(await host.call("whoami")).startswith("ada,")
    async with over_stdio(home, "serve", accounts.start) as host:
        await host.call("sign_out")
        await eventually(lambda: cookies() == [])
        await kill_tree(host)
    async with over_stdio(home, "serve", accounts.start) as host:
        assert await host.tools() == {}


async def test_a_named_profile_is_its_own_and_an_ephemeral_bridge_keeps_nothing(home, accounts):
    async with over_stdio(home, "serve", accounts.start, "--profile", "work") as work:
        await accounts.sign_in(work, "ada")
        async with over_stdio(home, "serve", accounts.start, "--ephemeral") as passing:
            assert await passing.tools() == {}
            assert "tabbridge login" not in text(await passing.call("webmcp_list_tools"))
            await accounts.sign_in(passing, "bob")
        assert value(await work.call("whoami")) == everywhere("ada")
        accounts.sessions.clear()
        expired = await work.call("whoami")
        assert expired.is_error
        assert f"tabbridge login {accounts.start} --profile work" in text(expired)
    assert [path.name for path in home.glob("profiles/*")] == ["work"]


async def test_a_signed_out_start_says_how_to_sign_in_and_does_not_allow_the_provider(home, accounts):
    async with over_stdio(home, "serve", accounts.start) as host:
        assert await host.tools() == {}
        for result in (await host.call("webmcp_list_tools"), await host.call("whoami")):
            assert f"tabbridge login {accounts.start}" in text(result)
        assert "not on an allowed origin" in text(await host.go(f"{accounts.other}/idp"))


async def test_signing_out_survives_a_bridge_that_is_killed_at_once(home, accounts):
    async with over_stdio(home, "serve", accounts.start) as host:
        await accounts.sign_in(host, "ada")
        await host.call("whoami")
        children = host.descendants()
        await host.call("sign_out")
        host.process.kill()
    await gone(children)
    async with over_stdio(home, "serve", accounts.start) as host:
        assert await host.tools() == {}


@pytest.mark.parametrize(("name", "is_allowed"), [("voltar", False), ("utm_source", True)])
async def test_another_site_that_the_start_is_to_come_back_from_is_not_allowed(home, site, name, is_allowed):
    came_from = "localhost" if is_allowed else quote(f"{site.url}/inicio", safe="")
    there = site.page("<button>Usar o cartão</button>").replace(site.url, site.other)
    async with over_stdio(home, "serve", site.redirect(f"{there}?{name}={came_from}"), "--ephemeral") as host:
        assert ("Usar o cartão" in text(await host.call("webmcp_read_page"))) == is_allowed


async def test_only_the_origin_that_a_start_ends_on_becomes_allowed(home, site):
    end = site.page(js("tool('arrived', () => 'yes')")).replace(site.url, site.other)
    passed = site.page(js(f"location.replace('{end}')")).replace("localhost", "passed.localhost")
    async with over_stdio(home, "serve", site.redirect(passed), "--ephemeral") as host:
        assert value(await host.call("arrived")) == "yes"
        assert "not on an allowed origin" in text(await host.go(passed))
