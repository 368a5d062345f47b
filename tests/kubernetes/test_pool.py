"""One bridge follows a name while three real Playwright servers come and go under load."""

import socket
import sys
import tempfile
from collections import Counter
from contextlib import AsyncExitStack
from inspect import isawaitable
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import anyio
import pytest

from bridge.base.waiting import Signal
from bridge.browser import installed
from tests.kubernetes import pods
from tests.runtime import wire
from tests.runtime.app import APP, signed_in_as
from tests.runtime.test_endpoints import saved
from tests.support.host import over_http, text, value
from tests.support.site import js

pytestmark = [pytest.mark.anyio, pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127.0.0.0/8")]

PAGE = APP + js("""
tool('order', async ({id}) => {
  await fetch('/order?' + id, {method: 'POST'});
  await sleep(400);
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
});
tool('connect', ({url}) => new Promise(done => Object.assign(new WebSocket(url), {onopen: () => done('open'), onerror: () => done('refused')})));
""")
MORE_PRINCIPALS = """
[principals]
day = { token = "day", profile = "principal-desk" }
night = { token = "night", profile = "principal-desk" }
late = { token = "late" }
last = { token = "last" }
"""
ACCOUNTS = {"research": "research", "purchasing": "purchasing", "day": "desk", "night": "desk", "late": "late"}


async def eventually(holds):
    """For what gives no sign."""
    with anyio.fail_after(60):
        while not (await now if isawaitable(now := holds()) else now):  # noqa: ASYNC110
            await anyio.sleep(0.1)


class Load:
    """Orders that overlap without a pause, what each caller was told, and the site's own record."""

    def __init__(self, site):
        self.told, self.placed, self.zones, self.stopping = {}, [], {}, False
        self._numbers, self._signal = count(), Signal()
        site.page(self._place, "/order")

    async def order(self, name, host):
        order = f"{name}-{next(self._numbers)}"
        result = self.told[order] = await host.call("order", {"id": order})
        if not result.is_error:
            self.zones[name] = value(result)
        self._signal.fire()

    async def run(self, name, host):
        while not self.stopping:
            await self.order(name, host)

    async def runs_on(self, **where):
        """Waits until each of these principals has had an order go through on that pod."""
        self.zones.clear()
        wanted = {name: pod.zone for name, pod in where.items()}
        assert await self._signal.until(lambda: wanted.items() <= self.zones.items(), 60), self.zones

    def failed(self):
        return {order: text(result) for order, result in self.told.items() if result.is_error}

    def _place(self, request):
        self.placed.append((urlsplit(request.path).query, request.headers["Cookie"]))
        request.reply()


@pytest.fixture
def pool():
    with socket.create_server(("127.0.0.2", 0)) as free:
        port = free.getsockname()[1]
    addresses = "127.0.0.2", "127.0.0.3", "::1" if pods.can_listen_on("::1") else "127.0.0.4"
    # A killed browser leaves its folder behind. Under `tmp_path`, its socket's path would be too long.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        zones = "Asia/Tokyo", "Europe/Paris", "America/Lima"
        pool = [pods.BrowserPod(address, port, zone, folder) for address, zone in zip(addresses, zones, strict=True)]
        yield port, pool
        for pod in pool:
            pod.kill()


@pytest.fixture
def name_gives(tmp_path):
    def answer(*words):
        (new := tmp_path / "next").write_text(" ".join(getattr(word, "address", word) for word in words))
        new.replace(tmp_path / "answer")

    answer()
    return answer


@pytest.fixture
async def bridge(pool, name_gives, home, tmp_path, site, monkeypatch):
    """The bridge's pod, with its volumes under `home`, a site that exists and more principals."""
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    container = pods.container("bridge.yaml", pool[0])
    for folder in ("config", "secrets"):
        (home / folder).mkdir(parents=True)
    for name in ("operator", "research", "purchasing"):
        (home / "secrets" / name).write_text(f"{name}\n")
    config = (pods.FOLDER / "tabbridge.toml").read_text().replace("/data", str(home)) + MORE_PRINCIPALS
    (home / "config/tabbridge.toml").write_text(config.replace("/etc/tabbridge", str(home)))
    words = [word.replace("/etc/tabbridge", str(home)) for word in container["args"]]
    here = {
        "TABBRIDGE_URLS": site.page(PAGE),
        "TABBRIDGE_BROWSER": installed(None) or "",
        "TABBRIDGE_CONSOLE_PORT": "0",
    }
    resolver = {
        "PYTHONPATH": str(Path(__file__).with_name("resolver")),
        "TEST_NAME": pods.NAME,
        "TEST_ANSWER": str(tmp_path / "answer"),
    }
    async with over_http(home, *words, **pods.variables(container), **here, **resolver) as bridge:
        bridge.passes = lambda probe: pods.passes(container[f"{probe}Probe"], bridge.url)
        yield bridge


@pytest.mark.timeout(300)
async def test_principals_stay_signed_in_and_no_order_is_doubled_or_invented(bridge, pool, name_gives, site, tmp_path):
    (leaving, dying, added), load, held = pool[1], Load(site), {}

    async def counted():
        samples = await wire.metrics(bridge.url, "operator")
        return samples["tabbridge_browsers"], samples["tabbridge_restarts_total browser"]

    async def start(*started):
        for pod in started:
            pod.start()
        for pod in started:
            await eventually(pod.is_ready)

    async def join(name):
        await hosts[name].call("sign_in", {"name": ACCOUNTS[name]})
        await saved(ACCOUNTS[name])

    async def hold(name):
        held[name] = await hosts[name].call("hold", {"name": name})

    async with AsyncExitStack() as stack:
        hosts = {name: await stack.enter_async_context(bridge.connect(token=name)) for name in (*ACCOUNTS, "last")}
        await wire.logged(bridge, "browser name not resolved", name=pods.NAME)
        assert [await bridge.passes(probe) for probe in ("startup", "liveness", "readiness")] == [True, True, False]

        await start(leaving, dying)
        name_gives(leaving, dying)
        await wire.logged(bridge, "browser ready", 2)
        assert (await bridge.passes("readiness"), await counted()) == (True, (2, 0))
        for name in ("research", "purchasing", "day"):
            await join(name)
        assert value(await hosts["day"].call("connect", {"url": f"ws://{leaving.place}/{pods.SECRET}"})) == "refused"

        async with anyio.create_task_group() as tasks:
            for name in ("research", "purchasing", "day", "night"):
                tasks.start_soon(load.run, name, hosts[name])
            await load.runs_on(research=leaving, purchasing=dying, day=leaving, night=leaving)

            # One is added, and takes the next context.
            await start(added)
            name_gives(leaving, dying, added)
            await wire.logged(bridge, "browser ready", place=added.place)
            await join("late")
            tasks.start_soon(load.run, "late", hosts["late"])
            await load.runs_on(late=added)

            # A lookup that fails, gives nothing or hangs changes nothing.
            for times, answer in enumerate(("fail", ""), 2):
                name_gives(answer)
                await wire.logged(bridge, "browser name not resolved", times)
            name_gives("hang")
            await eventually((tmp_path / "hanging").exists)
            await load.runs_on(research=leaving, purchasing=dying, day=leaving, night=leaving, late=added)
            assert (await bridge.passes("readiness"), await counted(), load.failed()) == (True, (3, 0), {})
            name_gives(leaving, dying, added)

            # One is killed in mid-call, and the name is late to say so.
            tasks.start_soon(hold, "purchasing")
            await site.hit("holding-purchasing")
            assert pods.SECRET not in dying.kill()
            await wire.logged(bridge, "browser lost", place=dying.place)
            await load.runs_on(purchasing=added)
            assert (held["purchasing"].is_error, "may have" in text(held["purchasing"])) == (True, True)
            assert (await bridge.passes("readiness"), await counted()) == (True, (2, 1))
            cut_off = load.failed()
            assert all(order.startswith("purchasing") for order in cut_off)

            # One is scaled down. Each context moves when its calls have ended, and the pod waits for the last.
            tasks.start_soon(hold, "research")
            await site.hit("holding-research")
            name_gives(added)
            pre_stop = leaving.pre_stop()
            await load.runs_on(day=added, night=added)
            assert any("opened a tab again" in text(told) for order, told in load.told.items() if "day" in order)
            await load.order("last", hosts["last"])
            assert load.zones["last"] == added.zone
            await load.runs_on(research=leaving)
            assert pre_stop.poll() is None
            site.open_gate("research")
            await load.runs_on(research=added)
            for pod in (leaving, dying):
                await wire.logged(bridge, "browser released", place=pod.place)
            await eventually(lambda: pre_stop.poll() is not None)
            assert (pre_stop.returncode, value(held["research"])) == (0, "released")
            leaving.kill()
            await load.runs_on(**dict.fromkeys(ACCOUNTS, added))
            load.stopping = True

        assert (await bridge.passes("readiness"), await counted(), load.failed()) == (True, (1, 1), cut_off)
        assert {name: await signed_in_as(hosts[name]) for name in ACCOUNTS} == ACCOUNTS

    placed = Counter(order for order, _ in load.placed)
    assert set(placed.values()) == {site.hits["holding-purchasing"], site.hits["holding-research"]} == {1}
    assert load.told.keys() - cut_off.keys() <= placed.keys()
    assert all("may have" in told for order, told in cut_off.items() if order in placed)
    for order, cookie in load.placed:
        account = ACCOUNTS.get(order.partition("-")[0])
        assert cookie == (account and f"account={account}")
    assert [line["place"] for line in bridge.log if line.get("event") == "browser lost"] == [dying.place]
    assert pods.SECRET not in str(bridge.log)
