"""A reload, or a step through the history, never sends a form again."""

import pytest

from tests.support.host import over_stdio, text

pytestmark = pytest.mark.anyio


async def pay(host, ledger, action):
    """Returns the methods with which the form's address is asked for."""
    methods = []

    def answer(request):
        methods.append(request.command)
        request.reply(f"Reply to {request.command}")

    ledger.page("pay", answer)
    form = f"<form toolname=pay tooldescription=P toolautosubmit method=post action={action}><input name=sum></form>"
    await host.go(ledger.page("form", form))
    assert not (await host.call("pay", {"sum": "5"})).is_error
    return methods


@pytest.mark.parametrize("action", ["pay", "pay#done"])
async def test_a_reload_asks_for_the_page_and_sends_no_form(host, ledger, action):
    methods = await pay(host, ledger, action)
    said = text(await host.go("reload"))
    assert methods == ["POST", "GET"] and f"{ledger.root}/{action}" in said and "Reply to GET" in said, said


async def test_going_forward_to_a_forms_result_shows_it_from_the_cache(host, ledger):
    methods = await pay(host, ledger, "pay")
    await host.go("back")
    assert "Reply to POST" in text(await host.go("forward")) and methods == ["POST"]


async def test_going_back_sends_no_form_where_a_password_has_switched_the_cache_off(home, site, ledger):
    async with over_stdio(home, "serve", site.url.replace("//", "//ann:pw@"), "--ephemeral") as host:
        methods = await pay(host, ledger, "pay")
        await host.go(site.url)
        await host.go("back")
    assert methods == ["POST", "GET"]
