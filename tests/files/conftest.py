import json
from email.parser import BytesParser
from email.policy import HTTP

import pytest

from tests.support.host import over_stdio

FILES = {"receipt.txt": b"paid 12", "empty.txt": b"", "scans/März 1.png": bytes(range(256))}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """An upload folder, with a private file beside it."""
    folder = tmp_path_factory.mktemp("desk") / "uploads"
    (folder / "scans").mkdir(parents=True)
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    (folder.parent / "private.txt").write_text("not for the site")
    (folder / "link.txt").symlink_to(folder.parent / "private.txt")
    (folder / "way-out").symlink_to(folder.parent)
    return folder


@pytest.fixture(scope="session")
async def shared_uploader(shared_site, folder, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    config = 'audit_log = "audit.jsonl"\napprove_tools = ["careful*"]\nmax_result_bytes = 50_000'
    async with over_stdio(home, "serve", shared_site.url, "--upload-dir", folder, config=config, person=True) as host:
        host.last_record = lambda: json.loads((home / "audit.jsonl").read_text().splitlines()[-1])
        yield host


@pytest.fixture
def uploader(shared_uploader):
    shared_uploader.answer, shared_uploader.asked = "decline", []
    return shared_uploader


@pytest.fixture
def posts(site):
    """The files of each request to /upload, as (field, name, content)."""
    got = []

    def take(request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        message = BytesParser(policy=HTTP).parsebytes(
            f"Content-Type: {request.headers['Content-Type']}\n\n".encode() + body
        )
        files = [part for part in message.iter_parts() if part.get_filename()]
        got.append(
            [
                (
                    part.get_param("name", header="content-disposition"),
                    part.get_filename(),
                    part.get_payload(decode=True),
                )
                for part in files
            ]
        )
        request.reply("Thank you")

    site.page(take, "/upload")
    return got
