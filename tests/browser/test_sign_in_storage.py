"""Saving and restoring a context's storage, in one browser and with no bridge around it."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress

import anyio
import pytest
from playwright.async_api import Error

from bridge.browser import timing
from bridge.browser.contexts.isolated import Isolated
from bridge.browser.launch.browsers import open_browsers
from bridge.browser.sign_in import transfer
from bridge.browser.sign_in.storage import NOT_READ, Storage
from bridge.config.settings import Settings
from bridge.sign_in.profiles import Profile
from bridge.sign_in.saved_files import PendingSignIn
from bridge.sign_in.state import SignIn
from tests.runtime.hoard import LIMIT
from tests.support.desktop import eventually
from tests.support.site import js

pytestmark = pytest.mark.anyio

PAGE = js("""
const done = request => new Promise(ok => request.onsuccess = request.oncomplete = () => ok(request.result));
async function rows(name, act) {
  const opening = indexedDB.open(name, 3);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore('rows');
    opening.result.createObjectStore('keyed', {keyPath: ['a', 'b']}).createIndex('by', 'tags', {multiEntry: true});
  };
  const database = await done(opening), transaction = database.transaction(['rows', 'keyed'], 'readwrite');
  const request = act(transaction.objectStore('rows'), transaction.objectStore('keyed'));
  await done(transaction);
  database.close();
  return request?.result;
}
const signIn = name => { document.cookie = 'who=' + name; localStorage.who = name; return rows('auth', s => s.put(name, 0)) };
const who = async () => [document.cookie.slice(4), localStorage.who, await rows('auth', s => s.get(0))].join();
const fill = (name, count, size = 1) => rows(name, s => { while (count--) s.put('x'.repeat(size), count) });
""")
EVERY_KIND = r"""rows('kinds', (store, keyed) => {
  const shared = {n: 1}, cycle = [shared, new Date(0), shared]; cycle.push(cycle);
  [null, undefined, NaN, -0, -Infinity, 1e21, 2n ** 70n, '', 'half \ud83d', {value: {a: [1, null]}}, new Date(5), /a+/gi,
   new Uint16Array([1, 2, 3]).subarray(1), new Uint8Array([255]).buffer, cycle, [undefined, {deep: new Set([[1]])}],
   new Map([[shared, [new Date(1)]], ['k', shared]]), Object.assign(new Error('no'), {stack: 'Error: no'}),
  ].forEach((value, n) => store.put(value, n));
  store.put(true, [new Date(7), 'key']);
  keyed.put({a: 1, b: 'two', tags: ['x', 'y']});
})"""


@pytest.fixture(scope="module")
async def browsers():
    async with open_browsers(Settings(headless=True, max_storage_bytes=LIMIT)) as browsers, browsers.browser():
        yield browsers


@pytest.fixture
def profile(browsers, home, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    return Profile.under(browsers.settings, "work", "ada")


@pytest.fixture
def opened(browsers, profile, site):
    url = site.page(PAGE)

    @asynccontextmanager
    async def opened(profile=profile):
        async with Isolated(browsers, profile, browsers.settings).open() as context:
            await (page := await context.new_page()).goto(url)
            yield context, page

    return opened


def saved(profile):
    cookies, parts = profile.sign_in_files.saved()
    return [each["value"] for each in cookies], {each.database: each.text for each in parts}


def left_out(caplog):
    return [record.msg for record in caplog.records if record.msg["event"] == "storage left out"]


async def test_values_of_every_kind_pass_between_playwrights_storage_state_and_ours(opened, profile, browsers, site):
    async with opened() as (context, page):
        await page.evaluate(EVERY_KIND)
        theirs = (await context.playwright.storage_state(indexed_db=True))["origins"]
    ours = profile.sign_in_files.sign_in().origins
    async with browsers.browser() as browser, await browser.new_context(storage_state={"origins": ours}) as context:
        assert (await context.storage_state(indexed_db=True))["origins"] == theirs
    async with opened() as (context, page):
        assert (await context.playwright.storage_state(indexed_db=True))["origins"] == theirs
        assert await page.evaluate("rows('kinds', s => s.get(14)).then(c => c[3] === c && c[0] === c[2])")
        # Playwright's own reader dies of this one, and takes its driver along.
        await page.evaluate("rows('kinds', s => { const plain = {}; plain.self = plain; s.put(plain, 'plain') })")
    async with opened() as (context, page):
        assert await page.evaluate("rows('kinds', s => s.get('plain')).then(plain => plain.self === plain)")
        assert await page.evaluate("rows('kinds', s => s.get(3)).then(zero => Object.is(zero, -0))")

    earlier = {"id": 1, "o": [{"k": "at", "v": {"a": [{"bi": "7"}, {"ref": 1}], "id": 2}}]}
    ours[0]["indexedDB"][0]["stores"][1]["records"] = [{"key": 0, "valueEncoded": earlier}]
    profile.deliver(PendingSignIn(SignIn([], ours)))
    async with opened() as (context, page):
        assert await page.evaluate("rows('kinds', s => s.get(0)).then(o => o.at[0] === 7n && o.at[1] === o)")


async def test_large_databases_are_left_out_with_one_warning_and_nothing_is_written_twice(
    opened, profile, caplog, site
):
    def written():
        return [(profile.folder / name).stat().st_mtime_ns for name in ("sign-in.json", "storage.json")]

    async with opened() as (context, page):
        await page.evaluate("signIn('ada').then(() => fill('growing', 5)).then(() => fill('wide', 1, 1e6))")
        context.schedule_save()
        await eventually(lambda: set(saved(profile)[1]) == {None, "auth", "growing"})
        await page.evaluate("fill('growing', 500)")
        context.schedule_save()
        await eventually(lambda: set(saved(profile)[1]) == {None, "auth"})
        before = written()
    async with opened() as (context, page):
        assert await page.evaluate("who()") == "ada,ada,ada"
    assert written() == before
    assert [(each["principal"], each["origin"]) for each in left_out(caplog)] == [("ada", site.url)]


async def test_a_database_that_is_read_less_often_for_its_size_is_still_saved_at_the_end(opened):
    async with opened(profile := Profile("roomy")) as (context, page):
        await page.evaluate("signIn('ada').then(() => fill('photos', 1, 4e6))")
        context.schedule_save()
        await eventually(lambda: "photos" in saved(profile)[1])
        await page.evaluate("signIn('bob').then(() => fill('photos', 1))")
    assert ("bob" in saved(profile)[1]["auth"], len(saved(profile)[1]["photos"]) < 1_000) == (True, True)


async def test_a_database_that_the_page_keeps_busy_stays_as_it_was_saved_and_costs_nothing_else(
    opened, profile, caplog
):
    async with opened() as (context, page):
        await page.evaluate("signIn('ada').then(() => fill('busy', 1))")
        context.schedule_save()
        busy = await eventually(lambda: saved(profile)[1].get("busy"))
        await page.evaluate(
            "rows('busy', s => { const spin = () => s.put(1, 1).onsuccess = spin; spin() }); signIn('bob')"
        )
        context.schedule_save()
        await eventually(lambda: "bob" in saved(profile)[1]["auth"])
        assert (saved(profile)[0], saved(profile)[1]["busy"]) == (["bob"], busy)
        assert [(each["parts"], each["reason"]) for each in left_out(caplog)] == [(["IndexedDB busy"], NOT_READ)]
        await page.close()


async def test_a_tab_that_is_only_slow_is_waited_for_and_no_other_is_opened(opened, profile, site):
    async with (
        opened() as (context, page),
        Storage(context.playwright, profile.sign_in_files).closing_own_tab() as storage,
    ):
        await page.evaluate("signIn('ada')")
        async with page.expect_console_message():
            busy = "ms => { setTimeout(() => { console.log('busy'); for (ms += Date.now(); Date.now() < ms;); }) }"
            await page.evaluate(busy, (timing.REPLY + 1) * 1000)
        found = await storage.read(site.url, time_limit=60)
        assert ({each.database for each in found if "ada" in each.text}, storage.own_tab) == ({None, "auth"}, None)


async def test_a_bridge_that_is_behind_with_its_messages_does_not_blame_the_tab_and_open_another(opened, profile, site):
    async with (
        opened() as (context, page),
        Storage(context.playwright, profile.sign_in_files).closing_own_tab() as storage,
    ):
        await page.evaluate("signIn('ada')")
        # The tab has half of the time limit to reply, and nothing reads its reply for longer than that.
        asyncio.get_running_loop().call_later(0.001, time.sleep, 2.1)
        found = await storage.read(site.url, time_limit=4)
        assert ({each.database for each in found if "ada" in each.text}, storage.own_tab) == ({None, "auth"}, None)


async def test_a_sign_in_is_saved_from_a_crashed_tab_and_from_an_origin_that_it_has_left(opened, profile, site):
    async with opened() as (_, page):
        own, other = page.url, page.url.replace(site.url, site.other)
        await page.goto(other)
        await page.evaluate("signIn('provider')")
        await page.goto(own)
        await page.evaluate("signIn('ada')")
        async with page.expect_event("crash"):
            with suppress(Error):
                await page.goto("chrome://crash")
    async with opened() as (_, page):
        assert await page.evaluate("who()") == "ada,ada,ada"
        await page.goto(other)
        assert await page.evaluate("who()") == "provider,provider,provider"


async def test_cookies_are_saved_while_storage_cannot_be(opened, profile, caplog):
    async with opened() as (context, page):
        (blocked := profile.folder / "storage.json").mkdir()
        await page.evaluate("signIn('ada')")
        context.schedule_save()
        await eventually(
            lambda: [each["value"] for each in profile.sign_in_files.cookies()] == ["ada"] and caplog.records
        )
        blocked.rmdir()
    assert [(record.msg["event"], record.msg["what"]) for record in caplog.records] == [
        ("sign-in not saved", "storage")
    ]
    assert set(saved(profile)[1]) == {None, "auth"}


async def test_an_import_and_an_export_leave_a_large_database_of_the_browser_alone(browsers, profile, site):
    state = {"origins": [{"origin": site.other, "localStorage": [{"name": "who", "value": "bob"}]}]}
    async with browsers.browser() as browser, await browser.new_context() as context:
        await (page := await context.new_page()).goto(site.page(PAGE))
        await page.evaluate("signIn('ada').then(() => fill('mail', 500))")
        profile.deliver(PendingSignIn(SignIn.parse(state)))
        assert await transfer.apply_pending(context, profile.sign_in_files, with_storage=False)
        await page.wait_for_load_state()
        exported = await transfer.capture(context, profile.sign_in_files, profile.origins())
        held = {each["origin"]: [database["name"] for database in each["indexedDB"]] for each in exported.origins}
        assert held == {site.url: ["auth"], site.other: []}
        assert (await page.evaluate("rows('mail', s => s.count())"), context.pages) == (500, [page])


async def test_of_two_copies_with_no_browser_to_share_one_saves_and_the_other_follows_it(opened, profile, caplog):
    async def first_copy(task_status):
        async with opened() as (context, page):
            await page.evaluate("signIn('ada')")
            context.schedule_save()
            await eventually(lambda: saved(profile)[0] and len(saved(profile)[1]) == 2)
            task_status.started()
            await leave.wait()

    leave = anyio.Event()
    async with anyio.create_task_group() as tasks:
        await tasks.start(first_copy)
        async with opened() as (context, page):
            assert await page.evaluate("who()") == "ada,ada,ada"
            await page.evaluate("signIn('unsaved')")
            context.schedule_save()
        assert (saved(profile)[0], "saves nothing" in caplog.text) == (["ada"], True)
        async with opened() as (context, page):
            leave.set()
            await eventually(lambda: not profile.in_use())
            await page.evaluate("signIn('bob')")
            context.schedule_save()
            await eventually(lambda: saved(profile)[0] == ["bob"])
