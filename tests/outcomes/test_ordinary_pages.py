"""The bridge leaves a page working, and follows it through the detours that ordinary scripts take."""

import re

import anyio
import pytest

from bridge.page import scripts
from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

HELPERS = """const form = document.forms[0], say = text => out.textContent = text;
    const post = (to, values = {}) => fetch(to, {method: 'POST', body: new URLSearchParams(values)});"""
LAMP = {"item": "lamp"}


def order(ledger, submit="", script="", attributes="method=post", fields="<input name=item>"):
    form = f"<p id=out></p><form toolname=order tooldescription=O {attributes}>{fields}<button>Go</button></form>"
    handler = f"form.onsubmit = async event => {{event.preventDefault(); {submit}}};" if submit else ""
    return ledger.page("form", ledger.script + form + js(HELPERS + handler + script))


@pytest.fixture
def host(host):
    host.answer = "accept"
    return host


@pytest.fixture
def ledger(ledger):
    cors = {"Access-Control-Allow-Origin": "*"}
    ledger.receive("cart", lambda request, _: request.reply())
    ledger.receive("refuse", lambda request, _: request.reply(status=422, headers=cors))
    return ledger


def sent(ledger):
    return [(each.at, each.values) for each in ledger.arrivals]


async def test_a_page_may_declare_any_global_that_the_bridges_scripts_mention(host, ledger):
    words = sorted(set(re.findall(r"\b[A-Z]\w+", scripts.IN_THE_PAGE)) - {"Infinity", "NaN"})
    rest = "<form toolname=order tooldescription=O method=post><input name=item><button>Go</button></form>" + js("""
        const Xhr = window.XMLHttpRequest, Form = window.FormData, Query = window.URLSearchParams;
        const body = () => new Query(new Form(document.forms[0]));
        document.forms[0].oninput = () => {const xhr = new Xhr(); xhr.open('POST', 'cart'); xhr.send(body())};
        document.forms[0].onsubmit = event => {event.preventDefault(); fetch('save', {method: 'POST', body: body()})};
        tool('look', async () => ({status: (await fetch('cart')).status}))""")
    shadows = ", ".join(f"{word} = 'mine'" for word in words if word not in ("Xhr", "Form", "Query"))
    await host.go(ledger.page("form", js(f"const {shadows}") + rest))
    result = await host.call("order", LAMP)
    assert not result.is_error and sent(ledger)[-1] == ("save", LAMP), text(result)
    assert (await host.call("look")).structured_content == {"status": 200}


async def test_a_write_that_a_field_sets_off_goes_out_after_the_yes_and_before_the_submit(host, ledger):
    await host.go(order(ledger, "await post('save')", "form.onchange = () => post('cart', {item: form.item.value})"))
    host.answer = ledger.person(yes=True)
    assert not (await host.call("order", LAMP)).is_error
    assert sent(ledger) == [("cart", LAMP), ("save", {})] and all(each.after_yes for each in ledger.arrivals)


async def test_a_submit_may_await_the_check_that_a_field_began(host, ledger):
    check = "let check; form.oninput = () => check = post('cart', {item: form.item.value})"
    await host.go(order(ledger, "if ((await check).ok) await post('refuse', {item: form.item.value})", check))
    assert "HTTP 422" in value(await host.call("order", LAMP))


async def test_an_autosave_sends_neither_a_half_filled_form_nor_what_the_submit_sends_again(host, ledger):
    script = "const save = () => post('save', {a: form.a.value, b: form.b.value}); form.onchange = save"
    await host.go(order(ledger, "await save()", script, fields="<input name=a><input name=b>"))
    result = await host.call("order", values := {"a": "1", "b": "2"})
    assert not result.is_error and sent(ledger) == [("save", values)], text(result)


