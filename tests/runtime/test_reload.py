"""One bridge whose files are laid out, and swapped, as Kubernetes does it with a mounted volume."""

import os
import re
import signal
from contextlib import asynccontextmanager
from itertools import count

import anyio
import pytest

from tests.runtime import wire
from tests.support.host import PATIENCE, over_http, over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

COUNTER = js("""let n = 0; tool('add', () => 'count ' + ++n);
tool('buy', () => hit('bought').then(() => 'bought'), {annotations: {consequentialHint: true}});
tool('hold', () => (hit('holding'), gate('held')).then(() => 'the secret'))""")


class Volume:
    def __init__(self, folder, url, issuer):
        self.folder, self.url, self.issuer, self.bridge, self._versions = folder, url, issuer, None, count()

    def swap(self, top="", ada="", more="", token="ada", operator="ops", subjects='["ada@work", "ada@home"]', **files):
        config = f"""{top}
            urls = ["{self.url}"]
            console = true
            operators.ops.token = "{operator}"
            public_url = "https://bridge.example"
            oauth = {{ issuer = "{self.issuer.url}", jwks_url = "{self.issuer.jwks_url}" }}
            [principals.bob]
            token = "bob"
            [principals.ada]
            token_file = "token"
            subjects = {subjects}
            {ada}
            {more}"""
        (version := self.folder / f"..{next(self._versions)}").mkdir()
        for name, content in {"config.toml": config, "token": token, **files}.items():
            (version / name).write_text(content)
            if not (self.folder / name).is_symlink():
                (self.folder / name).symlink_to(f"..data/{name}")
        (self.folder / "..new").symlink_to(version.name)
        (self.folder / "..new").replace(self.folder / "..data")

    async def change(self, event="reloaded", hang_up=True, **given):
        """Returns the log's line. SIGHUP spares the wait for the files to settle."""
        times = sum(line.get("event") == event for line in self.bridge.log) + 1
        self.swap(**given)
        if hang_up:
            self.bridge.process.send_signal(signal.SIGHUP)
        return await wire.logged(self.bridge, event, times)


@pytest.fixture(scope="module")
async def running(shared_site, issuer, tmp_path_factory):
    volume = Volume(tmp_path_factory.mktemp("volume"), shared_site.page(COUNTER), issuer)
    volume.swap()
    words = "serve", "--config", volume.folder / "config.toml"
    async with over_http(tmp_path_factory.mktemp("home"), *words, NO_PROXY="127.0.0.1") as volume.bridge:
        volume.console = (await volume.bridge.logged("console"))["url"].rstrip("/")
        yield volume
        assert not [line for line in volume.bridge.log if "exception" in line or "text" in line]


@pytest.fixture
async def volume(running, site):
    """Whatever a test changes, Bob's tab keeps its state."""
    await running.change()
    async with running.bridge.connect(token="bob") as bob:
        before = await counted(bob)
        yield running
        assert await counted(bob) == before + 1


async def counted(host, name="add"):
    return int(value(await host.call(name)).removeprefix("count "))


async def unanswered(_):
    await anyio.sleep_forever()


async def test_a_swapped_token_file_ends_the_old_tokens_streams_and_keeps_its_tab(volume, site):
    url = volume.bridge.url
    async with volume.bridge.connect(token="ada") as ada:
        before = await counted(ada)
    session = await wire.open_session(url, "ada")
    hold = wire.message("tools/call", {"name": "hold"})
    async with (
        wire.stream(url, "GET", "/mcp", "ada", session) as standing,
        wire.stream(url, "GET", "/sse", "ada") as sse,
        wire.stream(url, "POST", "/mcp", "ada", session, json=hold) as call,
    ):
        await site.hit("holding")
        await volume.change(token="\ufeffnew\r\n", hang_up=False)
        site.open_gate("held")
        assert "the secret" not in str([await each.aread() for each in (standing, sse, call)])
    assert await wire.statuses(url, "ada") == {401}
    assert "the secret" in (await wire.request(url, "POST", "/mcp", "new", session, json=hold | {"id": 2})).text
    async with volume.bridge.connect(token="new") as ada:
        assert await counted(ada) == before + 1


async def test_a_revoked_tokens_approval_can_no_longer_be_given(volume, site):
    url = volume.bridge.url
    session = await wire.open_session(url, "ada")
    async with (
        wire.stream(volume.console, "GET", "/api/events", "ops") as events,
        wire.stream(url, "POST", "/mcp", "ada", session, json=wire.message("tools/call", {"name": "buy"})),
    ):
        async for line in events.aiter_lines():
            if r"Run \"buy" in line:
                break
        await volume.change(token="new")
    await wire.logged(volume.bridge, "call", tool="buy", outcome="cancelled")
    assert not site.hits["bought"]


