"""Every way to carry a write, crossed with answers and timings, and checked against the site's own record."""

import anyio
import pytest

from tests.gate.carriers import CARRIERS, KEPT_NOTE, NEW, NOTE
from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

ALL = sorted(CARRIERS)
SAVE = "<button id=save>Save</button>"
AUTOSAVES = {
    "at once": "note.title.onchange = () => send(note.title.value)",
    "debounced": "note.title.onchange = () => setTimeout(send, 700, note.title.value)",
    "on the page's clock": """const clock = setInterval(() => {
        if (note.title.value == 'Plan') clearInterval(clock), send('Plan')}, 50)""",
}


def nothing_came_early(record):
    return all(each.after_yes for each in record.arrivals)


@pytest.mark.parametrize("answer", ["decline", "cancel"])
@pytest.mark.parametrize("timing", AUTOSAVES)
async def test_what_a_filling_sets_off_never_arrives_without_a_yes(agent, record, timing, answer):
    url = record.with_every_carrier(KEPT_NOTE, AUTOSAVES[timing])
    await agent.open(record, url, record.person(answer, after="tried" if answer == "decline" else ""))
    result = await agent.call("note", NEW)
    await record.let_it_try()
    await record.let_it_try()
    await agent.close(record)
    assert value(result).startswith("Not") and not record.arrivals, text(result)


@pytest.mark.parametrize("timing", AUTOSAVES)
async def test_after_a_yes_it_arrives_once_and_ahead_of_the_form(agent, record, timing):
    url = record.with_every_carrier(KEPT_NOTE, AUTOSAVES[timing])
    await agent.open(record, url, record.person("accept", after="tried"))
    result = await agent.call("note", NEW)
    assert record.ways == sorted([*ALL, "form"]) and record.arrivals[-1].way == "form", text(result)
    assert nothing_came_early(record) and len(agent.asked) == 1 and not result.is_error, text(result)


@pytest.mark.parametrize("answer", ["accept", "decline"])
@pytest.mark.parametrize("click", ["send('Plan')", "setTimeout(send, 400, 'Plan')"], ids=["at once", "later"])
async def test_an_acts_writes_share_one_question(agent, record, click, answer):
    url = record.with_every_carrier(SAVE, f"save.onclick = () => {click}")
    await agent.open(record, url, record.person(answer, after="tried"))
    result = await agent.act("Save")
    await record.let_it_try()
    assert record.ways == (ALL if answer == "accept" else []) and nothing_came_early(record), text(result)
    assert len(agent.asked) == 1 and result.is_error == (answer == "decline"), text(result)


@pytest.mark.parametrize("answer", ["accept", "decline"])
@pytest.mark.parametrize("retry", ["await post('fetch', 'Plan')", "post('fetch', 'Plan'); await sleep(300)"])
async def test_a_yes_to_another_step_does_not_let_out_what_was_declined(agent, record, retry, answer):
    script = f"""wipe.onclick = () => post('other', 'all');
        save.onclick = async () => {{{retry}; post('other', 'all')}}"""
    await agent.open(record, record.plain(SAVE + "<button id=wipe>Wipe</button>", script))
    assert (await agent.act("Wipe")).is_error

    async def person(_):
        return answer if "/save/other" in agent.asked[-1] else "accept"

    agent.host.answer = person
    result = await agent.act("Save")
    await record.let_it_try()
    assert record.ways == (["fetch", "other"] if answer == "accept" else ["fetch"]), text(result)
    assert "declined before" in agent.asked[-1] and "/save/other" in agent.asked[-1] and "/save/other" in text(result)


async def test_a_call_that_the_host_cancels_sends_nothing(agent, record):
    await agent.open(record, record.with_every_carrier(SAVE, "save.onclick = () => send('Plan')"))
    agent.host.answer = lambda _: anyio.sleep_forever()
    async with anyio.create_task_group() as calls:
        calls.start_soon(agent.act, "Save")
        assert await agent.host.signal.until(lambda: agent.asked, 30)
        calls.cancel_scope.cancel()
    await record.let_it_try()
    await agent.close(record)
    assert not record.arrivals


