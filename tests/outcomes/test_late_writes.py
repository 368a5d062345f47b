"""A write that a form sets off after its call has ended is told in a later result."""

import pytest

from tests.support.host import over_stdio, text
from tests.support.site import js

pytestmark = pytest.mark.anyio

# The timer is too long for the call to wait for.
PAGE = "<form toolname=save tooldescription=S toolautosubmit method=post></form>" + js("""
    const post = name => fetch('/hit/' + name, {method: 'POST'});
    let sent; const late = new Promise(done => sent = done);
    document.forms[0].onsubmit = event => {
      event.preventDefault(); post('saved'); setTimeout(() => post('late').then(sent), 8000)};
    tool('slow', async () => {hit('began'); await late; return 'done'}); tool('ping', () => 'pong')""")
TOLD = "Since the last result, the page has sent:\nPOST /hit/late -> 200"


@pytest.mark.parametrize("meanwhile", ["nothing", "slow"])
async def test_it_is_told_once_whatever_runs_meanwhile(home, site, meanwhile):
    async with over_stdio(home, "serve", site.page(PAGE), "--forms") as host:
        await host.until_tools("save", "slow", "ping")
        results = [text(await host.call("save"))]
        assert "/hit/late" not in results[0]
        if meanwhile == "slow":
            results.append(text(await host.call("slow")))
        await site.hit("late")
        while TOLD not in "".join(results):  # The site's record is ahead of its reply.
            results.append(text(await host.call("ping")))
            assert len(results) < 50, results[:3]
        results.append(text(await host.call("ping")))
        assert "".join(results).count("/hit/late") == 1
