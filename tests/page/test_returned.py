"""Nothing that a tool returns silently becomes `{}`."""

import json
from base64 import b64decode

import pytest

from tests.support.host import text, value
from tests.support.site import js

pytestmark = [pytest.mark.anyio, pytest.mark.core]

PAGE = "<ul><li>Tea<li>Jam</ul><iframe></iframe>" + js("tool('give', ({code}) => (0, eval)(`(${code})`))")
CONTENTS = {
    "new Map([['tea', new Set([1n])], ['__proto__', 2]])": {"tea": ["1"], "__proto__": 2},
    "new Map([[{id: 1}, 'tea']])": [[{"id": 1}, "tea"]],
    "new Map([[1, 'a'], ['1', 'b']])": [[1, "a"], ["1", "b"]],
    "new frames[0].Map([['tea', 2]])": {"tea": 2},
    "new Float32Array([1, 0.5])": [1, 0.5],
    "new Uint8Array([255, 0]).buffer": {"size": 2, "base64": "/wA="},
    "document.querySelectorAll('li')": ["<li>Tea</li>", "<li>Jam</li>"],
    "[document.querySelector('li').firstChild]": ["Tea"],
    "new File(['a,b'], 'r.csv', {type: 'text/csv'})": {"name": "r.csv", "type": "text/csv", "size": 3, "text": "a,b"},
    "Response.json({n: 1})": {"status": 200, "type": "application/json", "body": '{"n":1}'},
    "new Response('ab').body": {"size": 2, "text": "ab"},
    "new URLSearchParams('a=1&b=2&a=3')": {"a": ["1", "3"], "b": "2"},
    "new Headers({a: '1'})": {"a": "1"},
    "(f => (f.append('a', new File(['x'], 'x')), f))(new FormData())": {"a": {"name": "x", "size": 1, "text": "x"}},
    "(function* () {yield 1; yield new Set([2])})()": [1, [2]],
    "(async function* () {yield 1; await sleep(10); yield new Set([2])})()": [1, [2]],
    "[sleep(10).then(() => ({later: Promise.resolve(new Set([1]))}))]": [{"later": [1]}],
    "new class {#n = 2; get n() {return this.#n} get me() {return this} get no() {throw Error('shut')}}": {
        "n": 2,
        "me": "[circular]",
        "no": "[cannot be read: shut]",
    },
    "new class {n = 1; get twice() {return 2}}": {"n": 1, "twice": 2},
    "new class Row {n = 1; get next() {return new Row()} get file() {return new Blob(['a'])}}": {
        "n": 1,
        "next": {"n": 1, "next": "[Row: not read]", "file": "[Blob: not read]"},
        "file": {"size": 1, "text": "a"},
    },
    "{cart: {total() {return 5}}, unset: {a: undefined}}": {
        "cart": "[Object: its content cannot be read]",
        "unset": {},
    },
    "Object.defineProperty({}, 'a', {value: 1})": {"a": 1},
    "Object.defineProperty({}, '__ob__', {value: {dep: 1}})": {},
    "new class {toJSON() {return {own: new Set([1])}}}": {"own": [1]},
    "[new TypeError('no', {cause: 7})]": [{"name": "TypeError", "message": "no", "cause": 7}],
    "[new WeakMap(), /a/g, new Date(0), new URL('http://a.example'), new String('s'), undefined, {}]": [
        *("[WeakMap: its content cannot be read]", "/a/g", "1970-01-01T00:00:00.000Z", "http://a.example/", "s"),
        *(None, {}),
    ],
    "(a => (a.b = new Set([{a}]), a))({})": {"b": [{"a": "[circular]"}]},
    "(a => (a.b = Promise.resolve(a), a))({})": {"b": "[circular]"},
    "[1, Promise.reject(Error('blocked'))]": [1, "[Promise: it failed: blocked]"],
    "new class {#n = 2; unset; onChange = () => {}; get n() {return this.#n}}": {"n": 2},
    "Object.defineProperty({}, 'total', {get: () => 3})": {"total": 3},
    "[new AggregateError([1], 'all')]": [{"name": "AggregateError", "message": "all", "errors": [1]}],
    "[Object.assign(document.createElement('input'), {value: 'typed'})]": ['<input> {"value":"typed"}'],
    "(shared => [shared, shared])({n: 1})": [{"n": 1}, {"n": 1}],
}
UNREADABLE = {
    "(a => (a.b = [a], a))({})": "result.b.0 is circular",
    "new Intl.NumberFormat()": "NumberFormat",
    "{total() {return 5}}": "shows no content",
    "new WeakMap()": "WeakMap",
    "new class Receipt {#n = 1}": "Receipt",
    "(async function* () {yield 1; throw Error('cut off')})()": "cut off",
    "(function* () {for (;;) yield 1})()": "has not ended",
}
# As Prototype.js 1.6 has them, and the json.js of 2007.
PATCHES = js("""for (const type of [Object, Array, String, Number, Date]) type.prototype.toJSON = () => '"patched"';
    JSON.stringify = () => 'replaced'; Array.from = () => []""")


