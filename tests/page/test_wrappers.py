"""The functions that we wrap look and fail as the browser's own do, and a page's error tracker goes on working."""

import json
import subprocess
from pathlib import Path

import anyio
import pytest

from tests.support.host import value
from tests.support.own_browser import own_browser
from tests.support.site import js

pytestmark = pytest.mark.anyio

ROOT = Path(__file__).parents[2]
# What the shim adds for sites that were written for earlier drafts.
ADDED = {f"ModelContext.{name}" for name in ("unregisterTool", "provideContext", "clearContext")}
REPORT = """const socketUrl = 'ws://' + location.host;
    const report = async () => JSON.stringify([looks(), await endings(socketUrl), subclasses(socketUrl)]);
    const whileIdle = report(); tool('idle', () => whileIdle); tool('in_a_call', report)"""
SENTRY = """import * as Sentry from "@sentry/browser";
    Sentry.init({dsn: `http://key@${location.host}/1`, tunnel: "/sentry", sendClientReports: false});
    tool("fail", async () => {
      await fetch("/hit/by-fetch");
      const xhr = new XMLHttpRequest();
      await new Promise(done => {xhr.onloadend = done; xhr.open("POST", "/hit/by-xhr"); xhr.send()});
      setTimeout(() => {throw new RangeError("out of stock")});
      return String(await sleep(0).then(() => Sentry.flush(20000)));
    });"""


@pytest.fixture(scope="module")
def page(shared_site):
    return shared_site.page(js(Path(__file__).with_name("wrapped.js").read_text() + REPORT))


@pytest.fixture(scope="module")
async def native(page):
    async with own_browser() as browser:
        tab = await browser.new_page()
        await tab.goto(page)
        return json.loads(await tab.evaluate("whileIdle"))


@pytest.mark.parametrize("when", ["idle", "in_a_call"])
async def test_every_function_looks_and_fails_as_the_browsers_own(host, page, native, when):
    await host.go(page)
    await host.call("idle")
    reported = await host.call(when, {})
    looks, endings, subclasses = json.loads(value(reported))
    assert len(looks) > 3000 and "rejects with TypeError" in endings["0 fetch with symbol"]
    assert {path: look for path, look in looks.items() if path not in ADDED} == native[0]
    assert endings == native[1]
    assert subclasses == native[2]


# Sentry borrows a clean `fetch` and `setTimeout` from a frame when another library has patched the page's.
PATCHED = (
    "for (const name of ['fetch', 'setTimeout']) {const own = window[name]; window[name] = (...all) => own(...all)}"
)


@pytest.mark.parametrize("before", ["", PATCHED], ids=["alone", "after_another_library"])
async def test_sentry_reports_an_error_with_the_requests_before_it(host, site, before):
    events = []

    def take(request):
        envelope = request.rfile.read(int(request.headers["Content-Length"])).splitlines()
        events.extend(item for item in map(json.loads, envelope) if "exception" in item)
        request.reply("{}")

    words = [ROOT / "node_modules/.bin/esbuild", "--bundle", "--minify"]
    bundle = (await anyio.run_process(words, input=SENTRY.encode(), cwd=ROOT, stderr=subprocess.PIPE)).stdout
    script = site.page(lambda request: request.reply(bundle, headers={"Content-Type": "text/javascript"}))
    site.page(take, "/sentry")
    await host.go(site.page(js(before) + f"<script src={script}></script>"))
    assert value(await host.call("fail")) == "true"
    [event] = events
    assert event["exception"]["values"][0]["value"] == "out of stock"
    requests = [
        (each["category"], each["data"]["url"]) for each in event["breadcrumbs"] if "url" in each.get("data", ())
    ]
    assert requests == [("fetch", "/hit/by-fetch"), ("xhr", "/hit/by-xhr")]
