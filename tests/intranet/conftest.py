from types import SimpleNamespace

import pytest

from tests.intranet.network import PING, Authority, Proxy, guarded
from tests.support.site import Site


@pytest.fixture(scope="package")
def net(tmp_path_factory):
    """Each server's URL is the attribute of its name, and `servers` holds the servers themselves."""
    folder = tmp_path_factory.mktemp("intranet")
    ours, theirs = Authority(folder, "ours"), Authority(folder, "theirs")
    plain = {"wiki": Site(), "staging": guarded("dev:p@ss wörd9", "ann:hers9"), "nosy": guarded()}
    secure = {
        "secure": ours.site("secure.test"),
        "expired": ours.site("expired.test", days_left=-1),
        "misnamed": ours.site("another.test"),
        "stranger": theirs.site("stranger.test"),
    }
    plain["wiki"].page(PING, "/")
    servers = plain | secure
    urls = {
        name: f"{'https' if name in secure else 'http'}://{name}.test:{each.port}" for name, each in servers.items()
    }
    proxy = Proxy("gate:keeper9")
    yield SimpleNamespace(**urls, urls=urls, servers=servers, proxy=proxy, ca=ours, folder=folder)
    for server in (*servers.values(), proxy):
        server.close()
