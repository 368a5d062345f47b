"""The same ground on every transport, in both protocol eras."""

import anyio
import pytest

from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
PAY = js("tool('pay', a => hit('paid').then(() => 'paid ' + a.sum), {annotations: {consequentialHint: true}})")


async def test_a_tool_is_listed_with_its_schema_title_and_hints(any_host, site):
    await any_host.go(
        site.page(
            js("""tool('find', a => 'found ' + a.q, {title: 'Find', annotations: {readOnlyHint: true},
                inputSchema: {type: 'object', properties: {q: {type: 'string'}}, required: ['q']}})""")
        )
    )
    listed = (await any_host.tools())["find"]
    assert (listed.description, listed.title, listed.annotations.read_only_hint) == ("About find", "Find", True)
    assert listed.input_schema == {"type": "object", "properties": {"q": {"type": "string"}}, "required": ["q"]}
    assert value(await any_host.call("find", {"q": "tea"})) == "found tea"


async def test_strings_blocks_objects_and_failures_cross_unchanged(any_host, site):
    await any_host.go(
        site.page(
            js(f"""tool('echo', a => a.s); tool('total', () => ({{due: 9.5, coupon: null}}));
            tool('draw', () => ({{content: [{{type: 'image', mimeType: 'image/png', data: '{PIXEL}'}}]}}));
            tool('book', () => {{throw new Error('no seats left')}}); tool('cut', () => 'ab🛒'.slice(0, 3))""")
        )
    )
    for sent in ("12345678901234567890", "", "undefined", '{"error": "just text"}', "ação 🛒\r\n\u2028</script>"):
        result = await any_host.call("echo", {"s": sent})
        assert (value(result), result.is_error, result.structured_content) == (sent, False, None)
    assert (await any_host.call("total")).structured_content == {"due": 9.5, "coupon": None}
    assert (await any_host.call("draw")).content[0].data == PIXEL
    assert value(await any_host.call("cut")) == "ab\ufffd"
    failure = await any_host.call("book")
    assert (failure.is_error, value(failure)) == (True, "no seats left")


async def test_a_change_is_pushed_without_any_request(any_host, site):
    await any_host.go(site.page(js("tool('first', () => 1); gate('late').then(() => tool('late', () => 2))")))
    await any_host.until_tools("first")
    heard = any_host.changes
    site.open_gate("late")
    assert await any_host.signal.until(lambda: any_host.changes > heard, 30)
    await any_host.until_tools("first", "late")


async def test_a_result_names_the_tools_that_its_call_brought(any_host, site):
    await any_host.go(site.page(js("tool('enter', () => {tool('orders', a => 'orders ' + a.n); return 'in'})")))
    assert "orders" in text(await any_host.call("enter"))
    assert '"name":"orders"' in text(await any_host.call("webmcp_list_tools"))
    assert value(await any_host.call("webmcp_call_tool", {"name": "orders", "arguments": '{"n": 2}'})) == "orders 2"


async def test_a_slow_call_does_not_hold_up_a_quick_one(any_host, site):
    await any_host.go(
        site.page(js("tool('slow', () => gate('slow').then(() => 'slow')); tool('quick', () => 'quick')"))
    )
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(any_host.call, "slow")
        await site.hit("/gate/slow")
        assert value(await any_host.call("quick")) == "quick"
        site.open_gate("slow")


async def test_cancelling_fires_the_pages_abort_signal(any_host, site):
    page = js("tool('wait', (_, {signal}) => {signal.onabort = () => hit('aborted'); hit('ran'); return never()})")
    await any_host.go(site.page(page))
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(any_host.call, "wait")
        await site.hit("ran")
        tasks.cancel_scope.cancel()
    await site.hit("aborted")


async def test_a_long_call_reports_progress(any_host, site):
    await any_host.go(site.page(js("tool('slow', () => gate('progress').then(() => 'done'))")))
    reports = []

    async def on_progress(progress, total, message):
        reports.append(progress)
        if len(reports) == 2:
            site.open_gate("progress")

    assert value(await any_host.call("slow", progress_callback=on_progress)) == "done"
    assert reports[0] < reports[1]


async def test_a_consequential_tool_runs_once_for_each_yes_and_never_for_a_no(any_host, site):
    await any_host.go(site.page(PAY))
    for answer in ("decline", "cancel", "untick"):
        any_host.answer = answer
        assert (await any_host.call("pay", {"sum": 7})).is_error
    assert site.hits["paid"] == 0
    any_host.answer = "accept"
    assert value(await any_host.call("pay", {"sum": 12})) == "paid 12"
    assert value(await any_host.call("webmcp_call_tool", {"name": "pay", "arguments": {"sum": 13}})) == "paid 13"
    assert (site.hits["paid"], len(any_host.asked)) == (2, 5)
    assert "sum: 13" in any_host.asked[-1] and site.url in any_host.asked[-1]


async def test_the_pages_own_questions_go_to_the_person_one_after_another(any_host, site):
    await any_host.go(site.page(js("tool('rename', () => confirm('Sure?') ? prompt('New name?', 'old') : 'kept')")))
    assert value(await any_host.call("rename")) == "kept"
    any_host.answer, any_host.typed = "accept", "Tea notes"
    assert value(await any_host.call("rename")) == "Tea notes"
    assert [message.splitlines()[-1] for message in any_host.asked] == ["Sure?", "Sure?", "New name?"]


async def test_a_manual_form_is_sent_only_after_a_yes_to_its_values(any_host, site):
    form = (
        "<form toolname=order tooldescription=Order><input name=item><input name=n value=3><button>Buy</button></form>"
    )
    answer = js("document.forms[0].onsubmit = e => {e.preventDefault(); e.respondWith(hit('sent').then(() => 'sent'))}")
    await any_host.go(site.page(form + answer))
    assert (await any_host.call("order", {"item": "lamp"})).is_error
    assert site.hits["sent"] == 0
    any_host.answer = "accept"
    assert value(await any_host.call("order", {"item": "desk"})) == "sent"
    assert 'item: "desk", n: "3"' in any_host.asked[-1]


async def test_gemini_cli_alone_gets_structured_content_with_a_list(shared_http, site):
    for name, structured in (("gemini-cli-mcp-client", {}), ("tests", None)):
        async with shared_http.connect(client_name=name) as host:
            await host.go(site.page(js("tool('sizes', () => [1, 2])")))
            result = await host.call("sizes")
            assert (value(result), result.structured_content) == ("[1,2]", structured)


async def test_a_result_carries_its_calls_id_on_every_transport(any_host):
    results = [await any_host.call(name) for name in ("webmcp_list_tools", "no_such_tool")]
    assert len({bytes.fromhex(result.meta["tabbridge/callId"]) for result in results}) == 2
