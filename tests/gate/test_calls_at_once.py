"""While a form waits for its yes, another call's yes lets out that call's writes, and none of the form's."""

import anyio
import pytest

from bridge.browser import timing
from tests.gate.carriers import CARRIERS, KEPT_NOTE, NEW
from tests.support.host import text, value

pytestmark = pytest.mark.anyio

# The note's value leaves when the test says so, from a task that no call set off.
LATE_AUTOSAVE = """let typed; note.title.onchange = () => typed ??= note.title.value;
    gate('autosave').then(() => send(typed));"""
FORM = "<form id=%s method=post action=/save/form><input name=text><button>Send</button></form>"
WORK = "async () => {hit('began'); await gate('work'); await post('other', 'Mine'); return 'done'}"
TOOLS = {
    "by policy": f"tool('work', {WORK})",
    "that only reads": f"tool('work', {WORK}, {{annotations: {{readOnlyHint: true}}}})",
    "by a yes": f"tool('work', {WORK}, {{annotations: {{consequentialHint: true}}}})",
}


class Calls:
    """The person answers the note's question when the test lets them, and says yes to any other that lacks its value."""

    def __init__(self, agent, record, tasks):
        self.agent, self.record, self.tasks = agent, record, tasks
        self.results, self.ended, self.others_wait_for = {}, {}, "ready"
        self._shown, self._answered, self._answer = anyio.Event(), anyio.Event(), None
        agent.host.answer = self._person

    async def _person(self, question):
        if 'form "note"' not in question:
            await self.record.hit(self.others_wait_for)
            return "decline" if "Plan" in question else "accept"
        self._shown.set()
        await self._answered.wait()
        self.record.said_yes = self._answer == "accept"
        return self._answer

    def start(self, name, arguments=None):
        async def call():
            send = self.agent.host.call if name.startswith("webmcp_") else self.agent.call
            self.results[name] = await send(name, arguments)
            self.ended[name].set()

        self.ended[name] = anyio.Event()
        self.tasks.start_soon(call)

    async def fill_the_note(self):
        self.start("note", NEW)
        await self._shown.wait()

    def start_answering(self, answer):
        self._answer = answer
        self._answered.set()

    async def answer(self, answer):
        self.start_answering(answer)
        return await self.result("note")

    async def result(self, name):
        await self.ended[name].wait()
        return self.results[name]


@pytest.fixture
async def calls(agent, record):
    """Called with the page's address, it opens that."""

    async def opened(url):
        await agent.open(record, url)
        return Calls(agent, record, tasks)

    async with anyio.create_task_group() as tasks:
        yield opened


def bodies(record):
    return [each.body for each in record.arrivals]


@pytest.mark.parametrize("answered", ["after the other call", "during the other call"])
@pytest.mark.parametrize("other", TOOLS)
async def test_a_tool_sends_its_own_write_and_not_the_forms_autosave(calls, record, other, answered):
    both = await calls(record.with_every_carrier(KEPT_NOTE, LATE_AUTOSAVE + TOOLS[other]))
    await both.fill_the_note()
    both.start("work")
    await record.hit("began")
    if answered == "during the other call":
        await both.answer("decline")
    record.open_gate("autosave")
    await record.hit("tried")
    await record.let_it_try()
    record.open_gate("work")
    work, note = await both.result("work"), await both.answer("decline")
    await record.let_it_try()
    assert bodies(record) == ["Mine"] and value(note).startswith("Not"), text(note)
    # Nothing tells whose the workers' writes were, so a tool that can write is asked about them, and says so.
    assert "done" in text(work) and work.is_error == (other != "that only reads"), text(work)


@pytest.mark.parametrize("name", ["waived", "memo"])
async def test_a_form_sends_its_own_write_and_not_the_other_forms_autosave(calls, record, name):
    script = f"""{name}.onsubmit = async e => {{e.preventDefault(); hit('began');
        await gate('work'); await post('other', 'Mine'); e.target.remove()}}"""
    both = await calls(record.with_every_carrier(KEPT_NOTE + FORM % name, LATE_AUTOSAVE + script))
    await both.fill_the_note()
    both.start(f"form_{name}", {"text": "Mine"})
    await record.hit("began")
    record.open_gate("work")
    await record.has(1)
    record.open_gate("autosave")
    await record.hit("tried")
    await both.result(f"form_{name}")
    note = await both.answer("decline")
    await record.let_it_try()
    assert bodies(record) == ["Mine"] and value(note).startswith("Not"), text(note)


