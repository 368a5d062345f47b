import pytest

from tests.support.desktop import command
from tests.support.host import over_stdio, text

pytestmark = pytest.mark.anyio


def refusing(site, body):
    return site.page(lambda request: request.reply(body, 403))


@pytest.mark.parametrize("body", ["<h1>Access denied</h1>", ""])
async def test_a_403_suggests_a_window(host, site, body):
    assert "--headed" in text(await host.go(refusing(site, body)))
    assert "--headed" not in text(await host.go(site.page(lambda request: request.reply(body, 404))))


async def test_doctor_suggests_it_too(home, site):
    said = (await command(home, "doctor", refusing(site, "<h1>Access denied</h1>"))).stdout
    assert "--headed" in said and "tabbridge login" in said


async def test_a_browser_that_has_a_window_is_not_told_to_get_one(home, site, display):
    async with over_stdio(home, "serve", site.url, DISPLAY=display) as host:
        for body in ("<h1>Access denied</h1>", ""):
            said = text(await host.go(refusing(site, body)))
            assert "403" in said and "--headed" not in said
