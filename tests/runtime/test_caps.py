import anyio
import pytest
from mcp.shared.exceptions import MCPError

from tests.runtime import wire
from tests.runtime.app import TOOLS
from tests.support.host import text, value

pytestmark = pytest.mark.anyio


async def test_a_call_past_the_cap_is_refused_while_the_others_run_and_only_for_that_principal(team, site):
    async with team.connect(token="alice") as alice, team.connect(token="bob") as bob:
        async with anyio.create_task_group() as tasks:
            for name in ("first", "second"):
                tasks.start_soon(alice.call, "hold", {"name": name})
                await site.hit(f"holding-{name}")
            refused = await alice.call("account")
            assert refused.is_error
            assert "max_calls_in_flight" in text(refused)
            assert not (await bob.call("account")).is_error
            assert (await wire.metrics(team.url, "ops"))["tabbridge_calls_in_flight"] == 2
            site.open_gate("first")
            site.open_gate("second")
        assert not (await alice.call("account")).is_error


async def test_a_large_body_is_refused_whether_or_not_it_declares_its_length(team):
    async def chunks():
        yield b" " * 20_001

    async with wire.sse_session(team.url, "alice") as messages:
        for path in ("/mcp", messages):
            declared = await wire.request(team.url, "POST", path, "alice", json=wire.message("x" * 20_000))
            assert (declared.status_code, "max_body_bytes" in declared.text) == (413, True)
            json = {"Content-Type": "application/json"}
            assert await wire.status(team.url, "POST", path, "alice", json, content=chunks()) == 413


async def test_a_large_result_is_a_resource_of_that_principal_alone(team):
    async with team.connect(token="alice") as host, team.connect(token="bob") as bob:
        cut = await host.call("repeat", {"times": 3_001})
        assert not cut.is_error and "max_http_result_bytes" in text(cut)
        uri = cut.content[1].uri
        assert (await host.client.read_resource(uri)).contents[0].text.startswith("xxx")
        assert uri not in [each.uri for each in (await bob.client.list_resources()).resources]
        assert (await bob.call("webmcp_read_resource", {"uri": uri})).is_error
        with pytest.raises(MCPError, match="No such resource"):
            await bob.client.read_resource(uri)
        assert value(await host.call("repeat", {"times": 2_000})) == "x" * 2_000


async def test_a_list_too_large_for_one_result_comes_whole_in_pages(team):
    added = {f"tool_with_a_long_name_{n}" for n in range(12)}
    async with team.connect(token="bob") as host:
        for name in added:
            await host.call("add_tool", {"name": name})
        assert (await host.client.list_tools()).next_cursor
        assert set(await host.tools()) >= TOOLS | added
