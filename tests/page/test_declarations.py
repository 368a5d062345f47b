"""What a page declares of a tool, and how its arguments get there."""

import json

import pytest
from jsonschema import Draft202012Validator

from bridge.page import scripts
from tests.support.host import over_stdio, text, value
from tests.support.own_browser import own_browser
from tests.support.site import js

pytestmark = [pytest.mark.anyio, pytest.mark.core]

FIELD = {"properties": {"q": {"type": "string"}}}
CLOSED = FIELD | {"additionalProperties": False}
CLOSED_SCHEMAS = [
    {"type": "object"} | CLOSED,
    FIELD | {"additionalProperties": {"type": "number"}},
    {"allOf": [FIELD], "unevaluatedProperties": False},
    {"oneOf": [CLOSED, CLOSED | {"required": ["never"]}]},
    {"$ref": "#/$defs/a~1b", "$defs": {"a/b": CLOSED}},
    {"propertyNames": {"enum": ["q"]}},
    {"maxProperties": 1},
]


async def test_the_call_key_passes_a_check_against_the_schema_that_the_browser_holds(site):
    """Chromium 156 checks nothing yet, so the check is made here, on what its own `getTools` gives."""
    page = js(
        f"ready = Promise.all({json.dumps(CLOSED_SCHEMAS)}.map((s, n) => tool('t' + n, () => 1, {{inputSchema: s}})))"
    )
    schemas = "f => ready.then(() => f.call(document.modelContext)).then(tools => tools.map(t => t.inputSchema))"
    async with own_browser() as browser:
        tab = await browser.new_page()
        await tab.add_init_script(f"window.unwrapped = window.ModelContext?.prototype.getTools; {scripts.IN_THE_PAGE}")
        await tab.goto(site.page(page))
        held = await tab.evaluate(f"({schemas})(unwrapped)")
        assert await tab.evaluate(f"({schemas})(document.modelContext.getTools)") == CLOSED_SCHEMAS
    call = {"q": "tea", "__tabbridge_call": {"call": "1"}}
    for declared, registered in zip(CLOSED_SCHEMAS, held, strict=True):
        assert not Draft202012Validator(declared).is_valid(call)
        assert Draft202012Validator(registered).is_valid(call), declared
        assert not Draft202012Validator(registered).is_valid(call | {"other": "x"}), declared


async def test_neither_the_host_nor_the_tool_sees_the_call_key(host, site):
    await host.go(site.page(js(f"tool('echo', a => a, {{inputSchema: {json.dumps(CLOSED_SCHEMAS[0])}}})")))
    assert (await host.tools())["echo"].input_schema == CLOSED_SCHEMAS[0]
    assert (await host.call("echo", {"q": "tea"})).structured_content == {"q": "tea"}


async def test_a_debugging_tool_can_be_called_and_no_list_or_note_names_it(host, site):
    page = js("""const debugging = name => tool(name, () => 'state', {annotations: {debugging: true}});
        debugging('dump'); tool('arm', () => debugging('trace').then(() => 'armed'))""")
    assert "dump" not in text(await host.go(site.page(page)))
    changes = host.changes
    assert (text(await host.call("arm")), host.changes) == ("armed", changes)
    assert set(await host.tools()) == {"arm"} and "dump" not in text(await host.call("absent"))
    assert value(await host.call("dump")) == value(await host.call("webmcp_call_tool", {"name": "trace"})) == "state"
    assert "For debugging" in text(await host.call("webmcp_list_tools"))


@pytest.mark.parametrize(("early", "late"), [(b"<option>", b"Attic"), (b"", b"<option>Attic")])
async def test_an_option_that_is_parsed_after_its_form_was_listed_can_be_chosen(host, site, early, late):
    def in_two_parts(request):
        request.send_response(200)
        request.send_header("Content-Type", "text/html; charset=utf-8")
        request.end_headers()
        request.wfile.write(
            b"""<script>document.modelContext.addEventListener('toolchange', () => fetch('/hit/listed'))</script>
            <form toolname=book tooldescription=B toolautosubmit
            onsubmit="event.preventDefault(); event.respondWith(Promise.resolve(new FormData(this)))">
            <select name=room required><option value="">Choose"""
            + early
        )
        site.wait(lambda: site.hits["listed"], 30)
        request.wfile.write(late + b"</select></form>")
        request.close_connection = True

    await host.go(site.page(in_two_parts))
    assert (await host.call("book", {"room": "Attic"})).structured_content == {"room": "Attic"}


