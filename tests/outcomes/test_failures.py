"""A page that throws, or a tool that answers although its request failed, is no success."""

import pytest

from tests.outcomes.recording_site import SIGN_IN
from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

THROWS = {
    "throws": "throw new Error('no seats')",
    "rejects": "(async () => {await null; throw new Error('no seats')})()",
    "throws in a timer": "setTimeout(() => {throw new Error('no seats')}, 20)",
}
SAVE = "fetch('save', {method: 'POST', body: 'seat=1'})"


def booking(handler):
    form = "<form toolname=book tooldescription=B toolautosubmit method=post><input name=seat></form>"
    return form + js(f"document.forms[0].onsubmit = event => {{event.preventDefault(); {handler}}}")


@pytest.mark.parametrize("how", THROWS)
async def test_a_handler_that_fails_before_it_has_acted_is_an_error_that_quotes_it(host, site, how):
    await host.go(site.page(booking(THROWS[how])))
    result = await host.call("book", {"seat": "1"})
    assert result.is_error and "no seats" in value(result) and "Nothing was sent to the site" in value(result), text(
        result
    )


@pytest.mark.parametrize("how", THROWS)
async def test_a_handler_that_fails_after_its_write_says_that_the_action_may_have_happened(host, ledger, how):
    await host.go(ledger.page("form", booking(f"{SAVE}.then(() => {{{THROWS[how]}}})")))
    result = await host.call("book", {"seat": "1"})
    assert result.is_error and "no seats" in value(result) and "may have happened" in value(result), text(result)
    assert f"POST {ledger.root}/save -> 200" in value(result) and len(ledger.arrivals) == 1


async def test_a_tool_that_rejects_after_its_write_says_what_it_sent(host, ledger):
    await host.go(ledger.page("app", js(f"tool('book', async () => {{await {SAVE}; {THROWS['throws']}}})")))
    result = await host.call("book")
    assert result.is_error and "no seats" in value(result) and f"POST {ledger.root}/save -> 200" in text(result)


async def test_an_exception_of_the_pages_own_in_mid_call_is_not_held_against_the_call(host, site):
    def open_the_gate(request):
        site.open_gate("throw")
        site.wait(lambda: site.hits["thrown"], 30)
        request.reply()

    script = f"""tool('book', () => fetch('{site.page(open_the_gate)}').then(() => 'booked'));
        gate('throw').then(() => setTimeout(() => {{hit('thrown'); throw new Error('advertisement')}}))"""
    await host.go(site.page(js(script)))
    result = await host.call("book")
    assert not result.is_error and text(result) == "booked" and site.hits["thrown"]


@pytest.mark.parametrize("awaits", ["await", "void"], ids=["awaited", "not awaited"])
@pytest.mark.parametrize(
    ("status", "said", "may_have_happened"),
    [(422, "save -> 422", False), (500, "save -> 500", True), (303, "sign-in page", True)],
    ids=["422", "500", "sign-in"],
)
async def test_an_answer_is_overruled_by_the_fate_of_its_write(host, ledger, awaits, status, said, may_have_happened):
    ledger.page("login", SIGN_IN)
    ledger.receive("save", lambda request, _: request.reply(status=status, headers={"Location": "login"}))
    await host.go(ledger.page("app", js(f"tool('book', async () => {{{awaits} {SAVE}; return 'Booked!'}})")))
    result = await host.call("book")
    assert result.is_error and value(result) == "Booked!" and said in text(result), text(result)
    assert ("may have happened" in text(result)) == may_have_happened
