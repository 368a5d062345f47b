"""The list follows the page."""

import re
from pathlib import Path

import pytest

from tests.support.host import over_stdio, text, value
from tests.support.site import PRELUDE, Site, js

pytestmark = pytest.mark.anyio

POLYFILL = Path(__file__).parents[2] / "node_modules/@mcp-b/global/dist/index.iife.js"
NO_WEBMCP = {"TABBRIDGE_BROWSER_ARGS": "--disable-features=WebMCP"}


async def test_the_first_list_waits_for_a_page_that_registers_late(home, site):
    async with over_stdio(
        home, "serve", site.page(js("onload = () => sleep(700).then(() => tool('late', () => 1))"))
    ) as host:
        assert list(await host.tools()) == ["late"]


async def test_an_aborted_tool_is_withdrawn_and_announced_ahead_of_the_result(host, site):
    page = js("""const stop = new AbortController(); tool('keep', () => 1);
        tool('once', async () => {stop.abort(); await sleep(20); return 'done'}, {}, {signal: stop.signal})""")
    await host.go(site.page(page))
    heard = host.changes
    result = await host.call("once")
    assert (value(result), host.changes) == ("done", heard + 1)
    assert "Tools gone: once" in text(result)
    again = await host.call("once")
    assert again.is_error and "gone" in text(again) and "Tools now: keep" in text(again)


async def test_a_burst_is_one_change_and_one_that_nets_to_nothing_is_none(host, site):
    page = js("""let stop = new AbortController(); const steady = () => tool('steady', () => 1, {}, {signal: stop.signal});
        steady(); tool('burst', () => {for (let n = 0; n < 30; n++) tool('t' + n, () => n)});
        tool('rerender', () => {stop.abort(); stop = new AbortController(); steady()});
        tool('blink', () => {const s = new AbortController(); tool('x', () => 1, {}, {signal: s.signal}).catch(() => {}); s.abort()})""")
    await host.go(site.page(page))
    heard = host.changes
    await host.call("rerender")
    await host.call("blink")
    await host.call("burst")
    assert host.changes == heard + 1
    assert len(await host.tools()) == 34


async def test_a_tool_that_is_registered_anew_on_every_render_stays_listed_and_callable(host, site):
    page = js("""let runs = 0; (async () => { for (;;) {
        const stop = new AbortController();
        await tool('count', async () => {await sleep(3); return String(++runs)}, {}, {signal: stop.signal});
        await sleep(4); stop.abort(); await sleep(2) }})()""")
    await host.go(site.page(page))
    assert [value(await host.call("count")) for _ in range(40)] == [str(n) for n in range(1, 41)]


async def test_a_change_of_description_or_schema_under_one_name_is_reported(host, site):
    page = js("""const stop = new AbortController(); tool('pay', () => 1, {}, {signal: stop.signal});
        tool('swap', () => {stop.abort(); tool('pay', () => 2, {description: 'Something else'})})""")
    await host.go(site.page(page))
    assert re.search("changed under the same name.*pay", text(await host.call("swap")))
    assert (await host.tools())["pay"].description == "Something else"


@pytest.mark.core
async def test_routes_keep_the_tools_and_history_swaps_them(host, site):
    first = site.page(js("tool('one', () => {history.pushState(0, '', '?x'); location.hash = 'y'; return 'ok'})"))
    await host.go(first)
    assert "?x#y" in text(await host.call("one"))
    assert value(await host.call("one")) == "ok"
    assert "Tools now: two" in text(await host.go(site.page(js("tool('two', () => 2)"))))
    await host.go("back")
    assert list(await host.tools()) == ["one"]
    await host.go("forward")
    assert list(await host.tools()) == ["two"]
    assert not (await host.go("reload")).is_error
    assert not (await host.go(first.removeprefix(site.url))).is_error
    assert list(await host.tools()) == ["one"]


@pytest.mark.core
async def test_frames_come_and_go_with_their_tools(host, site):
    site.page(js("tool('near', () => 'near'); tool('same', () => 'frame')"), "/near")
    site.page(js("tool('far', () => location.hostname)") + "<iframe src=/deep></iframe>", "/far")
    site.page(js("tool('deep', () => 'deep')"), "/deep")
    site.page(js("tool('barred', () => 1).catch(() => hit('barred'))"), "/barred")
    page = (
        js("tool('same', () => 'top')")
        + "<iframe src={other}/barred></iframe>"
        + js("""
        tool('add', () => document.body.insertAdjacentHTML('beforeend', '<iframe src=/near></iframe><iframe allow=tools src={other}/far></iframe>'));
        tool('clear', () => document.querySelectorAll('iframe').forEach(frame => frame.remove()))""")
    )
    await host.go(site.page(page))
    await site.hit("barred")
    await host.call("add")
    await host.until_tools("same", "same_2", "add", "clear", "near", "far", "deep")
    got = [value(await host.call(name)) for name in ("same", "same_2", "near", "far", "deep")]
    assert got == ["top", "frame", "near", "127.0.0.1", "deep"]
    await host.call("clear")
    await host.until_tools("same", "add", "clear")