async def test_a_replaced_operators_call_can_no_longer_be_approved(volume):
    path, buy = "/api/call?principal=ada", {"name": "buy", "arguments": {}}
    call = (await wire.request(volume.console, "POST", path, "ops", json=buy)).json()["id"]
    await wire.logged(volume.bridge, "approval waiting", call=call)
    await volume.change(operator="next")
    await wire.logged(volume.bridge, "call", call=call, outcome="cancelled")


async def test_a_receiver_that_a_reload_adds_is_notified(volume, site):
    await volume.change(top=f'notify = ["json://127.0.0.1:{site.port}/hit/notified"]')
    session = await wire.open_session(volume.bridge.url, "ada")
    async with wire.stream(
        volume.bridge.url, "POST", "/mcp", "ada", session, json=wire.message("tools/call", {"name": "buy"})
    ):
        await site.hit("notified")
    await wire.request(volume.bridge.url, "DELETE", "/mcp", "ada", session)


async def test_a_removed_subject_and_a_replaced_operator_lose_their_streams(volume, issuer):
    url, work, home = volume.bridge.url, issuer.token("ada@work"), issuer.token("ada@home")
    async with (
        wire.stream(url, "GET", "/sse", home) as sse,
        wire.stream(volume.console, "GET", "/api/events", "ops") as events,
        volume.bridge.connect("sse", token=work) as staying,
    ):
        assert (sse.status_code, events.status_code) == (200, 200)
        await volume.change(subjects='["ada@work"]', operator="next")
        await sse.aread(), await events.aread()
        assert await counted(staying)
    assert await wire.status(url, "GET", "/sse", home) == 403
    assert [await wire.status(volume.console, "GET", "/api/events", each) for each in ("ops", "next")] == [401, 200]


async def test_a_principal_comes_and_goes(volume):
    url, contexts = volume.bridge.url, (await wire.metrics(volume.bridge.url, "ops"))["tabbridge_contexts"]
    await volume.change(more='[principals.cy]\ntoken = "cy"')
    async with volume.bridge.connect(token="cy", era="modern") as cy:
        assert await counted(cy) == 1
    async with wire.stream(url, "GET", "/sse", "cy") as sse:
        await volume.change()
        await sse.aread()
    assert await wire.statuses(url, "cy") == {401}
    await volume.change(more='[principals.cy]\ntoken = "cy"')
    async with volume.bridge.connect(token="cy") as cy:
        assert await counted(cy) == 1
    assert (await wire.metrics(url, "ops"))["tabbridge_contexts"] == contexts + 1


async def test_a_new_rule_is_announced_and_withdraws_a_question_that_it_forbids(volume, site):
    async with volume.bridge.connect(token="ada", person=True) as ada, anyio.create_task_group() as tasks:
        before, ada.answer, results = await counted(ada), unanswered, []

        async def buy():
            results.append(await ada.call("buy"))
            ada.signal.fire()

        tasks.start_soon(buy)
        await ada.signal.until(lambda: ada.asked)
        await volume.change(ada='deny_tools = ["buy"]\ncontrols = true')
        await ada.until_tools("add", "hold")
        await ada.signal.until(lambda: results)
        assert results[0].is_error and not site.hits["bought"]
        assert "webmcp_act" in await ada.listed() and await counted(ada) == before + 1
        heard = ada.changes
        await volume.change(ada='deny_tools = ["buy"]')
        assert await ada.signal.until(lambda: ada.changes > heard, 30) and "webmcp_act" not in await ada.listed()


QUEUE = (
    """<form toolname=send tooldescription=Send toolautosubmit><input name=what><button>Send</button></form>"""
    + js(
        """document.forms[0].onsubmit = event => {
  event.preventDefault();
  event.respondWith((hit(document.forms[0].what.value), gate('sent')).then(() => 'sent'));
};
tool('wipe', () => (hit('wiping'), gate('sure')).then(() => confirm('Sure?') && hit('wiped').then(() => 'wiped')))"""
    )
)


@asynccontextmanager
async def calling(host, *call):
    """Yields a list that has the result once the block has ended."""
    results = []

    async def run():
        results.append(await host.call(*call))

    with anyio.fail_after(PATIENCE):
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(run)
            yield results


async def shown(events, word):
    async for line in events:
        if word in line:
            return


@pytest.mark.parametrize("rule", ['deny_tools = ["send"]', 'approve_tools = ["send"]'])
async def test_a_stricter_rule_stops_a_call_that_waits_its_turn(volume, site, rule):
    what = f"second-{rule[:4]}"
    async with volume.bridge.connect(token="ada") as ada:
        await ada.go(site.page(QUEUE))
        async with calling(ada, "send", {"what": "first"}) as first:
            await site.hit("first")
            async with (
                wire.stream(volume.console, "GET", "/api/events?principal=ada", "ops") as events,
                calling(ada, "send", {"what": what}) as second,
            ):
                await shown(events.aiter_lines(), what)
                await volume.change(ada=rule)
                site.open_gate("sent")
        await ada.go(volume.url)
    assert value(first[0]) == "sent" and not site.hits[what]
    assert second[0].is_error and "settings" in text(second[0])


