"""A host that goes away in mid-call, with no word of cancellation."""

import anyio
import pytest

from tests.runtime import wire

pytestmark = pytest.mark.anyio


def hold(name, **more):
    return wire.message("tools/call", {"name": "hold", "arguments": {"name": name}, **more})


async def hang_up_in_mid_call(team, site, name, headers, call):
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(lambda: wire.request(team.url, "POST", "/mcp", "alice", headers, json=call))
        await site.hit(f"holding-{name}")
        assert not site.hits[f"aborted-{name}"]
        tasks.cancel_scope.cancel()


@pytest.fixture
def name(request, site):
    yield request.node.name
    site.open_gate(request.node.name)  # A browser makes only six requests at a time to one site.


async def test_a_streamable_sessions_call_outlives_its_stream_until_it_is_cancelled(team, site, name):
    session = await wire.open_session(team.url, "alice")
    await hang_up_in_mid_call(team, site, name, session, hold(name))
    await wire.request(team.url, "POST", "/mcp", "alice", session, json=wire.message("tools/list"))
    assert not site.hits[f"aborted-{name}"]
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "tools/call"}}
    await wire.request(team.url, "POST", "/mcp", "alice", session, json=cancel)
    await site.hit(f"aborted-{name}")


async def test_the_page_hears_when_a_sessionless_request_hangs_up(team, site, name):
    meta = {"protocolVersion": "2026-07-28", "clientInfo": wire.CLIENT, "clientCapabilities": {}}
    call = hold(name, _meta={f"io.modelcontextprotocol/{key}": each for key, each in meta.items()})
    headers = {"Mcp-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "hold"}
    await hang_up_in_mid_call(team, site, name, headers, call)
    await site.hit(f"aborted-{name}")


async def test_the_page_hears_when_an_sse_stream_hangs_up(team, site, name):
    async with wire.sse_session(team.url, "alice") as path:
        await wire.request(team.url, "POST", path, "alice", json=hold(name))
        await site.hit(f"holding-{name}")
        assert not site.hits[f"aborted-{name}"]
    await site.hit(f"aborted-{name}")
