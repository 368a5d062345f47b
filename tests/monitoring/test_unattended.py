import json
import shlex
import socket
from types import SimpleNamespace

import anyio
import pytest

from bridge.browser import installed
from tests.monitoring.listeners import Collector, Webhook, attributes, stuck_url
from tests.runtime import wire
from tests.runtime.issuer import Issuer
from tests.support.host import COMMAND, environment, over_http, text
from tests.support.site import PRELUDE, js

pytestmark = pytest.mark.anyio

TRACE, PARENT, PROXY = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7", "11f067aa0ba902b7"
SHOP = """<form toolname=book tooldescription=Book action=/hit/booked><input name=guest><button>Book</button></form>
""" + js("""
tool('refund', () => 'PAGE-TEXT', {annotations: {consequentialHint: true}});
tool('www.evil.example', () => 1, {annotations: {consequentialHint: true}});
tool('echo', ({say}) => say);
tool('fail', ({say}) => { throw new Error(say); });
""")
PASSWORD = "<form><input name=user><input type=password name=password><button>Go</button></form>"


@pytest.fixture(scope="module")
async def ops(shared_site, issuer, tmp_path_factory):
    """A team's bridge. Of its three receivers, the first never answers and the second refuses connections."""
    site, home = shared_site, tmp_path_factory.mktemp("ops")
    ops = SimpleNamespace(hook=Webhook(site), collector=Collector(site), home=home, signed_in=False)
    shop = site.page(SHOP)
    wiki = site.page(lambda request: request.reply(PRELUDE + (SHOP if ops.signed_in else PASSWORD)))
    sso = site.redirect(site.page(PASSWORD).replace(site.url, site.other) + "?state=SECRET-QUERY")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        dead = f"json://127.0.0.1:{closed.getsockname()[1]}/SECRET-DEAD"
        config = f"""
            notify = ["{stuck_url(site, "SECRET-SLOW")}", "{dead}", "{ops.hook.url}"]
            log_level = "debug"
            public_url = "https://bridge.example"
            audit_log = "audit.jsonl"
            console = true
            console_url = "https://console.example/ops"
            still_waiting_after = 0.2
            operators.ops.token = "ops"
            oauth = {{ issuer = "{issuer.url}", jwks_url = "{issuer.jwks_url}" }}

            [principals]
            alice = {{ token = "alice", subjects = ["alice@work"] }}
            bob = {{ token = "bob" }}
            wiki = {{ token = "wiki", urls = ["{wiki}?key=SECRET-QUERY"] }}
            reader = {{ token = "reader" }}
            renewer = {{ token = "renewer" }}
            sso = {{ token = "sso", urls = ["{sso}"] }}
        """
        variables = {"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": ops.collector.address, "OTEL_BSP_SCHEDULE_DELAY": "50"}
        async with over_http(home, "serve", shop, config=config, NO_PROXY="127.0.0.1", **variables) as ops.bridge:
            yield ops
    assert "SECRET" not in json.dumps(ops.bridge.log)
    assert not any(word in ops.hook.raw + ops.collector.raw for word in (b"SECRET", b"PAGE-TEXT", b"/page"))


@pytest.fixture(scope="module")
def issuer(shared_site):
    return Issuer(shared_site)


async def test_waiting_approvals_and_forms_are_announced_past_a_stuck_and_a_dead_receiver(ops):
    async with ops.bridge.connect(token="alice") as host:
        calls = [("refund", {"order": "SECRET-1"}), ("www_evil_example", {}), ("book", {"guest": "SECRET-2"})]
        results = [await host.call(*call) for call in calls]
        for tool in ("refund", "www_evil_example", "book"):
            [told] = await ops.hook.told("approval", f'"{tool}"')
            assert told["message"].startswith("alice waits for a person: ")
            assert told["message"].endswith("\nhttps://console.example/ops/#principal=alice")
        assert len(await ops.hook.told("approval")) < len(calls)
        await wire.logged(ops.bridge, "notification failed", receiver=2)

        call = results[0].meta["tabbridge/callId"]
        assert text(results[0]).startswith("Still waiting") and call in text(results[0])
        assert (await host.call("webmcp_wait", {"call": call})).meta["tabbridge/callId"] == call
        await wire.logged(ops.bridge, "approval waiting", principal="alice", tool="refund", call=call)
        figures = await wire.metrics(ops.bridge.url, "ops")
        assert (
            figures["tabbridge_alerts_active approval alice"] == figures["tabbridge_alerts_total approval alice"] == 3
        )
        assert figures["tabbridge_alerts_total approval bob"] == 0
        assert not [name for name in await wire.metrics(ops.bridge.url, "bob") if "alice" in name]
    for result in results:
        await wire.logged(ops.bridge, "call", call=result.meta["tabbridge/callId"])
    assert (await wire.metrics(ops.bridge.url, "alice"))["tabbridge_alerts_active approval alice"] == 0


