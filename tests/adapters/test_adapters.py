import json
from pathlib import Path

import anyio
import pytest
from anyio.streams.buffered import BufferedByteReceiveStream

from tests.support.chrome import running_chrome
from tests.support.host import COMMAND, environment, over_http, over_stdio, run, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

EXAMPLE = Path(__file__).parents[2] / "examples/adapters/outline.js"
OUTLINE = {"list_sections", "read_section"}


def offering(name, answer="1"):
    return f"document.modelContext.registerTool({{name: '{name}', description: 'D', execute: () => {answer}}});"


def saved(folder, name, source):
    (folder / name).write_text(source, encoding="utf-8")
    return folder / name


@pytest.fixture(scope="module")
async def team(shared_site, tmp_path_factory):
    """Two principals in one browser context. The start URL redirects, which is what allows the site."""
    folder = tmp_path_factory.mktemp("adapters")
    saved(
        folder,
        "first.js",
        "// @match *://*/first\nconst tool = 'mine'; window.ahead = true; navigator.modelContext.provideContext({tools: [{name: 'early', description: 'E', execute: () => tool}]})",
    )
    saved(
        folder,
        "user.js",
        "// ==UserScript==\n// @match *://*/first\n// ==/UserScript==\nconst h = unsafeWindow.document.querySelector('h1').textContent;"
        + offering("user", "h"),
    )
    saved(folder, "syntax.js", "// @match *://*/broken\n\nconst = 1")
    saved(
        folder,
        "throws.js",
        "// @match *://*/broken\naddEventListener('DOMContentLoaded', () => {\n\n  missing() });\nnull.x",
    )
    saved(
        folder, "ada.js", f"// @match *://*/start\naddEventListener('DOMContentLoaded', () => {{ {offering('adas')} }})"
    )
    saved(folder, "elsewhere.js", offering("elsewhere"))
    start = shared_site.redirect(shared_site.page("<h1>Start</h1>", "/start")).replace(
        shared_site.url, shared_site.other.replace("127.0.0.1", "from.localhost")
    )
    config = f"""urls = ['{start}']
        audit_log = 'audit.jsonl'
        adapters = ['syntax.js', 'throws.js', 'first.js', '{EXAMPLE}']
        origins.'{shared_site.url}'.adapters = ['user.js']
        origins.'https://*.example.com'.adapters = ['elsewhere.js']
        principals.ada = {{token = '{"a" * 32}', profile = 'both', adapters = ['ada.js']}}
        principals.bob = {{token = '{"b" * 32}', profile = 'both'}}"""
    async with over_http(folder, "serve", config=config) as bridge, bridge.connect(token="a" * 32) as ada:
        await ada.until_tools("adas", *OUTLINE)
        yield bridge, ada, folder


async def test_principals_in_one_context_get_only_their_own_adapters(team):
    async with team[0].connect(token="b" * 32) as bob:
        await bob.until_tools(*OUTLINE)


async def test_the_example_works_under_a_strict_csp_and_is_on_record_as_an_adapter(team, site):
    _, ada, folder = team
    csp = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'"}
    await ada.go(site.page(lambda request: request.reply("<h1>Tea</h1><p>Hot<h2>Milk</h2><p>Cold", headers=csp)))
    assert json.loads(value(await ada.call("list_sections"))) == {"sections": ["Tea", "Milk"]}
    assert value(await ada.call("read_section", {"heading": "Tea"})) == "Hot"
    assert json.loads((folder / "audit.jsonl").read_text().splitlines()[-1])["source"] == "adapter"


async def test_init_scripts_and_userscripts_work_beside_the_pages_own_tools(team, site):
    ada = team[1]
    page = (
        js("const seen = window.ahead; navigator.modelContext.clearContext(); tool('own', () => seen)")
        + "<h1>Rain</h1>"
    )
    await ada.go(site.page(page, "/first"))
    assert [value(await ada.call(name)) for name in ("own", "early", "user")] == ["true", "mine", "Rain"]
    sources = {
        each["name"]: each["_meta"]["tabbridge/source"]
        for each in json.loads(value(await ada.call("webmcp_list_tools")))
    }
    assert sources == {"own": "page"} | dict.fromkeys(["early", "user", *OUTLINE], "adapter")
    assert (await ada.tools())["user"].meta == {"tabbridge/source": "adapter"}


