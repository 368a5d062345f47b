"""Older @mcp-b releases from npm, each compared with what its page has in a browser without tabbridge."""

import json
from pathlib import Path

import pytest

from tests.support.host import value
from tests.support.own_browser import own_browser
from tests.support.site import js

pytestmark = pytest.mark.anyio

MODULES = Path(__file__).parents[2] / "node_modules"
SCRIPT = {"Content-Type": "text/javascript"}
USE = """;
const api = navigator.modelContext, say = text => ({content: [{type: 'text', text}]});
const make = (name, execute) => ({name, description: name, inputSchema: {type: 'object', properties: {}}, execute});
window.abilities = () => ['registerResource', 'registerPrompt', 'listTools', 'callTool', 'elicitInput']
  .filter(name => api[name]).concat(navigator.modelContextTesting ? ['testing'] : []);
window.names = () => (navigator.modelContextTesting ?? api).listTools().map(each => each.name).sort();
api.registerTool(make('before', async () => say('')));
api.provideContext({tools: [make('report', async () => say(JSON.stringify([abilities(), names()])))]});
const handle = api.registerTool(make('gone', async () => say('')));
handle?.unregister ? handle.unregister() : api.unregisterTool('gone');
api.registerResource?.({uri: 'app://cart', name: 'cart', read: async () => ({contents: []})});
api.registerTool(make('last', async () => say('')));"""


@pytest.fixture(scope="module")
async def plain_page():
    async with own_browser("--disable-features=WebMCP") as browser:
        yield await browser.new_page()


def bundled(site, release, code):
    """The library and the page's own code in one script, as a bundler leaves them."""
    source = (MODULES / f"mcp-b-{release}/dist/index.iife.js").read_bytes() + b"\n;{" + code.encode() + b"}"
    return f"<script src={site.page(lambda request: request.reply(source, headers=SCRIPT))}></script>"


@pytest.mark.parametrize(
    "release", ["global-1.0", "global-1.2", "global-1.6", "global-2.3", "polyfill-0.3", "polyfill-2.3"]
)
async def test_a_page_keeps_what_its_library_gives_it_and_its_tools_are_bridged(host, site, plain_page, release):
    await plain_page.goto(url := site.page(bundled(site, release, USE)))
    abilities, names = await plain_page.evaluate("[abilities(), names()]")
    await host.go(url)
    with_us = json.loads(value(await host.call("report")))
    assert set(abilities) <= set(with_us[0])
    assert names == with_us[1] == sorted(await host.tools())


@pytest.mark.parametrize("release", ["global-1.0", "global-1.6", "polyfill-2.3"])
async def test_a_library_works_in_a_frame_that_kept_its_blank_window(host, site, plain_page, release):
    await plain_page.goto(url := site.page(bundled(site, release, USE)))
    names = await plain_page.evaluate("names()")
    await host.go(site.page(f"<iframe src={url}></iframe>" + js("frames[0].document.title")))
    await host.until_tools(*names)
    assert json.loads(value(await host.call("report")))[1] == names


@pytest.mark.parametrize("release", ["global-1.0", "global-1.2"])
async def test_a_zod_shape_becomes_a_schema_and_its_defaults_apply(host, site, release):
    for file in (MODULES / "zod3/v3").rglob("*.js"):
        site.page(
            lambda request, file=file: request.reply(file.read_bytes(), headers=SCRIPT),
            f"/{file.relative_to(MODULES).as_posix()}",
        )
    code = """import('/zod3/v3/index.js').then(({z}) => navigator.modelContext.registerTool({name: 'order', description: 'O',
        inputSchema: {tea: z.string().describe('Which'), cups: z.number().default(2)}, execute: async a => a.cups + a.tea}))"""
    await host.go(site.page(bundled(site, release, "") + js(code)))
    await host.until_tools("order")
    schema = (await host.tools())["order"].input_schema
    assert schema["required"] == ["tea"] and schema["properties"]["tea"] == {"type": "string", "description": "Which"}
    assert value(await host.call("order", {"tea": "mint"})) == "2mint"
