"""What needs no browser."""

import logging
import random
import re
import socket
import subprocess
import sys
import threading
from collections import Counter
from itertools import pairwise
from types import SimpleNamespace

import anyio
import pytest

from bridge.base.errors import UsageError
from bridge.config.settings import load
from bridge.monitoring import alert_checks, exporting, messages, receivers
from bridge.monitoring.throttling import Throttle
from bridge.outcomes.signed_out import at_sign_in, says_signed_out
from bridge.outcomes.types import Away, PageView
from bridge.runtime.refused_tokens import Refusals
from bridge.workspace.alerts import Alert, Alerts
from tests.monitoring.listeners import stuck_url
from tests.support.host import environment


class Clockwork:
    """Alerts and their folding, on a clock that the test turns."""

    def __init__(self):
        self.alerts, self.throttle, self.now, self.sent = Alerts(), Throttle(), 0, []
        self.alerts.observers.append(lambda alert, is_active: self.throttle.note(alert, is_active, self.now))

    def wait(self, seconds):
        for _ in range(seconds):
            self.now += 1
            self.sent += [(self.now, each) for each in self.throttle.due(self.alerts.active, self.now, "")]

    @property
    def titles(self):
        return [message.title.removeprefix("tabbridge: ") for _, message in self.sent]


@pytest.mark.parametrize("seed", range(10))
def test_an_approval_that_waits_is_told_once_and_soon_and_messages_keep_their_distance(seed):
    dice, clock, waits = random.Random(seed), Clockwork(), {}
    for second in range(300):
        if second < 250 and dice.random() < 0.3:
            alert = Alert("approval", dice.choice(["alice", "bob"]), str(second), f"t{second}")
            waits[alert] = second, second + dice.choice([1, 5, 40])
        for alert, (start, end) in waits.items():
            clock.alerts.note(alert, start <= second < end)
        clock.wait(1)
    for alert, (start, end) in waits.items():
        times = [at for at, each in clock.sent if f'"{alert.tool}"' in each.body]
        assert len(times) <= 1 and all(start < at <= min(end, start + 10) for at in times)
        if end - start == 40 and not times:
            assert any(" more" in each.body and start < at <= start + 10 for at, each in clock.sent)
    for name in ("alice", "bob"):
        times = [at for at, each in clock.sent if each.body.startswith(name)]
        assert times and all(later - earlier >= 10 for earlier, later in pairwise(times))


def test_an_approval_that_is_answered_at_once_calls_nobody():
    clock, alert = Clockwork(), Alert("approval", "alice", "1", "buy")
    for is_active in (True, False):
        clock.alerts.note(alert, is_active)
        clock.wait(1)
    clock.wait(20)
    assert clock.sent == []


@pytest.mark.parametrize(
    ("alert", "titles"),
    [
        (Alert("sign_in", "alice", "https://shop.example/a"), ["a sign-in has expired"] * 2),
        (Alert("browser", "alice"), ["a browser stays lost", "the browser is back", "a browser stays lost"]),
    ],
)
def test_what_comes_and_goes_is_told_once_and_again_if_it_stays(alert, titles):
    clock = Clockwork()
    for is_active in [True, False] * 20 + [True]:
        clock.alerts.note(alert, is_active)
        clock.wait(3)
    assert clock.titles == titles[:-1]
    clock.wait(2000)
    assert clock.titles == titles


def test_a_restart_is_no_alert_and_a_crash_loop_is_one(monkeypatch):
    site, now = SimpleNamespace(closed=False, has_browser=True), 0
    workspace = SimpleNamespace(awake=True, live=SimpleNamespace(sites=SimpleNamespace(all=[site])))
    bridge = SimpleNamespace(name="a", workspaces=[workspace])
    hub = SimpleNamespace(alerts=Alerts(), observers=[], stands_by=False, settings=load({}, {}))
    watching = alert_checks.AlertChecks(hub)
    monkeypatch.setattr(alert_checks.anyio, "current_time", lambda: now)

    def alerts_after(seconds):
        nonlocal now
        for second in seconds:
            now, site.has_browser = now + 1, second == "+"
            watching._check_browser(bridge)
        return hub.alerts.counts["a", "browser"], len(hub.alerts.active)

    assert alerts_after(("-" * 10 + "+" * 10) * 5) == (0, 0)
    assert alerts_after("---++" * 20) == (1, 1)
    assert alerts_after("+" * 6) == (1, 0)


def test_no_name_that_a_page_can_write_is_markup_a_link_or_a_mention():
    dice = random.Random(1)
    pieces = [
        "@here",
        "<!channel>",
        "[a](b)",
        "www.a.com",
        "://",
        "__",
        "*",
        "`",
        "\n",
        "--",
        ":x:",
        "\u202e",
        "a",
        '"',
    ]
    for _ in range(500):
        word = messages.harmless("".join(dice.choices(pieces, k=dice.randrange(40))))
        assert re.fullmatch(r"[a-zA-Z0-9]+([_-][a-zA-Z0-9]+)*", word) and len(word) <= 64
    assert messages.harmless("add-to_cart2") == "add-to_cart2"


@pytest.mark.parametrize(
    ("place", "has_tools", "expected"),
    [
        (PageView("https://a.example/", is_gate=True), False, True),
        (PageView("https://a.example/", is_gate=True), True, False),
        (PageView("https://a.example/login?next=/"), True, True),
        (PageView("https://a.example/", status=401), False, True),
        (PageView("https://a.example/accounts/7"), False, False),
        (Away("https://id.example", signs_in=True), False, True),
        (Away("https://pay.example"), False, False),
    ],
)
def test_what_counts_as_a_sign_in_page(place, has_tools, expected):
    assert at_sign_in(place, has_tools=has_tools) is expected


