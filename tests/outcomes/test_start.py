"""A bridge's start: a start page that hangs, and the user's own options for Node."""

import pytest

from tests.support.host import over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


async def test_a_start_page_that_hangs_is_named_and_does_not_take_the_tab_back(home, site):
    def hang(request):
        site.wait(lambda: "start" in site.open_gates, 100)
        try:
            request.reply("The start page")
        finally:
            site.record("answered")

    start = site.page(hang, "/hangs")
    # Outlasts the first few pauses after which a start page that failed is tried again.
    other = site.page(js("tool('where', () => sleep(1000).then(() => location.pathname))"), "/other")
    async with over_stdio(home, "serve", start) as host:
        await site.hit("/hangs")
        said = text(await host.call("webmcp_list_tools"))
        assert start in said and "has not answered" in said, said
        assert not (await host.go(other)).is_error
        site.open_gate("start")
        await site.hit("answered")
        assert value(await host.call("where")) == "/other" and site.hits["/hangs"] == 1


async def test_the_users_node_options_reach_the_driver_and_override_ours(home, site, tmp_path):
    preload, seen = tmp_path / "preload.cjs", tmp_path / "seen"
    preload.write_text(
        "require('node:fs').writeFileSync(__dirname + '/seen', process.argv + '\\n' + process.env.NODE_OPTIONS)"
    )
    options = f'--require "{preload}" --max-semi-space-size=8'
    async with over_stdio(home, "serve", site.page(js("tool('ping', () => 'pong')")), NODE_OPTIONS=options) as host:
        assert value(await host.call("ping")) == "pong"
    command, in_effect = seen.read_text().splitlines()
    assert "run-driver" in command and in_effect.endswith(options)  # Node heeds the last of a repeated option.
