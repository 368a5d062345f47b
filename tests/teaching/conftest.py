from contextlib import asynccontextmanager

import pytest

from bridge.config.settings import load
from bridge.runtime.local import open_bridge
from tests.support.host import environment


@pytest.fixture(scope="module")
async def bridge(shared_site, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment(tmp_path_factory.mktemp("home")).items():
            patch.setenv(name, value)
        async with open_bridge(load({"urls": [shared_site.url], "ephemeral": True}).for_one_page()) as opened:
            yield opened


@pytest.fixture
def showing(bridge, site):
    """Yields a teaching on a page with that content, and Playwright's page, whose input is trusted like a hand's."""

    @asynccontextmanager
    async def start(content):
        teaching = await bridge.teach(url=site.page(content, "/job"))
        try:
            yield teaching, teaching.tab.page
        finally:
            await teaching.discard()

    return start
