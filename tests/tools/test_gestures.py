import json
import re
import subprocess
from pathlib import Path

import pytest

from bridge.base import limits
from tests.support.host import over_stdio, text
from tests.support.site import Site, js

pytestmark = pytest.mark.anyio

ROOT = Path(__file__).parents[2]
CODE = 'function f(a) {\n    if (a["x"]) {\n\treturn (1);\n  }\n\n}\n// 二 end'
PROSE = "- One (a) `b`\n1. Two 二 three"
# For each: the files that it loads, the script that starts it and defines `read`, and the text to type.
EDITORS = {
    "quill": (
        ["quill/dist/quill.js", "quill/dist/quill.core.css"],
        "const e = new Quill(box); e.setText('Old\\ndraft'); read = () => e.getText().trimEnd()",
        PROSE,
    ),
    "prosemirror": (
        [],
        """import {EditorState} from 'prosemirror-state'; import {EditorView} from 'prosemirror-view';
        import {schema} from 'prosemirror-schema-basic'; import {exampleSetup} from 'prosemirror-example-setup';
        const doc = schema.node('doc', null, ['Old', 'draft'].map(t => schema.node('paragraph', null, schema.text(t))));
        const e = new EditorView(box, {state: EditorState.create({doc, plugins: exampleSetup({schema, menuBar: false})})});
        window.read = () => e.state.doc.textBetween(0, e.state.doc.content.size, '\\n')""",
        PROSE,
    ),
    "codemirror5": (
        [f"codemirror5/{each}" for each in ("lib/codemirror.js", "lib/codemirror.css", "addon/edit/closebrackets.js")],
        "const e = CodeMirror(box, {value: 'Old\\ndraft', autoCloseBrackets: true}); read = () => e.getValue()",
        CODE,
    ),
    "codemirror6": (
        [],
        """import {basicSetup, EditorView} from 'codemirror';
        const e = new EditorView({doc: 'Old\\ndraft', extensions: basicSetup, parent: box});
        window.read = () => e.state.doc.toString()""",
        CODE,
    ),
    "ace": (
        ["ace-builds/src-min-noconflict/ace.js"],
        "const e = ace.edit(box, {value: 'Old\\ndraft'}); read = () => e.getValue()",
        CODE,
    ),
    "monaco": (
        ["monaco-editor/min/vs/editor/editor.main.css"],
        """import {editor} from 'monaco-editor/esm/vs/editor/editor.api.js';
        const e = editor.create(box, {value: 'Old\\ndraft', autoClosingBrackets: 'always'});
        window.read = () => e.getValue()""",
        CODE,
    ),
}


@pytest.fixture(scope="module")
async def started(shared_site, tmp_path_factory):
    """Acts are waived on the shared site. They ask on `asking`, and `browsed` is browsed."""
    home, files, asking, browsed = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("files"), Site(), Site()
    (files / "bill.txt").write_text("paid")
    config = f"""
        audit_log = "{home}/audit.jsonl"
        upload_dir = "{files}"
        allow_origins = ["{asking.url}", "{browsed.url}"]
        [origins."{shared_site.url}"]
        waive_tools = ["webmcp_act"]
        [origins."{browsed.url}"]
        browse = true
    """
    async with over_stdio(home, "serve", shared_site.url, "--controls", person=True, config=config) as host:
        host.asking, host.browsed, host.audit = asking, browsed, home / "audit.jsonl"
        yield host
    asking.close()
    browsed.close()


@pytest.fixture
def agent(started):
    started.answer, started.asked = "accept", []
    return started


async def visit(agent, site, page, read="null"):
    """Returns a function that gives the ref on the first line with some words. The tool `read` evaluates `read`."""
    await agent.go(site.page(page + js(f"tool('read', async () => JSON.stringify([await ({read})]))")))
    shown = text(await agent.call("webmcp_snapshot"))

    def ref(words):
        found = re.search(rf"{re.escape(words)}.*?\[ref=(\w+)\]", shown)
        assert found, shown
        return found[1]

    return ref


def step(ref, action, typed=None, to=None):
    return {name: value for name, value in {"ref": ref, "action": action, "text": typed, "to": to}.items() if value}


async def call(agent, arguments, outcome="ok"):
    said = text(await agent.call("webmcp_act", arguments))
    assert last_record(agent)["outcome"] == outcome, said
    return said


async def read(agent):
    return json.loads((await agent.call("read")).content[0].text)[0]