@pytest.mark.parametrize(
    "detour",
    [
        "await import('data:text/javascript,')",
        "await new Promise(done => {onmessage = done; postMessage('')})",
        "await new Promise(done => indexedDB.open('drafts').onsuccess = done)",
        "await navigator.locks.request('token', () => {})",
    ],
)
async def test_a_write_behind_any_detour_stays_in_after_a_no(host, ledger, detour):
    autosave = f"form.onchange = async () => {{const item = form.item.value; {detour}; post('save', {{item}})}}"
    await host.go(order(ledger, script=autosave, attributes="method=post action=cart"))
    host.answer = ledger.person(yes=False, slow=True)
    assert value(await host.call("order", LAMP)).startswith("Not run")
    await ledger.let_timers_run()
    assert not ledger.arrivals


REFUSED = {
    "another site, by number": "await post('{other}' + here + 'refuse', {item: 7})",
    "another site, in a Request": "await fetch(new Request('{other}' + here + 'refuse', {method: 'POST', body: 'item=7'}))",
    "another site, in another shape": "await post('{other}' + here + 'refuse', {cents: 700})",
    "an animation": "await out.animate({opacity: [1, 0.5]}, 300).finished; post('refuse')",
    "a transition": "out.ontransitionend = () => post('refuse'); out.style = 'transition: color .3s; color: red'",
    "a lock": "navigator.locks.request('token', () => post('refuse'))",
    "a dialog": "const box = document.body.appendChild(document.createElement('dialog')); box.show(); box.onclose = () => post('refuse'); box.close()",
}


@pytest.mark.parametrize("way", REFUSED)
async def test_a_page_that_says_thanks_before_its_write_is_refused_is_no_success(host, ledger, way):
    await host.go(order(ledger, f"say('Thanks'); {REFUSED[way]}", f"const here = '{ledger.root}/'"))
    result = await host.call("order", {"item": "7"})
    assert result.is_error and "-> 422" in text(result), text(result)


async def test_calls_that_await_one_promise_each_get_their_own_outcome(host, site, ledger):
    script = """let token; const send = to => async () => {hit('began'); await (token ??= gate('token')); await post(to); return to};
        tool('good', send('save')); tool('bad', send('refuse'))"""
    await host.go(order(ledger, script=script))
    results = {}

    async def call(name):
        results[name] = await host.call(name)

    async with anyio.create_task_group() as tasks:
        for n, name in enumerate(["good", "bad"], 1):
            tasks.start_soon(call, name)
            await site.hit("began", n)
        site.open_gate("token")
    assert not results["good"].is_error and results["bad"].is_error, results


FINE = {
    "a result that trails off": ("await fetch('cart?q=lamp'); say('Read more…')", "role=search"),
    "a search beside a missing advertisement": (
        "await fetch('cart?q=lamp'); await fetch('ad'); say('1 found')",
        "method=get",
    ),
    "a stored entry with a long toast": (
        "localStorage.n = Math.random(); form.reset(); say('Saved'); setTimeout(say, 9000, '')",
        "",
    ),
    "a reset and a new list": ("await post('save', {item: 'lamp'}); form.reset(); await fetch('cart?item=')", ""),
    "an offer of an account": (
        "await post('save'); out.innerHTML = '<input type=password autocomplete=new-password>'",
        "",
    ),
}


@pytest.mark.parametrize("page", FINE)
async def test_what_only_looks_like_trouble_is_a_success(host, ledger, page):
    submit, attributes = FINE[page]
    await host.go(order(ledger, submit, attributes=attributes))
    result = await host.call("order", LAMP)
    assert not result.is_error and "sign in" not in text(result), text(result)


async def test_an_alert_beside_a_form_that_holds_its_values_is_no_success_whatever_the_status(host, ledger):
    await host.go(order(ledger, "await post('save'); out.role = 'alert'; say('Error: sold out')"))
    result = await host.call("order", LAMP)
    assert result.is_error and "Alert: Error: sold out" in text(result)


async def test_a_write_that_a_read_only_tool_leaves_behind_does_not_count(host, ledger):
    await host.go(
        order(ledger, script="tool('total', () => (post('refuse'), '42'), {annotations: {readOnlyHint: true}})")
    )
    assert text(await host.call("total")) == "42"
