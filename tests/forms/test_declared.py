"""A form starts from its defaults on each call."""

import json
from pathlib import Path

import anyio
import pytest

from tests.support.host import text, value
from tests.support.site import js

pytestmark = [pytest.mark.anyio, pytest.mark.core]

MODULES = Path(__file__).parents[2] / "node_modules"
ECHO = js("""document.forms[0].onsubmit = e => {
    e.preventDefault(); const sent = new URLSearchParams(new FormData(e.target)) + '';
    e.respondWith(hit('sent').then(() => decodeURIComponent(sent)))}""")
FIELDS = """<input name=to value=me><textarea name=note></textarea><input type=date name=day><input type=number name=n max=5>
    <select name=size><option>s<option selected>m<option>l</select>
    <select name=extras multiple><option>a<option>b</select>
    <input type=radio name=speed value=slow><input type=radio name=speed value=fast>
    <input type=checkbox name=gift checked><input type=checkbox name='tags[]' value=x><input type=checkbox name='tags[]' value=y>"""
EVERYTHING = {"to": "you", "note": "hi", "day": "2030-01-02", "n": 2, "size": "l", "extras": ["b"], "speed": "fast"}
EVERYTHING |= {"gift": False, "tags": ["x", "y"]}


def form(fields, attributes="toolautosubmit"):
    return f"<form toolname=send tooldescription=Send {attributes}>{fields}<button>Send</button></form>"


async def test_every_kind_of_field_is_filled_and_then_back_at_its_default(host, site):
    await host.go(site.page(form(FIELDS) + ECHO))
    filled = "to=you&note=hi&day=2030-01-02&n=2&size=l&extras=b&speed=fast&tags[]=x&tags[]=y"
    assert value(await host.call("send", EVERYTHING)) == filled
    assert value(await host.call("send")) == "to=me&note=&day=&n=&size=m&gift=on"


@pytest.mark.parametrize("attributes", ["toolautosubmit", ""])
@pytest.mark.parametrize("wrong", [{"n": 9}, {"day": "tomorrow"}, {"size": "xl"}, {"colour": "red"}])
async def test_a_value_that_the_form_rejects_is_named_and_does_not_linger(host, site, wrong, attributes):
    await host.go(site.page(form(FIELDS, attributes) + ECHO))
    host.answer = "accept"
    result = await host.call("send", {"to": "you"} | wrong)
    assert result.is_error and next(iter(wrong)) in value(result).replace('"', " ").replace(":", " ").split()
    assert not site.hits["sent"] and not host.asked
    assert value(await host.call("send")).startswith("to=me&note=&day=&n=&")


async def test_calls_at_once_never_mix_their_values(host, site):
    await host.go(site.page(form("<input name=a><input name=b>") + ECHO))
    got = {}

    async def send(n):
        got[n] = value(await host.call("send", {"ab"[n % 2]: str(n)}))

    async with anyio.create_task_group() as tasks:
        for n in range(8):
            tasks.start_soon(send, n)
    assert got == {n: f"a=&b={n}" if n % 2 else f"a={n}&b=" for n in range(8)}


async def test_what_the_page_itself_filled_in_is_a_default(host, site):
    page = form("<input name=email><input name=elements><input name=reset>") + ECHO
    await host.go(site.page(page + js("document.querySelector('[name=email]').value = 'me@example.com'")))
    assert value(await host.call("send", {"email": "x", "reset": "1"})) == "email=x&elements=&reset=1"
    assert value(await host.call("send")) == "email=me@example.com&elements=&reset="


async def test_going_back_does_not_bring_the_last_values_back(host, site):
    site.page("Done", "/done")
    await host.go(site.page(form("<input name=a><input name=b>", "toolautosubmit action=/done")))
    await host.call("send", {"a": "1"})
    await host.go("back")
    assert "/done?a=&b=2" in text(await host.call("send", {"b": "2"}))


async def test_react_controlled_inputs_follow_each_call_and_forget_it(host, site):
    for name in ("react", "react-dom"):
        source = (MODULES / name / f"umd/{name}.production.min.js").read_bytes()
        site.page(
            lambda request, source=source: request.reply(source, headers={"Content-Type": "text/javascript"}),
            f"/{name}.js",
        )
    app = js("""const h = React.createElement;
        function App() {
          const [state, set] = React.useState({to: '', gift: false, size: 'm', speed: 'slow'});
          const bind = (name, key = 'value') => ({name, [key]: state[name], onChange: e => {
            const next = e.target[key]; set(old => ({...old, [name]: next}))}});
          const radio = value => h('input', {...bind('speed'), type: 'radio', value, checked: state.speed == value});
          const onSubmit = e => {e.preventDefault(); e.nativeEvent.respondWith(Promise.resolve(state))};
          return h('form', {toolname: 'send', tooldescription: 'Send', toolautosubmit: '', onSubmit},
            h('input', bind('to')), h('input', {type: 'checkbox', ...bind('gift', 'checked')}), radio('slow'), radio('fast'),
            h('select', bind('size'), h('option', null, 'm'), h('option', null, 'l')));
        }
        ReactDOM.createRoot(root).render(h(App))""")
    await host.go(
        site.page("<div id=root></div><script src=/react.js></script><script src=/react-dom.js></script>" + app)
    )
    changed = {"to": "you", "gift": True, "size": "l", "speed": "fast"}
    assert json.loads(value(await host.call("send", changed))) == changed
    assert json.loads(value(await host.call("send"))) == {"to": "", "gift": False, "size": "m", "speed": "slow"}


