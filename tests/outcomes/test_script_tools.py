"""Every call ends, once, with the truth."""

import re
from pathlib import Path

import anyio
import pytest

from tests.support.host import over_stdio, text, value
from tests.support.site import js

pytestmark = [pytest.mark.anyio, pytest.mark.core]

THANKS = '<script type="application/ld+json">{"orderNumber": 7}</script><h1>Thank you</h1>' + js(
    "tool('track', () => 1)"
)


def attachment(request):
    request.reply("a,b", headers={"Content-Type": "text/csv", "Content-Disposition": 'attachment; filename="../r.csv"'})


def is_unknown(result):
    return result.is_error and "may have" in value(result)


async def test_a_tool_that_answers_and_navigates_gives_its_answer_and_then_the_new_page(host, site):
    site.page(THANKS, "/thanks")
    await host.go(site.page(js("tool('order', () => {location = '/thanks'; return 'placed'})")))
    result = await host.call("order")
    assert (value(result), result.is_error) == ("placed", False)
    assert all(part in text(result) for part in ("/thanks", '"orderNumber": 7', "Thank you", "track", "gone: order"))


async def test_a_tool_that_navigates_as_its_answer_gives_the_page_at_the_end_of_the_redirects(host, site):
    site.page(js("location.replace('/thanks')"), "/bounce")
    site.page(THANKS, "/thanks")
    site.redirect("/bounce", "/submit")
    await host.go(site.page(js("tool('order', () => {sleep(30).then(() => location = '/submit'); return never()})")))
    result = await host.call("order")
    assert not result.is_error and "/thanks" in value(result) and "Thank you" in value(result)


@pytest.mark.parametrize("leave", ["location.reload()", "location = location.href", "location = '{other}/'"])
async def test_a_page_that_reloads_or_bounces_away_in_mid_call_is_no_success(host, site, leave):
    await host.go(site.page(js(f"tool('pay', () => hit('ran').then(() => {{{leave}}}).then(never))")))
    assert is_unknown(await host.call("pay"))
    assert site.hits["ran"] == 1


async def test_another_calls_navigation_is_not_taken_for_this_ones_answer(host, site):
    site.page(THANKS, "/thanks")
    await host.go(
        site.page(js("tool('pay', () => hit('ran').then(never)); tool('leave', () => {location = '/thanks'})"))
    )

    async def leave():
        await site.hit("ran")
        assert not (await host.call("leave")).is_error

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(leave)
        assert is_unknown(await host.call("pay"))


@pytest.mark.parametrize("origin", ["", "{other}"])
async def test_a_frame_that_is_removed_in_mid_call_ends_it(host, site, origin):
    site.page(js("tool('pay', () => {parent.postMessage(0, '*'); return never()})"), "/framed")
    page = f"<iframe allow=tools src={origin}/framed></iframe>" + js(
        "onmessage = () => frames[0] && document.body.replaceChildren()"
    )
    await host.go(site.page(page))
    result = await host.call("pay")
    assert is_unknown(result) and "frame" in value(result)


async def test_a_navigation_that_brings_no_page_or_is_called_off_leaves_the_answer_alone(host, site):
    site.page(lambda request: request.reply(status=204), "/empty")
    page = js("""tool('ping', () => {location = '/empty'; return 'pinged'});
        tool('stay', () => {navigation.onnavigate = event => event.preventDefault(); location = '/x'; return 'stayed'})""")
    await host.go(site.page(page))
    assert [text(await host.call(name)) for name in ("ping", "stay")] == ["pinged", "stayed"]


async def test_a_form_whose_target_fails_is_no_success(host, site):
    site.page(lambda request: request.reply("Try later", 503), "/broken")
    await host.go(site.page("<form toolname=send tooldescription=S toolautosubmit method=post action=/broken></form>"))
    result = await host.call("send")
    assert is_unknown(result) and "HTTP 503" in text(result) and site.hits["/broken"] == 1


