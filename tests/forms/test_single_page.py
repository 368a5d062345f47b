"""Forms as single-page applications write them: unnamed fields, renders, live searches and fetched options."""

import json

import pytest

from tests.outcomes.frameworks import MODULES, React
from tests.support.host import text
from tests.support.site import js

pytestmark = pytest.mark.anyio

SENDS_ALL = """onsubmit="event.preventDefault();
    fetch('/save', {method: 'POST', body: JSON.stringify([...this.elements].slice(0, -1).map(each => each.value))})" """


@pytest.fixture
def saved(site):
    bodies = []

    def take(request):
        bodies.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
        request.reply("Taken")

    site.page(take, "/save")
    return bodies


def record(inside):
    return f"<form id=entry {SENDS_ALL}>{inside}<button>Save</button></form>"


async def test_unnamed_fields_beside_named_ones_go_by_their_labels(agent, site, saved):
    fields = """<input placeholder=Title><input name=title><label>Due date <input></label>
        <div><label>Amount:</label><span><input></span></div><input aria-label=Amount>"""
    await agent.go(site.page(record(fields)))
    tool = (await agent.tools())["form_entry"]
    given = {"title_2": "a", "title": "b", "due_date": "c", "amount": "d", "amount_2": "e"}
    assert list(tool.input_schema["properties"]) == list(given) and "cannot fill" not in tool.description
    agent.answer = "accept"
    assert not (await agent.call("form_entry", given)).is_error
    assert saved == [list("abcde")] and len(agent.asked) == 1


async def test_the_description_names_what_a_call_cannot_fill(agent, site):
    fields = """<input name=title><div><input role=combobox aria-label=Owner><input type=hidden name=owner></div>
        <div class=CodeMirror><textarea aria-label=Code></textarea></div><x-date id=day aria-label=Day></x-date>"""
    await agent.go(site.page(record(fields) + js("day.attachShadow({mode: 'open'}).innerHTML = '<input>'")))
    tool = (await agent.tools())["form_entry"]
    assert list(tool.input_schema["properties"]) == ["title"]
    assert sorted(tool.description.partition("cannot fill")[2].split('"')[1::2]) == ["Code", "Day", "Owner"]


async def test_a_form_that_react_replaces_keeps_its_name_until_its_button_says_something_else(agent, site, saved):
    libraries = "".join(js((MODULES / each).read_text()) for each in React.libraries)
    script = """const h = React.createElement, app = ReactDOM.createRoot(root);
        function Note({id, label}) {
          const [note, setNote] = React.useState('');
          const onSubmit = event => {event.preventDefault(); fetch('/save', {method: 'POST', body: JSON.stringify(note)})};
          return h('form', {id, onSubmit},
            h('input', {placeholder: 'Note', value: note, onChange: event => setNote(event.target.value)}),
            h('button', null, label));
        }
        const renders = [['qx', 'Save'], ['zk', 'Saving…'], ['wv', 'Save'], ['r1', 'Delete']];
        const render = () => {
          const [id, label] = renders.shift();
          ReactDOM.flushSync(() => app.render(h(Note, {key: id, id, label})));
          return id;
        };
        render(); tool('render', render)"""
    await agent.go(site.page(f"<meta charset=utf-8><div id=root></div>{libraries}{js(script)}"))
    await agent.until_tools("render", "form_qx")
    for _ in range(2):
        await agent.call("render")
        assert set(await agent.tools()) == {"render", "form_qx"}
    agent.answer = "accept"
    assert not (await agent.call("form_qx", {"note": "tea"})).is_error and saved == ["tea"]
    await agent.call("render")
    await agent.until_tools("render", "form_delete")


async def test_two_forms_with_one_button_keep_their_names_beside_a_new_message(agent, site):
    async def names(message):
        part = "<div><p>{0} {1}</p><form><input placeholder={0}><button>Save</button></form></div>"
        await agent.go(site.page(part.format("Town", message) + part.format("Motto", message)))
        return set(await agent.tools())

    before = await names("")
    assert len(before) == 2 and await names("was saved") == before


