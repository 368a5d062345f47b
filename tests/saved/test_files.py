import random

import pytest

from bridge.saved import files
from bridge.saved.building import build
from bridge.saved.store import Store
from tests.saved.jobs import ADDING, ORIGIN, REMOVING, on

TOOL = build("add_entry", "Adds an entry", ADDING, {"payee": "Florist", "amount": 12.5})
TEXT = files.dump(TOOL)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(tmp_path))
    return Store("ann")


@pytest.mark.parametrize("seed", range(20))
def test_any_text_comes_back_from_a_file(seed):
    text = "".join(random.Random(seed).choices("a\"'\\\n\r\t\x00\x1b\x7f{}[]=#é二😀\u2028 e", k=40))
    tool = build("job", text, [*REMOVING, on("textbox", text, "type", text)], {"payee": "Bank fee"})
    assert files.load(files.dump(tool).encode()) == tool


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_the_same_tool(encoding):
    assert files.load(TEXT.replace("\n", "\r\n").encode(encoding)) == TOOL


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 2", "newer tabbridge"),
        ("version = 1", "", "version = 1"),
        ('action = "click"', "action = click", r"not TOML.*line \d+"),
        ('action = "click"', 'action = "clik"', "step 2, action: Input should be 'go'"),
        ('role = "button"', 'rol = "button"', "step 2, target.rol: there is no such key"),
        ("{payee}", "{payer}", "step 3 has {payer}, which is no parameter"),
        ("POST /api", "POST api", "step 5, writes.1: write a method"),
        ('url = "/ledger"', 'url = "https://{payee}/"', "step 1, url: .* no parameter in its host"),
        ('url = "/ledger"', 'url = "javascript:go()"', "step 1, url"),
        ("add_entry", "webmcp_act", "the bridge's own"),
    ],
)
def test_a_damaged_file_names_its_fault(old, new, said):
    with pytest.raises(files.DamagedFile, match=said):
        files.load(TEXT.replace(old, new, 1).encode())


def test_a_damaged_file_spoils_no_other_and_is_never_written_over(store):
    path = store.save(TOOL)
    other = store.save(TOOL.moved_to("localhost:8000"))
    path.write_text("version = ")
    assert list(store.read().tools) == [other]
    assert list(store.read().faults) == [path]
    assert store.save(TOOL) != path
    assert path.read_text() == "version = "


def test_the_store_follows_edits_and_belongs_to_one_principal(store):
    path = store.save(TOOL)
    assert store.read() is store.read()
    path.write_text(TEXT.replace("Adds an entry", "Books it"))
    assert store.read().find(ORIGIN, "add_entry").description == "Books it"
    assert store.save(TOOL) == path
    assert not Store("bob").read().tools
    path.with_name("a copy.toml").write_text(TEXT)
    assert list(store.read().tools) == [path]
    assert "same name" in next(iter(store.read().faults.values()))