@pytest.mark.parametrize("answer", ["accept", "decline"])
async def test_of_two_waiting_forms_a_yes_to_one_sends_only_what_its_own_filling_set_off(calls, record, answer):
    script = """note.title.onchange = () => setTimeout(() => (post('fetch', 'Plan'), hit('tried')), 700);
        memo.text.onchange = () => post('xhr', 'Draft');
        for (const form of [note, memo])
            form.onsubmit = e => {e.preventDefault(); post('form', form.id); form.remove()}"""
    both = await calls(record.plain(KEPT_NOTE + FORM % "memo", script))
    person = both.agent.host.answer

    async def slowly(question):
        if 'form "memo"' not in question:
            return await person(question)
        await record.hit("tried")
        await record.let_it_try()
        return "accept"

    both.agent.host.answer = slowly
    both.start("form_memo", {"text": "Mine"})
    await both.fill_the_note()
    memo = await both.result("form_memo")
    assert bodies(record) == ["Draft", "memo"] and not memo.is_error, text(memo)
    note = await both.answer(answer)
    assert bodies(record)[2:] == (["Plan", "note"] if answer == "accept" else []), text(note)
    assert note.is_error == (answer == "decline") and len(both.agent.asked) == 2


async def test_a_form_that_the_browser_submits_goes_out_and_the_others_farewell_does_not(calls, record):
    script = "onpagehide = () => navigator.sendBeacon('/save/beacon', note.title.value)"
    both = await calls(record.plain(KEPT_NOTE + FORM % "memo", script))
    await both.fill_the_note()
    both.start("form_memo", {"text": "Mine"})
    memo, note = await both.result("form_memo"), await both.result("note")
    await both.answer("decline")
    assert bodies(record) == ["text=Mine"] and value(note).startswith("Not"), text(memo) + text(note)


@pytest.mark.parametrize("way", ["fetch", "socket"])
async def test_two_writes_to_one_address_that_come_together_both_wait(calls, record, way):
    script = f"""const put = value => {{{CARRIERS[way]}}};
        const clock = setInterval(() => window.due && (clearInterval(clock), put('Plan')), 10);
        tool('work', async () => {{put('Mine'); window.due = true; await sleep(800); return 'done'}})"""
    both = await calls(record.plain(KEPT_NOTE, script))
    await both.fill_the_note()
    both.start("work")
    await record.let_it_try()
    await record.let_it_try()
    await both.answer("decline")
    work = await both.result("work")
    assert "Plan" not in bodies(record) and ("Mine" in bodies(record) or work.is_error), text(work)


@pytest.mark.parametrize("body", ["'{}'", "Date.now()"], ids=["the same each time", "changing"])
async def test_the_pages_polling_neither_holds_up_the_other_call_nor_asks_in_its_name(calls, record, body):
    script = f"""setInterval(() => fetch('/hit/beat', {{method: 'POST', body: {body}}}).catch(() => {{}}), 100);
        tool('work', async () => {{await sleep(600); await post('other', 'Mine'); return 'done'}})"""
    both = await calls(record.plain(KEPT_NOTE, script))
    await record.hit("beat")
    await both.fill_the_note()
    both.start("work")
    work = await both.result("work")
    assert value(work) == "done" and not work.is_error and len(both.agent.asked) == 1, text(work)
    await both.answer("decline")
    assert bodies(record) == ["Mine"]


async def test_a_tool_that_is_called_just_after_a_no_does_not_let_out_the_forms_late_autosave(calls, record):
    both = await calls(record.with_every_carrier(KEPT_NOTE, LATE_AUTOSAVE + TOOLS["that only reads"]))
    await both.fill_the_note()
    await both.answer("decline")
    both.start("work")
    await record.hit("began")
    record.open_gate("autosave")
    await record.hit("tried")
    await record.let_it_try()
    record.open_gate("work")
    work = await both.result("work")
    assert bodies(record) == ["Mine"] and value(work) == "done", text(work)


