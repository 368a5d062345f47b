"""`tabbridge ask`, as a person runs it, with a scripted model."""

import json
import os
import pty
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge.cli import main
from tests.support.host import COMMAND, environment, run
from tests.support.model import call, in_turn, model_server
from tests.support.site import js

PAGE = js("""
tool('cart.add', a => (tool('pay', () => hit('paid').then(() => 'paid'), {annotations: {consequentialHint: true}}), 'added ' + a.item),
     {inputSchema: {type: 'object', properties: {item: {type: 'string'}}, required: ['item']}});
tool('shout', () => '\\x1b[2Jhello\\nAllow? [y/N]');
tool('hang', () => (hit('hanging'), never()));
""")


def test_a_person_approves_on_the_terminal_and_the_saved_run_passes(home, site, tmp_path):
    page, suite = site.page(PAGE), tmp_path / "evals.json"
    script = in_turn(call("cart_add", "{oops"), call("cart_add", {"item": "thé"}), call("pay"), "Paid")
    keyboard, terminal = pty.openpty()
    with model_server(script) as model:
        command = [*COMMAND, "ask", page, "Buy thé", "--save", suite, *model.flags]
        with subprocess.Popen(command, env=environment(home), stdin=terminal, stderr=terminal, stdout=-1) as asking:
            os.close(terminal)
            screen = b""
            while b"Allow? [y/N]" not in screen:
                screen += os.read(keyboard, 4096)
            assert "ok: added thé" in screen.decode() and not site.hits["paid"]
            os.write(keyboard, b"y\n")
            assert (asking.stdout.read(), asking.wait(), site.hits["paid"]) == (b"Paid\n", 0, 1)
        assert b"--yes" in os.read(keyboard, 4096)
        os.close(keyboard)
    assert not list(home.glob("profiles/*"))
    [case] = json.loads(suite.read_bytes())
    assert case["expectedCall"] == [
        {"functionName": "cart.add", "arguments": {"item": "thé"}},
        {"functionName": "pay", "arguments": {}},
    ]
    replayed = run(home, "test", page, suite, "--yes")
    assert (replayed.returncode, site.hits["paid"]) == (0, 2), replayed.stdout + replayed.stderr


def test_with_no_terminal_nothing_is_approved_and_a_run_that_is_stopped_is_not_saved(home, site, tmp_path):
    script = in_turn([call("shout"), call("cart_add", {"item": "tea"})], call("pay"), call("shout"))
    with model_server(script) as model:
        variables = {"TABBRIDGE_MODEL": "openai:m", "OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "dummy"}
        words = ["ask", site.page(PAGE), "Buy", "tea", "--max-steps", 3, "--save", tmp_path / "evals.json"]
        done = run(home, *words, stdin="y\n", **variables)
    assert (done.returncode, done.stdout, site.hits["paid"]) == (1, "", 0) and not (tmp_path / "evals.json").exists()
    assert done.stderr.startswith("> shout {}\n  ok: \\x1b[2Jhello\n  | Allow? [y/N]\n")
    assert "> pay {}\n  declined: " in done.stderr and "stopped at 3 steps" in done.stderr
    assert model.requests[0].body["messages"][-1] == {"role": "user", "content": "Buy tea"}


def test_ctrl_c_cancels_the_call(home, site):
    with model_server(in_turn(call("hang"))) as model:
        command = [*COMMAND, "ask", site.page(PAGE), "Wait", *model.flags]
        pipes = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=environment(home), process_group=0, **pipes) as asking:
            assert site.wait(lambda: site.hits["hanging"], 90)
            os.killpg(asking.pid, signal.SIGINT)
            shown = asking.stderr.read().splitlines()
    assert asking.returncode == 130 and len(shown) == 2 and "may have happened" in shown[1]


def test_what_is_missing_gets_one_line_before_a_browser_is_sought(site, tmp_path, monkeypatch, capsys):
    def refusal(*words):
        with ThreadPoolExecutor() as thread:  # Earlier tests may have left an event loop running in this one.
            code = thread.submit(
                main, ["ask", site.url, "--browser", str(tmp_path / "none"), *map(str, words)]
            ).result()
        [line] = capsys.readouterr().err.splitlines()
        return code, line

    for name in [name for name in os.environ if name.startswith(("TABBRIDGE_", "OPENAI_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TABBRIDGE_HOME", str(tmp_path))
    monkeypatch.setattr("bridge.base.log.configure", lambda _: None)  # It would keep this test's stderr for good.
    (broken := tmp_path / "broken.json").write_text("[{")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        local = ["--model", "m", "--model-url", f"127.0.0.1:{deaf.getsockname()[1]}"]
        for words, code, advice in [
            ([" ", *local], 2, "sentence is empty"),
            (["Hi"], 2, "--model or TABBRIDGE_MODEL"),
            (["Hi", "--model", "gpt-5"], 2, "set OPENAI_API_KEY"),
            (["Hi", *local, "--save", broken], 2, "broken.json, line 1"),
            (["Hi", *local], 1, "start the model's server"),
        ]:
            got, line = refusal(*words)
            assert got == code and advice in line
        monkeypatch.setitem(sys.modules, "pydantic_ai", None)
        monkeypatch.delitem(sys.modules, "bridge.authoring.agent.models")
        got, line = refusal("Hi", *local)
        assert got == 2 and "'.[models]'" in line


@pytest.mark.parametrize("words", [["--max-steps", "0"], ["--max-steps", "²"], ["--model-timeout", "nan"]])
def test_a_bound_that_bounds_nothing_is_refused(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["ask", "localhost", "Hi", *words])
    assert "give a " in capsys.readouterr().err


def test_the_answer_after_a_withdrawn_question_is_heard():
    script = """
import anyio
from bridge.cli import terminal
async def main():
    with anyio.move_on_after(0.01):
        await terminal.confirm("First?")
    with anyio.fail_after(30):
        print(await terminal.confirm("Second?"))
anyio.run(main)"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=-1, stdout=-1, stderr=-1) as asking:
        assert asking.stderr.readline() + asking.stderr.read(7) == b"First? [y/N] \nSecond?"
        os.write(asking.stdin.fileno(), b"y\n")
        assert asking.stdout.read() == b"True\n"
