"""Nothing is silently undone or repeated."""

from contextlib import suppress

import psutil
import pytest

from tests.support.host import over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


def profile(action="save"):
    return f"""<form toolname=edit tooldescription=E toolautosubmit method=post action={action}>
        <input name=city value=Oslo><input name=phone value=111><input name=remark></form>""" + js("""
        const form = document.forms[0];
        form.onsubmit = e => {e.preventDefault(); fetch(form.action, {method: 'POST', body: new URLSearchParams(new FormData(form))})}""")


async def test_a_call_that_would_send_back_a_value_that_was_saved_over_is_not_run_and_names_the_field(host, ledger):
    await host.go(ledger.page("profile", profile()))
    await host.call("edit", {"city": "Rome", "remark": "moved"})
    refused = await host.call("edit", {"phone": "222"})
    assert refused.is_error and value(refused).startswith("Not run") and '"city"' in value(refused), text(refused)
    assert "phone" not in value(refused) and "remark" not in value(refused)
    assert not (await host.call("edit", {"city": "Rome", "phone": "222"})).is_error
    assert ledger.received == [{"city": "Rome", "phone": "111", "remark": "moved"}, {"city": "Rome", "phone": "222"}]


async def test_a_value_that_the_site_refused_leaves_the_prefilled_one_good(host, ledger):
    ledger.receive("picky", lambda request, values: request.reply(status=422 if values["city"] == "Mu" else 200))
    await host.go(ledger.page("profile", profile("picky")))
    assert (await host.call("edit", {"city": "Mu"})).is_error
    assert not (await host.call("edit", {"phone": "222"})).is_error
    assert ledger.received[1:] == [{"city": "Oslo", "phone": "222"}]


async def test_recovery_loads_the_url_that_the_bridge_last_opened_and_none_that_a_tool_went_to(home, site):
    site.page(js("tool('receipt', () => 1)"), "/charge")
    cart = site.page(
        js("tool('navigate', () => {location = '/charge'}); tool('route', () => history.pushState(0, '', '/charge'));")
        + js("tool('where', () => location.pathname); hit('cart')"),
        "/cart",
    )
    async with over_stdio(home, "serve", site.url) as host:
        await host.go(cart)
        for crashes, name in enumerate(["navigate", "route"], 1):
            assert "/charge" in text(await host.call(name))
            for process in host.descendants("--type=renderer"):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            await site.hit("cart", 1 + crashes)
            await host.until_tools("navigate", "route", "where")
            assert value(await host.call("where")) == "/cart" and site.hits["/charge"] == 1