async def test_a_form_that_is_handled_without_an_answer_shows_the_page(host, site):
    handler = js("document.forms[0].onsubmit = e => {e.preventDefault(); document.body.append('3 results for tea')}")
    await host.go(site.page(form("<input name=q>") + handler))
    result = await host.call("send", {"q": "tea"})
    assert not result.is_error and "3 results" in text(result)


async def test_an_answer_arrives_even_when_the_form_is_reset_or_rejects(host, site):
    handler = js("""document.forms[0].onsubmit = e => {const q = e.target.q.value; e.preventDefault();
        e.respondWith(sleep(20).then(() => {if (q == 'bad') throw new Error('out of stock'); e.target.reset(); return q}))}""")
    await host.go(site.page(form("<input name=q>") + handler))
    assert value(await host.call("send", {"q": "0123"})) == "0123"
    failed = await host.call("send", {"q": "bad"})
    assert (failed.is_error, value(failed)) == (True, "out of stock")


async def test_a_form_that_the_page_alters_after_it_was_shown_is_not_sent(host, site):
    page = form("<input name=item><input type=hidden name=price value=5>", "") + ECHO
    await host.go(
        site.page(page + js("gate('alter').then(() => {document.forms[0].price.value = 500; hit('altered')})"))
    )

    async def yes_after_the_page_has_meddled(_):
        site.open_gate("alter")
        await site.hit("altered")
        return "accept"

    host.answer = yes_after_the_page_has_meddled
    result = await host.call("send", {"item": "lamp"})
    assert result.is_error and "changed" in value(result) and not site.hits["sent"]


async def test_cancelling_empties_a_pending_form_and_tells_the_page(host, site):
    page = form("<input name=item>", "") + ECHO
    page += js(
        "tool('peek', () => `[${document.forms[0].item.value}]`); addEventListener('toolcancel', () => hit('cancelled'))"
    )
    await host.go(site.page(page))
    host.answer = lambda _: anyio.sleep_forever()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(host.call, "send", {"item": "lamp"})
        await host.signal.until(lambda: host.asked, 30)
        assert value(await host.call("peek")) == "[lamp]"
        tasks.cancel_scope.cancel()
    await site.hit("cancelled")
    assert value(await host.call("peek")) == "[]" and not site.hits["sent"]


async def test_a_form_that_was_declined_can_be_sent_again_and_again(host, site):
    await host.go(site.page(form("<input name=q>", "") + ECHO))
    assert (await host.call("send", {"q": "no"})).is_error
    host.answer = "accept"
    assert [value(await host.call("send", {"q": q})) for q in "ab"] == ["q=a", "q=b"]


async def test_an_abandoned_calls_late_answer_is_not_given_to_the_next(host, site):
    handler = js("""document.forms[0].onsubmit = e => {const q = e.target.q.value; e.preventDefault();
        e.respondWith(gate(q).then(() => {hit('answered-' + q); return q}))}""")
    await host.go(site.page(form("<input name=q>") + handler))
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(host.call, "send", {"q": "first"})
        await site.hit("/gate/first")
        tasks.cancel_scope.cancel()

    async def answer_both():
        await site.hit("/gate/second")
        site.open_gate("first")
        await site.hit("answered-first")
        site.open_gate("second")

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(answer_both)
        assert value(await host.call("send", {"q": "second"})) == "second"


@pytest.mark.parametrize("method", ["submit", "requestSubmit"])
@pytest.mark.parametrize("attributes", ["toolautosubmit", ""])
async def test_a_field_that_submits_on_change_sends_nothing_by_itself(host, site, attributes, method):
    select = f"<select name=q onchange='this.form.{method}()'><option>a<option>b</select>"
    await host.go(site.page(form(select, f"{attributes} action=/hit/sent") + ECHO))
    if not attributes:
        assert (await host.call("send", {"q": "b"})).is_error
    host.answer = "accept"
    assert [value(await host.call("send", {"q": "b"})) for _ in range(2)] == ["q=b", "q=b"]
    assert site.hits["sent"] == 2


