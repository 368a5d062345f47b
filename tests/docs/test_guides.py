"""Each transcript of the manual is what the program prints. `tests/public_api/test_docs.py` runs the Python examples."""

import shutil

import pytest

from bridge.demo.shop import running_shop
from tests.docs import transcripts
from tests.docs.pages import PAGES, ROOT, blocks
from tests.support.host import run

pytestmark = pytest.mark.anyio

DEMO_SITE = "127.0.0.1:8940"


def is_transcript(block):
    return block.language == "console" or "agent" in block.marks


async def replayed(page, folder):
    """Yields what each transcript shows and what it gives now, on a fresh demo site. `folder` is the working one."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    home = folder / "home"
    with running_shop() as url:
        site = url.split("/")[2]
        for block in blocks(page):
            text = block.text.replace(DEMO_SITE, site)
            if "file" in block.marks:
                (folder / block.marks["file"]).write_text(text, encoding="utf-8")
            elif "agent" in block.marks:
                actual = await transcripts.of_an_agent(text, home, block.marks["agent"].replace(DEMO_SITE, site))
                yield block.text, actual.replace(site, DEMO_SITE)
            elif is_transcript(block):
                yield block.text, (await transcripts.of_commands(text, home)).replace(site, DEMO_SITE)


# tests/teaching/test_guide.py follows the guide to saved tools, which needs a window and a person.
GUIDES = [page for page in PAGES if page.name != "saved-tools.md" and any(map(is_transcript, blocks(page)))]


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.name)
async def test_a_guide_shows_what_happens(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for shown, actual in [pair async for pair in replayed(page, tmp_path)]:
        assert transcripts.fits(shown, actual), f"{page.name} shows:\n{shown}\nThis happened:\n{actual}"


def test_only_an_ellipsis_leaves_something_out():
    assert transcripts.fits("a … d\n…\nz", "a b c d\n1\n2\nz")
    assert not transcripts.fits("a\nz", "a\n1\nz")
    assert not transcripts.fits("a …\nz", "a b\n1\nz")
    assert not transcripts.fits("a.", "ab")


def test_doctor_finds_no_fault_in_the_adapter_that_readers_copy(tmp_path):
    [script] = [block for block in blocks(ROOT / "docs/adapters.md") if block.language == "js"]
    (adapter := tmp_path / script.marks["file"]).write_text(script.text, encoding="utf-8")
    with running_shop() as url:
        done = run(tmp_path / "home", "doctor", f"{url}supplies/", "--adapter", adapter, "--strict")
    assert done.returncode == 0 and "order_supplies" in done.stdout, done.stdout