async def test_a_form_that_comes_back_from_its_own_url_with_new_text_is_unknown(host, site):
    form = "<form toolname=send tooldescription=S toolautosubmit method=post></form>"
    await host.go(site.page(lambda request: request.reply(f"{form}Came by {request.command}")))
    result = await host.call("send")
    assert is_unknown(result) and value(result).startswith('The page said: "Came by POST"')


async def test_a_tab_that_a_tool_opens_is_reported_and_bridged_only_on_an_allowed_origin(host, site):
    site.page("Receipt 7" + js("tool('shut', () => {close(); return never()})"), "/receipt")
    await host.go(
        site.page(
            js(
                "let opened; tool('show', a => {opened = open(a.url); return 'opened'}); tool('hide', () => opened.close())"
            )
        )
    )
    result = await host.call("show", {"url": "/receipt"})
    assert value(result) == "opened" and "Receipt 7" in text(result) and "shut" in await host.tools()
    closed = await host.call("shut")
    assert is_unknown(closed) and "closed" in value(closed)
    foreign = await host.call("show", {"url": f"{site.other}/receipt"})
    assert "not an allowed origin" in text(foreign) and "Receipt 7" not in text(foreign)
    assert set(await host.tools()) == {"show", "hide"}
    await host.call("hide")


@pytest.mark.parametrize(
    "page",
    [
        js("tool('get', () => {location = '/report'; return 'ok'})"),
        js("tool('get', () => {open('/report'); return 'ok'})"),
        js("""tool('get', () => Object.assign(document.createElement('a'),
            {href: URL.createObjectURL(new Blob(['a,b'])), download: 'r.csv'}).click())"""),
        "<form toolname=get tooldescription=G toolautosubmit action=/report></form>",
    ],
    ids=["location", "tab", "blob", "form"],
)
async def test_a_download_is_saved_and_its_path_returned(host, site, page):
    site.page(attachment, "/report")
    await host.go(site.page(page))
    result = await host.call("get")
    saved = Path(re.search(r"Downloaded .* to (.*)", text(result))[1])
    assert not result.is_error and saved.parent.name == "downloads"
    assert await anyio.Path(saved).read_text() == "a,b"


async def test_an_alert_and_beforeunload_never_block_and_are_reported(host, site):
    page = js(
        "alert('Welcome'); tool('save', () => {alert('Saved!'); return 'ok'}); onbeforeunload = e => e.preventDefault()"
    )
    assert "Welcome" in text(await host.go(site.page(page)))
    result = await host.call("save")
    assert value(result) == "ok" and "Saved!" in text(result) and not host.asked
    assert not (await host.go(site.page(js("tool('next', () => 1)")))).is_error


async def test_a_deadline_a_freeze_a_crash_and_the_browsers_death_each_end_the_call_and_heal(home, site):
    page = js("""tool('ping', () => 'pong');
        tool('stuck', (_, {signal}) => {signal.onabort = () => hit('aborted'); hit('stuck'); return never()});
        tool('spin', () => {for (;;);})""")
    async with over_stdio(home, "serve", site.page(page), "--call-timeout", 3) as host:
        assert is_unknown(await host.call("stuck"))
        await site.hit("aborted")
        frozen = await host.call("spin")
        assert is_unknown(frozen) and "froze" in value(frozen)
        assert value(await host.call("ping")) == "pong"

        async def kill(marker, times):
            await site.hit("stuck", times)
            for process in host.descendants(marker):
                process.kill()

        for times, (marker, word) in enumerate(
            [("--type=renderer", "crashed"), ("--user-data-dir", "browser"), ("run-driver", "browser")], 2
        ):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(kill, marker, times)
                result = await host.call("stuck")
            assert is_unknown(result) and word in value(result), marker
            await host.until_tools("ping", "stuck", "spin")
            assert value(await host.call("ping")) == "pong"
        assert site.hits["stuck"] == 4


async def test_a_crash_between_calls_is_told_once_since_the_page_has_lost_its_state(home, site):
    page = js("let items = 0; tool('add', () => `${++items} in the cart`); hit('loaded')")
    async with over_stdio(home, "serve", site.page(page)) as host:
        results = [await host.call("add")]
        for process in host.descendants("--type=renderer"):
            process.kill()
        await site.hit("loaded", 2)
        results += [await host.call("add"), await host.call("add")]
    assert [value(each) for each in results] == ["1 in the cart", "1 in the cart", "2 in the cart"]
    assert ["had not saved is gone" in text(each) for each in results] == [False, True, False]