async def give(host, code):
    return await host.call("give", {"code": code})


async def test_each_kind_of_value_gives_its_content_alone_and_deep_inside_a_result(host, site):
    await host.go(site.page(PAGE))
    for code, content in CONTENTS.items():
        result = await give(host, code)
        assert (json.loads(value(result)), result.is_error) == (content, False), code
    together = await give(host, f"{{all: [{{deep: [{', '.join(CONTENTS)}]}}]}}")
    assert together.structured_content == {"all": [{"deep": list(CONTENTS.values())}]}
    assert value(await give(host, "document.querySelector('li')")) == "<li>Tea</li>"


async def test_a_job_or_a_stream_that_is_left_running_does_not_cost_the_rest_of_the_result(host, site):
    await host.go(site.page(PAGE))
    result = await give(host, "{started: true, job: never(), log: new ReadableStream()}")
    assert not result.is_error and result.structured_content["started"] and text(result).count("had not ended") == 2


async def test_what_cannot_be_read_is_a_failure_that_says_that_the_tool_ran(host, site):
    await host.go(site.page(PAGE))
    for code, reason in UNREADABLE.items():
        result = await give(host, code)
        assert result.is_error and "The tool ran" in text(result) and reason in text(result), code


async def test_an_error_is_a_failure_however_it_is_returned(host, site):
    await host.go(site.page(PAGE))
    errors = ["Error('sold out')", "new frames[0].Error('sold out')", "new DOMException('sold out')"]
    others = ["{error: Error('sold out')}", "new Response('sold out', {status: 409})"]
    for code in [*errors, *others, "Promise.reject(new Response('sold out'))"]:
        result = await give(host, code)
        assert result.is_error and "sold out" in text(result), code


async def test_a_canvas_a_blob_and_a_type_that_providers_refuse_come_as_a_png(host, site):
    await host.go(site.page(PAGE))
    bmp = "Qk06AAAAAAAAADYAAAAoAAAAAQAAAAEAAAABABgAAAAAAAQAAAAAAAAAAAAAAAAAAAAAAAAAAAD/AA=="
    for code in [
        "document.createElement('canvas')",
        "new Promise(done => document.createElement('canvas').toBlob(done))",
        f"fetch('data:image/bmp;base64,{bmp}')",
        f"{{content: [{{type: 'image', mimeType: 'image/bmp', data: '{bmp}'}}]}}",
    ]:
        [image] = (await give(host, code)).content
        assert (image.mime_type, b64decode(image.data)[1:4]) == ("image/png", b"PNG"), code


async def test_a_pages_old_patches_of_json_change_nothing(host, site):
    schema = {
        "type": "object",
        "properties": {"tags": {"type": "array", "items": {"enum": ["a"]}}},
        "required": ["tags"],
    }
    tools = js(f"""const schema = {json.dumps(schema)}; tool('give', ({{tags}}) => hit('ran').then(() => ({{tags, n: [1],
        at: new Date(0), own: {{toJSON: () => [2]}}}})), {{inputSchema: schema, outputSchema: schema}});
        tool('fail', () => {{throw {{codes: [1]}}}})""")
    await host.go(site.page(PATCHES + tools))
    listed = (await host.tools())["give"]
    assert listed.input_schema == schema and listed.output_schema["properties"]["tags"] == schema["properties"]["tags"]
    expected = {"tags": ["a"], "n": [1], "at": "1970-01-01T00:00:00.000Z", "own": [2]}
    assert (await host.call("give", {"tags": ["a"]})).structured_content == expected
    assert value(await host.call("fail")) == '{"codes":[1]}'


async def test_a_long_answer_arrives_whole_though_its_parts_end_inside_an_emoji(host, site):
    await host.go(site.page(js("tool('long', () => 'x' + '😀'.repeat(600_000))")))
    assert value(await host.call("long")) == "x" + "😀" * 600_000
