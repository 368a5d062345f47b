import json

import pytest

from tests.support.accounts import PASSWORD, SIGNED_IN_TOOLS, everywhere
from tests.support.desktop import command
from tests.support.host import over_stdio, run, value
from tests.support.own_browser import own_browser

pytestmark = pytest.mark.anyio


async def written_by_playwright(accounts, name, file):
    async with own_browser() as browser:
        page = await browser.new_page()
        await page.goto(accounts.start)
        await page.fill("[name=name]", name)
        await page.fill("[name=password]", PASSWORD)
        await page.click("button")
        await page.wait_for_url(accounts.start)
        await page.context.storage_state(path=file, indexed_db=True)


async def test_a_sign_in_travels_from_playwright_through_a_running_bridge_to_another_machine(home, accounts, tmp_path):
    theirs, live, idle, server = (tmp_path / name for name in ("theirs.json", "live.json", "idle.json", "server"))
    await written_by_playwright(accounts, "ada", theirs)
    async with over_stdio(home, "serve", accounts.start) as host:
        assert await host.tools() == {}
        imported = await command(home, "profiles", "import", accounts.start, theirs)
        assert imported.returncode == 0, imported.stderr
        await host.until_tools(*SIGNED_IN_TOOLS)
        assert value(await host.call("whoami")) == everywhere("ada")

        await host.call("renew", {"name": "bob"})
        await command(home, "profiles", "export", accounts.start, live)
        assert value(await host.call("whoami")) == everywhere("bob")
        assert " yes " in (await command(home, "profiles")).stdout
        refused = await command(home, "profiles", "remove", accounts.start)
        assert (refused.returncode, "is in use" in refused.stderr) == (2, True)

    run(home, "profiles", "export", accounts.start, idle)
    assert json.loads(idle.read_text()) == json.loads(live.read_text())
    assert idle.stat().st_mode & 0o777 == 0o600
    run(server, "profiles", "import", "carried", "-", stdin=idle.read_text())
    async with over_stdio(server, "serve", accounts.start, "--profile", "carried") as host:
        assert value(await host.call("whoami")) == everywhere("bob")

    assert run(home, "profiles", "remove", accounts.start).returncode == 0
    assert list(home.glob("profiles/*")) == []
    assert "no profiles yet" in run(home, "profiles").stdout


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("sid=s3cret", "is not JSON"),
        ('[{"name": "sid", "value": "s3cret"}]', "not a Playwright storage state"),
        ('{"cookies": [{"name": "sid", "value": "s3cret"}]}', "entry 1 of cookies needs"),
        ('{"origins": [{"origin": "example.com"}]}', "entry 1 of origins"),
        ('{"origins": [{"origin": "https://a.example", "indexedDB": "s3cret"}]}', "indexedDB is not a list"),
    ],
)
def test_a_file_that_is_no_storage_state_is_refused_without_showing_its_values(home, content, complaint):
    done = run(home, "profiles", "import", "work", "-", stdin=content)
    assert done.returncode == 2
    assert complaint in done.stderr
    assert "s3cret" not in done.stderr
    assert not home.exists()


async def test_an_import_that_the_browser_refuses_does_not_block_the_profile(home, accounts):
    state = accounts.state("ada")
    state["origins"][0]["indexedDB"] = [{"name": "app", "version": 0, "stores": []}]
    state["cookies"][0]["remarks"] = "a key that no browser knows"
    run(home, "profiles", "import", accounts.start, "-", stdin=json.dumps(state))
    async with over_stdio(home, "serve", accounts.start) as host:
        assert value(await host.call("whoami")).startswith("ada,")


@pytest.mark.parametrize("name", ["profile.json", "sign-in.json", "tools.json"])
def test_state_in_a_newer_format_is_refused_and_left_untouched(home, site, name):
    (file := home / "profiles" / "work" / name).parent.mkdir(parents=True)
    file.write_text(newer := '{"version": 2, "what": "ever"}')
    done = run(home, "tools", site.url, "--profile", "work")
    assert done.returncode != 0
    assert "newer tabbridge" in done.stderr
    assert file.read_text() == newer


def test_damaged_state_is_set_aside(home, site):
    (folder := home / "profiles" / "work").mkdir(parents=True)
    (folder / "sign-in.json").write_text('{"version": 1}')
    (folder / "tools.json").write_text(json.dumps({"version": 1, "sites": {f"{site.url}/": [{"tool": 1}]}}))
    (folder / "incoming.json").write_text('{"vers')
    (folder / "owner.json").write_text('{"version": 1, "endpoint": "gone", "visible": false}')
    done = run(home, "call", site.url, "webmcp_read_page", "--profile", "work")
    assert done.returncode == 0, done.stderr
    assert {file.stem for file in folder.glob("*.damaged")} == {"sign-in", "tools", "incoming"}