async def test_a_crashed_tab_is_never_reopened_on_the_page_that_an_action_led_to(home, site):
    site.page(js("tool('paid', () => 1)"), "/pay")
    async with over_stdio(
        home, "serve", site.page("<form toolname=pay tooldescription=P toolautosubmit action=/pay></form>")
    ) as host:
        await host.call("pay")
        for process in host.descendants("--type=renderer"):
            process.kill()
        await host.until_tools("pay")
        assert site.hits["/pay"] == 1


async def test_a_navigation_is_an_answer_if_the_call_set_it_off_however_late_and_not_otherwise(host, site):
    site.page(THANKS, "/thanks")
    await host.go(site.page(js("tool('pay', () => {setTimeout(() => location = '/thanks', 1500); return never()})")))
    own = await host.call("pay")
    assert not own.is_error and "Thank you" in value(own)
    await host.go(
        site.page(js("gate('idle').then(() => location = '/thanks'); tool('pay', () => hit('ran').then(never))"))
    )

    async def log_the_person_out():
        await site.hit("ran")
        site.open_gate("idle")

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(log_the_person_out)
        other = await host.call("pay")
    assert is_unknown(other) and "Thank you" in text(other)


@pytest.mark.parametrize("loop", ["while (!prompt('Name?'));", "for (;;) alert(1)"])
async def test_a_page_that_asks_without_end_is_treated_as_frozen(host, site, loop):
    await host.go(site.page(js(f"tool('nag', () => {{{loop}}}); tool('ping', () => 'pong')")))
    assert is_unknown(await host.call("nag")) and len(host.asked) <= 5
    assert value(await host.call("ping")) == "pong"


async def test_documents_that_scripts_write_and_other_odd_habits_break_nothing(host, site):
    page = js("""tool('rewrite', () => {document.open(); document.write('new'); document.close(); return 'ok'});
        tool('receipt', async () => {const tab = open(''); tab.document.write('7'); tab.document.close(); await sleep(300); tab.close(); return 'ok'});
        tool('advert', async () => {const frame = document.body.appendChild(document.createElement('iframe'));
          for (const wait of [0, 200, 200]) {await sleep(wait); const d = frame.contentDocument; d.open(); d.write('ad'); d.close()}
          await sleep(200); return 'ok'});
        const loop = {}; loop.loop = loop; tool('throws', () => {throw loop}); tool('returns', () => loop);
        document.modelContext.registerTool(new class {#name = 'classy'; description = 'C';
          get name() {return this.#name} execute() {return this.#name}})""")
    await host.go(site.page(page))
    got = [value(await host.call(name)) for name in ("receipt", "advert", "rewrite", "classy")]
    assert got == ["ok", "ok", "ok", "classy"]
    assert (await host.call("throws")).is_error and "The tool ran" in value(await host.call("returns"))


async def test_a_third_partys_dialogs_are_neither_quoted_nor_put_to_the_person(host, site):
    site.page(js("onmessage = () => {alert('Secret'); confirm('Secret?'); parent.postMessage(0, '*')}"), "/advert")
    poke = js("tool('poke', () => new Promise(done => {onmessage = () => done('ok'); frames[0].postMessage(0, '*')}))")
    await host.go(site.page("<iframe src={other}/advert></iframe>" + poke))
    assert (text(await host.call("poke")), host.asked) == ("ok", [])


async def test_an_alert_that_races_a_navigation_does_not_leave_the_tab_stuck(host, site):
    site.page(js("tool('ping', () => 'pong')"), "/next")
    page = js("""tool('ping', () => 'pong'); tool('leave', () => {
        location = '/next'; for (const end = Date.now() + 500; Date.now() < end;); alert('Bye')})""")
    await host.go(site.page(page))
    assert "in time" not in text(await host.call("leave"))
    assert value(await host.call("ping")) == "pong"
