import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import tabbridge
from tests.support.site import js

SHOP = (
    js("""
tool('echo', a => a.value, {inputSchema: {type: 'object', properties: {value: {}}}, annotations: {readOnlyHint: true}});
tool('pay', async a => (await hit('paid'), a), {annotations: {consequentialHint: true}});
tool('name', () => prompt('Your name?'));
tool('warn', () => (alert('Careful'), {n: 1}));
tool('hang', (_, {signal}) => (hit('began'), signal.addEventListener('abort', () => hit('aborted')), never()));
tool('hidden', () => hit('hidden'));
gate('late').then(() => tool('late', () => 1));
""")
    + """<p>Welcome</p><form toolname=book tooldescription=Book method=post action=/hit/booked><input name=guest>
<input type=hidden name=sum value=40><button>Book</button></form>"""
)


class Person:
    reply, asked = None, ()

    def __call__(self, question):
        self.asked.append((question, threading.current_thread()))
        return self.reply(question) if callable(self.reply) else self.reply


@pytest.fixture(scope="module")
def opened(shared_site, own_home):
    settings = {"deny_tools": ["hidden"], "audit_log": own_home / "audit.jsonl"}
    with tabbridge.open(shared_site.page(SHOP, "/python"), approve=(person := Person()), **settings) as page:
        yield page, person


@pytest.fixture
def person(opened):
    opened[1].reply, opened[1].asked = None, []
    return opened[1]


@pytest.fixture
def page(opened, site, person):
    assert opened[0].navigate("/python")
    return opened[0]


def test_tools_say_what_they_take_and_whether_they_ask(page):
    tools = {tool.name: tool for tool in page.tools()}
    assert {name for name, tool in tools.items() if tool.asks} == {"pay", "book"}
    assert tools["echo"].read_only and "value" in tools["echo"].schema["properties"]
    assert "hidden" not in tools and page.call("hidden").outcome == "denied"


@pytest.mark.parametrize("value", ["12", '{"a":1}', "", 0, 2.5, False, [1, "é"], {"_tabbridge": "[tabbridge]"}])
def test_data_is_the_value_that_the_page_returned(opened, value):
    data = opened[0].call("echo", {"value": value}).data
    assert data == value and type(data) is type(value)


def test_notes_stay_out_of_data_and_a_failure_is_false(page):
    result = page.call("warn")
    assert result.data == {"n": 1} and "Careful" in result.notes[0] and "Careful" in result.text
    assert not (missing := page.call("missing")) and missing.data is None


def test_navigating_and_reading_keep_to_the_allowed_origin(page, site):
    assert "Welcome" in page.read().text and page.url == f"{site.url}/python"
    assert page.navigate(site.other).outcome == "denied"
    assert page.navigate(url := site.page(js("tool('other', () => 1)"))) and page.url == url
    assert [tool.name for tool in page.tools()] == ["other"]


def test_a_tool_is_waited_for_and_its_coming_is_a_change(page, site):
    changes = page.changes()
    with pytest.raises(TimeoutError, match=r"late.*It offers .*echo"):
        page.wait_for("late", 0.01)
    site.open_gate("late")
    assert page.wait_for("late").name == "late"
    assert next(changes) == tabbridge.Change(added=("late",), removed=(), changed=())
    assert list(page.changes(0.01)) == []


@pytest.mark.parametrize("reply", [False, None, "yes", 1])
def test_only_true_is_a_yes(opened, site, person, reply):
    person.reply = reply
    assert opened[0].navigate("/python") and opened[0].call("pay").outcome == "declined"
    assert not site.hits["paid"]


def test_the_callback_runs_in_the_callers_thread_and_cannot_change_what_runs(page, person, own_home):
    person.reply = lambda question: question.arguments["to"].append("more") or True
    assert page.call("pay", {"to": ["ann"]}).data == {"to": ["ann"]}
    [(question, thread)] = person.asked
    assert (question.kind, question.tool, thread) == ("approval", "pay", threading.current_thread())
    assert json.loads((own_home / "audit.jsonl").read_text().splitlines()[-1])["approved_by"] == "python"


def test_a_form_and_a_prompt_are_answered_too(page, site, person):
    person.reply = "Ann"
    assert page.call("name").data == "Ann"
    person.reply = True
    assert page.call("book", {"guest": "Bo"}) and site.hits["booked"] == 1
    question = person.asked[-1][0]
    assert question.arguments == {"guest": "Bo"} and '"40"' in question.text


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_callback_that_raises_is_a_no_and_the_page_goes_on(page, site, person, error):
    def reply(_):
        raise error

    person.reply = reply
    with pytest.raises(error):
        page.call("book", {"guest": "Bo"})
    assert page.call("echo", {"value": 1}).data == 1 and not site.hits["booked"]


@pytest.mark.parametrize("arguments", [{"value": object()}, {"value": float("nan")}, '{"value": 1}'])
def test_arguments_that_are_not_json_are_refused(opened, arguments):
    with pytest.raises(tabbridge.UsageError, match="arguments of echo"):
        opened[0].call("echo", arguments)


def test_an_async_page_beside_it_shares_the_profile_cancels_and_closes(opened, site):
    async def approve(question):
        return question.arguments["sum"] < 10 or pytest.fail("too much")

    async def main():
        with pytest.raises(ZeroDivisionError):
            async with tabbridge.open(f"{site.url}/python", approve=approve) as page:
                paid, echoed = await asyncio.gather(page.call("pay", {"sum": 1}), page.call("echo", {"value": 2}))
                assert (paid.data, echoed.data) == ({"sum": 1}, 2)
                with pytest.raises(pytest.fail.Exception):
                    await page.call("pay", {"sum": 50})
                hanging = asyncio.create_task(page.call("hang"))
                await site.hit("began")
                hanging.cancel()
                await site.hit("aborted")
                changes = page.changes()
                raise ZeroDivisionError
        assert [change async for change in changes] == []
        with pytest.raises(tabbridge.UsageError, match="closed"):
            await page.tools()

    # In a thread, since other tests may have left an event loop running in this one.
    with ThreadPoolExecutor() as threads:
        threads.submit(asyncio.run, main()).result()
    assert site.hits["paid"] == 1 and opened[0].call("echo", {"value": 3}).data == 3