@pytest.mark.parametrize("submits", ["toolautosubmit", ""])
async def test_a_list_follows_the_options_that_a_script_gives_it(host, site, submits):
    page = f"""<form toolname=book tooldescription=B {submits}
        onsubmit="event.preventDefault(); event.respondWith(Promise.resolve(new FormData(this)))">
        <select name=room onchange="this.form.beds.add(new Option('Cot'))"></select>
        <select name=beds multiple></select><button>Book</button></form>"""
    load = "const {room, beds} = document.forms[0]; room.innerHTML = '<option>Hall<option>Attic'; beds.add(new Option('Twin'))"
    await host.go(site.page(page + js(f"tool('load', () => {{ {load} }})")))
    assert "book" in text(await host.call("load"))
    assert (await host.tools())["book"].input_schema["properties"]["room"]["enum"] == ["Hall", "Attic"]
    host.answer = "accept"
    booked = await host.call("book", {"room": "Attic", "beds": ["Twin"]})
    assert {name: booked.structured_content[name] for name in ("room", "beds")} == {"room": "Attic", "beds": "Twin"}


async def test_a_required_field_that_the_form_has_prefilled_may_be_left_out(host, site):
    page = """<form toolname=book tooldescription=B toolautosubmit
        onsubmit="event.preventDefault(); event.respondWith(Promise.resolve(new FormData(this)))">
        <input name=who required><input name=seats type=number value=2 required><input name=note>
        <select name=room required><option value="">Choose<option>A</select></form>"""
    await host.go(site.page(page))
    assert "who, room are required" in text(await host.call("book"))
    booked = await host.call("book", {"who": "Al", "room": "A", "seats": None, "note": None})
    assert booked.structured_content == {"who": "Al", "seats": "2", "note": "", "room": "A"}


async def test_the_person_the_page_and_the_record_get_the_same_arguments_and_the_sdk_accepts_each_result(home, site):
    page = js("""const fields = {sum: {type: 'number'}, copies: {type: 'integer', default: 5}, note: {type: 'string'}};
        tool('pay', a => hit('paid').then(() => (alert('Paid'), a)), {annotations: {consequentialHint: true},
        inputSchema: {properties: fields, required: ['sum', 'copies']},
        outputSchema: {type: 'object', properties: fields, required: ['sum'], additionalProperties: false}})""")
    log = home / "audit.jsonl"
    words = ("serve", site.page(page), "--audit-log", log)
    async with over_stdio(home, *words, person=True, config="still_waiting_after = 1") as host:
        assert "sum" in (await host.tools())["pay"].output_schema["properties"]
        refused = await host.call("pay", {"sum": 9007199254740993})
        assert value(refused).startswith("Not run") and "9007199254740992" in value(refused) and not host.asked

        host.answer = "accept"
        paid = await host.call("pay", {"sum": "7.5", "note": None})
        await host.client.session.validate_tool_result("pay", paid)
        while "Still waiting" in value(paid):
            paid = await host.call("webmcp_wait")
        assert "sum: 7.5" in host.asked[0] and "copies: 5" in host.asked[0] and "note" not in host.asked[0]
        assert "Paid" in paid.structured_content.pop("_tabbridge")[0]
        assert (
            paid.structured_content == json.loads(log.read_text().splitlines()[-1])["sent"] == {"sum": 7.5, "copies": 5}
        )

        async def later(_):
            await site.hit("now")
            return "decline"

        host.answer = later
        waiting = await host.call("pay", {"sum": 1})
        site.record("now")
        await host.client.session.validate_tool_result("pay", waiting)
        assert "Still waiting" in waiting.structured_content["_tabbridge_text"] and site.hits["paid"] == 1