def last_record(agent):
    return json.loads(agent.audit.read_text().splitlines()[-1])


def serve(site, name, content):
    kind = "text/css" if name.endswith(".css") else "text/javascript; charset=utf-8"
    url = site.page(lambda request: request.reply(content, headers={"Content-Type": kind}), f"/{name}")
    return f"<link rel=stylesheet href={url}>" if name.endswith(".css") else f"<script src={url}></script>"


def library(site, name):
    return serve(site, name, (ROOT / "node_modules" / name).read_bytes())


def bundled(site, script):
    command = [ROOT / "node_modules/.bin/esbuild", "--bundle", "--loader:.css=empty"]
    made = subprocess.run(command, input=script.encode(), capture_output=True, check=True, cwd=ROOT)
    return serve(site, "editor.js", made.stdout)


@pytest.mark.parametrize("name", EDITORS)
async def test_typing_replaces_the_text_of_an_editor_exactly(agent, site, name):
    files, script, typed = EDITORS[name]
    page = "<div id=box style='height: 200px; width: 600px'></div>" + "".join(library(site, each) for each in files)
    ref = await visit(agent, site, page + (bundled(site, script) if "import" in script else js(script)), "read()")
    for each in (typed, "\n".join([typed] * 100), ""):
        await call(agent, {"ref": ref("textbox"), "action": "type", "text": each})
        assert await read(agent) == each


async def test_typing_sends_keys_but_no_enter(agent, site):
    page = """<form action=/hit/sent><input id=a aria-label=Town value=Old onkeyup="keys += event.key">
        <textarea id=b aria-label=Note onkeydown="if (event.key == 'Enter') form.submit();
        if (event.key == '(') setRangeText(')')"></textarea><input id=c type=date aria-label=Day></form>
        <div id=d contenteditable aria-label=Pad><p>Old</p></div><script>keys = ''</script>"""
    ref = await visit(agent, site, page, "[keys, a.value, b.value, c.value, d.innerText.split(/\\n+/)]")
    given = {"Town": "Ber", "Note": "f(x)\n\ty", "Day": "2031-02-03", "Pad": "One\nTwo"}
    await call(agent, {"steps": [step(ref(name), "type", typed) for name, typed in given.items()]})
    assert "use press" in await call(agent, step(ref("Town"), "type", "Bern\n"), "error")
    assert await read(agent) == ["Ber", "Ber", "f(x)\n\ty", "2031-02-03", ["One", "Two"]] and not site.hits["sent"]


async def test_a_value_that_was_not_kept_is_unknown_and_stops_the_steps(agent, site):
    page = """<input aria-label=Short maxlength=3><button onclick=hit('sent')>Send</button>
        <input type=checkbox aria-label=Stuck onclick="return false">
        <input aria-label=Jumpy oninput=p.focus()><input id=p type=password>"""
    ref = await visit(agent, site, page, "p.value")
    said = await call(agent, {"steps": [step(ref("Short"), "type", "abcdef"), step(ref("Send"), "click")]}, "unknown")
    assert "step 1 of 2" in said and '"abc"' in said and not site.hits["sent"]
    await call(agent, step(ref("Stuck"), "check"), "unknown")
    await call(agent, step(ref("Jumpy"), "type", "abc"), "unknown")
    assert "password" in await call(agent, step(None, "press", "x"), "denied")
    assert await read(agent) == ""


async def test_the_pointer_double_clicks_right_clicks_and_hovers(agent, site):
    page = """<style>#menu:not(:hover) a {display: none}</style><script>seen = []</script>
        <button ondblclick="seen.push('twice')" oncontextmenu="seen.push('right')">Report</button>
        <div id=menu><button>Account</button><a href=#x>Billing</a></div>"""
    ref = await visit(agent, site, page, "seen")
    steps = [step(ref("Report"), "double_click"), step(ref("Report"), "right_click"), step(ref("Account"), "hover")]
    assert re.search(r'"Billing".*\[ref=', await call(agent, {"steps": steps}))
    assert await read(agent) == ["twice", "right"]


