import json
import os
import subprocess
import sys

import pytest

from bridge.storage.audit_log import AuditLog

# Past RLIMIT_FSIZE the kernel writes what fits and reports that much, as it does on a full disk.
TEAR = """
import resource, sys
from pathlib import Path
from bridge.storage.audit_log import AuditLog

path, room = Path(sys.argv[1]), int(sys.argv[2])
log, limits = AuditLog(path), resource.getrlimit(resource.RLIMIT_FSIZE)

def tear():
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + room, limits[1]))
    try:
        log.write({"id": "torn"})
    except OSError:
        return resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    sys.exit("a row that did not fit was taken for written")
"""
TORN = '{"version": 1, "id": "torn"}'


def row(name):
    return json.dumps({"version": 1, "id": name})


def python(script, *words, **options):
    return subprocess.Popen([sys.executable, "-c", script, *map(str, words)], **options)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "audit.jsonl"


@pytest.mark.parametrize("room", [0, 1, 10, len(TORN)])
def test_a_torn_row_does_not_spoil_the_next_one(path, room):
    script = TEAR + "log.write({'id': 'before'}); tear(); log.write({'id': 'after'})"
    assert python(script, path, room).wait() == 0
    assert path.read_text().split("\n") == [row("before"), *filter(None, [TORN[:room]]), row("after"), ""]


def test_a_row_torn_by_another_process_does_not_spoil_the_next_one(path):
    log = AuditLog(path)
    log.write({"id": "before"})
    assert python(TEAR + "tear()", path, 10).wait() == 0
    log.write({"id": "after"})
    assert path.read_text().splitlines() == [row("before"), TORN[:10], row("after")]


def test_a_row_torn_before_the_start_does_not_spoil_the_first_one(path):
    assert python(TEAR + "tear()", path, 10).wait() == 0
    AuditLog(path).write({"id": "first"})
    assert path.read_text().splitlines() == [TORN[:10], row("first")]


def test_processes_that_write_and_tear_at_once_lose_no_row_and_leave_no_blank_line(path):
    script = TEAR + "print(flush=True); sys.stdin.read()\n"
    script += "for n in range(2000): log.write({'id': f'{sys.argv[3]}{n}', 'pad': 'x' * 5000}); tear()"
    writers = [python(script, path, 10, name, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for name in "abc"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    lines = path.read_text().splitlines()
    assert all(lines)
    whole = [json.loads(line)["id"] for line in lines if not TORN.startswith(line)]
    assert sorted(whole) == sorted(f"{name}{n}" for name in "abc" for n in range(2000))


def test_a_rotated_log_begins_anew_for_its_owner_alone(path):
    log = AuditLog(path)
    assert python(TEAR + "tear()", path, 10).wait() == 0
    path.rename(path.with_suffix(".1"))
    log.write({"id": "new"})
    assert (path.read_text(), path.stat().st_mode & 0o777) == (row("new") + "\n", 0o600)


def test_a_pipe_takes_rows_only_while_it_has_a_reader():
    reading, writing = os.pipe()
    script = "import sys, pathlib; from bridge.storage.audit_log import AuditLog\n"
    script += "log = AuditLog(pathlib.Path('/dev/stdout')); log.write({'id': 'heard'}); sys.stdin.read()\n"
    script += "try: log.write({'id': 'unheard'})\nexcept OSError: sys.exit(7)"
    writer = python(script, stdin=subprocess.PIPE, stdout=writing)
    os.close(writing)
    with os.fdopen(reading) as reader:
        assert reader.readline() == row("heard") + "\n"
    writer.communicate()
    assert writer.returncode == 7
