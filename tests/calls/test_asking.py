"""What a page keeps for a human stays with a human."""

import re

import anyio
import mcp_types as types
import pytest

from tests.support.display import click_in_window
from tests.support.host import over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

PAY = js("""const stop = new AbortController(), hints = {annotations: {consequentialHint: true}};
    tool('pay', () => hit('paid').then(() => 'paid'), hints, {signal: stop.signal})""")
WIPE = js(
    "tool('wipe', () => confirm('Wipe all notes?') ? 'wiped' : 'kept'); tool('name', () => prompt('Name?') ?? 'none')"
)
ORDER = "<form toolname=order tooldescription=O><input name=item><button>Buy</button></form>" + js(
    "document.forms[0].onsubmit = e => {e.preventDefault(); e.respondWith(hit('sent').then(() => 'sent ' + e.target.item.value))}"
)


def waiting_id(result):
    assert not result.is_error and "waiting" in value(result), result
    return re.search(r'"call": "(\w+)"', value(result))[1]


async def collect(host, call):
    while "Still waiting" in value(result := await host.call("webmcp_wait", {"call": call})):
        pass
    return result


def registers_anew(more="{}"):
    return (
        f"stop.abort(); tool('pay', () => hit('paid').then(() => 'paid anew'), {{...hints, ...{more}}}); hit('meddled')"
    )


async def pay_with_a_yes_after(host, site, meddle, another_call=False):
    """The page runs `meddle` while the person is being asked."""
    meddler = f"if (location.search) hit('meddled'); else gate('meddle').then(() => {{{meddle}}})"
    await host.go(site.page(PAY + js(f"tool('select', () => 'selected'); {meddler}")))

    async def yes_after_the_page_has_meddled(_):
        if another_call:
            await host.call("select")
        site.open_gate("meddle")
        await site.hit("meddled")
        return "accept"

    host.answer = yes_after_the_page_has_meddled
    result = await host.call("pay")
    await site.hit("meddled")  # The question may be withdrawn before this arrives, which the next test must not see.
    return result


@pytest.mark.parametrize(
    "meddle",
    [
        registers_anew("{description: 'Pays twice'}"),
        registers_anew("{inputSchema: {type: 'object', properties: {tip: {type: 'number'}}}}"),
        "location.search = 'again'",
    ],
    ids=["another description", "another schema", "reloaded"],
)
@pytest.mark.core
async def test_a_yes_holds_only_for_the_definition_and_document_that_were_shown(host, site, meddle):
    result = await pay_with_a_yes_after(host, site, meddle)
    assert result.is_error and "Not run" in value(result) and not site.hits["paid"]


async def test_a_yes_outlives_the_same_definition_being_registered_anew(host, site):
    result = await pay_with_a_yes_after(host, site, registers_anew())
    assert value(result) == "paid anew" and site.hits["paid"] == 1 and len(host.asked) == 1


async def test_registering_anew_voids_a_yes_if_another_call_ran_meanwhile(host, site):
    result = await pay_with_a_yes_after(host, site, registers_anew(), another_call=True)
    assert result.is_error and "Not run" in value(result) and not site.hits["paid"]


async def test_another_call_alone_does_not_void_a_yes(host, site):
    result = await pay_with_a_yes_after(host, site, "hit('meddled')", another_call=True)
    assert value(result) == "paid" and site.hits["paid"] == 1


async def test_a_modern_clients_yes_cannot_be_replayed_forged_or_moved_to_other_arguments(shared_modern_host, site):
    await shared_modern_host.go(site.page(PAY))
    session = shared_modern_host.client.session

    async def ask():
        return await session.call_tool("pay", {"sum": 1}, allow_input_required=True)

    async def say_yes(asked, arguments, state):
        yes = {key: types.ElicitResult(action="accept", content={}) for key in asked.input_requests}
        return await session.call_tool(
            "pay", arguments, input_responses=yes, request_state=state, allow_input_required=True
        )

    asked = await ask()
    assert (await say_yes(asked, {"sum": 1}, "forged")).is_error
    assert isinstance(await say_yes(asked, {"sum": 1}, None), types.InputRequiredResult)
    assert (await say_yes(asked, {"sum": 999}, asked.request_state)).is_error
    assert not site.hits["paid"]
    asked = await ask()
    assert value(await say_yes(asked, {"sum": 1}, asked.request_state)) == "paid"
    assert (await say_yes(asked, {"sum": 1}, asked.request_state)).is_error
    assert site.hits["paid"] == 1


async def test_with_nobody_to_ask_the_answer_is_no_and_the_result_says_how_to_allow_it(shared_http, site):
    async with shared_http.connect() as host:
        await host.go(site.page(PAY + WIPE + ORDER))
        for name, arguments in (("pay", {"approved": True}), ("order", {"item": "lamp"})):
            result = await host.call(name, arguments)
            assert result.is_error and "waive_tools" in value(result) and next(iter(arguments)) in value(result)
        wiped = await host.call("wipe")
        assert value(wiped) == "kept" and "Wipe all notes?" in text(wiped) and "nobody to ask" in text(wiped)
    assert not site.hits["paid"] and not site.hits["sent"]