async def test_a_tick_is_set_through_a_label_or_decoration_but_not_through_a_cover(agent, site):
    page = """<label><input type=checkbox style="position: absolute; clip: rect(0, 0, 0, 0)"> Gift
        <a href=/hit/terms>with all of its terms</a> wrap</label>
        <p><span style="position: relative" onclick="firstChild.checked = false"><input type=checkbox checked
        aria-label=Drawn><i style="position: absolute; inset: -4px"></i></span>
        <p><input type=checkbox checked aria-label=Ticked>
        <div style="position: relative"><input type=checkbox aria-label=Under>
        <button style="position: absolute; inset: 0" onclick=hit('cover')>Cover</button></div>"""
    ref = await visit(agent, site, page, "[...document.querySelectorAll('input')].map(each => each.checked)")
    steps = [step(ref('checkbox "Gift'), "check"), step(ref("Drawn"), "uncheck"), step(ref("Ticked"), "check")]
    assert "Step 3: It was so already" in await call(agent, {"steps": steps})
    assert "covers it" in await call(agent, step(ref("Under"), "check"), "error")
    assert await read(agent) == [True, False, True, False] and not site.hits["terms"] + site.hits["cover"]


@pytest.mark.parametrize("by_pointer", ["false", "true"])
async def test_a_card_is_dragged_to_another_list(agent, site, by_pointer):
    page = """<style>ul {min-height: 90px; border: 1px solid} li {cursor: grab}</style>
        <ul id=a><li>Card 7</li></ul><section aria-label=Done><ul id=b></ul></section>"""
    start = f"for (const list of [a, b]) Sortable.create(list, {{group: 'g', forceFallback: {by_pointer}}})"
    ref = await visit(agent, site, page + library(site, "sortablejs/Sortable.min.js") + js(start), "b.innerText")
    await call(agent, step(ref("Card 7"), "drag", to=ref("Done")))
    assert await read(agent) == "Card 7"


async def test_a_drag_ends_at_a_point_of_what_shows_and_never_in_a_frame(agent, site):
    site.page("<body onmouseup=hit('theirs') style='height: 100vh'>", "/theirs")
    page = """<button>Node</button><div style="width: 400px; height: 200px; overflow: hidden">
        <div role=img aria-label=Sheet style="width: 4000px; height: 4000px"
        onmouseup="drops.push([event.offsetX, event.offsetY])"></div></div><script>drops = []</script>
        <div role=img aria-label=Under style="height: 90px"></div>
        <iframe src={other}/theirs style="position: relative; top: -90px; width: 100%"></iframe>"""
    ref = await visit(agent, site, page, "drops")
    await call(agent, {"steps": [step(ref("Node"), "drag", point, ref("Sheet")) for point in ("25%,50%", "30,40")]})
    assert "400 by 200" in await call(agent, step(ref("Node"), "drag", "500,10", ref("Sheet")), "error")
    assert "frame" in await call(agent, step(ref("Node"), "drag", to=ref("Under")), "error")
    assert await read(agent) == [pytest.approx(each, abs=1) for each in ([100, 100], [30, 40])]
    assert not site.hits["theirs"]


async def test_a_scroll_moves_the_box_around_the_element(agent, site):
    page = "<div id=pane style='height: 300px; overflow: auto'><p style='height: 900px; margin: 0'><button>Row</button>"
    ref = await visit(agent, site, page + "</div>", "pane.scrollTop")
    for where, top in {"down": 300, "bottom": 600, "up": 300, "top": 0}.items():
        await call(agent, step(ref("Row"), "scroll", where))
        assert await read(agent) == top
    assert "no further" in await call(agent, step(ref("Row"), "scroll", "up"))


async def test_a_key_with_no_ref_goes_to_the_focus_unless_that_is_in_another_origin(agent, site):
    site.page("<body onkeydown=hit('theirs')>", "/theirs")
    page = """<body onkeydown="keys.push(event.target.localName + event.key)"><script>keys = []</script>
        <input aria-label=Name><button onclick="f.focus(); this.after('Moved')">Away</button>
        <iframe id=f src={other}/theirs></iframe>"""
    ref = await visit(agent, site, page, "keys")
    await call(agent, step(None, "press", "Escape"))
    await call(agent, {"steps": [step(ref("Name"), "type", "a"), step(None, "press", "Enter")]})
    said = await call(agent, {"steps": [step(ref("Away"), "click"), step(None, "press", "x")]}, "denied")
    assert "Step 1 was done" in said and not site.hits["theirs"]
    assert await read(agent) == ["bodyEscape", "inputa", "inputEnter"]


async def test_an_upload_is_shown_and_recorded_and_comes_only_from_the_folder(agent):
    page = """<input id=a type=file aria-label=Receipt><input id=b type=file hidden>
        <button onclick=b.click()>Attach</button><button>Idle</button>"""
    ref = await visit(agent, agent.asking, page, "Promise.all([a, b].map(each => each.files[0].text()))")
    assert "not a file in the upload folder" in await call(agent, step(ref("Receipt"), "upload", "../x"), "error")
    for name in ("Receipt", "Attach"):
        await call(agent, step(ref(name), "upload", "bill.txt"))
        assert "bill.txt (file, 4 bytes)" in agent.asked[-1] and last_record(agent)["files"][0]["path"] == "bill.txt"
    await call(agent, step(ref("Idle"), "upload", "bill.txt"), "unknown")
    assert await read(agent) == ["paid", "paid"]


PERSON = """<form onsubmit="fetch('/hit/' + who.value, {method: 'POST'}); return false">
    <input name=who aria-label=Name value=Old><input name=pin aria-label=Number><button>Add</button></form>
    <button onclick="fetch('/hit/again', {method: 'POST'})">Again</button>"""


def adding(ref):
    typed = [step(ref("Name"), "type", "Ada"), step(ref("Number"), "type", "7Z31")]
    return {"steps": [*typed, step(ref('"Add'), "click"), step(ref("Again"), "click")]}


@pytest.mark.parametrize("where", ["asking", "browsed"])
async def test_steps_have_one_question_and_keep_secrets_off_the_record(agent, where):
    site = getattr(agent, where)
    said = await call(agent, adding(await visit(agent, site, PERSON)))
    assert "Did all 4 steps" in said and "/hit/Ada" in said and site.hits["Ada"] == site.hits["again"] == 1
    assert len(agent.asked) == 1 and "Ada" in agent.asked[0] and "Again" in agent.asked[0]
    assert "Old" not in agent.asked[0]
    assert last_record(agent)["sent"]["steps"][0]["input"] == "Ada" and "7Z31" not in agent.audit.read_text()


async def test_steps_in_a_dialog_that_saves_as_one_types_have_one_question(agent):
    page = """<div role=dialog><input aria-label=Title oninput="echo.textContent = value; clearTimeout(window.t);
        t = setTimeout(draft, 600)"><p id=echo></p><input aria-label=Number name=pin>
        <button onclick="draft(); fetch('/hit/final', {method: 'POST'})">Save</button></div>"""
    page += js("const draft = () => window.sent ??= fetch('/hit/draft', {method: 'POST', body: echo.textContent})")
    ref = await visit(agent, agent.browsed, page)
    typed = [step(ref('textbox "Title'), "type", "Plan"), step(ref('textbox "Number'), "type", "7Z31")]
    await call(agent, {"steps": [*typed, step(ref('button "Save'), "click")]})
    assert agent.browsed.hits["draft"] == agent.browsed.hits["final"] == len(agent.asked) == 1
    assert "7Z31" not in agent.asked[0]


async def test_a_no_at_the_first_write_ends_the_steps(agent):
    agent.answer = "decline"
    agent.browsed.hits.clear()
    said = await call(agent, adding(await visit(agent, agent.browsed, PERSON)), "declined")
    assert "step 3 of 4" in said and len(agent.asked) == 1
    assert not agent.browsed.hits["Ada"] + agent.browsed.hits["again"]


async def test_a_step_is_not_run_on_a_row_that_an_earlier_one_has_given_to_something_else(agent):
    page = """<input aria-label=Filter oninput="who.textContent = 'Bob'">
        <table><tr><td id=who>Ann<td><button onclick=hit('deleted')>Delete</button></table>"""
    ref = await visit(agent, agent.asking, page)
    steps = [step(ref("Filter"), "type", "B"), step(ref('button "Delete'), "click")]
    assert "step 2 of 2" in await call(agent, {"steps": steps}, "error") and not agent.asking.hits["deleted"]


@pytest.mark.parametrize(
    ("cards", "redraw", "outcome"),
    [
        (1, "box.innerHTML = box.innerHTML", "ok"),
        (1, "box.innerHTML = box.innerHTML.replace('Ann', 'Bob')", "error"),
        (1, "box.innerHTML += box.innerHTML", "error"),
        (2, "box.firstChild.remove()", "error"),
    ],
)
async def test_a_later_step_follows_a_button_that_is_drawn_anew_but_only_to_its_copy(
    agent, site, cards, redraw, outcome
):
    card = "<div>Ann <button onclick=hit('added')>Add</button></div>"
    ref = await visit(agent, site, f'<input aria-label=Tag oninput="{redraw}"><div id=box>{card * cards}</div>')
    await call(agent, {"steps": [step(ref("Tag"), "type", "B"), step(ref('button "Add'), "click")]}, outcome)
    assert site.hits["added"] == (outcome == "ok")