async def test_a_waiver_that_is_taken_away_answers_no_later_question(volume, site):
    await volume.change(ada='waive_tools = ["wipe"]')
    async with volume.bridge.connect(token="ada") as ada:
        await ada.go(site.page(QUEUE))
        async with calling(ada, "wipe"):
            await site.hit("wiping")
            await volume.change()
            site.open_gate("sure")
        assert not (await ada.go(volume.url)).is_error and not site.hits["wiped"]


async def test_a_revoked_tokens_running_call_asks_nobody(volume, site):
    url, wipe = volume.bridge.url, wire.message("tools/call", {"name": "wipe"})
    async with volume.bridge.connect(token="ada") as ada:
        await ada.go(site.page(QUEUE))
    times = sum(line.get("tool") == "wipe" and line.get("outcome") == "cancelled" for line in volume.bridge.log)
    async with wire.stream(url, "POST", "/mcp", "ada", await wire.open_session(url, "ada"), json=wipe):
        await site.hit("wiping")
        await volume.change(token="new")
        site.open_gate("sure")
    await wire.logged(volume.bridge, "call", times + 1, tool="wipe", outcome="cancelled")
    async with volume.bridge.connect(token="new") as ada:
        assert not (await ada.go(volume.url)).is_error and not site.hits["wiped"]


async def test_a_question_is_withdrawn_though_its_tool_has_been_renamed_meanwhile(volume, site):
    urls = f'urls = ["{volume.url}", "{site.page("").replace(site.url, site.other)}"]'
    async with volume.bridge.connect(token="ada", person=True) as ada:
        ada.answer = unanswered
        async with calling(ada, "buy") as results:
            await ada.signal.until(lambda: ada.asked)
            await volume.change(ada=urls)
            await volume.change(ada=f'{urls}\ndeny_tools = ["localhost_buy"]')
        assert "settings" in text(results[0])


async def test_a_question_about_an_act_is_withdrawn_when_its_origin_becomes_read_only(volume, site):
    await volume.change(ada="controls = true")
    async with volume.bridge.connect(token="ada", person=True) as ada:
        ada.answer = unanswered
        await ada.go(site.page("<button onclick=hit('pressed')>Press</button>"))
        ref = re.search(r"\be\d+\b", text(await ada.call("webmcp_snapshot")))[0]
        async with calling(ada, "webmcp_act", {"ref": ref, "action": "click"}) as results:
            await ada.signal.until(lambda: ada.asked)
            await volume.change(ada=f'controls = true\norigins."{site.url}".read_only = true')
        assert "settings" in text(results[0])
        await ada.go(volume.url)


async def test_a_site_comes_and_goes_beside_one_that_keeps_its_state(volume, site):
    second = site.page(js("tool('find', () => 'found')")).replace(site.url, site.other)
    async with volume.bridge.connect(token="ada") as ada:
        before = await counted(ada)
        await volume.change(ada=f'urls = ["{volume.url}", "{second}"]')
        await ada.until_tools("localhost_add", "localhost_buy", "localhost_hold", "127_0_0_1_find")
        assert await counted(ada, "localhost_add") == before + 1
        await volume.change()
        await ada.until_tools("add", "buy", "hold")
        assert await counted(ada) == before + 2
        assert "not on an allowed origin" in text(await ada.go(second))


async def test_an_origin_is_allowed_and_forbidden_under_a_tab_that_is_there(volume, site):
    there = site.page(js("tool('find', () => 'found')")).replace(site.url, site.other)
    async with volume.bridge.connect(token="ada") as ada:
        await ada.go(site.redirect(there))
        assert await ada.tools() == {}
        await volume.change(ada=f'allow_origins = ["{site.other}"]')
        await ada.until_tools("find")
        await volume.change()
        await ada.until_tools()
        assert (await ada.call("find")).is_error
        await ada.go(volume.url)


async def test_the_origin_that_a_removed_site_was_redirected_to_goes_with_it(volume, site):
    there = site.page(js("tool('find', () => 'found')")).replace(site.url, site.other)
    async with volume.bridge.connect(token="ada") as ada:
        await volume.change(ada=f'urls = ["{site.redirect(there)}"]')
        await ada.until_tools("find")
        assert not (await ada.go(there)).is_error
        await volume.change()
        await ada.until_tools("add", "buy", "hold")
        assert "not on an allowed origin" in text(await ada.go(there))


