"""Contexts that come and go, a browser that dies, and the end of the process."""

import anyio
import psutil
import pytest
from mcp.shared.exceptions import MCPError

from bridge.outcomes import wording
from tests.runtime import wire
from tests.runtime.app import TOOLS, signed_in_as
from tests.support.host import over_http, text, value

pytestmark = pytest.mark.anyio

IDLE = "closing an idle context"
CONFIG = """
    idle_timeout = 1
    max_contexts = 1
    max_calls_per_minute = 10

    [principals]
    alice = { token = "alice" }
    bob = { token = "bob" }
    day = { token = "day", profile = "desk" }
    night = { token = "night", profile = "desk" }
"""


@pytest.fixture(scope="module")
async def running(app_url, tmp_path_factory):
    async with over_http(tmp_path_factory.mktemp("home"), "serve", app_url, config=CONFIG) as bridge:
        await wire.logged(bridge, "browser ready")
        yield bridge


async def idled(bridge, principal):
    """Waits until the principal's context, open now, has closed."""
    so_far = sum(line.get("event") == IDLE and line["principal"] == principal for line in bridge.log)
    await wire.logged(bridge, IDLE, so_far + 1, principal=principal)


async def test_a_context_opens_on_first_use_closes_when_idle_and_comes_back_signed_in(running, site, app_url):
    def loads():
        return site.hits[app_url.removeprefix(site.url)]

    async with running.connect(token="alice") as host:
        assert ((await wire.metrics(running.url, "alice"))["tabbridge_contexts"], loads()) == (0, 0)
        assert await wire.status(running.url, "GET", "/readyz") == 200
        await host.call("sign_in", {"name": "alice"})
        heard = host.changes
        await idled(running, "alice")
        async with running.connect(token="bob") as bob:
            assert await signed_in_as(bob) == "nobody"
            await idled(running, "bob")
        # A host lists when it hears of a change, and listing would open the context again, for ever.
        assert (host.changes, loads()) == (heard, 2)
        assert (await signed_in_as(host), loads()) == ("alice", 3)
        await idled(running, "alice")


async def test_a_context_past_the_cap_is_refused_and_a_shared_one_counts_once(running, site):
    async with (
        running.connect(token="day") as day,
        running.connect(token="night") as night,
        running.connect(token="bob") as bob,
    ):
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(day.call, "hold", {"name": "desk"})
            await site.hit("holding-desk")
            assert "max_contexts" in text(await bob.call("account"))
            with pytest.raises(MCPError, match="max_contexts"):
                await bob.tools()
            assert set(await night.tools()) == TOOLS
            await idled(running, "night")
            assert (await wire.metrics(running.url, "bob"))["tabbridge_contexts"] == 1
            site.open_gate("desk")
        await idled(running, "day")


async def test_calls_past_the_rate_are_refused_for_that_principal_alone(running):
    async with running.connect(token="night") as night, running.connect(token="day") as day:
        await night.tools()
        answers = [text(await night.call("account")) for _ in range(20)]
        assert not any("max_calls_per_minute" in answer for answer in answers[:10])
        assert any("max_calls_per_minute" in answer for answer in answers[10:])
        assert not (await day.call("account")).is_error
        await idled(running, "day")


async def test_a_browser_that_dies_while_nobody_uses_it_is_started_again(running):
    async with running.connect(token="bob") as host:
        for process in host.descendants("--remote-debugging-pipe"):
            if "--type=" not in " ".join(process.cmdline()):
                process.kill()
                break
    await wire.logged(running, "browser lost")
    await wire.logged(running, "browser ready", 2)
    assert await wire.status(running.url, "GET", "/readyz") == 200


async def test_sigterm_lets_a_call_finish_refuses_new_ones_and_leaves_nothing_behind(home, app_url, site):
    results = []

    async def hold():
        results.append(await host.call("hold", {"name": "last"}))

    async with over_http(home, "serve", app_url, config=CONFIG) as bridge:
        async with bridge.connect(token="alice") as host, wire.sse_session(bridge.url, "alice"):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(hold)
                await site.hit("holding-last")
                children = host.descendants()
                bridge.process.terminate()
                await wire.logged(bridge, "draining")
                assert await wire.status(bridge.url, "GET", "/readyz") == 503
                assert await wire.status(bridge.url, "GET", "/healthz") == 200
                assert value(await host.call("account")) == wording.SHUTTING_DOWN
                site.open_gate("last")
            assert await bridge.process.wait() == 0
        assert value(results[0]) == "released"
        assert [line for line in bridge.log if line.get("level") != "info"] == []
    _, left = await anyio.to_thread.run_sync(psutil.wait_procs, children, 10)
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []
