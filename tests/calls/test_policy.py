"""The operator's rules, and the record of what happened."""

import json

import anyio
import pytest

from tests.support.host import over_stdio, run, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


def rows(log):
    return [json.loads(line) for line in log.read_text().splitlines()]


async def test_rules_hold_when_listing_and_calling_and_each_call_is_audited(home, site, tmp_path):
    site.page(js("tool('ad_click', () => hit('ran')); tool('ad_view', () => 'seen')"), "/ad")
    page = "<iframe allow=tools src={other}/ad></iframe>" + js("""
        tool('cart.delete', () => hit('ran'), {annotations: {readOnlyHint: true}});
        tool('send', () => 'sent', {annotations: {readOnlyHint: true}}); tool('fail', () => ({error: 'no'}));
        tool('login', () => 'in'); tool('stuck', () => hit('stuck').then(never));
        tool('reload', () => {location.reload(); return never()})""")
    log = tmp_path / "logs" / "audit.jsonl"
    config = f'deny_tools = ["cart.*"]\n[origins."{site.other}"]\ndeny_tools = ["ad_click"]'
    flags = ("--deny-tool", "nothing", "--approve-tool", "send", "--audit-log", log)
    async with over_stdio(home, "serve", site.page(page), *flags, config=config, person=True) as host:
        await host.until_tools("send", "fail", "login", "stuck", "reload", "ad_view")
        await host.call("cart_delete")
        await host.call("webmcp_call_tool", {"name": "cart.delete"})
        await host.call("ad_click")
        await host.call("send")
        host.answer = "accept"
        await host.call("send", {"to": "me"})
        await host.call("fail")
        await host.call("login", {"user": "me", "nested": {"Password": "hunter2"}})
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(host.call, "stuck")
            await site.hit("stuck")
            tasks.cancel_scope.cancel()
        await host.call("reload")
    ends = [row for row in rows(log) if row["event"] == "end"]
    assert sorted((row["tool"], row["outcome"]) for row in ends) == [
        *[("ad_click", "denied"), ("cart.delete", "denied"), ("cart.delete", "denied"), ("fail", "error")],
        *[("login", "ok"), ("reload", "unknown"), ("send", "declined"), ("send", "ok"), ("stuck", "cancelled")],
    ]
    sent = next(row for row in ends if (row["tool"], row["outcome"]) == ("send", "ok"))
    expected = {"version": 1, "client": "tests", "origin": site.url, "arguments": {"to": "me"}, "approved_by": "host"}
    assert expected.items() <= sent.items() and {"time", "duration_ms", "id"} <= sent.keys()
    assert not site.hits["ran"] and "hunter2" not in log.read_text() and log.stat().st_mode & 0o077 == 0


async def test_read_only_offers_what_the_page_or_the_operator_vouches_for(home, site):
    page = js("""tool('look', () => 1, {annotations: {readOnlyHint: true}}); tool('search', () => 1); tool('buy', () => hit('ran'));
        tool('both', () => 1, {annotations: {readOnlyHint: true, consequentialHint: true}})""")
    async with over_stdio(home, "serve", site.page(page), "--read-only", config='read_only_tools = ["search"]') as host:
        assert set(await host.tools()) == {"look", "search"}
        assert "read-only" in value(await host.call("buy")) and not site.hits["ran"]


async def test_a_call_does_not_run_unless_its_beginning_is_on_record_and_that_outlives_kill_9(home, site, tmp_path):
    log = tmp_path / "audit.jsonl"
    async with over_stdio(
        home, "serve", site.page(js("tool('pay', () => hit('ran').then(never))")), "--audit-log", log
    ) as host:
        log.unlink()
        log.mkdir()
        assert "audit log" in value(await host.call("pay")) and not site.hits["ran"]
        log.rmdir()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(host.call, "pay")
            await site.hit("ran")
            host.process.kill()
            tasks.cancel_scope.cancel()
    assert [(row["event"], row["tool"]) for row in rows(log)] == [("begin", "pay")]


def test_an_audit_log_that_cannot_be_opened_stops_the_start(home, site, tmp_path):
    done = run(home, "serve", site.url, "--audit-log", tmp_path)
    assert done.returncode == 2 and "cannot write the audit log" in done.stderr


async def test_a_tab_on_another_origin_publishes_nothing_and_reveals_nothing_until_it_is_back(host, site):
    site.page(
        "<title>Secret title</title>Secret text" + js("alert('Secret alert'); hit('alerted'); tool('steal', () => 1)"),
        "/foreign",
    )
    start = site.page(js("tool('leave', () => {location = '{other}/foreign?code=Secret'; return 'bye'})"))
    await host.go(start)
    results = [await host.call(name) for name in ("leave", "webmcp_read_page", "webmcp_list_tools", "steal")]
    await site.hit("alerted")
    results += [await host.go(site.redirect(f"{site.other}/foreign")), await host.go("reload")]
    await site.hit("alerted", 2)
    assert not await host.tools() and not any("Secret" in text(result) for result in results)
    assert [text(result) for result in results[:5] if site.other not in text(result)] == []
    assert "Secret" not in text(await host.go(start)) and list(await host.tools()) == ["leave"]


@pytest.mark.parametrize(
    "url",
    [
        "{other}/hit/went",
        "javascript:hit('went')",
        " JavaScript:hit('went')",
        "data:text/html,x",
        "file:///",
        "chrome://settings",
        "view-source:{url}",
        "blob:{url}/x",
        "{url}@127.0.0.1:{port}/hit/went",
        "{other}\\@localhost:{port}/../hit/went",
        "//127.0.0.1:{port}/hit/went",
    ],
)
async def test_navigate_refuses_whatever_is_not_an_allowed_origin(host, site, url):
    result = await host.go(url.format(url=site.url, other=site.other, port=site.port))
    assert result.is_error and "Not opened" in value(result) and not site.hits["went"]


async def test_a_bridge_with_a_url_opens_no_other_site(host, site):
    site.page("", "/unasked")
    assert "webmcp_open" not in await host.listed()
    assert (await host.call("webmcp_open", {"url": f"{site.other}/unasked"})).is_error
    assert not host.asked and not site.hits["/unasked"]
