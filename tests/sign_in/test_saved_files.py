"""The files of a sign-in: their limit, their key, and those that the first release wrote."""

import json
import random
from contextlib import closing

import pytest

from bridge.base.errors import UsageError
from bridge.config.settings import Settings
from bridge.sign_in import profile_locks
from bridge.sign_in.profiles import Profile
from bridge.sign_in.saved_files import PendingSignIn
from bridge.sign_in.state import SignIn
from bridge.sign_in.storage_parts import OversizeFilter, Part, origins_of, parts_of, within
from tests.runtime.hoard import LIMIT, ORIGIN, RELEASED, released_profile

KEY, NEW_KEY = "0123456789abcdef" * 4, "fedcba9876543210" * 4
WRITTEN = SignIn.parse(json.loads((RELEASED / "sign-in.json").read_bytes()))


@pytest.fixture
def folder(home, monkeypatch):
    monkeypatch.setenv("TABBRIDGE_HOME", str(home))
    return released_profile(home / "profiles" / "work")


@pytest.fixture
def vault(folder, tmp_path):
    def opened(key=None, **settings):
        if key is not None:
            settings["sign_in_key_file"] = tmp_path / "key"
            settings["sign_in_key_file"].write_bytes(key if isinstance(key, bytes) else key.encode())
        return Profile.under(Settings(**settings), "work", "alice").sign_in_files

    return opened


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def warnings(caplog):
    return [record.msg for record in caplog.records]


def test_a_released_snapshot_within_the_limit_loses_nothing_and_keeps_its_time(vault, folder, caplog):
    time = (folder / "sign-in.json").stat().st_mtime_ns
    vault().bring_up_to_date()
    assert vault().sign_in() == WRITTEN
    assert json.loads((folder / "sign-in.json").read_bytes())["origins"] == []
    assert (folder / "sign-in.json").stat().st_mtime_ns == time
    assert (set(files(folder)), warnings(caplog)) == ({"profile.json", "sign-in.json", "storage.json"}, [])


@pytest.mark.parametrize("limit", [LIMIT, 2_000], ids=["parsed whole", "parsed with thrift"])
def test_a_released_snapshot_past_the_limit_keeps_its_sign_in_and_is_set_aside_whole(vault, folder, caplog, limit):
    for _ in range(2):
        vault(max_storage_bytes=limit).bring_up_to_date()
    cookies, parts = vault(max_storage_bytes=limit).saved()
    assert (cookies, {each.database for each in parts}) == (WRITTEN.cookies, {None, "app"})
    [aside], [warning] = folder.glob("*.oversize"), warnings(caplog)
    assert aside.read_bytes() == (RELEASED / "sign-in.json").read_bytes()
    told = {"principal": "alice", "origin": ORIGIN, "parts": ["IndexedDB mail"], "kept_in": str(aside)}
    assert told.items() <= warning.items()


def test_a_lowered_limit_and_a_large_import_destroy_nothing(vault, folder):
    vault().bring_up_to_date()
    vault().deliver(PendingSignIn(WRITTEN))
    before, small = files(folder), vault(max_storage_bytes=LIMIT)
    small.bring_up_to_date()
    incoming, storage = small.pending()
    assert (incoming.sign_in.cookies, {each.database for each in storage[ORIGIN]}) == (WRITTEN.cookies, {None, "app"})
    assert {each.read_bytes() for each in folder.glob("*.oversize")} == {
        before["storage.json"],
        before["incoming.json"],
    }


def test_the_limit_holds_for_all_origins_together_and_the_largest_gives_way(vault):
    small = vault(max_storage_bytes=LIMIT)
    small.bring_up_to_date()
    small.save_storage("https://a.example", [Part("https://a.example", "cache", 9_000, "{}")])
    saved = small.save_storage("https://b.example", [Part("https://b.example", "auth", 2_000, "{}")])
    assert {each.database for each in saved} == {None, "app", "auth"}


@pytest.mark.parametrize("seed", range(20))
def test_thrift_keeps_what_a_whole_parse_would(seed):
    chance = random.Random(seed)

    def database(name):
        records = [{"key": n, "value": "\ud83d é"} for n in range(chance.choice([0, 3, chance.randrange(80)]))]
        return {"name": name, "version": 1, "stores": [{"name": "rows", "records": records}]}

    origins = [{"origin": ORIGIN, "localStorage": [], "indexedDB": [database(f"db{n}") for n in range(6)]}]
    assert origins_of(parts_of(origins)) == origins
    thrifty = json.loads(json.dumps(origins), object_hook=OversizeFilter(LIMIT))
    kept, expected = (within(LIMIT, parts_of(each))[0] for each in (thrifty, origins))
    assert [each.size for each in kept] == [each.size for each in expected]
    assert set(kept) <= set(parts_of(origins))


