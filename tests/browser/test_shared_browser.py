"""Hosts start the same command twice."""

import json
from contextlib import AsyncExitStack, asynccontextmanager

import anyio
import pytest
from playwright.async_api import async_playwright

from tests.support.accounts import everywhere
from tests.support.desktop import browsers, eventually, gone, saved
from tests.support.host import over_stdio, run, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def started_together(home, *commands):
    """Yields each host, with an event that makes it leave."""
    copies = [None] * len(commands)
    ready = anyio.Semaphore(0)

    async def hold(n):
        async with over_stdio(home, *commands[n]) as host:
            host.leave, copies[n] = anyio.Event(), host
            await host.tools()
            ready.release()
            await host.leave.wait()

    async with anyio.create_task_group() as tasks:
        for n in range(len(commands)):
            tasks.start_soon(hold, n)
        for _ in commands:
            await ready.acquire()
        try:
            yield copies
        finally:
            for copy in copies:
                copy.leave.set()


async def test_copies_share_one_browser_under_their_own_policies_and_take_over_from_each_other(home, accounts):
    serve = ["serve", accounts.start]
    async with started_together(home, serve, [*serve, "--deny-tool", "renew"], serve) as copies:
        free, strict, _ = copies
        await accounts.sign_in(free, "ada")
        for copy in copies:
            await copy.go(accounts.start)
        assert "denied by policy" in text(await strict.call("renew", {"name": "eve"}))
        await free.call("renew", {"name": "bob"})
        assert value(await strict.call("whoami")) == everywhere("bob")

        for end in (lambda owner: owner.leave.set(), lambda owner: owner.process.kill()):
            [owner] = [copy for copy in copies if browsers(copy)]
            copies = [copy for copy in copies if copy is not owner]
            visits, processes = accounts.hits["app"], owner.descendants()
            end(owner)
            await gone(processes)
            await accounts.hit("app", visits + len(copies))
            for copy in copies:
                assert value(await copy.call("whoami")) == everywhere("bob")


async def test_a_copy_that_leaves_or_is_killed_leaves_no_tab_behind(home, accounts):
    run(home, "profiles", "import", accounts.start, "-", stdin=json.dumps(accounts.state("ada")))
    async with AsyncExitStack() as stack:
        owner = await stack.enter_async_context(over_stdio(home, "serve", accounts.start))
        await owner.tools()
        driver = await stack.enter_async_context(async_playwright())
        [context] = (await driver.chromium.connect(saved(home, "owner.json")["endpoint"])).contexts

        async with over_stdio(home, "serve", accounts.start) as killed:
            await killed.tools()
            await eventually(lambda: len(context.pages) == 2)
            processes = killed.descendants()
            killed.process.kill()
        await gone(processes)
        async with over_stdio(home, "serve", accounts.start) as polite:
            await polite.tools()
        await eventually(lambda: len(context.pages) == 1)
        assert value(await owner.call("whoami")).startswith("ada,")


@pytest.mark.parametrize("ending", ["leaves", "is killed"])
async def test_a_copy_that_holds_requests_does_not_leave_the_others_pages_hanging(home, site, ending):
    own = site.page(js("tool('ask', () => fetch('/hit/asked').then(reply => reply.status)); hit('loaded')"))
    form = (
        "<form toolname=note tooldescription=Note><input name=title onchange=\"fetch('/hit/saved', {method: 'POST'})\">"
    )
    async with over_stdio(home, "serve", own) as owner:
        await owner.tools()
        async with over_stdio(home, "serve", site.page(form + "<button>Save</button></form>"), person=True) as guest:
            assert "declined" in text(await guest.call("note", {"title": "Plan"}))
            processes = guest.descendants()
            if ending == "is killed":
                guest.process.kill()
        await gone(processes)
        await site.hit("loaded", 2 if ending == "is killed" else 1)
        assert value(await owner.call("ask")) == "200"
        assert site.hits["loaded"] == (2 if ending == "is killed" else 1) and not site.hits["saved"]
