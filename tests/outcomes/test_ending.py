"""A call ends when what it set off has ended, and waits for nothing else."""

import anyio
import pytest

from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

KINDS = {
    "script": "<script>tool('save', () => save().then(() => 'saved'))</script>",
    "form": """<form toolname=save tooldescription=S toolautosubmit method=post></form>
        <script>document.forms[0].onsubmit = event => {event.preventDefault(); save()}</script>""",
}


def editor(ledger, kind, after_saving="", script=""):
    save = f"const save = () => fetch('save', {{method: 'POST'}}).then(() => {{{after_saving}}});"
    return ledger.page("editor", "<p id=toast></p>" + js(save + script) + KINDS[kind])


@pytest.mark.parametrize("kind", KINDS)
async def test_a_toasts_timer_does_not_hold_a_call(host, ledger, kind):
    toast = "toast.textContent = 'Toast is up'; setTimeout(() => toast.remove(), 4500)"
    await host.go(editor(ledger, kind, toast))
    result = await host.call("save")
    assert not result.is_error, text(result)
    assert "Toast is up" in text(await host.call("webmcp_read_page"))


@pytest.mark.parametrize("kind", KINDS)
async def test_the_pages_long_poll_neither_holds_a_call_nor_is_listed_as_its_request(host, site, ledger, kind):
    def save_once_the_poll_has_been_renewed(request, _):
        site.open_gate("news")
        site.wait(lambda: site.hits["/gate/more"], 30)
        request.reply()

    ledger.receive("save", save_once_the_poll_has_been_renewed)
    poll = "gate('news').then(() => fetch('/gate/more', {method: 'POST'}))"
    await host.go(editor(ledger, kind, script=poll))
    result = await host.call("save")
    assert not result.is_error and "/gate/" not in text(result) and site.hits["/gate/more"], text(result)


async def test_a_long_poll_that_the_call_itself_starts_does_not_count_against_it(host, site, ledger):
    await host.go(editor(ledger, "script", "gate('news').then(() => hit('news'))"))
    result = await host.call("save")
    assert not result.is_error and value(result) == "saved", text(result)
    site.open_gate("news")
    await site.hit("news")  # So the poll was still open, and the page still listening.


LOADS = {
    "import": "import('./chunk.js')",
    "script element": "document.head.append(Object.assign(document.createElement('script'), {src: 'chunk.js'}))",
}


@pytest.mark.parametrize("load", LOADS)
async def test_a_call_waits_for_the_chunk_that_it_loads_and_names_the_chunks_tools(host, site, ledger, load):
    def chunk(request):
        site.wait(lambda: "chunk" in site.open_gates, 30)
        request.reply("tool('export_report', () => 1)", headers={"Content-Type": "text/javascript"})

    async def serve_the_chunk_after_a_later_call_has_ended():
        await site.hit(f"{ledger.root}/chunk.js")
        await host.call("ping")
        site.open_gate("chunk")

    ledger.page("chunk.js", chunk)
    script = f"tool('ping', () => 1); tool('open_reports', () => {{{LOADS[load]}; return 'opened'}})"
    await host.go(ledger.page("app", js(script)))
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(serve_the_chunk_after_a_later_call_has_ended)
        result = await host.call("open_reports")
    assert value(result) == "opened" and "New tools" in text(result) and "export_report" in text(result), text(result)


BURSTS = {
    "messages": """const {port1, port2} = new MessageChannel();
        port1.onmessage = ({data}) => data < 5000 ? port2.postMessage(data + 1) : last(); port2.postMessage(0)""",
    "timers": "let left = 5000; for (let n = 0; n < 5000; n++) setTimeout(() => --left || last())",
}


@pytest.mark.parametrize("burst", BURSTS)
async def test_what_comes_at_the_end_of_a_burst_of_tasks_is_the_calls_and_polling_in_it_is_not(
    host, site, ledger, burst
):
    ledger.receive("save", lambda request, _: request.reply(status=422))
    script = f"""(async () => {{for (;;) await fetch('/missing', {{method: 'POST'}})}})();
        const work = last => {{{BURSTS[burst]}}};
        tool('save', () => new Promise(done => work(() => done(fetch('save', {{method: 'POST'}}).then(() => 'tried')))));
        tool('break', () => new Promise(done => work(async () => {{done('begun'); throw new RangeError('too far')}})))"""
    await host.go(ledger.page("app", js(script)))
    saved, broken = text(await host.call("save")), text(await host.call("break"))
    await host.go(site.url)
    # The first poll may come after the navigation has ended, when nothing shows yet that it is one.
    assert "422" in saved and "/missing" not in saved.partition("Since the last result")[0], saved
    assert "too far" in broken and "/missing" not in broken, broken
