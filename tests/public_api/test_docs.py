"""The examples of docs/python.md, as they stand there."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.host import environment

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", (ROOT / "docs/python.md").read_text(), re.S)
PROGRAMS = [(code, output) for code, output in EXAMPLES if output]
TESTS = [code for code, output in EXAMPLES if not output]

MORE = """
def test_a_path_starts_at_the_option_and_nothing_is_kept(webmcp):
    assert webmcp("/plugin", profile=None).call("where").data == "/plugin"
"""


def test_the_page_has_its_examples():
    assert len(PROGRAMS) == 3 and len(TESTS) == 1


@pytest.mark.parametrize(("code", "output"), PROGRAMS, ids=range(len(PROGRAMS)))
def test_a_program_prints_what_the_page_says(code, output, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(code, {"__name__": "__main__"})
    assert capsys.readouterr().out == output


def test_pytest_finds_the_fixture_by_itself(site, home, tmp_path):
    site.page("<script>tool('where', () => location.pathname)</script>", "/plugin")
    site.page((ROOT / "examples/tea-shop.html").read_text(), "/examples/tea-shop.html")
    (file := tmp_path / "test_site.py").write_text(TESTS[0] + MORE)
    command = [sys.executable, "-m", "pytest", file, "--rootdir", tmp_path, "--webmcp-url", site.url]
    done = subprocess.run(command, cwd=ROOT, env=environment(home), capture_output=True, text=True)
    assert "2 passed" in done.stdout and done.returncode == 0, done.stdout + done.stderr
    assert not list(home.glob("profiles/*"))