@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_a_call_is_one_span_in_its_callers_trace_with_its_approval_and_its_time_in_the_page(ops, era):
    async with ops.bridge.connect(token="bob", era=era, person=True) as host:
        host.answer = "accept"
        result = await host.call("refund", {"order": "SECRET"}, meta={"traceparent": f"00-{TRACE}-{PARENT}-01"})
        while text(result).startswith("Still waiting"):
            result = await host.call("webmcp_wait", {"call": result.meta["tabbridge/callId"]})
        failed, unknown = await host.call("fail", {"say": "SECRET"}), await host.call("made_up")
    whole, parts = await ops.collector.spans_of(result)
    assert (whole.name, whole.trace_id.hex(), whole.parent_span_id.hex()) == ("tools/call refund", TRACE, PARENT)
    assert {"tabbridge.principal": "bob", "tabbridge.outcome": "ok"}.items() <= attributes(whole).items()
    assert [(part.name, part.parent_span_id) for part in parts] == [(n, whole.span_id) for n in ("approval", "page")]
    times = [time for part in parts for time in (part.start_time_unix_nano, part.end_time_unix_nano)]
    assert sorted(times := [whole.start_time_unix_nano, *times, whole.end_time_unix_nano]) == times
    assert result.meta["tabbridge/callId"] in (ops.home / "audit.jsonl").read_text()
    assert ops.collector.resource["service.name"] == "tabbridge"
    whole, _ = await ops.collector.spans_of(failed)
    assert (whole.status.code, whole.parent_span_id) == (whole.status.STATUS_CODE_ERROR, b"")
    assert (await ops.collector.spans_of(unknown))[0].name == "tools/call"


@pytest.mark.parametrize(
    ("in_meta", "parent", "links"),
    [(None, PROXY, []), ("nonsense", PROXY, []), (7, PROXY, []), (f"00-{TRACE}-{PARENT}-01", PARENT, [PROXY])],
)
async def test_the_headers_trace_is_continued_unless_the_request_has_its_own(ops, in_meta, parent, links):
    headers = await wire.open_session(ops.bridge.url, "bob") | {"traceparent": f"00-{TRACE}-{PROXY}-01"}
    call = wire.message("tools/call", {"name": "echo", "arguments": {"say": "hi"}, "_meta": {"traceparent": in_meta}})
    reply = await wire.request(ops.bridge.url, "POST", "/mcp", "bob", headers, json=call)
    result = json.loads(reply.text.rpartition("data:")[2])["result"]
    whole, _ = await ops.collector.spans_of(SimpleNamespace(meta=result["_meta"]))
    assert (whole.parent_span_id.hex(), [link.span_id.hex() for link in whole.links]) == (parent, links)


async def test_a_start_that_lands_on_a_sign_in_page_is_announced_with_nobody_calling(ops):
    for principal in ("wiki", "sso"):
        async with ops.bridge.connect(token=principal) as host:
            await host.tools()
    for principal in ("wiki", "sso"):
        [told] = await ops.hook.told("a sign-in has expired", f"{principal} needs a person to sign in to localhost.")
        assert told["message"].endswith(f"#principal={principal}")
    assert (await wire.metrics(ops.bridge.url, "ops"))["tabbridge_alerts_active sign_in wiki"] == 1
    ops.signed_in = True
    async with ops.bridge.connect(token="wiki") as host:
        await host.go("reload")
    await wire.logged(ops.bridge, "signed in again", principal="wiki")
    assert (await wire.metrics(ops.bridge.url, "ops"))["tabbridge_alerts_active sign_in wiki"] == 0


async def test_calls_that_find_the_session_ended_are_one_alert_until_one_goes_through(ops):
    async with ops.bridge.connect(token="bob") as host:
        for _ in range(3):
            await host.call("fail", {"say": "401 Unauthorized"})
        await host.call("echo", {"say": "fine"})
    await ops.hook.told("a sign-in has expired", "bob needs")
    figures = await wire.metrics(ops.bridge.url, "ops")
    assert (figures["tabbridge_alerts_total sign_in bob"], figures["tabbridge_alerts_active sign_in bob"]) == (1, 0)
    assert figures["tabbridge_alerts_total sign_in alice"] == 0


async def test_a_page_that_merely_has_a_password_field_is_no_alert(ops, shared_site):
    article = "<p>Glaze is a layer of glass." * 200
    confirming = "<form>Confirm with your password <input type=password><button>Delete</button></form>"
    pages = [
        (f"<header>{PASSWORD}</header><p>News", 0),
        (f"<div>{PASSWORD}</div>{article}", 0),
        (f"<menu hidden><a href=/out>Sign out</a></menu>{confirming}", 0),
        (f"<button hidden>Sign out</button>{article}<dialog open>{PASSWORD.replace('Go', 'Sign in')}</dialog>", 1),
    ]
    async with ops.bridge.connect(token="reader") as host:
        for page, alerts in pages:
            assert not (await host.go(shared_site.page(page))).is_error
            assert (await wire.metrics(ops.bridge.url, "ops"))["tabbridge_alerts_total sign_in reader"] == alerts, page


