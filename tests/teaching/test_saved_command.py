"""`tabbridge saved`."""

import pytest

from tests.support.host import run

TOOL = """# Ada's
version = 1
name = "add_entry"
description = "Adds an entry"
origin = "https://books.example"

[parameters]
payee = {example = "Florist"}

[[steps]]
action = "go"
url = "/ledger"

[[steps]]
action = "type"
target = {role = "textbox", name = "Payee"}
text = "{payee}"
writes = ["POST /api/entries"]
"""


def saved(home, *words, code=0, **options):
    done = run(home, "saved", *words, **options)
    assert done.returncode == code, done.stderr
    return done.stdout + done.stderr


def test_a_tool_is_imported_shown_exported_moved_and_removed(home, tmp_path):
    assert "no saved tools" in saved(home)
    assert "It sends POST /api/entries" in saved(home, "import", "-", stdin=TOOL)
    assert saved(home).splitlines()[1].split()[:4] == ["add_entry", "https://books.example", "payee", "yes"]
    assert '2. Type "<payee>" into the field "Payee"' in saved(home, "show", "add_entry")

    saved(home, "export", "add_entry", tmp_path)
    saved(home, "import", tmp_path / "add_entry.toml", "--origin", "http://localhost:5000/any/page")
    assert "Choose one with --origin" in saved(home, "remove", "add_entry", code=2)
    saved(home, "remove", "add_entry", "--origin", "books.example")
    assert 'origin = "http://localhost:5000"' in saved(home, "export", "add_entry")


def test_an_import_replaces_another_tool_only_when_told_to(home):
    changed = TOOL.replace("/ledger", "/books")
    for _ in range(2):
        saved(home, "import", "-", stdin=TOOL)
    assert "--replace" in saved(home, "import", "-", stdin=changed, code=2)
    assert "/ledger" in saved(home, "show", "add_entry")
    saved(home, "import", "-", "--replace", stdin=changed)
    assert "/books" in saved(home, "show", "add_entry")


def test_a_principals_tools_are_its_own(home):
    saved(home, "import", "-", "--principal", "ada", stdin=TOOL)
    assert "add_entry" in saved(home, "--principal", "ada")
    assert "add_entry" not in saved(home) + saved(home, "--principal", "bob")


def test_a_damaged_file_is_named_with_its_fault_and_can_be_removed(home):
    saved(home, "import", "-", stdin=TOOL)
    [file] = home.rglob("*.toml")
    file.with_name("other.toml").write_text(TOOL.replace('"type"', '"tipe"'))
    listed = saved(home, code=1)
    assert "add_entry" in listed and "other.toml is not used: step 2, action" in listed
    assert "step 2, action" in saved(home, "show", "other", code=2)
    saved(home, "remove", "other")
    assert list(home.rglob("*.toml")) == [file]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("show", "write: tabbridge saved show NAME"),
        ("show nothing", "there is no saved tool nothing"),
        ("import missing.toml", "cannot read missing.toml"),
        ("import -", "version = 1"),
        ("--principal ../ada", "../ada"),
    ],
)
def test_a_wrong_command_says_the_way_out(home, words, said):
    assert said in saved(home, *words.split(), code=2)
