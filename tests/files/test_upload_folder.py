import os

import pytest

from bridge.base import limits
from bridge.base.errors import UsageError
from bridge.catalog.schemas.arguments import ArgumentError
from bridge.files.upload_folder import UploadFolder
from bridge.files.upload_reader import Uploads


def test_nothing_but_a_file_inside_is_read_and_the_refusal_is_the_same_for_all(folder):
    os.mkfifo(folder / "pipe")
    (folder / "loop").symlink_to(folder / "loop")
    private = str(folder.parent / "private.txt")
    outside = ["../private.txt", "scans/../../private.txt", "link.txt", "way-out/private.txt", private, "../absent"]
    for name in (*outside, "absent", "scans", "", "pipe", "loop", "a\0b", "x" * 5000, "\ud83d"):
        with pytest.raises(ArgumentError, match="is not a file in the upload folder"):
            UploadFolder(folder).read("doc", name, 100)
    assert not {"link.txt", "way-out", "pipe", "loop"} & {path for path, _ in UploadFolder(folder).listing("")}
    for name in ("..", "way-out"):
        with pytest.raises(ArgumentError):
            list(UploadFolder(folder).listing(name))


def test_a_path_that_stays_inside_works_however_it_is_written(folder, tmp_path):
    (tmp_path / "alias").symlink_to(folder)
    (folder / "latest").symlink_to("receipt.txt")
    for name in (
        "./receipt.txt",
        "scans/../receipt.txt",
        "latest",
        folder / "receipt.txt",
        tmp_path / "alias/receipt.txt",
    ):
        file = UploadFolder(tmp_path / "alias").read("doc", str(name), 7)
        assert (file.path, file.mime_type, file.content) == ("receipt.txt", "text/plain", b"paid 12")


def test_a_folder_that_is_not_there_stops_the_start(tmp_path):
    with pytest.raises(UsageError, match="upload_dir"):
        UploadFolder(tmp_path / "absent")


@pytest.mark.anyio
async def test_the_files_of_the_calls_under_way_share_one_limit(folder, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 10)
    uploads, paths = Uploads(UploadFolder(folder)), [("doc", "receipt.txt")]
    await uploads.take("first", paths)
    with pytest.raises(ArgumentError, match="limit of 10"):
        await uploads.take("second", paths)
    uploads.release("first")
    assert await uploads.take("second", paths)