@pytest.mark.parametrize(
    ("text", "is_error", "expected"),
    [
        ("Error: Request failed with status code 401", True, True),
        ("Could not load the orders (401)", True, True),
        ("Could not load the orders, since you are not logged in", True, True),
        ('{"ok":false,"error":"Unauthorized"}', False, True),
        ("Your session has expired.", False, True),
        ("You must be logged in.", False, True),
        ("Error: Room 401 is already booked", True, False),
        ("Error: The contract is not signed yet.", True, False),
        ('{"monday":"not logged"}', False, False),
        ("Ticket 7: Unauthorized charge on my card", False, False),
        ('[{"id":7,"title":"Session expired too soon"}]', False, False),
    ],
)
def test_a_refusal_counts_as_a_sign_out_and_a_sites_data_does_not(text, is_error, expected):
    assert says_signed_out(text, is_error) is expected


@pytest.mark.parametrize(
    "wrong", ["SECRET", "nothing://SECRET", "tgram://SECRET", "json://u:SECRET@", "json://[SECRET", "json://:SECRET@:x"]
)
def test_a_wrong_url_is_refused_by_its_number_alone(wrong, caplog):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(UsageError, match="URL 2 is not one") as refused:
        receivers.check(load({"notify": ["json://127.0.0.1/good", wrong]}, {}).notify)
    assert "SECRET" not in str(refused.value) + caplog.text


def test_the_variable_takes_urls_that_have_commas_of_their_own():
    urls = load({}, {"TABBRIDGE_NOTIFY": "mailto://u:p@a.example?to=b@a.example,c@a.example, ntfy://t,"}).notify
    assert [url.get_secret_value() for url in urls] == ["mailto://u:p@a.example?to=b@a.example,c@a.example", "ntfy://t"]


def test_a_missing_extra_is_one_line_that_says_how_to_install_it(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "apprise", None)
    monkeypatch.setitem(sys.modules, "opentelemetry.sdk.trace", None)
    with pytest.raises(UsageError, match=r"^notify needs Apprise.*\[notify\]'$"):
        receivers.check(load({"notify": "json://127.0.0.1"}, {}).notify)
    assert exporting.start(["console"]) is None
    [line] = caplog.records
    assert "[traces]" in line.msg["reason"]


def test_a_stuck_receivers_backlog_is_bounded(site, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    outcomes, urls = Counter(), load({"notify": stuck_url(site, "backlog")}, {}).notify
    sender, message = receivers.Receivers(outcomes), messages.Message("title", "body", "info")
    sender.send(urls, message)
    assert site.wait(lambda: site.hits["/gate/backlog"], 60)
    for _ in range(receivers.BACKLOG + 7):
        sender.send(urls, message)
    assert outcomes == {"dropped": 7}
    [thread] = [each for each in threading.enumerate() if each.name == "notify"]
    site.open_gate("backlog")
    thread.join()
    assert outcomes.total() == receivers.BACKLOG + 8


@pytest.mark.parametrize(
    ("variables", "exporters"),
    [
        ({}, []),
        ({"SERVICE_NAME": "x", "EXPORTER_OTLP_METRICS_ENDPOINT": "x", "EXPORTER_OTLP_ENDPOINT": " "}, []),
        ({"EXPORTER_OTLP_ENDPOINT": "x"}, ["otlp_proto_http"]),
        ({"EXPORTER_OTLP_ENDPOINT": "x", "EXPORTER_OTLP_PROTOCOL": "grpc"}, ["otlp_proto_grpc"]),
        ({"EXPORTER_OTLP_ENDPOINT": "x", "TRACES_EXPORTER": "none"}, []),
        ({"EXPORTER_OTLP_ENDPOINT": "x", "SDK_DISABLED": "TRUE"}, []),
        ({"TRACES_EXPORTER": "otlp, console"}, ["otlp_proto_http", "console"]),
    ],
)
def test_the_standard_variables_choose_the_exporters(variables, exporters):
    assert exporting.wanted({f"OTEL_{name}": value for name, value in variables.items()}) == exporters


def test_an_exporter_that_is_not_there_or_a_wrong_header_stops_nothing_and_shows_no_secret(monkeypatch, caplog):
    assert exporting.start(["zipkin_json"]) is None
    assert "zipkin_json is not installed" in caplog.text
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization: Bearer SECRET")
        exporting.stop(exporting.start(["otlp_proto_http"]))
    assert "is not NAME=VALUE" in caplog.text and "SECRET" not in caplog.text


def test_neither_extra_is_imported_until_it_is_asked_for(home):
    script = """if True:
        import sys, anyio
        from bridge.config.settings import load
        from bridge.monitoring.monitor import open_monitor
        async def main():
            async with open_monitor(load({})):
                print([name for name in sys.modules if name.startswith(("apprise", "opentelemetry"))])
        anyio.run(main)
    """
    plain = {name: value for name, value in environment(home).items() if not name.startswith("OTEL_")}
    assert subprocess.check_output([sys.executable, "-c", script], env=plain, text=True).strip() == "[]"


@pytest.mark.anyio
async def test_the_lines_of_a_flood_of_refusals_add_up_to_it(caplog):
    async with anyio.create_task_group() as tasks:
        refusals = Refusals(tasks, quiet=0)
        for _ in range(1000):
            refusals.note("invalid", "", "127.0.0.1")
    assert [line.msg["count"] for line in caplog.records] == [1, 999]