async def test_a_write_of_the_other_call_that_has_the_waiting_forms_values_needs_its_own_yes(calls, record):
    script = """memo.onsubmit = e => {e.preventDefault();
        post('other', JSON.stringify({title: note.title.value, text: memo.text.value})); memo.reset()}"""
    both = await calls(record.plain(KEPT_NOTE + FORM % "memo", script))
    await both.fill_the_note()
    both.start("form_memo", {"text": "Mine"})
    memo, note = await both.result("form_memo"), await both.answer("decline")
    assert not record.arrivals and memo.is_error and value(note).startswith("Not"), text(memo)
    assert "/save/other" in both.agent.asked[-1] and "Plan" in both.agent.asked[-1]


@pytest.mark.parametrize(
    ("other", "reply"), [("webmcp_navigate", "soon"), ("webmcp_navigate", "never"), ("form_memo", "soon")]
)
async def test_a_form_on_its_way_is_waited_for_and_is_no_success_if_it_is_cut_off(calls, record, other, reply):
    both = await calls(record.plain(KEPT_NOTE.replace("/save/form", "/gate/reply") + FORM % "memo"))
    await both.fill_the_note()
    if other == "form_memo":
        both.others_wait_for = "/gate/reply"
        both.start(other, {"text": "Mine"})
        assert await both.agent.host.signal.until(lambda: len(both.agent.asked) == 2, 30)
    both.start_answering("accept")
    await record.hit("/gate/reply")
    if other == "webmcp_navigate":
        both.start(other, {"url": record.page("Elsewhere")})
    if reply == "soon":
        await anyio.sleep(timing.CATCH_UP)  # No event says that the other call has not gone ahead.
        record.open_gate("reply")
    note, second = await both.result("note"), await both.result(other)
    record.open_gate("reply")
    assert note.is_error == (reply == "never") and "/save/form" not in text(note), text(note)
    if other == "form_memo":
        assert not record.arrivals and value(second).startswith("Not run"), text(second)


async def test_polling_that_the_other_call_starts_does_not_hold_it(calls, record):
    script = """memo.onsubmit = async e => {e.preventDefault(); await post('other', 'Mine'); memo.reset();
        setInterval(() => fetch('/hit/status', {method: 'POST'}), 200)}"""
    both = await calls(record.plain(KEPT_NOTE + FORM % "memo", script))
    await both.fill_the_note()
    both.start("form_memo", {"text": "Mine"})
    memo = await both.result("form_memo")
    await both.answer("decline")
    assert "/save/other -> 200" in text(memo) and not memo.is_error and len(both.agent.asked) == 2, text(memo)


async def test_tools_that_await_one_promise_beside_a_waiting_form_each_get_their_own_outcome(calls, record):
    script = """let token; const send = to => async () => {
            hit('began'); await (token ??= gate('token')); await fetch(to, {method: 'POST'}); return to};
        tool('good', send('/save/other')); tool('bad', send('/missing'))"""
    both = await calls(record.plain(KEPT_NOTE, script))
    await both.fill_the_note()
    for n, name in enumerate(["good", "bad"], 1):
        both.start(name)
        await record.hit("began", n)
    record.open_gate("token")
    good, bad = await both.result("good"), await both.result("bad")
    await both.answer("decline")
    assert not good.is_error and bad.is_error and "404" in text(bad), text(good) + text(bad)


async def test_on_the_page_after_a_no_a_tools_worker_sends_unasked_again(calls, record):
    script = """const worker = new Worker('/worker.js');
        tool('work', async () => {worker.postMessage('Mine'); await gate('arrived'); return 'done'})"""
    both = await calls(url := record.plain(KEPT_NOTE, script))
    await both.fill_the_note()
    await both.answer("decline")
    await both.agent.host.go(url)
    both.start("work")
    await record.has(1)
    record.open_gate("arrived")
    assert value(await both.result("work")) == "done" and len(both.agent.asked) == 1
