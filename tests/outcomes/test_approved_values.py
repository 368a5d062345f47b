"""What a person approved is what is sent, and their yes belongs to the page that they were shown."""

import asyncio

import pytest

from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

FIVE = {"amount": "5"}
SENDS = {
    "requestSubmit": "form.requestSubmit()",
    "submit": "form.submit()",
    "fetch": "post()",
    "xhr": "const xhr = new XMLHttpRequest(); xhr.open('POST', 'save'); xhr.send(body())",
    "beacon": "navigator.sendBeacon('save', body())",
}


def payment(ledger, script="", fields=""):
    form = f"""<form toolname=pay tooldescription=Pay method=post action=save>
        <input name=amount value=100>{fields}<button>Pay</button></form>"""
    helpers = """const form = document.forms[0], button = form.querySelector('button');
        const body = () => new URLSearchParams(new FormData(form));
        const post = () => fetch('save', {method: 'POST', body: body()});"""
    return ledger.page("form", ledger.script + form + js(helpers + script))


@pytest.mark.parametrize("send", SENDS)
async def test_a_value_that_the_page_changes_during_a_check_after_the_yes_is_never_sent(host, ledger, send):
    check = f"""button.onclick = async event => {{
        event.preventDefault(); await hit('checked'); form.amount.value = 100; {SENDS[send]}}}"""
    await host.go(payment(ledger, check))
    host.answer = "accept"
    result = await host.call("pay", FIVE)
    await ledger.let_timers_run()
    assert ledger.site.hits["checked"] == 1 and not ledger.arrivals
    assert result.is_error and "changed the form's values" in value(result), text(result)


async def test_the_question_names_the_page_and_shows_a_hidden_sum_but_no_csrf_token(host, ledger):
    hidden = "<input type=hidden name=total value=4200><input type=hidden name=csrf_token value=f00dfeedf00d>"
    await host.go(payment(ledger, "document.title = 'Invoice 17'", hidden))
    host.answer = "accept"
    await host.call("pay", FIVE)
    (question,) = host.asked
    assert "Invoice 17" in question and f"{ledger.root}/form" in question
    assert 'amount: "5"' in question and "4200" in question and "f00d" not in question
    assert ledger.received == [FIVE | {"total": "4200", "csrf_token": "f00dfeedf00d"}]


ROUTE_CHANGES = {
    "path": "go('/doc/2')",
    "query": "history.replaceState(0, '', '?doc=2')",
    "fragment": "location.hash = 'doc2'",
    "away and back": "const here = location.href; go('/doc/2'); go(here)",
}


def yes_after_a_move(host, site, *, is_news_late):
    """A person who says yes once the page has passed the gate `move`. A stopped driver holds its events back.

    The page reports by an image, since a fetch would wait for that driver at the gate.
    """
    (driver,) = host.descendants("run-driver")

    async def answer(_):
        await site.hit("/gate/move")
        if is_news_late:
            driver.suspend()
        try:
            site.open_gate("move")
            await site.hit("moved")
        finally:
            if is_news_late:  # The delay only lets the yes arrive first. The outcome is the same if it does not.
                asyncio.get_running_loop().call_later(0.2, driver.resume)
        return "accept"

    return answer


@pytest.mark.parametrize("is_news_late", [False, True], ids=["heard first", "heard after the yes"])
@pytest.mark.parametrize("change", ROUTE_CHANGES)
@pytest.mark.parametrize("name", ["pay", "remove"], ids=["form", "script"])
async def test_a_route_change_voids_a_yes(host, site, ledger, name, change, is_news_late):
    script = f"""tool('remove', () => form.submit(), {{annotations: {{consequentialHint: true}}}});
        const go = url => history.pushState(0, '', url); form.action = form.action;
        gate('move').then(() => {{{ROUTE_CHANGES[change]}; new Image().src = '/hit/moved'}})"""
    await host.go(payment(ledger, script))
    host.answer = yes_after_a_move(host, site, is_news_late=is_news_late)
    result = await host.call(name, FIVE)
    await site.hit("moved")  # The question may be withdrawn before this arrives, which the next test must not see.
    assert len(host.asked) == 1 and result.is_error and value(result).startswith("Not run"), text(result)
    assert not ledger.arrivals


@pytest.mark.parametrize("is_framed_too", [False, True])
async def test_a_late_heard_route_change_around_a_frame_voids_a_yes_to_its_form(host, site, ledger, is_framed_too):
    move = js("gate('move').then(() => {history.pushState(0, '', '/doc/2'); new Image().src = '/hit/moved'})")
    around = site.page(f"<iframe src={payment(ledger)}></iframe>{move}")
    await host.go(site.page(f"<iframe src={around}></iframe>") if is_framed_too else around)
    await host.until_tools("pay")
    host.answer = yes_after_a_move(host, site, is_news_late=True)
    result = await host.call("pay", FIVE)
    assert len(host.asked) == 1 and value(result).startswith("Not run") and not ledger.arrivals, text(result)
