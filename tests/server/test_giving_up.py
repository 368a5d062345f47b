"""A host that stops waiting for a call: with a broken stream, or without a word."""

import re

import anyio
import pytest

from tests.server.raw import messages, raw_client, text
from tests.support.host import over_stdio, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

SHOP = js("""tool('buy', async ({gate: name}) => {hit('bought'); await gate(name); return 'order 7'});
    tool('pay', async ({gate: name}) => {hit('paid'); await gate(name); return 'receipt 8'}, {annotations: {consequentialHint: true}});
    tool('look', () => 'shelves', {annotations: {readOnlyHint: true}})""")


@pytest.fixture
def gate(request, site):
    name = re.sub(r"\W", "", request.node.name)
    yield {"gate": name}
    site.open_gate(name)


async def open_shop(client, site):
    await client.call("webmcp_navigate", {"url": site.page(SHOP)})


async def hang_up(client, site, name, arguments, began, **more):
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(lambda: client.call(name, arguments, **more))
        await site.hit(began)
        tasks.cancel_scope.cancel()
    await client.request("tools/list")  # By then the bridge has seen the hang-up.


async def test_a_modern_clients_repeat_is_not_run_blind_and_the_next_call_is(shared_http, site, gate):
    async with raw_client(shared_http, modern=True) as client:
        await open_shop(client, site)
        await hang_up(client, site, "buy", gate, "bought")
        site.open_gate(gate["gate"])
        repeat = await client.call("buy", gate)
        assert repeat["isError"] and "may have happened" in text(repeat) and site.hits["bought"] == 1
        assert await client.says("buy", gate) == "order 7" and site.hits["bought"] == 2


async def test_a_modern_client_that_repeats_its_yes_does_not_pay_twice(shared_http, site, gate):
    async with raw_client(shared_http, modern=True, person=True) as client:
        await open_shop(client, site)
        asked = await client.call("pay", gate)
        yes = {key: {"action": "accept", "content": {"approve": True}} for key in asked["inputRequests"]}
        answer = {"requestState": asked["requestState"], "inputResponses": yes}
        await hang_up(client, site, "pay", gate, "paid", **answer)
        assert "may have happened" in await client.says("pay", gate, **answer) and site.hits["paid"] == 1


async def test_other_arguments_are_no_repeat(shared_http, site, gate):
    async with raw_client(shared_http, modern=True) as client:
        await open_shop(client, site)
        await hang_up(client, site, "buy", gate, "bought")
        site.open_gate("other")
        assert await client.says("buy", {"gate": "other"}) == "order 7"


async def test_a_legacy_clients_repeat_gets_the_result_of_the_call_that_ran_on(shared_http, site, gate):
    async with raw_client(shared_http) as client:
        await open_shop(client, site)
        await hang_up(client, site, "buy", gate, "bought")
        site.open_gate(gate["gate"])
        repeat = await client.says("buy", gate)
        assert repeat.startswith("order 7") and "not run again" in repeat and site.hits["bought"] == 1
        assert await client.says("buy", gate) == "order 7" and site.hits["bought"] == 2


async def reminded(client):
    with anyio.fail_after(30):
        while "earlier call" not in (said := await client.says("look")):
            pass
    return said


async def test_only_the_caller_is_told_once_of_an_outcome_that_it_never_collected(shared_http, site, gate):
    async with raw_client(shared_http) as client, raw_client(shared_http) as namesake:
        await open_shop(client, site)
        await hang_up(client, site, "buy", gate, "bought")
        site.open_gate(gate["gate"])
        said = await reminded(client)
        assert "buy" in said and "order 7" in said
        assert "order 7" not in await client.says("look") + await namesake.says("look")
        assert await client.says("webmcp_wait", {"call": re.search(r'"call": "(\w+)"', said)[1]}) == "order 7"


async def test_a_yes_after_the_client_has_silently_given_up_is_in_its_next_result(shared_http, site, gate):
    site.open_gate(gate["gate"])
    async with raw_client(shared_http, "mcp", person=True) as client:
        await open_shop(client, site)
        async with client.asking("tools/call", {"name": "pay", "arguments": gate}) as unread:
            question = await anext(dropped := messages(unread))
            await anyio.sleep(5.1)  # As long as openai-agents waits.
            await client.post({"id": question["id"], "result": {"action": "accept", "content": {"approve": True}}})
            assert "earlier call" not in text([message async for message in dropped][-1]["result"])
        assert "receipt 8" in await client.says("look") and site.hits["paid"] == 1


async def test_still_waiting_has_a_time_of_its_own(home, site, gate):
    site.open_gate(gate["gate"])
    async with over_stdio(home, "serve", site.page(SHOP), "--still-waiting-after", 0.1, person=True) as host:
        answers = anyio.Event()

        async def late_yes(_):
            await answers.wait()
            return "accept"

        host.answer = late_yes
        assert "Still waiting" in value(await host.call("pay", gate))
        assert "Still waiting" in value(await host.call("pay", gate)) and len(host.asked) == 1
        answers.set()
        with anyio.fail_after(30):
            while not (notes := [block.text for block in (await host.call("look")).content[1:]]):
                pass
        assert "receipt 8" in notes[0] and "did not collect" in notes[0]