@pytest.mark.parametrize("answer", ["accept", "decline"])
async def test_a_write_between_calls_is_asked_about_by_the_next_which_still_runs(agent, record, answer):
    url = record.with_every_carrier(SAVE, "gate('sync').then(() => send('Plan'))")
    await agent.open(record, url, record.person(answer))
    await agent.act("Save")
    record.open_gate("sync")
    await record.hit("tried")
    await record.let_it_try()
    assert not record.arrivals and not agent.asked
    result = await agent.call("ping")
    await record.let_it_try()
    assert record.ways == (ALL if answer == "accept" else []) and len(agent.asked) == 1
    assert value(result) == "pong" and "/save/fetch" in text(result), text(result)


BLOCKING = {
    "synchronous xhr": "const xhr = new XMLHttpRequest(); xhr.open('POST', '/save/other', false); xhr.send('Plan')",
    "form": "copy.submit()",
    "form into a frame": "copy.target = 'receipt'; copy.submit()",
    "form into a new tab": "copy.target = '_blank'; copy.submit()",
    "form by get": "copy.method = 'get'; copy.submit()",
    "form by get in a shadow tree": "copy.method = 'get'; tree.append(copy); tree.firstChild.submit()",
}
COPY = """<form id=copy method=post action=/save/other hidden><input type=hidden name=title value=Plan></form>
    <iframe name=receipt></iframe><p id=holder></p>""" + js("const tree = holder.attachShadow({mode: 'open'})")


@pytest.mark.parametrize("way", BLOCKING)
async def test_a_write_that_blocks_its_page_is_asked_about_like_any_other(agent, record, way):
    script = f"const copy = window.copy; save.onclick = () => {{{BLOCKING[way]}}}"
    await agent.open(record, record.plain(SAVE + COPY, script))
    result = await agent.act("Save")
    assert result.is_error and not record.arrivals and len(agent.asked) == 1, text(result)
    await agent.close(record)
    await agent.open(record, record.plain(SAVE + COPY, script), record.person("accept"))
    result = await agent.act("Save")
    assert record.ways == ["other"] and len(agent.asked) == 1 and not result.is_error, text(result)


@pytest.mark.parametrize("way", ["synchronous xhr", "form", "form into a new tab"])
async def test_such_a_write_of_the_fillings_does_not_keep_the_form_from_being_shown(agent, record, way):
    clock = f"const clock = setInterval(() => {{if (note.title.value == 'Plan') {{clearInterval(clock); {BLOCKING[way]}}}}})"
    await agent.open(record, record.plain(KEPT_NOTE + COPY, clock))
    result = await agent.call("note", NEW)
    await record.let_it_try()
    assert len(agent.asked) == 1 and value(result).startswith("Not") and not record.arrivals, text(result)


async def test_after_a_no_neither_closing_nor_the_next_opening_sends_what_the_page_kept(agent, record):
    outbox = """note.title.onchange = () => localStorage.kept ??= note.title.value;
        const flush = () => localStorage.kept && navigator.sendBeacon('/save/beacon', localStorage.kept);
        onpagehide = flush; flush()"""
    await agent.open(record, url := record.plain(KEPT_NOTE, outbox))
    await agent.call("note", NEW)
    await agent.close(record)
    await agent.open(record, url)
    await record.let_it_try()
    await agent.host.call("webmcp_read_page")
    assert not record.arrivals


async def test_a_waiver_lets_a_form_out_but_not_what_a_person_has_refused(agent, record):
    form = "<form id=waived method=post action=/save/form><input name=title><button>Send</button></form>"
    script = """save.onclick = () => post('other', 'Plan');
        waived.onsubmit = e => {e.preventDefault(); post('form', 'x').then(() => post('other', 'Plan'))}"""
    await agent.open(record, record.plain(SAVE + form, script))
    await agent.act("Save")
    result = await agent.call("form_waived", NEW)
    assert record.ways == ["form"] and len(agent.asked) == 2, text(result)


