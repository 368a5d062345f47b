"""Seeded chaos, checked against the site's own record. FAULT_CALLS and FAULT_SEED ask for more, or for others."""

import os
import random
from collections import Counter
from contextlib import suppress

import anyio
import psutil
import pytest

from tests.support.host import over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

CALLS, SEED = int(os.environ.get("FAULT_CALLS", 160)), int(os.environ.get("FAULT_SEED", 1))
FAULTS = {"navigate": 4, "reload": 4, "churn": 8, "unframe": 3, "hang": 1, "freeze": 1, "crash": 1.5}
WORK = js("""const work = async ({id, ms, fault}) => {
      await hit('began-' + id); await sleep(ms);
      if (fault == 'hang') await never();
      if (fault == 'freeze') for (;;);
      if (fault == 'reload') {top.location.reload(); await never()}
      await hit('finished-' + id);
      if (fault == 'navigate') top.location = '/chaos?' + id;
      if (fault == 'churn') top.churn(id);
      if (fault == 'unframe') top.document.querySelector('iframe').src += '';
      return 'done ' + id}""")
PAGE = (
    WORK
    + "<iframe src=/chaos-frame></iframe>"
    + "<form toolname=in_form tooldescription=F toolautosubmit><input name=id><input name=ms><input name=fault></form>"
    + js("""let stop;
    function churn(id) {
      stop?.abort(); stop = new AbortController();
      for (const name of ['in_page', 'extra_' + id]) tool(name, work, {}, {signal: stop.signal});
    }
    churn('first');
    document.forms[0].onsubmit = e => {e.preventDefault(); e.respondWith(work(Object.fromEntries(new FormData(e.target))))};
    tool('truth', async () => (await document.modelContext.getTools()).map(each => each.name).join())""")
)


@pytest.mark.timeout(120 + CALLS)
async def test_no_call_hangs_runs_twice_or_claims_a_success_that_it_did_not_have(home, site):
    site.page(WORK + js("tool('in_frame', work)"), "/chaos-frame")
    dice = random.Random(SEED)
    faults = dice.choices([*FAULTS, ""], [*FAULTS.values(), 100 - sum(FAULTS.values())], k=CALLS)
    plan = [(dice.choice(["in_page", "in_frame", "in_form"]), dice.randrange(20), fault) for fault in faults]
    pending, results = iter(enumerate(plan)), {}

    async def work():
        for n, (tool, ms, fault) in pending:
            if fault == "crash":
                for process in host.descendants("--type=renderer"):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            with anyio.fail_after(60):
                results[n] = await host.call(tool, {"id": str(n), "ms": str(ms), "fault": fault})

    async with over_stdio(home, "serve", site.page(PAGE, "/chaos"), "--call-timeout", 2) as host:
        async with anyio.create_task_group() as workers:
            for _ in range(4):
                workers.start_soon(work)
        await host.go("reload")
        await host.until_tools(*value(await host.call("truth")).split(","))

    kinds = Counter()
    for n, result in results.items():
        began, finished = site.hits[f"began-{n}"], site.hits[f"finished-{n}"]
        story = (n, plan[n], text(result))
        assert began <= 1, story
        if not result.is_error:
            kinds["ok"] += 1
            assert finished == 1 and (value(result) == f"done {n}" or "no answer of its own" in value(result)), story
        elif "may have" in text(result):
            kinds["unknown"] += 1
        else:
            assert began == 0 and value(result).startswith("Not run"), story
    assert len(results) == CALLS and kinds["ok"] > CALLS / 3 and kinds["unknown"] > 0, kinds
