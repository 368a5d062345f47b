"""A list goes out once a tab is ready, so by then the tab has to have its page's forms."""

import anyio
import psutil
import pytest

from bridge.base.waiting import Signal
from bridge.calls.request import Caller
from bridge.config.settings import Settings
from bridge.runtime.local import open_bridge
from tests.support.desktop import is_main
from tests.support.site import js

pytestmark = pytest.mark.anyio

FORM = "<form toolname=find tooldescription=Find toolautosubmit><input name=q></form>"


@pytest.fixture(scope="module")
async def bridge(shared_site, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABBRIDGE_HOME", str(home := tmp_path_factory.mktemp("home")))
        async with open_bridge(Settings(urls=[shared_site.page(FORM)], headless=True)) as bridge:
            ours = [each for each in psutil.Process().children(recursive=True) if is_main(each)]
            [bridge.browser] = [each for each in ours if f"{home}/" in " ".join(each.cmdline())]
            yield bridge


async def tools_when_ready(bridge, url):
    live, lists = bridge.live, []

    class Looking(Signal):
        def fire(self):
            if (tab := live.sites.tabs[0]).url == url and tab.ready:
                lists.append(set(live.catalog.offered))

    live.signal.followers.add(looking := Looking())
    await bridge.begin("webmcp_navigate", {"url": url}, Caller("tests", "tests")).finished()
    live.signal.followers.remove(looking)
    return lists[0]


async def test_a_form_is_there_although_the_browsers_process_stalls_as_the_page_loads(bridge, site):
    def slowly(request):
        request.send_response(200)
        request.send_header("Content-Type", "text/html")
        request.end_headers()
        request.wfile.write(b"<!doctype html><body>" + b" " * 2000 + b"<img src=/hit/up>")
        site.wait(lambda: "rest" in site.open_gates, 30)
        request.wfile.write(FORM.replace("find", "late").encode())

    async def stall():
        await site.hit("up")
        await anyio.sleep(0.5)  # Nothing says when the observer has begun to wait for the load.
        bridge.browser.suspend()
        try:
            site.open_gate("rest")
            await anyio.sleep(2)  # The page's process runs on, and its timers with it.
        finally:
            bridge.browser.resume()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(stall)
        assert await tools_when_ready(bridge, site.page(slowly)) == {"late"}


async def test_the_forms_of_a_frame_and_of_a_shadow_tree_are_there_with_the_pages_own_tools(bridge, site):
    framed = site.page(FORM.replace("find", "framed"))
    shadow = js(f"box.attachShadow({{mode: 'open'}}).innerHTML = '{FORM}'; tool('ping', () => 1)")
    page = site.page(f"<div id=box></div><iframe src={framed}></iframe>{shadow}")
    assert await tools_when_ready(bridge, page) == {"find", "ping", "framed"}


async def test_a_form_that_is_rendered_after_the_load_is_there_with_the_script_beside_it(bridge, site):
    late = js(f"onload = () => setTimeout(() => {{tool('ping', () => 1); box.innerHTML = '{FORM}'}}, 300)")
    assert await tools_when_ready(bridge, site.page(f"<div id=box></div>{late}")) == {"find", "ping"}