async def test_a_field_that_a_key_brings_up_is_typed_into_at_the_focus(agent):
    page = """<button onkeydown="if (event.key == 'F2') field.hidden = false, field.select()">old.txt</button>
        <input id=field hidden value=old.txt><input type=password>"""
    ref = await visit(agent, agent.asking, page, "[...document.querySelectorAll('input')].map(each => each.value)")
    await call(agent, {"steps": [step(ref("old.txt"), "press", "F2"), step(None, "type", "new.txt")]})
    assert "new.txt" in agent.asked[-1] and "new.txt" not in agent.audit.read_text()
    await call(agent, {"steps": [step(None, "press", "Tab"), step(None, "type", "guess")]}, "denied")
    assert await read(agent) == ["new.txt", ""]


async def test_no_gesture_sends_a_form_that_is_kept_for_a_person(agent, site):
    page = """<form toolname=pay tooldescription=d method=post action=/hit/sent><button>Pay</button></form>
        <button ondblclick=document.forms[0].submit() onmouseenter=document.forms[0].submit()>Script</button>"""
    ref = await visit(agent, site, page)
    for name, action in [('"Pay', "double_click"), ("Script", "hover"), ("Script", "double_click")]:
        await call(agent, step(ref(name), action), "denied")
    assert not site.hits["sent"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "give action"),
        ({"action": "click"}, "needs ref"),
        (step(None, "press", "F13"), "name one key"),
        (step("e1", "drag"), "drag needs to"),
        (step("e1", "drag", "120%,5%", "e2"), "a point inside"),
        ({"steps": [step("e1", "click"), step("e1", "scroll", "left")]}, "step 2: the text of a scroll"),
        ({"steps": [step("e1", "click")], "action": "click"}, "not both"),
        ({"steps": [step("e1", "click")] * (limits.ACT_STEPS + 1)}, f"limit is {limits.ACT_STEPS}"),
        ({"steps": [{"ref": "e0", "action": "type", "text": "xyzzy", "to": None}]}, "new webmcp_snapshot"),
    ],
)
async def test_wrong_arguments_are_named(agent, arguments, words):
    assert words in await call(agent, arguments, "error") and "xyzzy" not in agent.audit.read_text()


async def test_a_button_outside_its_form_is_an_error_if_the_browser_complains_of_a_field(agent, site):
    page = """<form id=f><input name=colour aria-label=Colour required></form>
        <button onclick="f.checkValidity()">Preview</button><button onclick="f.reportValidity()">Save</button>"""
    ref = await visit(agent, site, page)
    await call(agent, step(ref('button "Preview'), "click"))
    assert "Field error: colour" in await call(agent, step(ref('button "Save'), "click"), "error")


@pytest.mark.parametrize(("hidden", "questions"), [("", 0), ("name=mode value=other", 1)])
async def test_enter_in_a_search_is_not_asked_about_for_a_hidden_button_that_adds_nothing(agent, hidden, questions):
    agent.browsed.page("Matches", "/matches")
    page = f"""<form action=/matches><input type=search name=q aria-label=Words>
        <button hidden {hidden}>Jump there</button><button>Search</button></form>"""
    field = (await visit(agent, agent.browsed, page))("searchbox")
    said = await call(agent, {"steps": [step(field, "type", "tea"), step(field, "press", "Enter")]})
    assert "Matches" in said and len(agent.asked) == questions


async def test_the_reads_that_follow_a_write_are_counted_and_a_failed_one_is_named(agent, site):
    reads = "Promise.all(['/hit/a', '/hit/b', '/hit/c', '/nowhere'].map(url => fetch(url)))"
    page = f"<button onclick=\"fetch('/hit/save', {{method: 'POST'}}).then(() => {reads})\">Save</button>"
    said = await call(agent, step((await visit(agent, site, page))("Save"), "click"))
    assert "POST /hit/save -> 200" in said and "GET /nowhere -> 404" in said and "3 reads that succeeded" in said
    assert "/hit/a" not in said