async def test_a_renewal_through_another_site_is_no_alert_unless_it_stays_there(ops, shared_site):
    site = shared_site
    provider = site.page(js("gate(location.hash.slice(1)).then(() => history.back())")).replace(site.url, site.other)
    app = site.page(js(f"tool('renew', ({{at}}) => void (location = '{provider}?client_id=1#' + at))"))
    async with ops.bridge.connect(token="renewer") as host:
        await host.go(app)
        assert "sign in" in text(await host.call("renew", {"at": "renewed"}))
        site.open_gate("renewed")
        await host.until_tools("renew")
        assert (await wire.metrics(ops.bridge.url, "ops"))["tabbridge_alerts_total sign_in renewer"] == 0
        await host.call("renew", {"at": "never"})
    await ops.hook.told("a sign-in has expired", "renewer needs")


async def test_refused_tokens_are_all_counted_and_a_flood_is_one_line(ops, issuer):
    url, expired = ops.bridge.url, issuer.token("alice@work", exp=1)
    for number in range(20):
        assert await wire.status(url, "POST", "/mcp", f"SECRET-{number}") == 401
    assert await wire.status(url, "POST", "/mcp", expired) == 401
    await wire.logged(ops.bridge, "token refused", principal="alice", reason="expired", address="127.0.0.1")
    assert [line["reason"] for line in ops.bridge.log if line.get("event") == "token refused"] == ["invalid", "expired"]
    assert expired not in json.dumps(ops.bridge.log)
    ports = {each.laddr.port for each in ops.bridge.own_process.net_connections() if not each.raddr}
    [console] = ports - {int(url.rpartition(":")[2])}
    assert await wire.status(f"http://127.0.0.1:{console}", "GET", "/api/events", "SECRET") == 401
    figures = await wire.metrics(url, "ops")
    refused = {name.split(" ", 1)[1]: n for name, n in figures.items() if "tokens_refused" in name and n}
    assert refused == {" invalid": 20, "alice expired": 1, " console": 1}


async def test_a_browser_that_stays_lost_is_announced_and_so_is_its_return(site, home, tmp_path):
    hook, browser, broken = Webhook(site), tmp_path / "browser", tmp_path / "broken"
    browser.write_text(f'#!/bin/sh\n[ -e "{broken}" ] && exit 1\nexec {shlex.quote(str(installed(None)))} "$@"\n')
    browser.chmod(0o755)
    broken.touch()
    config = f"""
        notify = "{hook.url}"
        browser = "{browser}"
        browser_lost_after = 0.5
        principals = {{ alice.token = "alice", bob.token = "bob" }}
    """
    async with over_http(home, "serve", site.url, config=config, NO_PROXY="127.0.0.1") as bridge:
        [told] = await hook.told("a browser stays lost")
        assert told["message"] == "There is no browser for alice, bob. The log says why."
        await wire.logged(bridge, "browser stays lost", principal="bob")
        assert (await wire.metrics(bridge.url, "bob"))["tabbridge_alerts_active browser bob"] == 1
        broken.unlink()
        await hook.told("the browser is back", "alice, bob")
        assert (await wire.metrics(bridge.url, "bob"))["tabbridge_alerts_active browser bob"] == 0
        assert len(hook.items) == 2


async def test_over_stdio_the_exit_sends_the_last_spans_and_waits_for_no_receiver(site, home, capfd):
    collector = Collector(site)
    variables = {
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": collector.address,
        "OTEL_TRACES_EXPORTER": "otlp,console",
        "OTEL_BSP_SCHEDULE_DELAY": "600000",
        "OTEL_SERVICE_NAME": "desk",
        "OTEL_PROPAGATORS": "tracecontext,b3",
        "TABBRIDGE_NOTIFY": stuck_url(site, "stuck"),
        "NO_PROXY": "127.0.0.1",
    }
    words = [*COMMAND, "serve", site.page(SHOP), "--console", "--still-waiting-after", "0.1"]
    async with await anyio.open_process(words, env=environment(home, **variables), stderr=None) as process:
        call = wire.message("tools/call", {"name": "refund"})
        for message in (wire.message("initialize", wire.HELLO), wire.INITIALIZED, call):
            await process.stdin.send(json.dumps(message).encode() + b"\n")
        await site.hit("/gate/stuck")
        await process.stdin.aclose()
        with anyio.fail_after(60):
            output = b"".join([chunk async for chunk in process.stdout])
            assert await process.wait() == 0
    assert all(json.loads(line)["jsonrpc"] for line in output.splitlines())
    assert [span.name for span in collector.items] == ["approval", "tools/call refund"]
    assert collector.resource["service.name"] == "desk"
    assert '"name": "tools/call refund"' in capfd.readouterr().err
