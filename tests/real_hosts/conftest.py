import os
import subprocess
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress

import psutil
import pytest
import tomlkit

from bridge.demo.shop import running_shop
from tests.real_hosts.hosts import HOSTS, Setup
from tests.real_hosts.model import PATIENCE, scripted_model


@pytest.fixture(params=HOSTS, ids=lambda host: host.name)
def real_host(request, record_property):
    record_property("host", f"{request.param.title} {request.param.version}")
    return request.param


@pytest.fixture
def shop():
    with running_shop() as url:
        yield url


@pytest.fixture
def run(real_host, tmp_path_factory):
    """Starts the host on a site, in a home of its own, and gives the model at its first turn."""

    @contextmanager
    def running(site, variables=(), **settings):
        home = tmp_path_factory.mktemp("home")
        (home / "project").mkdir()
        (home / "bridge.toml").write_text(tomlkit.dumps({"headless": True, **settings}))
        environment = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", **dict(variables)}
        with scripted_model() as model:
            command, more = real_host.connect(Setup(home, site, home / "bridge.toml", model.url, environment))
            process = psutil.Popen(command, env=environment | more, cwd=home / "project", stdin=subprocess.DEVNULL)
            ended = threading.Thread(target=lambda: (process.wait(), model.turns.put(None)))
            ended.start()
            try:
                model.next_turn()
                print("The first list:", *(tool.full_name for tool in model.turn.tools))
                assert model.listed("webmcp_call_tool"), "the host went to the model without waiting for the bridge"
                yield model
                model.finish()
                ended.join(PATIENCE)
                assert process.returncode == 0
            finally:
                with suppress(psutil.NoSuchProcess):
                    for each in [process, *process.children(recursive=True)]:
                        with suppress(psutil.NoSuchProcess):
                            each.kill()

    return running


def pytest_terminal_summary(terminalreporter):
    """A table of what each host showed its model, from what the tests recorded."""
    rows = defaultdict(dict)
    for report in terminalreporter.getreports("passed") + terminalreporter.getreports("failed"):
        cells = dict(report.user_properties)
        rows[cells.pop("host", "")].update(cells)
    columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
    if columns:
        terminalreporter.section("what each model saw")
        lines = [[host, *(cells.get(column, "no result") for column in columns)] for host, cells in rows.items()]
        for line in [["host", *columns], ["---"] * (len(columns) + 1), *lines]:
            terminalreporter.write_line(f"| {' | '.join(line)} |")