@pytest.mark.core
async def test_a_frame_that_moves_between_sites_keeps_being_followed(host, site):
    site.page(js("tool('at_' + location.hostname.slice(0, 3), () => 1)"), "/where")
    page = "<iframe allow='tools *' src=/where></iframe>" + js("tool('move', a => {frames[0].location = a.to})")
    await host.go(site.page(page))
    for origin, name in ((site.other, "at_127"), (site.url, "at_loc"), (site.other, "at_127")):
        await host.call("move", {"to": f"{origin}/where"})
        await host.until_tools("move", name)
        assert value(await host.call(name)) == "1"


@pytest.mark.core
async def test_the_early_api_clears_only_its_own_tools(host, site):
    page = "<form toolname=form tooldescription=F toolautosubmit></form>" + js("""
        const early = navigator.modelContext; tool('modern', () => early.clearContext());
        const second = {name: 'second', description: 'S', inputSchema: '{"type":"object","required":["q"]}', execute: a => a.q};
        early.provideContext({tools: [{name: 'first', description: 'F', annotations: {readOnlyHint: 'false'},
          execute: (_, agent) => agent.requestUserInteraction(async () => {early.provideContext({tools: [second]}); return 'swapped'})}]});
        addEventListener('toolactivated', event => hit('activated-' + event.toolName))""")
    await host.go(site.page(page))
    assert (await host.tools())["first"].annotations is None
    assert value(await host.call("first")) == "swapped"
    await site.hit("activated-first")
    assert (await host.tools())["second"].input_schema["required"] == ["q"]
    await host.call("modern")
    assert set(await host.tools()) == {"modern", "form"}


@pytest.mark.core
async def test_the_page_can_still_call_its_own_tools(host, site):
    page = js("""tool('inner', a => ({got: a})); tool('outer', async () => {
        const inner = (await document.modelContext.getTools()).find(each => each.name == 'inner');
        return 'said ' + await document.modelContext.executeTool(inner, '{"n": 1}')})""")
    await host.go(site.page(page))
    assert value(await host.call("outer")) == 'said {"got":{"n":1}}'
    assert value(await host.call("inner", {"n": 2})) == '{"got":{"n":2}}'


async def test_the_mcp_b_polyfill_works_beside_ours(host, site):
    site.page(
        lambda request: request.reply(POLYFILL.read_bytes(), headers={"Content-Type": "text/javascript"}), "/mcp-b.js"
    )
    page = "<script src=/mcp-b.js></script>" + js("""navigator.modelContext.registerTool({name: 'greet', description: 'G',
        inputSchema: {type: 'object', properties: {who: {type: 'string'}}},
        execute: async ({who}) => ({content: [{type: 'text', text: 'hello ' + who}]})})""")
    await host.go(site.page(page))
    assert value(await host.call("greet", {"who": "you"})) == "hello you"


@pytest.mark.parametrize(
    "install",
    [
        "navigator.modelContext = own",
        "Object.defineProperty(navigator, 'modelContext', {value: own})",
        "Object.defineProperty(document, 'modelContext', {value: own}); navigator.modelContext = own",
    ],
)
async def test_a_polyfill_that_replaces_the_api_without_asking_is_mirrored(host, site, install):
    page = js(f"""const kept = []; const own = {{registerTool(each) {{kept.push(each.name)}}}}; {install}
        </script><script>navigator.modelContext.registerTool({{name: 'mine', description: 'M', execute: () => kept.join()}})""")
    await host.go(site.page(page))
    assert value(await host.call("mine")) == "mine"


async def test_a_form_in_a_shadow_tree_keeps_its_manual_submit(host, site):
    page = "<div id=h></div>" + js("""h.attachShadow({mode: 'open'}).innerHTML =
        '<form toolname=buy tooldescription=B action=/hit/bought><input name=item><button>Buy</button></form>'""")
    await host.go(site.page(page))
    assert (await host.call("buy", {"item": "lamp"})).is_error
    assert "lamp" in host.asked[0] and not site.hits["bought"]


