"""What Windows needs, as far as any system can show it."""

import shutil
import sys
from pathlib import Path

import pytest

from bridge.base import shell
from bridge.base.errors import UsageError
from bridge.browser.launch import executable
from bridge.storage import app_data, home
from bridge.storage.atomic_files import with_retries

PRIVATE = "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Local/tabbridge"
state_folder = app_data.state_folder.__wrapped__  # as each new process finds it


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def held(folder):
    return {file.relative_to(folder).as_posix(): file.read_text() for file in folder.rglob("*") if file.is_file()}


def test_state_lies_outside_app_data_and_looking_for_it_creates_nothing(tmp_path):
    assert state_folder(tmp_path, tmp_path / "Local") == tmp_path / ".tabbridge"
    assert list(tmp_path.iterdir()) == []


def test_the_profiles_of_a_terminal_and_of_claude_desktop_are_both_taken_over_once(tmp_path):
    local = tmp_path / "Local"
    put(
        local / "tabbridge/profiles",
        {"a/sign-in.json": "terminal", "b/sign-in.json": "old", "b/incoming.json": "login"},
    )
    put(local / PRIVATE / "profiles", {"b/sign-in.json": "desktop", "b/owner.json": "", "b/browser/Cache/x": ""})
    before = held(local)
    folder = state_folder(tmp_path, local)
    assert held(folder / "profiles") == {
        "a/sign-in.json": "terminal",
        "b/sign-in.json": "desktop",
        "b/incoming.json": "login",
    }
    assert held(local) == before
    shutil.rmtree(folder / "profiles")
    assert held(state_folder(tmp_path, local)) == {}


@pytest.mark.skipif(sys.platform == "win32", reason="a broken link stands in for a locked file")
def test_profiles_that_cannot_be_copied_whole_are_used_where_they_are_until_they_can(tmp_path):
    local = tmp_path / "Local"
    put(local / "tabbridge/profiles", {"a/sign-in.json": "kept"})
    (locked := local / "tabbridge/profiles/a/Cookies").symlink_to("nowhere")
    assert state_folder(tmp_path, local) == local / "tabbridge"
    assert list(tmp_path.iterdir()) == [local]
    locked.unlink()
    assert held(state_folder(tmp_path, local)) == {"profiles/a/sign-in.json": "kept"}


def test_a_folder_on_a_missing_drive_is_a_clear_error():
    class OnMissingDrive(type(Path())):
        def is_dir(self):
            return False

        def mkdir(self, **_):
            raise FileNotFoundError(2, "The system cannot find the path specified")

    with pytest.raises(UsageError, match=r"cannot find the path.*TABBRIDGE_HOME"):
        home.private_folder(OnMissingDrive("/state/tabbridge"))


def test_a_file_that_is_busy_for_a_moment_is_tried_again_but_not_for_ever():
    def busy(times):
        refusals = [PermissionError()] * times

        def act():
            if refusals:
                raise refusals.pop()
            return "done"

        return act

    assert with_retries(busy(2), (0, 0)) == "done"
    with pytest.raises(PermissionError):
        with_retries(busy(3), (0, 0))


def test_a_named_browser_is_found_as_text():
    assert executable.installed(sys.executable) == sys.executable


def test_edge_is_looked_for_with_only_the_variables_that_a_host_passes_on():
    places = list(executable._candidates("win32", {"SYSTEMDRIVE": "D:", "PROGRAMFILES": "D:/Program Files"}))
    assert "D:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe" in places
    assert [place for place in places if place.startswith("/")] == []


def test_a_command_is_quoted_for_the_systems_own_terminal():
    words = ["tabbridge", "login", "https://example.com/?a=1&b=2"]
    assert shell.command(words, "win32") == 'tabbridge login "https://example.com/?a=1&b=2"'
    assert shell.command(words, "darwin") == "tabbridge login 'https://example.com/?a=1&b=2'"
