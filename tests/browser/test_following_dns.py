"""When an address counts as gone, and when a context may move. No browser is needed for either."""

import socket

import anyio
import pytest

from bridge.base.waiting import Signal
from bridge.browser import timing
from bridge.browser.launch.context import Context
from bridge.browser.launch.context_moves import ContextMover
from bridge.browser.launch.endpoints import Endpoints

pytestmark = pytest.mark.anyio


async def test_only_a_marked_name_is_followed_and_an_address_has_left_when_three_answers_lack_it(monkeypatch):
    async def answer(*addresses):
        def getaddrinfo(host, *_, **__):
            assert host == "pool.test"
            if not addresses:
                raise socket.gaierror(socket.EAI_NONAME, "unknown")
            return [(0, 0, 0, "", (address, 0)) for address in addresses]

        monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
        await places.look_up()

    fixed = ["wss://balancer.test/secret", "ws://localhost:3000"]
    four, six = "ws://127.0.0.2:3000/secret?a=b", "ws://[::1]:3000/secret?a=b"
    places = Endpoints([*fixed, "dns+ws://pool.test:3000/secret?a=b"], Signal())
    await answer()
    assert (places.listed, places.lookup_failures) == (fixed, ["the name pool.test gave no address: unknown"])
    await answer("::1", "127.0.0.2", "::1")
    assert (places.listed, places.lookup_failures) == ([*fixed, four, six], [])
    assert [places.headers(each) for each in places.listed] == [{}, {}, *[{"Host": "pool.test:3000"}] * 2]

    for addresses in (["::1"], ["::1"], ["::1", "127.0.0.2"], ["::1"], [], [], [], ["::1"]):
        await answer(*addresses)
        assert not places.has_left(four)
    assert places.listed == [*fixed, six]
    await answer("::1")
    assert [places.has_left(each) for each in (*fixed, four, six)] == [False, False, True, False]


@pytest.mark.parametrize(("give_way", "events"), [(60, ["moved", "second"]), (0, ["second", "moved"])])
async def test_a_new_call_gives_way_to_a_move_unless_that_waits_for_a_long_call(monkeypatch, give_way, events):
    monkeypatch.setattr(timing, "WAIT_FOR_MOVE", give_way)
    moves, context, happened = ContextMover(), Context(None, False, None), []

    async def host():
        async with moves.moving_when_due(context, lambda: True):
            await context.moving.wait()
            happened.append("moved")

    async def call(name, uses):
        async with moves.deferring_moves(lambda _: uses):
            happened.append(name)

    async with anyio.create_task_group() as tasks, moves.deferring_moves(lambda _: True):
        tasks.start_soon(host)
        await anyio.wait_all_tasks_blocked()
        await call("another context's", False)
        tasks.start_soon(call, "second", True)
        await anyio.wait_all_tasks_blocked()
        assert not context.moving.is_set()
    assert happened == ["another context's", *events]