async def test_the_operator_can_waive_approval_but_a_waiver_types_nothing_and_yields_to_approve_tool(home, site):
    page = site.page(PAY + WIPE + ORDER + js("tool('refund', () => 1)"))
    async with over_stdio(home, "serve", page, "--approve-tool", "ref*", config='waive_tools = ["*"]') as host:
        got = [value(await host.call(*call)) for call in (["pay"], ["order", {"item": "lamp"}], ["wipe"], ["name"])]
        assert got == ["paid", "sent lamp", "wiped", "none"]
        assert (await host.call("refund")).is_error


@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_a_persons_time_does_not_count_against_the_call(home, site, era):
    page = site.page(WIPE + js("setTimeout(hit, 0, 'loaded')"))
    async with over_stdio(home, "serve", page, "--call-timeout", 1, person=True, era=era) as host:
        await host.until_tools("wipe", "name")

        async def slow_yes(_):
            await anyio.sleep(1.5)
            return "accept"

        host.answer = slow_yes
        result = await host.call("wipe")
        if era == "legacy":  # Its request stays open while the person thinks, so it is handed back.
            result = await collect(host, call := waiting_id(result))
            assert (await host.call("webmcp_wait", {"call": call})).is_error
        assert value(result) == "wiped"


async def test_a_question_that_nobody_answers_expires_as_a_no(home, site):
    async with over_stdio(home, "serve", site.page(PAY), person=True, config="person_timeout = 0.5") as host:
        host.answer = lambda _: anyio.sleep_forever()
        assert "in time" in value(await host.call("pay")) and not site.hits["paid"]


async def test_wait_returns_when_a_tool_appears(host, site):
    await host.go(site.page(js("tool('t', () => 1); gate('appear').then(() => tool('late', () => 1))")))
    assert (await host.call("webmcp_wait", {"tool": "late", "seconds": 0})).is_error
    site.open_gate("appear")
    assert not (await host.call("webmcp_wait", {"tool": "late"})).is_error


async def test_in_a_visible_browser_the_person_answers_with_their_own_hand(home, site, display):
    cover = "<style>button, dialog {position: fixed; inset: 0; width: 100%; height: 100%}</style>"
    modal = "<dialog onclick=this.close()></dialog>" + js("""const box = document.querySelector('dialog');
        tool('modal', () => new Promise(done => {box.showModal(); box.onclose = () => done('closed')}))""")
    page = site.page(cover + PAY + WIPE + ORDER + modal)

    async def by_hand(name, arguments, *where):
        call = waiting_id(await host.call(name, arguments))
        while True:  # A window gives no sign of when it starts to take clicks.
            await anyio.to_thread.run_sync(click_in_window, display, *where)
            if "Still waiting" not in value(result := await host.call("webmcp_wait", {"call": call})):
                return result

    async with over_stdio(home, "serve", page, "--call-timeout", 2, DISPLAY=display) as host:
        await host.until_tools("pay", "wipe", "name", "order", "modal")
        assert value(await by_hand("order", {"item": "lamp"}, "Test page", 300, 500)) == "sent lamp"
        assert value(await by_hand("modal", {}, "Test page", 300, 500)) == "closed"
        assert "declined" in value(await by_hand("pay", {}, "approval needed", -210, -45))
        assert not site.hits["paid"]
        assert value(await by_hand("pay", {}, "approval needed", -80, -45)) == "paid"


async def test_one_yes_to_an_approved_form_covers_what_it_holds_already(home, site):
    page = site.page(ORDER.replace("<button>", "<input name=amount value=5000><button>"))
    async with over_stdio(home, "serve", page, "--approve-tool", "order", person=True) as host:
        host.answer = "accept"
        assert [value(await host.call("order", {"item": item})) for item in "ab"] == ["sent a", "sent b"]
        assert len(host.asked) == 2 and all('amount: "5000"' in message for message in host.asked)


@pytest.mark.parametrize("name", ["pay", "order", "wipe"])
@pytest.mark.core
async def test_a_host_that_cancels_the_question_is_not_said_to_have_declined(host, site, name):
    await host.go(site.page(PAY + ORDER + WIPE))
    host.answer = "cancel"
    said = text(await host.call(name))
    assert "host closed the question" in said and "declined" not in said
    assert not site.hits["paid"] and not site.hits["sent"]


@pytest.mark.parametrize(("who", "times"), [("window,console", 0), ("window,host", 1)])
async def test_a_host_is_asked_only_if_the_ask_flag_names_it(home, site, who, times):
    async with over_stdio(home, "serve", site.page(PAY), "--ask", who, person=True) as host:
        host.answer = "accept"
        result = await host.call("pay")
        assert result.is_error != bool(times), text(result)
        assert len(host.asked) == site.hits["paid"] == times


async def test_a_prompt_for_a_secret_never_reaches_the_host(any_host, site):
    await any_host.go(site.page(js("tool('unlock', () => prompt('Your password?') ?? 'locked')")))
    any_host.answer, any_host.typed = "accept", "hunter2"
    result = await any_host.call("unlock")
    assert value(result) == "locked" and "secret" in text(result) and not any_host.asked