SHOWS = "out.textContent = 'One match: ' + this.value"
STOPS_ENTER = "onkeydown=\"event.key == 'Enter' && event.preventDefault()\""
LIVE_SEARCHES = {
    "at once": f'<input type=search name=words oninput="{SHOWS}" {STOPS_ENTER}>',
    "fetched": f"""<input type=search name=words {STOPS_ENTER}
        oninput="setTimeout(() => hit('matches?words=' + this.value).then(() => {SHOWS}), 200)"><button>Search</button>""",
    "filtered in the page": f"""<input type=search name=words {STOPS_ENTER}
        oninput="fetch('/list').then(() => sleep(200)).then(() => {SHOWS})"><button>Search</button>
        <script>fetch('/list')</script>""",
    "unnamed": f'<input type=search placeholder=Words oninput="{SHOWS}">',
}


@pytest.mark.parametrize("kind", LIVE_SEARCHES)
async def test_a_search_that_runs_as_it_is_typed_is_not_submitted(agent, site, kind):
    site.page("Budget, Plan", "/list")
    await agent.go(site.page(f"<form>{LIVE_SEARCHES[kind]}</form><p id=out></p>", "/wiki"))
    for words in ("Budget", "Plan"):
        result = await agent.call("form_search", {"words": words})
        assert not result.is_error and f"One match: {words}" in text(result) and "ran the search" in text(result)
    assert site.hits["/wiki"] == 1 and not agent.asked


async def test_a_search_that_only_suggests_as_it_is_typed_is_still_submitted(agent, site):
    site.page("All matches", "/found")
    await agent.go(site.page(f'<form action=/found><input type=search name=q oninput="{SHOWS}"></form><p id=out></p>'))
    assert "All matches" in text(await agent.call("form_search", {"q": "tea"})) and site.hits["/found"] == 1


async def test_a_live_search_whose_request_fails_is_not_said_to_have_run(agent, site):
    site.page(lambda request: request.reply("No", status=500), "/matches")
    field = f"""<input type=search name=q {STOPS_ENTER} oninput="fetch('/matches').then(() => out.append('Oops'))">"""
    await agent.go(site.page(f"<form>{field}</form><p id=out></p>"))
    said = text(await agent.call("form_search", {"q": "tea"}))
    assert "Oops" in said and "ran the search" not in said


def chained_lists():
    fields = """<input id=depot name=depot><select id=van name=van autocomplete=address-level2><option>v1<option>v2</select>
        <select id=slot aria-label=Slot disabled required></select>"""
    script = """const follow = (field, list, ms) => field.addEventListener('change', async () => {
          await sleep(ms); await hit('options');
          list.innerHTML = [1, 2].map(n => `<option>${field.value}-${n}`).join(''); list.disabled = false;
        });
        follow(depot, van, 300); follow(van, slot, 700)"""
    return record(fields) + js(script)


async def test_lists_take_the_options_that_earlier_fields_fetch_in_the_same_call(agent, site, saved):
    await agent.go(site.page(chained_lists()))
    assert list((await agent.tools())["form_entry"].input_schema["properties"]) == ["depot", "van", "slot"]
    agent.answer = "accept"
    result = await agent.call("form_entry", {"slot": "N-2-2", "van": "N-2", "depot": "N"})
    assert not result.is_error and saved == [["N", "N-2", "N-2-2"]] and len(agent.asked) == 1


async def test_a_value_that_the_fetched_list_lacks_is_an_error_that_names_the_options(agent, site, saved):
    await agent.go(site.page(chained_lists()))
    agent.answer = "accept"
    result = await agent.call("form_entry", {"depot": "N", "van": "v2"})
    assert result.is_error and '"N-1"; "N-2"' in text(result) and not saved and not agent.asked
