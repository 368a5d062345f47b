"""The browsers that the bridge does not start and drive itself: that of `login`, a remote one, an attached one."""

import anyio
import pytest

from tests.intranet.network import DIRECT, NAMES
from tests.runtime.test_endpoints import Server
from tests.support.chrome import running_chrome
from tests.support.host import COMMAND, environment, over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


async def test_the_login_window_trusts_the_authority_and_gives_a_plain_site_webmcp(home, net, display):
    wiki = net.servers["wiki"]
    onward = f"{net.secure}/hit/trusted"
    wiki.page(js(f"document.cookie = 'me=1'; if (document.modelContext) location = '{onward}'"), "/login")
    command = [*COMMAND, "login", f"{net.wiki}/login", "--ca-file", str(net.ca.file)]
    async with await anyio.open_process(command, env=environment(home, DISPLAY=display, **DIRECT)) as login:
        try:
            await net.servers["secure"].hit("trusted")
        finally:
            login.terminate()


async def test_a_remote_browser_gets_plain_http_the_proxy_and_both_passwords(home, net):
    (endpoint := Server()).start()
    start, proxy = net.staging.replace("//", "//ann:hers9@"), net.proxy.url.replace("//", "//gate:keeper9@")
    words = ("--browser-endpoint", endpoint.url, "--proxy", proxy)
    try:
        async with over_stdio(home, "serve", start, *words, TABBRIDGE_BROWSER_ARGS=NAMES) as host:
            await host.until_tools("ping")
            assert value(await host.call("ping")) == "pong 200"
    finally:
        endpoint.kill()


async def test_an_attached_chrome_gives_the_password_to_its_origin_only(home, net, display, tmp_path):
    staging, nosy = net.servers["staging"], net.servers["nosy"]
    async with running_chrome(tmp_path / "chrome", display) as chrome:
        words = ("--cdp-url", chrome.http, "--allow-origin", nosy.url)
        async with over_stdio(home, "serve", staging.url.replace("//", "//ann:hers9@"), *words) as host:
            await host.until_tools("ping")
            assert value(await host.call("ping")) == "pong 200"
            assert "--basic-auth-file" in text(await host.go(staging.redirect(nosy.url)))
            assert not nosy.seen
