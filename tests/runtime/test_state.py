"""A server's state: as the first release left it, under a key, beside other processes, and taken over by a standby."""

import json

import pytest

from bridge.config.settings import Settings
from bridge.sign_in.profiles import Profile
from tests.runtime import wire
from tests.runtime.app import signed_in_as
from tests.runtime.hoard import HOARDING_APP, LIMIT, released_profile
from tests.support.desktop import command, eventually, kill_tree
from tests.support.host import over_http, value

pytestmark = pytest.mark.anyio


@pytest.mark.timeout(300)
async def test_a_sign_in_passes_from_the_first_release_to_a_server_and_on_to_its_standby(home, site, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    url, folder = site.page(HOARDING_APP), released_profile(home / "profiles" / "principal-alice", site.url)
    (key := home / "key").write_text("5e" * 32 + "\n")
    (config := home / "team.toml").write_text(
        f"""sign_in_key_file = "key"
        max_storage_bytes = {LIMIT}
        principals = {{ alice = {{ token = "alice" }}, bob = {{ token = "bob" }} }}"""
    )
    vault, team = Profile.under(Settings(sign_in_key_file=key), folder.name).sign_in_files, ("--config", config)

    def saved_everywhere(name):
        return json.dumps(vault.sign_in().as_json()).count(f'"{name}"') == 3

    def files():
        return {file.name: file.read_bytes() for file in folder.iterdir() if file.stem != "tools"}

    async with over_http(home, "serve", url, *team) as first:
        warning = await wire.logged(first, "storage left out", principal="alice", origin=site.url)
        assert not any(b"alice" in content for content in files().values())
        async with first.connect(token="alice") as alice:
            assert await signed_in_as(alice) == "alice"
            assert value(await alice.call("receive", {"count": 0})) == "has 0"

        second = await command(home, "serve", url, *team, "--transport", "http", "--port", "0")
        assert (second.returncode, f"in use by process {first.own_process.pid} " in second.stderr) == (2, True)
        one_off = await command(home, "call", url, "sign_in", '{"name": "eve"}', "--profile", folder.name, *team)
        assert (one_off.returncode, "saves nothing" in one_off.stderr, saved_everywhere("alice")) == (0, True, True)
        keyless = await command(home, "profiles", "export", folder.name, "-")
        assert (keyless.returncode, "Set sign_in_key_file" in keyless.stderr) == (2, True)
        carried = await command(home, "profiles", "import", "principal-bob", warning["kept_in"], *team)
        assert (carried.returncode, "IndexedDB mail" in carried.stderr) == (0, True)

        async with over_http(home, "serve", url, *team, "--standby") as standby:
            await wire.logged(standby, "standing by")
            assert await wire.status(standby.url, "GET", "/healthz") == 200
            assert await wire.statuses(standby.url, "alice", routes=[("GET", "/readyz"), *wire.ROUTES]) == {503}

            async with first.connect(token="alice") as alice:
                await alice.call("receive", {"count": 2_000})
                await alice.call("sign_in", {"name": "later"})
                await eventually(lambda: saved_everywhere("later"))
            assert "taking over" not in [line.get("event") for line in standby.log]
            config.write_text(config.read_text().replace('token = "bob"', 'token = "robert"'))
            await kill_tree(alice)

            await wire.logged(standby, "browser ready")
            await wire.logged(standby, "listening", 2)
            assert await wire.status(standby.url, "GET", "/readyz") == 200
            async with standby.connect(token="alice") as alice, standby.connect(token="robert") as bob:
                assert (await signed_in_as(alice), await signed_in_as(bob)) == ("later", "alice")
                await alice.call("sign_in", {"name": "last"})
        assert (standby.process.returncode, saved_everywhere("last")) == (0, True)

    before = files()
    key.write_text("a7" * 32)
    wrong = await command(home, "serve", url, *team, "--transport", "http", "--port", "0")
    assert (wrong.returncode, f"its key is not in {key}" in wrong.stderr, files()) == (2, True, before)
