import re

import anyio
import pytest

from bridge.outcomes import wording
from bridge.tools.builtin import wait
from tests.runtime.app import TOOLS, signed_in_as
from tests.support.host import text, value

pytestmark = pytest.mark.anyio


async def test_two_principals_on_one_site_see_only_their_own_accounts(team, issuer):
    async with team.connect(token="alice") as alice, team.connect("sse", token="bob") as bob:
        await alice.call("sign_in", {"name": "alice"})
        assert await signed_in_as(bob) == "nobody"
        await bob.call("sign_in", {"name": "bob"})
        assert (await signed_in_as(alice), await signed_in_as(bob)) == ("alice", "bob")
    async with team.connect(era="modern", token=issuer.token("bob@work")) as bob:
        assert await signed_in_as(bob) == "bob"


@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_neither_a_tool_nor_the_news_of_it_reaches_another_principal(team, era):
    async with team.connect(token="alice") as alice, team.connect("sse", era=era, token="bob") as bob:
        before = set(await bob.tools())
        await bob.call("account")
        heard = bob.changes
        await alice.call("add_tool", {"name": f"hers_{era}"})
        assert f"hers_{era}" in await alice.tools()
        assert (await bob.call(f"hers_{era}")).is_error
        assert (set(await bob.tools()), bob.changes) == (before, heard)
        await bob.call("add_tool", {"name": f"his_{era}"})
        assert await bob.signal.until(lambda: bob.changes > heard, 30)


async def test_a_pending_call_and_its_approval_stay_with_whoever_made_it(team, issuer, site):
    decided, results = anyio.Event(), []

    async def hesitate(_):
        await decided.wait()
        return "accept"

    async def buy():
        results.append(await alice.call("buy"))

    async with (
        team.connect(token=issuer.token("alice@work"), person=True) as alice,
        team.connect(token=issuer.token("alice@home"), person=True) as namesake,
        team.connect(token="bob", person=True) as bob,
        anyio.create_task_group() as tasks,
    ):
        alice.answer, namesake.answer, bob.answer = hesitate, "accept", "accept"
        tasks.start_soon(buy)
        assert await alice.signal.until(lambda: alice.asked, 30)
        call = re.search(r'"call": "(\w+)"', text(await alice.call("webmcp_wait", {"seconds": 0})))[1]
        for other in (bob, namesake):
            assert value(await other.call("webmcp_wait", {"call": call, "seconds": 0})) == wait.NO_SUCH_CALL
            assert value(await other.call("webmcp_wait", {"seconds": 0})) == wait.NOTHING_TO_WAIT_FOR
            assert not other.asked
        assert not site.hits["bought"]
        decided.set()
    assert value(results[0]) == "bought"


async def test_one_principal_cannot_answer_the_question_put_to_another(team, site):
    async with (
        team.connect(era="modern", token="alice", person=True) as alice,
        team.connect(era="modern", token="bob", person=True) as bob,
    ):
        asked = await alice.client.session.call_tool("buy", {}, allow_input_required=True)

        async def answer(host):
            yes = {key: {"action": "accept", "content": {}} for key in asked.input_requests}
            return value(await host.call("buy", input_responses=yes, request_state=asked.request_state))

        assert (await answer(bob), site.hits["bought"]) == (wording.STALE_ANSWER, 0)
        assert (await answer(alice), site.hits["bought"]) == ("bought", 1)


async def test_principals_with_one_profile_share_the_sign_in_and_keep_their_own_policy(team):
    async with team.connect(token="day") as day, team.connect(token="night") as night:
        await day.call("sign_in", {"name": "desk"})
        assert await signed_in_as(night) == "desk"
        assert (set(await day.tools()), set(await night.tools())) == (TOOLS - {"repeat"}, {"account"})
        assert (await day.call("repeat", {"times": 1})).is_error
        assert (await night.call("webmcp_call_tool", {"name": "sign_in", "arguments": {"name": "night"}})).is_error
        assert await signed_in_as(day) == "desk"