def test_plain_files_open_and_become_encrypted_and_follow_a_new_key(vault, folder):
    (folder / "sign-in.damaged").write_text('{"cookies": [{"value": "alice')
    vault().deliver(PendingSignIn(SignIn(WRITTEN.cookies)))
    assert vault(KEY).sign_in() == WRITTEN
    vault(KEY, max_storage_bytes=LIMIT).bring_up_to_date()
    assert len(files(folder)) == 6
    assert [name for name, content in files(folder).items() if b"alice" in content] == []
    # The first release refuses this version, where it would set aside what is not JSON.
    assert json.loads(files(folder)["sign-in.json"])["version"] == 2
    before = vault(KEY).sign_in()
    vault(f"{NEW_KEY}\n{KEY}\n").bring_up_to_date()
    assert (vault(NEW_KEY).sign_in(), before.cookies) == (before, WRITTEN.cookies)


@pytest.mark.parametrize(
    "saved", [f"{KEY}\n", f"\ufeff{KEY}\r\n", f"# since May, and kept in the team's safe\n\n  {KEY} \n\n"]
)
def test_a_key_file_as_people_save_it_is_the_same_key(vault, saved):
    vault(KEY).bring_up_to_date()
    assert vault(saved).sign_in() == WRITTEN


@pytest.mark.parametrize(
    ("key", "complaint"),
    [
        (None, "no key was given. Set sign_in_key_file"),
        (NEW_KEY, "its key is not in"),
        ("\n", "has no key of 32"),
        ("hunter2", "has no key of 32"),
        (KEY.encode("utf-16"), "is not UTF-8"),
    ],
)
def test_without_the_right_key_nothing_is_read_or_changed(vault, folder, key, complaint):
    vault(KEY).bring_up_to_date()
    before, locked = files(folder), vault(key)
    for act in (
        *(locked.check_key, locked.saved, locked.sign_in, locked.bring_up_to_date),
        lambda: locked.save_cookies([]),
        lambda: locked.save_storage(ORIGIN, []),
        lambda: Profile("work", locked.save_options).deliver(PendingSignIn(WRITTEN)),
    ):
        with pytest.raises(UsageError, match=complaint) as raised:
            act()
        assert "hunter2" not in str(raised.value)
    assert files(folder) == before


def test_a_damaged_encrypted_file_is_set_aside_with_a_warning_and_costs_no_other(vault, folder, caplog):
    vault(KEY).bring_up_to_date()
    (folder / "storage.json").write_bytes(cut := files(folder)["storage.json"][:-50])
    assert vault(KEY).saved() == (WRITTEN.cookies, [])
    assert (files(folder)["storage.damaged"], len(warnings(caplog))) == (cut, 1)


def test_a_server_takes_all_of_its_profiles_or_none(folder):
    free, work = Profile("free"), Profile("work")
    with closing(profile_locks.ServerLocks()) as second:
        with closing(profile_locks.ServerLocks()) as first:
            first.take([work])
            with pytest.raises(profile_locks.ProfileInUse, match=r"profile work .* by process \d+ on"):
                second.take([free, work])
            assert (profile_locks.is_held_exclusively(work), profile_locks.is_held_exclusively(free)) == (True, False)
            work.remove()  # Its context is closed, so this signs the principal out.
            assert profile_locks.server_of(work)
        desktop = work.claim()
        with pytest.raises(profile_locks.ProfileInUse, match="another tabbridge"):
            second.take([free, work])
        assert not profile_locks.is_held_exclusively(work)
        desktop.release()
        second.take([free, work])
        assert profile_locks.server_of(free)


def test_a_profile_that_is_no_longer_named_is_let_go_once_its_context_has_closed(folder):
    work = Profile("work")
    with closing(profile_locks.ServerLocks()) as ours:
        ours.set_configured([work])
        context = work.claim()
        ours.set_configured([])
        assert profile_locks.server_of(work)
        context.release()
        ours.release_unused()
        assert not profile_locks.server_of(work)