async def test_a_caller_is_told_once_that_a_reload_has_cost_its_page_its_state(volume):
    async with volume.bridge.connect(token="ada") as ada:
        await counted(ada)
        await volume.change(ada="forms = true")
        again = await ada.call("add")
        assert value(again) == "count 1" and "opened a tab again" in text(again)
        await volume.change(ada='forms = true\ndeny_tools = ["other"]')
        assert text(await ada.call("add")) == "count 2"


async def test_an_adapter_comes_changes_and_goes(volume):
    def adapter(name):
        return f"document.modelContext.registerTool({{name: '{name}', description: 'A', execute: () => 1}})"

    async with volume.bridge.connect(token="ada") as ada:
        before = await counted(ada)
        for name in ("first", "second"):
            await volume.change(ada='adapters = ["extra"]', extra=adapter(name))
            await ada.until_tools("add", "buy", "hold", name)
        emptied = await volume.change("not reloaded; the earlier settings stay", ada='adapters = ["extra"]', extra="")
        assert "has no code" in emptied["reason"]
        assert await counted(ada) == before + 1
        await volume.change()
        await ada.until_tools("add", "buy", "hold")


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        ({"top": "deny_tools = ["}, "not valid TOML"),
        ({"top": "deny_tool = []"}, "did you mean deny_tools"),
        ({"token": "bob"}, "the same token"),
        ({"top": 'notify = ["nowhere"]'}, "notify: URL 1"),
        ({"token": ""}, "is empty"),
        ({"token": "ad"}, "only the start of its token"),
        ({"config.toml": "# Soon.\n"}, "has no settings"),
        ({"top": 'deny_tools = ["add"]', "ada": 'adapters = ["missing.js"]'}, "cannot read the adapter"),
    ],
)
async def test_broken_settings_keep_the_old_ones_and_say_why(volume, broken, reason):
    assert reason in (await volume.change("not reloaded; the earlier settings stay", **broken))["reason"]
    assert (await wire.metrics(volume.bridge.url, "ops"))["tabbridge_reload_failed"] == 1
    async with volume.bridge.connect(token="ada") as ada:
        assert await counted(ada)


async def test_a_config_that_comes_through_a_pipe_is_not_read_again(volume):
    event = "not reloaded; the earlier settings stay"
    times = sum(line.get("event") == event for line in volume.bridge.log) + 1
    os.mkfifo(pipe := volume.folder / "..pipe")
    pipe.replace(volume.folder / "..data/config.toml")
    volume.bridge.process.send_signal(signal.SIGHUP)
    assert "is a pipe" in (await wire.logged(volume.bridge, event, times))["reason"]


async def test_a_token_is_revoked_though_the_config_is_broken(volume):
    await volume.change("token revoked", top="[", token="new")
    assert [await wire.status(volume.bridge.url, "GET", "/sse", each) for each in ("ada", "new")] == [401, 200]


async def test_a_token_is_revoked_though_another_token_file_and_an_adapter_are_missing(volume):
    more = '[principals.cy]\ntoken_file = "cy"\nadapters = ["extra"]'
    await volume.change(more=more, cy="cy", extra="")
    await volume.change("not reloaded; the earlier settings stay", more=more, token="new")
    statuses = [await wire.status(volume.bridge.url, "GET", "/sse", each) for each in ("ada", "new", "cy")]
    assert statuses == [401, 200, 200]


async def test_a_setting_that_needs_a_restart_is_named_and_the_rest_is_taken(volume):
    line = await volume.change("these settings need a restart", top="max_body_bytes = 10", token="new")
    assert line["settings"] == ["max_body_bytes"]
    async with volume.bridge.connect(token="new") as ada:
        assert await counted(ada)


async def test_a_desktop_bridge_takes_a_config_that_is_saved_in_place(home, site, tmp_path):
    (config := tmp_path / "config.toml").write_text(urls := f'urls = ["{site.page(COUNTER)}"]\n')
    async with over_stdio(home, "serve", "--config", config) as host:
        assert await counted(host) == 1
        config.write_text(urls + 'deny_tools = ["buy"]')
        await host.until_tools("add", "hold")
        assert await counted(host) == 2


async def test_a_config_that_has_lost_its_end_keeps_its_rules_until_the_operator_confirms(home, site, tmp_path):
    urls = f'urls = ["{site.page(COUNTER)}"]\n'
    (config := tmp_path / "config.toml").write_text(urls + 'deny_tools = ["buy"]')
    async with over_http(home, "serve", "--config", config) as bridge, bridge.connect() as host:
        await host.until_tools("add", "hold")
        config.write_text(urls)
        assert "lost its end" in (await wire.logged(bridge, "not reloaded; the earlier settings stay", 1))["reason"]
        assert set(await host.tools()) == {"add", "hold"}
        bridge.process.send_signal(signal.SIGHUP)
        await host.until_tools("add", "buy", "hold")
