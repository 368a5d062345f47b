"""Frames are followed however they get their documents, and whichever of the browser's processes runs first."""

import os
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.host import over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


def delay_messages(host):
    """A renderer's thread for messages then waits for its main thread's turn to end, as on a busy machine."""
    core = min(os.sched_getaffinity(0))
    for renderer in host.descendants("--type=renderer"):
        for thread in Path(f"/proc/{renderer.pid}/task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                os.sched_setaffinity(int(thread.name), {core})
                if "ChildIO" in (thread / "comm").read_text():
                    os.sched_setscheduler(int(thread.name), os.SCHED_BATCH, os.sched_param(0))
                    os.setpriority(os.PRIO_PROCESS, int(thread.name), 10)


@pytest.mark.skipif(not hasattr(os, "SCHED_BATCH"), reason="needs Linux's scheduler")
async def test_a_frame_whose_script_runs_before_the_browser_knows_of_its_document_has_its_tools(home, site):
    site.page(js("tool('in_' + location.search.slice(1), () => location.search)"), "/part")
    page = js("""tool('add', async ({count}) => {
        for (let n = 0; n < count; n++) await new Promise(onload =>
            document.body.append(Object.assign(document.createElement('iframe'), {src: '/part?' + n, onload})))})""")
    async with over_stdio(home, "serve", site.page(page)) as host:
        await host.until_tools("add")
        delay_messages(host)
        await host.call("add", {"count": 6})
        await host.until_tools("add", *(f"in_{n}" for n in range(6)))
        assert [value(await host.call(f"in_{n}")) for n in range(6)] == [f"?{n}" for n in range(6)]


async def test_a_frame_inside_a_busy_frame_of_another_site_keeps_its_place(home, site):
    inner = site.page("three" + js("tool('inner', () => 'within'); hit('inner')"))
    # The request keeps the middle frame's process from answering until the inner frame is there.
    busy = (
        "const wait = new XMLHttpRequest; wait.open('GET', '/gate/middle', false); wait.send(); tool('middle', () => 1)"
    )
    site.page(f"two <iframe allow=tools src={inner}></iframe> four" + js(busy), "/middle")
    top = site.page(
        js("""tool('add', () => {
        document.body.insertAdjacentHTML('beforeend', 'one <iframe allow="tools *" src={other}/middle></iframe> five')})""")
    )
    async with over_stdio(home, "serve", top, "--allow-origin", site.other) as host:
        await host.call("add")
        await site.hit("inner")
        await host.call("webmcp_read_page")
        site.open_gate("middle")
        await host.until_tools("add", "middle", "inner")
        assert value(await host.call("inner")) == "within"
        assert "one two three four five" in " ".join(text(await host.call("webmcp_read_page")).split())


# A frame that its page reaches into while it is blank keeps that window for its first document.
PEEKED = "<iframe src=/peeked></iframe>" + js("frames[0].document.title")


@pytest.mark.core
async def test_a_frame_that_was_reached_into_hears_the_early_events(host, site):
    site.page(js("addEventListener('toolactivated', () => hit('activated')); tool('framed', () => 'yes')"), "/peeked")
    await host.go(site.page(PEEKED))
    await host.until_tools("framed")
    assert value(await host.call("framed")) == "yes"
    await site.hit("activated")


async def test_a_frame_that_was_reached_into_can_bring_a_polyfill(host, site):
    register = "navigator.modelContext.registerTool({name: 'framed', description: 'D', execute: () => 'yes'})"
    polyfill = "if (!navigator.modelContext?.ours) Object.defineProperty(navigator, 'modelContext', {value: {registerTool() {}}})"
    site.page(js(polyfill) + js(register), "/peeked")
    await host.go(site.page(PEEKED))
    await host.until_tools("framed")
    assert value(await host.call("framed")) == "yes"


@pytest.mark.core
async def test_a_frame_that_was_reached_into_keeps_a_form_for_the_person(host, site):
    site.page("<form toolname=pay tooldescription=Pay method=post action=/hit/paid><button>Pay</form>", "/peeked")
    await host.go(site.page(PEEKED))
    await host.until_tools("pay")
    assert "Not run" in text(await host.call("pay"))
    assert not site.hits["paid"]
    host.answer = "accept"
    assert not (await host.call("pay")).is_error
    assert site.hits["paid"] == 1


@pytest.mark.parametrize("features", ["--enable-features=WebMCP", "--disable-features=WebMCP"])
async def test_a_frame_that_was_reached_into_has_its_own_tools_and_an_adapters(home, site, tmp_path, features):
    # Where there is no WebMCP, a page may assign its own.
    assign = "document.modelContext = document.modelContext ?? {};" if "disable" in features else ""
    site.page(f"<script type=module>{assign} tool('own', () => 'page')</script>", "/peeked")
    adapter = tmp_path / "adapter.js"
    adapter.write_text("""// @match *://*/peeked
        window.runs = (window.runs ?? 0) + 1;
        document.modelContext.registerTool({name: 'added', description: 'D', execute: () => `ran ${runs}`})""")
    async with over_stdio(
        home, "serve", site.page(PEEKED), "--adapter", adapter, TABBRIDGE_BROWSER_ARGS=features
    ) as host:
        await host.until_tools("own", "added")
        assert [value(await host.call(name)) for name in ("own", "added")] == ["page", "ran 1"]


WRITING = js("""const frame = more => document.body.appendChild(Object.assign(document.createElement('iframe'), more));
    const write = ({document}, html) => {document.open(); document.write(html); document.close()};
    const draft = `Draft <script>document.modelContext.registerTool({name: 'written', description: 'W', execute: () => 'yes'})<\\/script>`""")


@pytest.mark.parametrize("src", ["about:blank", "javascript:false", "javascript:''", "/gate/never"])
@pytest.mark.core
async def test_a_frame_that_is_written_into_has_its_tools_and_its_text(host, site, src):
    await host.go(site.page(WRITING + js("tool('fill', ({src}) => write(frame({src}).contentWindow, draft))")))
    await host.call("fill", {"src": src})
    await host.until_tools("fill", "written")
    assert value(await host.call("written")) == "yes"
    assert "Draft" in text(await host.call("webmcp_read_page"))


async def test_a_blank_popup_that_is_written_into_later_has_its_tools(home, site):
    page = js("tool('pop', () => {window.popup = open()}); tool('fill', () => write(popup, draft))")
    async with over_stdio(home, "serve", site.page(WRITING + page)) as host:
        assert "blank" in text(await host.call("pop"))
        await host.call("fill")
        await host.until_tools("pop", "fill", "written")
        assert value(await host.call("written")) == "yes"


async def test_adapters_keep_out_of_an_editors_frame_and_do_not_wait_for_a_busy_one(home, site, tmp_path):
    adapter = tmp_path / "adapter.js"
    adapter.write_text("""window.isAdapted = true;
        document.modelContext.registerTool({name: 'at_' + location.pathname.slice(1), description: 'D', execute: () => 1})""")
    site.page(js("const wait = new XMLHttpRequest; wait.open('GET', '/gate/ad', false); wait.send()"), "/ad")
    for path in ("/near", "/far"):
        site.page("", path)
    page = js(f"""const editor = frame().contentWindow; write(editor, 'Draft');
        tool('is_adapted', () => String(editor.isAdapted));
        tool('ad', () => {{frame({{src: 'http://ads.localhost:{site.port}/ad'}})}});
        tool('add', () => {{frame({{src: '/near'}}).contentDocument.title; frame({{allow: 'tools', src: '{site.other}/far'}})}})""")
    words = ["serve", site.page(WRITING + page, "/top"), "--allow-origin", site.other, "--adapter", adapter]
    async with over_stdio(home, *words) as host:
        await host.call("ad")
        await site.hit("/gate/ad")
        await host.call("add")
        await host.until_tools("is_adapted", "ad", "add", "at_top", "at_near", "at_far")
        assert value(await host.call("is_adapted")) == "undefined"
        site.open_gate("ad")
