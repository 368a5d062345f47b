"""With the hub in this process, where what reaches the console and what it asks of a tab can be counted."""

from contextlib import asynccontextmanager
from dataclasses import dataclass

import anyio
import httpx2
import pytest
from playwright.async_api import expect

from bridge.base.waiting import Signal
from bridge.calls.request import Caller
from bridge.config.settings import Settings
from bridge.config.tokens import Credentials
from bridge.console import app, timeline
from bridge.runtime.hub import Hub, open_hub
from bridge.web import listening
from tests.console.conftest import Console
from tests.support.own_browser import launch_options
from tests.support.site import js

pytestmark = pytest.mark.anyio

CALLER = Caller("tests", "tests")
SPINNER = (
    "<style>@keyframes spin {to {rotate: 1turn}}</style><h1 style='width: 1em; animation: spin 1s infinite'>A</h1>"
)


@dataclass
class Running:
    hub: Hub
    url: str
    requests: list[str]

    async def tab(self):
        bridge = self.hub.bridges["default"]
        await bridge.catalog(CALLER)
        sites = bridge.live.sites
        assert await bridge.live.signal.until(lambda: any(t.ready and t.url.startswith("http") for t in sites.tabs), 60)
        return sites.tabs[0]


@pytest.fixture
def running(home, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    requests, serve = [], listening.serve

    async def counting(application, *rest):
        async def counted(scope, receive, send):
            requests.append(scope["path"])
            await application(scope, receive, send)

        await serve(counted, *rest)

    monkeypatch.setattr(listening, "serve", counting)

    @asynccontextmanager
    async def start(path="", **given):
        with listening.bind("127.0.0.1", 0, "") as listener:
            url, port = listening.address(listener) + path, listener.getsockname()[1]
            given |= {"console_url": url} if path else {}
            settings = Settings(console=True, console_token="token", headless=True, **given)
            async with open_hub(settings, lambda hub: hub.block_console(port, settings.console_url)) as hub:
                hub.tasks.start_soon(app.serve, hub, Credentials.of(settings), listener)
                yield Running(hub, url, requests)

    return start


async def test_the_bridged_browser_cannot_reach_the_console(running, site):
    async with running(urls=[site.page("")], ephemeral=True) as console:
        context = (await console.tab()).page.context
        ways = [
            "url => { fetch(url, {mode: 'no-cors'}).catch(() => {}) }",
            "url => { document.body.append(Object.assign(document.createElement('iframe'), {src: url})) }",
            "url => { open(url) }",
            "url => { location = url }",
        ]
        for way in ways:
            for url in (console.url, console.url.replace("127.0.0.1", "localhost")):
                page = await context.new_page()
                await page.goto(site.url)
                async with context.expect_event("requestfailed", lambda each: each.url.startswith(url)):  # noqa: B023
                    await page.evaluate(way, url)
                await page.close()
        assert console.requests == []


async def test_a_tab_is_cast_only_while_someone_is_looking(running, site, page):
    async with running(urls=[site.page(SPINNER)], ephemeral=True) as console:
        tab, frames, stops, signal = await console.tab(), [], [], Signal()
        tab.session.on("Page.screencastFrame", lambda _: (frames.append(1), signal.fire()))
        send = tab.session.send

        async def noting(method, params=None):
            reply = await send(method, params)
            if method.endswith("Screencast"):
                stops.append(method == "Page.stopScreencast")
                signal.fire()
            return reply

        async def frames_in_30_paints():
            before = len(frames)
            await tab.page.evaluate("async () => { for (let n = 30; n--; ) await new Promise(requestAnimationFrame) }")
            return len(frames) - before

        async def until_stopped():
            with anyio.fail_after(30):
                while await signal.until(lambda: stops[-1]) and await frames_in_30_paints():
                    pass

        tab.session.send = noting
        hide = """hidden => {
          Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
          document.dispatchEvent(new Event('visibilitychange'));
        }"""
        assert await frames_in_30_paints() == 0
        await page.goto(f"{console.url}/#token=token")
        assert await signal.until(lambda: len(frames) > 5, 30)
        await page.evaluate(hide, True)
        await until_stopped()
        frames.clear()
        await page.evaluate(hide, False)
        assert await signal.until(lambda: len(frames) > 5, 30)
        await page.close()
        await until_stopped()


async def test_under_a_path_the_console_wakes_only_the_principal_that_it_is_asked_to(running, site, page):
    principals = {name: {"token": name, "urls": [site.page(js(f"tool('of_{name}', () => 1)"))]} for name in ("a", "b")}
    async with running("/ops", transport="http", principals=principals, ephemeral=True) as console:
        await page.goto(f"{console.url}#token=token")
        await expect(page.get_by_role("button", name="Open the browser")).to_be_visible()
        await page.get_by_label("Principal").select_option("b")
        await page.get_by_role("button", name="Open the browser").click()
        await expect(page.locator("#tool-list")).to_contain_text("of_b")
        await expect(page.locator("#picture")).to_be_visible()
        assert [name for name, bridge in console.hub.bridges.items() if bridge.workspaces.shared.awake] == ["b"]
        await page.get_by_label("Principal").select_option("a")
        await expect(page.get_by_role("button", name="Open the browser")).to_be_visible()
        assert "of_b" not in await page.locator("main").text_content()
        assert all(path.startswith("/ops") for path in console.requests)


async def test_a_proxy_may_pass_the_consoles_path_on_or_strip_it(running, site):
    expected = {"/ops": 307, "/ops/": 200, "/": 200, "/ops/main.js": 200, "/main.js": 200, "/ops/api/events": 200}
    expected |= {"/api/events": 200, "/opsmain.js": 404, "/ops/ops": 404, "/ops/ops/main.js": 404}
    async with (
        running("/ops", transport="http", urls=[site.url], ephemeral=True) as console,
        httpx2.AsyncClient(
            base_url=console.url.removesuffix("/ops"), trust_env=False, verify=False, timeout=30
        ) as http,
    ):
        for path, status in expected.items():
            async with http.stream("GET", path, headers={"Authorization": "Bearer token"}) as response:
                assert response.status_code == status, path
        moved = await http.get("/ops")
        assert (moved.headers["location"], moved.headers["cache-control"]) == ("/ops/", "no-store")
        assert (await http.get("/ops", headers={"Host": "rebound.example"})).status_code == 421


async def test_the_timeline_keeps_a_bounded_number_of_short_and_redacted_rows(running, site):
    async with running(urls=[site.page(js("tool('big', () => 'x'.repeat(1e6))"))], ephemeral=True) as console:
        bridge, kept = console.hub.bridges["default"], timeline.Timeline(console.hub)
        console.hub.tasks.start_soon(kept.run)
        await console.tab()
        for _ in range(timeline.ROWS + 10):
            await bridge.begin("webmcp_wait", {}, CALLER).finished()
        await bridge.begin("big", {"password": "hunter2", "list": ["y" * 400] * 50}, CALLER).finished()
        assert await kept.signal.until(lambda: "xxx" in str(kept.since("default", 0)[-1:]), 30)
        rows = kept.since("default", 0)
        assert len(rows) == timeline.ROWS
        assert len(str(rows[-1])) < 15_000 and "hunter2" not in str(rows[-1])


async def test_a_running_call_outlasts_200_others_and_an_expiry_is_named(running, site, page, tmp_path, audit_rows):
    url = site.page(js("tool('slow', never); tool('pay', () => 1, {annotations: {consequentialHint: true}})"))
    audit = tmp_path / "audit.jsonl"
    async with running(urls=[url], ephemeral=True, person_timeout=0.2, call_timeout=300, audit_log=audit) as started:
        bridge, console = started.hub.bridges["default"], Console(None, started.url, page)
        await started.tab()
        await console.open(token="token")
        slow, running_rows = bridge.begin("slow", {}, CALLER), page.locator("#rows .mark", has_text="running")
        await expect(running_rows).to_have_count(1)
        for _ in range(timeline.ROWS + 10):
            await bridge.begin("webmcp_wait", {}, Caller("busy", "busy")).finished()
        await bridge.begin("pay", {}, CALLER).finished()
        await expect(await console.fact("nobody approved", "Declined by")).to_contain_text("nobody answered in time")
        await expect(running_rows).to_have_count(1)
        await page.reload()
        await page.get_by_role("button", name="1 running").click()
        await page.get_by_role("button", name="Cancel the call").click()
        await expect(await console.fact(slow.id, "Cancelled by")).to_have_text("console:operator")
        await expect(page.locator("#rows > li")).to_have_count(timeline.ROWS)
        bridge.begin("slow", {}, CALLER)
        await expect(running_rows).to_have_count(1)
    named = [(row.get("declined_by"), row.get("cancelled_by")) for row in audit_rows(audit)[-3:]]
    assert named == [("expired", None), (None, "console:operator"), (None, "shutdown")]


async def test_an_attached_chrome_is_not_shown_off_the_allowed_origins(running, site, page, tmp_path):
    chrome = await page.context.browser.browser_type.launch_persistent_context(
        tmp_path / "chrome", **launch_options("--remote-debugging-port=0")
    )
    try:
        port = (tmp_path / "chrome" / "DevToolsActivePort").read_text().split()[0]
        await chrome.pages[0].goto(url := site.page("Allowed"))
        async with running(urls=[url], allow_origins=[site.url], cdp_url=f"http://127.0.0.1:{port}") as console:
            await page.goto(f"{console.url}/#token=token")
            async with page.expect_websocket(lambda socket: "/api/screen" in socket.url) as watching:
                await page.reload()
            await expect(page.locator("#picture")).to_be_visible()
            await chrome.pages[0].goto(f"{site.other}/private")
            await expect(page.locator("#address")).not_to_contain_text(url)
            await expect(page.locator("#picture")).to_be_hidden()
            assert "/private" not in await page.content()
            screen = (await watching.value).url.replace("ws", "http", 1)
            again = await page.request.get(screen, headers={"Authorization": "Bearer token"})
            assert again.status == 404
    finally:
        await chrome.close()