@pytest.mark.parametrize("markup", ["method=post action=/save/form", ""], ids=["in its markup", "known to its script"])
@pytest.mark.parametrize("delay", [0, 700])
async def test_an_autosave_to_the_forms_own_address_does_not_send_it_twice(agent, record, markup, delay):
    script = f"""note.title.onchange = () => setTimeout(post, {delay}, 'form', 'autosave');
        note.onsubmit = async e => {{e.preventDefault(); await sleep(400); post('form', 'submitted')}}"""
    await agent.open(record, record.plain(NOTE % markup, script), "accept")
    result = await agent.call("form_note", NEW)
    await record.let_it_try()
    assert [each.body for each in record.arrivals] == ["submitted"], text(result)


async def test_a_form_that_only_its_autosave_sends_is_sent_after_the_yes(agent, record):
    script = "note.title.onchange = () => post('form', note.title.value); note.onsubmit = e => e.preventDefault()"
    await agent.open(record, record.plain(NOTE % "", script), record.person("accept"))
    result = await agent.call("form_note", NEW)
    assert record.ways == ["form"] and nothing_came_early(record), text(result)


async def test_putting_the_defaults_back_is_never_saved(agent, record):
    script = "note.title.onchange = () => post('other', note.title.value); note.onsubmit = e => e.preventDefault()"
    await agent.open(record, record.plain(KEPT_NOTE, script), "accept")
    for title in ("First", "Second"):
        await agent.call("note", {"title": title})
    assert [each.body for each in record.arrivals] == ["First", "Second"]


@pytest.mark.parametrize("then", ["socket.close()", "location = '/frame'"])
async def test_an_approved_socket_message_leaves_even_if_the_page_hangs_up_at_once(agent, record, then):
    script = f"note.onsubmit = e => {{e.preventDefault(); socket.send(note.title.value); {then}}}"
    await agent.open(record, record.plain(KEPT_NOTE, script), "accept")
    await agent.call("note", NEW)
    await record.has(1)


async def test_a_workers_socket_cannot_be_held_so_the_result_does_not_say_not_run(agent, record):
    record.script(
        f"const socket = new WebSocket('{record.socket_url}'); socket.onopen = () => fetch('/hit/connected');"
        "onmessage = e => socket.send(e.data)",
        "/socket.js",
    )
    script = "const worker = new Worker('/socket.js'); note.title.onchange = () => worker.postMessage(note.title.value)"
    await agent.open(record, record.plain(KEPT_NOTE, script), record.person("decline", after="arrival"))
    await record.hit("connected")
    result = await agent.call("note", NEW)
    assert result.is_error and "Not run" not in text(result) and "Not sent" not in text(result), text(result)


async def test_a_late_write_on_a_site_that_is_not_guarded_is_told_in_the_next_result(agent, record):
    script = """note.onsubmit = e => {e.preventDefault(); note.remove()};
        gate('late').then(() => post('other', 'Plan'))"""
    await agent.open(record, record.plain(KEPT_NOTE, script), "accept")
    await agent.call("note", NEW)
    record.open_gate("late")
    await record.has(1)
    await record.let_it_try()
    assert "/save/other" in text(await agent.call("ping")) and len(agent.asked) == 1


async def test_a_page_of_another_site_that_the_tab_has_gone_to_is_not_held(agent, record):
    away = record.plain("", "post('other', 'Theirs')").replace(record.url, record.other)
    await agent.open(
        record,
        record.plain(f"<a href={away}>Leave</a>", "onpagehide = () => navigator.sendBeacon('/save/beacon', 'Plan')"),
    )
    await agent.act("Leave")
    await record.hit("ready", 2)
    await record.let_it_try()
    assert record.ways == ["other"] and "Theirs" not in "".join(agent.asked)


async def test_the_pages_heartbeat_and_its_graphql_queries_go_on_unasked(agent, record):
    script = """setInterval(() => fetch('/hit/beat', {method: 'POST', body: '{}'}), 100);
        save.onclick = () => (socket.send('2'), post('other', JSON.stringify({query: '{notes {id}}'})))"""
    await agent.open(record, record.plain(SAVE, script))
    await record.hit("beat")
    await agent.act("Save")
    await record.hit("beat", record.hits["beat"] + 3)
    assert record.ways == ["other", "socket"] and not agent.asked