async def test_a_broken_adapter_is_named_with_its_line_and_harms_nothing(team, site):
    bridge, ada, _ = team
    await ada.go(site.page(js("let heard = 0; onerror = () => heard++; tool('heard', () => heard)"), "/broken"))
    told = text(await ada.call("webmcp_list_tools"))
    for fault in ("syntax.js:3: SyntaxError", "throws.js:5: TypeError", "throws.js:4: ReferenceError"):
        assert fault in told
    assert set(await ada.tools()) == {"heard", *OUTLINE} and value(await ada.call("heard")) == "0"
    assert await bridge.signal.until(lambda: {3, 4, 5} <= {each.get("line") for each in bridge.log}, 30)


async def test_a_pages_own_tool_takes_the_place_of_an_adapters(team, site):
    _, ada, _ = team
    page = f"(async () => {{ await {offering('list_sections', '7')} {offering('next')} }})()"
    await ada.go(site.page(js(f"onload = () => {page}")))
    await ada.until_tools("next", *OUTLINE)
    assert value(await ada.call("list_sections")) == "7"
    assert "takes the adapter's place" in text(await ada.call("webmcp_list_tools"))


async def test_a_foreign_frame_gets_no_adapter(team, site):
    site.page(
        js(
            "document.modelContext.getTools().then(all => hit('framed-' + all.filter(each => each.window == window).length))"
        ),
        "/framed",
    )
    await team[1].go(site.page("<iframe allow=tools src={other}/framed></iframe>"))
    await site.hit("framed-0")
    assert set(await team[1].tools()) == OUTLINE


async def test_a_popup_gets_adapters(team, site):
    """It opens blank, because under load Playwright now and then loses a popup that navigates at once."""
    ada, url = team[1], site.page("<h1>Popped</h1>", "/first")
    tools = f"tool('pop', () => {{ window.other = open() }}); tool('lead', () => {{ other.location = '{url}' }});"
    await ada.go(site.page(js(tools + "tool('shut', () => other.close())")))
    opened = text(await ada.call("pop"))
    await ada.call("lead")
    while (heard := ada.changes) and "user" not in await ada.tools():
        assert await ada.signal.until(lambda: ada.changes > heard, 30), opened
    assert value(await ada.call("user")) == "Popped"
    await ada.call("shut")


async def test_an_attached_tab_and_a_site_that_is_opened_later_get_adapters(home, site, tmp_path, display):
    async with running_chrome(tmp_path / "chrome", display) as chrome:
        chrome.open(url := site.page(js("onload = () => hit('there')")))
        await site.hit("there")
        adapter = saved(tmp_path, "a.js", f"onload = () => {{ {offering('where', 'location.origin')} }}")
        words = ["serve", url, "--any-site", "--cdp-url", chrome.http, "--adapter", adapter]
        async with over_stdio(home, *words, person=True) as host:
            await host.until_tools("where")
            host.answer = "accept"
            await host.call("webmcp_open", {"url": site.other})
            assert {value(await host.call(name)) for name in await host.tools()} == {site.url, site.other}


async def test_watch_reloads_an_adapter_that_is_saved_by_renaming(home, site, tmp_path):
    adapter = saved(tmp_path, "a.js", offering("old"))
    command = [*COMMAND, "tools", site.url, "--watch", "--json", "--adapter", str(adapter)]
    async with await anyio.open_process(command, env=environment(home)) as process:
        lines = BufferedByteReceiveStream(process.stdout)
        try:
            for source, names in [("", ["old"]), ("const = 1", []), (offering("new"), ["new"])]:
                if source:
                    saved(tmp_path, "a.js~", source).replace(adapter)
                with anyio.fail_after(60):
                    while [each["name"] for each in json.loads(await lines.receive_until(b"\n", 100_000))] != names:
                        pass
        finally:
            process.terminate()


def test_doctor_names_the_file_and_the_line(home, site, tmp_path):
    done = run(
        home,
        "doctor",
        site.url,
        "--adapter",
        saved(
            tmp_path,
            "a.js",
            "\ufeff\r\ndocument.modelContext.registerTool({name: 'a b', description: 'D', execute() {}})",
        ),
    )
    assert done.returncode == 1 and "problem  a.js:2: InvalidStateError" in done.stdout
    assert "Correct the adapter first." in done.stdout and "--adapter" not in done.stdout


def test_a_missing_adapter_stops_the_start(home, tmp_path):
    done = run(home, "serve", "--adapter", tmp_path / "gone.js")
    assert done.returncode == 2 and "cannot read the adapter" in done.stderr
