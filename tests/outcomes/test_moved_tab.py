"""A call belongs to the page that it was made for."""

import anyio
import pytest

from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

DOCUMENT = "<form toolname=search tooldescription=S toolautosubmit method=get><input name=q></form>" + js("""
    const name = () => location.pathname.split('/').pop();
    tool('remove', () => hit('removed-' + name()).then(() => 'removed ' + name()));
    tool('peek', () => 'this is ' + name(), {annotations: {readOnlyHint: true}});
    tool('next', () => history.pushState(0, '', 'two'));
    document.forms[0].onsubmit = e => {e.preventDefault(); e.respondWith(Promise.resolve('searched ' + name()))};
    gate(location.pathname).then(() => {history.pushState(0, '', 'two'); hit('moved')})""")


@pytest.fixture
async def callers(shared_http, ledger):
    """Two clients of one tab, which both have seen on the document "one"."""
    ledger.page("two", DOCUMENT)
    async with shared_http.connect() as ann, shared_http.connect() as bob:
        await ann.go(ledger.page("one", DOCUMENT))
        await bob.tools()
        yield ann, bob


def notes_the_move(result, ledger):
    return f"[tabbridge] The tab had moved to {ledger.site.url}{ledger.root}/two" in text(result)


@pytest.mark.parametrize("move", [("webmcp_navigate", {"url": "two"}), ("next",)], ids=["navigation", "route"])
async def test_a_call_is_not_run_after_another_caller_has_moved_the_tab_and_says_where_it_is(
    callers, site, ledger, move
):
    ann, bob = callers
    await bob.call(*move)
    refused = await ann.call("remove")
    assert refused.is_error and value(refused).startswith("Not run") and f"{ledger.root}/two" in value(refused)
    assert not site.hits["removed-one"] and not site.hits["removed-two"]
    assert value(await ann.call("remove")) == "removed two"


@pytest.mark.parametrize("look", ["tools/list", "webmcp_list_tools", "webmcp_read_page"])
async def test_a_caller_that_has_looked_since_the_move_is_not_stopped(callers, look):
    ann, bob = callers
    await bob.go("two")
    await (ann.tools() if look == "tools/list" else ann.call(look))
    assert text(await ann.call("remove")) == "removed two"


@pytest.mark.parametrize(("name", "answer"), [("peek", "this is two"), ("search", "searched two")])
async def test_a_read_only_tool_and_a_get_form_still_run_with_a_note(callers, ledger, name, answer):
    ann, bob = callers
    await bob.go("two")
    result = await ann.call(name)
    assert value(result) == answer and notes_the_move(result, ledger), text(result)


async def test_a_callers_first_call_still_runs_with_a_note(callers, shared_http, ledger):
    await callers[1].go("two")
    async with shared_http.connect() as newcomer:
        result = await newcomer.call("remove")
    assert value(result) == "removed two" and notes_the_move(result, ledger), text(result)


async def test_a_call_still_runs_with_a_note_after_the_page_has_moved_by_itself(callers, site, ledger):
    site.open_gate(f"{ledger.root}/one")
    await site.hit("moved")
    result = await callers[0].call("remove")
    assert value(result) == "removed two" and notes_the_move(result, ledger), text(result)


async def test_a_move_that_is_heard_of_only_during_a_call_is_not_taken_for_that_calls(host, site, ledger):
    busy = """gate(location.pathname + '-busy').then(() => {
        hit('busy'); for (const end = Date.now() + 700; Date.now() < end;); history.pushState(0, '', 'two')})"""
    await host.go(ledger.page("one", DOCUMENT + js(busy)))
    site.open_gate(f"{ledger.root}/one-busy")
    await site.hit("busy")
    result = await host.call("remove")
    assert value(result) == "removed two" and notes_the_move(result, ledger), text(result)


@pytest.mark.parametrize("by", ["navigation", "route"])
async def test_two_calls_at_once_to_a_delete_form_that_moves_on_delete_one_item(host, site, ledger, by):
    deleted, results = [], []
    in_place = js("""document.forms[0].onsubmit = async event => {
        event.preventDefault(); history.pushState(0, '', (await fetch('delete', {method: 'POST'})).url)}""")
    form = "<form toolname=remove tooldescription=R toolautosubmit method=post action=delete><button>Go</button></form>"

    def publish(item):
        def delete(request, _):
            deleted.append(item)
            site.wait(lambda: "both called" in site.open_gates, 30)
            request.reply(status=303, headers={"Location": f"../{item + 1}/"})

        ledger.receive(f"{item}/delete", delete)
        return ledger.page(f"{item}/", form + (in_place if by == "route" else ""))

    async def remove():
        results.append(await host.call("remove"))

    first, *_ = map(publish, (1, 2, 3))
    await host.go(first)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(remove)
        tasks.start_soon(remove)
        await site.hit(f"{ledger.root}/1/delete")
        await host.call("webmcp_wait", {"tool": "remove"})  # Answered only once both calls have been read.
        site.open_gate("both called")
    done, refused = sorted(results, key=lambda result: result.is_error)
    assert deleted == [1] and not done.is_error, text(done)
    assert value(refused).startswith("Not run") and f"{ledger.root}/2/" in text(refused), text(refused)