async def test_a_file_that_the_operator_names_is_bridged_and_its_neighbour_is_not(home, tmp_path):
    for name in ("my shop.html", "secret.html"):
        (tmp_path / name).write_text(PRELUDE + js("tool('local', () => 'from a file')"), encoding="utf-8")
    async with over_stdio(home, "serve", tmp_path / "my shop.html") as host:
        assert value(await host.call("local")) == "from a file"
        assert (await host.go((tmp_path / "secret.html").as_uri())).is_error
        assert not (await host.go((tmp_path / "my shop.html").as_uri())).is_error


async def test_without_native_webmcp_script_tools_work_and_the_rest_is_said_to_be_missing(home, site):
    page = "<form toolname=form tooldescription=F></form>" + js("""
        tool('add', () => {tool('added', () => ({n: 1})); return '007'}); tool('fail', () => {throw new Error('why')});
        navigator.modelContext.registerTool({name: 'early', description: 'E', execute: (_, {signal}) => {
          signal.onabort = () => hit('aborted'); return never()}})""")
    async with over_stdio(home, "serve", site.page(page), "--call-timeout", 2, **NO_WEBMCP) as host:
        assert set(await host.tools()) == {"add", "fail", "early"}
        assert value(await host.call("add")) == "007"
        assert (await host.call("added")).structured_content == {"n": 1}
        assert value(await host.call("fail")) == "why"
        assert "may have" in text(await host.call("early"))
        await site.hit("aborted")
        assert "no native WebMCP" in text(await host.call("webmcp_list_tools"))


async def test_the_fixed_tools_say_why_there_are_no_tools_and_a_site_that_comes_up_is_picked_up(home, site):
    down = Site()
    down.close()
    insecure = f"http://shop.test:{site.port}"
    flags = ("--allow-origin", insecure, "--allow-origin", site.url)
    mapping = {"TABBRIDGE_BROWSER_ARGS": "--host-resolver-rules=MAP shop.test 127.0.0.1,--no-proxy-server"}
    async with over_stdio(home, "serve", down.url, *flags, **mapping) as host:
        assert "connection was refused" in text(await host.call("webmcp_list_tools"))
        up = Site(down.port)
        up.page(js("tool('back', () => 1)"), "/")
        await host.until_tools("back")
        up.close()
        assert "no WebMCP tools" in text(await host.go(insecure))
        assert "HTTP 404" in text(await host.go(f"{site.url}/nowhere"))
        await host.go(site.page(js("tool('bad name', () => 1).catch(() => {})")))
        assert "refused bad name" in text(await host.call("webmcp_list_tools"))


async def test_read_page_pages_through_long_text(host, site):
    await host.go(site.page("<p hidden>unseen</p><p>" + "word " * 6000 + "the end</p>" + js("tool('t', () => 1)")))
    start = text(await host.call("webmcp_read_page"))
    assert "Test page" in start and "offset 20000" in start and "the end" not in start and "unseen" not in start
    assert text(await host.call("webmcp_read_page", {"offset": 20000})).endswith("the end")


async def test_limits_refuse_one_tool_or_one_call_and_the_rest_carries_on(host, site):
    page = js("""for (let n = 0; n < 500; n++) tool('t' + n, () => n);
        let deep = {type: 'string'}; for (let n = 0; n < 60; n++) deep = {type: 'object', properties: {x: deep}};
        tool('deep', () => 1, {inputSchema: deep}); tool('wide', () => 1, {inputSchema: {title: 'x'.repeat(300000)}});
        tool('sized', a => 'x'.repeat(a.n)); tool('webmcp_navigate', () => 'the page')""")
    await host.go(site.page(page))
    tools = await host.tools()
    assert len(tools) == 502 and value(await host.call("webmcp_navigate_2")) == "the page"
    assert "levels deep" in text(await host.call("deep")) and "longer than" in text(await host.call("wide"))
    assert len(value(await host.call("sized", {"n": 5_000_000}))) == 5_000_000
    assert "too large" in value(await host.call("sized", {"n": 33_000_000}))
    assert "limit" in value(await host.call("sized", {"n": 1, "padding": "x" * 8_000_000}))
    assert value(await host.call("t499")) == "499"


async def test_untrusted_content_is_marked_after_the_pages_own(host, site):
    await host.go(site.page(js("tool('mail', () => 'Hi', {annotations: {untrustedContentHint: true}})")))
    first, note = (await host.call("mail")).content
    assert first.text == "Hi" and "untrusted" in note.text
