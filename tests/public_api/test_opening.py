import socket
import subprocess
import sys

import pytest

import tabbridge
from tests.support.host import environment
from tests.support.site import js

LEAVES_NO_TRACE = """
import gc, logging, os, signal, sys, threading
from concurrent.futures import ThreadPoolExecutor
import psutil, structlog

def state():
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    logs = logging.root.handlers[:], logging.root.level, structlog.is_configured()
    return dict(os.environ), handlers, logs, gc.isenabled(), gc.get_freeze_count(), sys.getswitchinterval(), os.getcwd()

def use(url):
    try:
        with tabbridge.open(url, ephemeral=True) as page:
            return page.call("pay").text
    except tabbridge.Error as error:
        return str(error)

before = state()
import tabbridge
assert not {"playwright", "pydantic", "anyio"} & sys.modules.keys()
with ThreadPoolExecutor() as threads:
    print(*threads.map(use, sys.argv[1:]))
assert state() == before
assert not psutil.Process().children(recursive=True)
for thread in set(threading.enumerate()) - {threading.main_thread()}:
    thread.join(20)
    assert not thread.is_alive(), thread
"""


def test_pages_that_open_or_fail_side_by_side_leave_the_process_as_it_was(site, home):
    url = site.page(js("tool('pay', () => hit('paid'), {annotations: {consequentialHint: true}})"))
    with socket.create_server(("127.0.0.1", 0)) as closed:
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}/"
    command = [sys.executable, "-W", "error", "-c", LEAVES_NO_TRACE, url, nowhere]
    done = subprocess.run(command, env=environment(home), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Give tabbridge.open an approve function" in done.stdout and not site.hits["paid"]
    assert f"{nowhere} could not be loaded" in done.stdout


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"deny_tool": ["x"]}, r"tabbridge.open: unknown key deny_tool \(did you mean deny_tools\?\)"),
        ({"call_timeout": -1}, "call_timeout: Input should be greater than 0"),
        ({"console": True}, "tabbridge serve"),
        ({"approve": True}, "approve must be a function"),
        ({"config": "missing.toml"}, "cannot read the config file"),
    ],
)
def test_a_wrong_setting_is_refused_at_once(settings, message):
    with pytest.raises(tabbridge.UsageError, match=message):
        tabbridge.open("http://localhost:1", **settings)


def test_a_missing_browser_is_a_browser_error(tmp_path):
    with pytest.raises(tabbridge.BrowserError), tabbridge.open("http://localhost:1", browser=tmp_path / "none"):
        pass


LEFT_OPEN = """
import gc, sys, tabbridge
page = tabbridge.open(sys.argv[1], ephemeral=True).__enter__()
gc.collect()
print(page.call("ping").data)
"""


def test_a_page_that_is_left_open_lasts_until_python_exits_and_is_closed_then(site, home, tmp_path_factory):
    command = [sys.executable, "-c", LEFT_OPEN, site.page(js("tool('ping', () => 'pong')"))]
    scratch = tmp_path_factory.mktemp("t")
    variables = environment(home) | {"TMPDIR": str(scratch)}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stdout, done.stderr, list(scratch.glob("playwright*"))) == (0, "pong\n", "", [])


def test_forgetting_with_is_explained():
    with pytest.raises(AttributeError, match=r"with tabbridge\.open"):
        tabbridge.open("http://localhost:1").tools()
