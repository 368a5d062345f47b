"""Files with a browser on a Playwright server, and with one that a person can see."""

import anyio
import pytest

from tests.files.test_fields import RECEIPT, form
from tests.files.test_resources import attachment, link, parts
from tests.runtime.test_endpoints import Server
from tests.support.desktop import eventually
from tests.support.display import xdotool
from tests.support.host import over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


async def test_a_remote_browser_takes_an_upload_and_gives_a_download(home, site, folder, posts):
    server = Server()
    server.start()
    try:
        async with over_stdio(
            home, "serve", site.page(form()), "--browser-endpoint", server.url, "--upload-dir", folder
        ) as host:
            await host.until_tools("send")
            await host.call("send", {"doc": "receipt.txt"})
            assert posts == [[RECEIPT]]
            assert await parts(host, link(await host.go(attachment(site, "1,9", "a.csv"))).uri) == [b"1,9"]
    finally:
        server.kill()


async def test_a_persons_own_chooser_opens_even_during_a_call(home, site, display):
    page = """<input type=file id=field hidden oncancel="hit('cancelled')">
        <button style='position: fixed; inset: 0; width: 100%; height: 100%' onclick="field.click(); hit('clicked')">Choose</button>"""
    page += js(
        "document.title = 'Choosing'; tool('slow', () => hit('running').then(() => gate('done')).then(() => 'done'))"
    )

    async def choose():
        await site.hit("running")
        [window, *_] = await eventually(
            lambda: xdotool(display, "search", "--onlyvisible", "--name", "Choosing").split()
        )
        xdotool(display, "mousemove", "--window", window, 400, 400)
        await eventually(lambda: site.hits["clicked"] or xdotool(display, "click", 1))
        await eventually(lambda: xdotool(display, "search", "--onlyvisible", "--name", "Open File"))
        site.open_gate("done")

    async with over_stdio(home, "serve", site.page(page), DISPLAY=display) as host:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(choose)
            result = await host.call("slow")
        assert value(result) == "done" and "chooser" not in text(result) and not site.hits["cancelled"]