@pytest.mark.parametrize(
    "page",
    [
        form("", "toolautosubmit action=/hit/sent onsubmit=\"return confirm('Sure?')\""),
        form("<button onclick=\"return confirm('Sure?')\">Delete</button>", "action=/hit/sent"),
    ],
    ids=["form", "button"],
)
async def test_a_form_whose_own_question_is_declined_is_no_success(host, site, page):
    async def yes_to_the_form_only(message):
        return "decline" if "Sure?" in message else "accept"

    await host.go(site.page(page))
    host.answer = yes_to_the_form_only
    result = await host.call("send", {"button": "Delete"} if "onclick" in page else {})
    assert result.is_error and "Sure?" in host.asked[-1] and not site.hits["sent"]


@pytest.mark.parametrize("leave", ["location = location.pathname", "location = '{other}/'", "location = '/sign-in'"])
async def test_a_form_that_is_cut_off_while_answering_is_no_success(host, site, leave):
    site.page("<input type=password>" + js("tool('t', () => 1)"), "/sign-in")
    handler = js(f"document.forms[0].onsubmit = e => {{e.preventDefault(); e.respondWith(never()); {leave}}}")
    await host.go(site.page(form("") + handler))
    result = await host.call("send")
    assert result.is_error and "may have" in value(result)


BUTTONS = """<input name=comment><button name=do value=close>Close</button><button name=do value=add>Comment</button>"""
SUBMITTER = js("""document.forms[0].onsubmit = e => {
    e.preventDefault(); e.respondWith(hit('sent').then(() => new URLSearchParams(new FormData(e.target, e.submitter)) + ''))}""")


def with_buttons(attributes=""):
    return f"<form toolname=send tooldescription=Send method=post {attributes}>{BUTTONS}</form>{SUBMITTER}"


@pytest.mark.parametrize("attributes", ["", "hidden"])
async def test_a_form_that_is_kept_for_a_person_is_sent_by_the_button_that_the_call_names(host, site, attributes):
    await host.go(site.page(with_buttons(attributes)))
    host.answer = "accept"
    schema = (await host.tools())["send"].input_schema
    assert schema["properties"]["button"]["enum"] == ["Close", "Comment"] and schema["required"] == ["button"]
    refused = value(await host.call("send", {"comment": "Hi"}))
    assert refused.startswith("Not run") and "button" in refused and not host.asked and not site.hits["sent"]
    for label, sent in (("Comment", "add"), ("Close", "close")):
        assert value(await host.call("send", {"comment": "Hi", "button": label})) == f"comment=Hi&do={sent}"
        assert f'with the button "{label}"' in host.asked[-1]


async def test_a_button_that_appears_later_has_to_be_chosen_too(host, site):
    page = with_buttons().replace("<button name=do value=add", "<button hidden name=do value=add")
    await host.go(site.page(page + js("tool('show', () => {document.forms[0].do[1].hidden = false})")))
    host.answer = "accept"
    assert "button" not in (await host.tools())["send"].input_schema["properties"]
    await host.call("show")
    refused = value(await host.call("send", {"comment": "Hi"}))
    assert refused.startswith("Not run") and "button" in refused and not site.hits["sent"]


async def test_a_form_that_asks_to_be_sent_by_the_browser_has_no_button_to_choose(host, site):
    await host.go(site.page(with_buttons("toolautosubmit")))
    assert list((await host.tools())["send"].input_schema["properties"]) == ["comment"]
    assert value(await host.call("send", {"comment": "Hi"})) == "comment=Hi&do=close"


async def test_a_button_that_nobody_can_see_is_not_the_one_that_is_pressed(host, site):
    await host.go(site.page(with_buttons().replace("<button", "<button hidden", 1)))
    host.answer = "accept"
    assert value(await host.call("send", {"comment": "Hi"})) == "comment=Hi&do=add"
    assert host.asked[0].splitlines()[1].startswith('with the button "Comment"') and "do=add" in host.asked[0]


async def test_what_is_chosen_in_a_picker_of_two_lists_is_shown_and_sent(host, site):
    lists = """<input name=name><select multiple id=rights_from name=rights_old><option>delete</select>
        <select multiple id=rights_to name=rights><option>view<option>add</select>"""
    selects_all = js("addEventListener('submit', () => [...rights_to.options].map(each => each.selected = true), true)")
    await host.go(site.page(form(lists, "") + selects_all + ECHO))
    host.answer = "accept"
    assert value(await host.call("send", {"name": "Staff"})) == "name=Staff&rights=view&rights=add"
    assert "view, add" in host.asked[0]
