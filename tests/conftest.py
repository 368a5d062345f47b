import signal

import pytest

from tests.support.accounts import Accounts
from tests.support.display import virtual_display
from tests.support.host import over_http, over_stdio
from tests.support.site import Site


def pytest_configure():
    # A shell starts a background job with SIGINT ignored, and the programs that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def shared_site():
    site = Site()
    site.page("", "/")
    yield site
    site.close()


@pytest.fixture
def site(shared_site):
    shared_site.hits.clear()
    shared_site.open_gates.clear()
    return shared_site


@pytest.fixture
def accounts():
    site = Accounts()
    yield site
    site.close()


@pytest.fixture
def home(tmp_path):
    """TABBRIDGE_HOME, for a test that starts a bridge of its own."""
    return tmp_path / "home"


@pytest.fixture(scope="session")
def display():
    with virtual_display() as name:
        yield name


@pytest.fixture(scope="session")
async def shared_host(shared_site, tmp_path_factory):
    async with over_stdio(tmp_path_factory.mktemp("home"), "serve", shared_site.url, person=True) as host:
        yield host


@pytest.fixture(scope="session")
async def shared_http(shared_site, tmp_path_factory):
    async with over_http(tmp_path_factory.mktemp("home"), "serve", shared_site.url) as bridge:
        yield bridge


@pytest.fixture(scope="session")
async def shared_modern_host(shared_site, tmp_path_factory):
    async with over_stdio(tmp_path_factory.mktemp("home"), "serve", shared_site.url, era="modern", person=True) as host:
        yield host


@pytest.fixture
def host(shared_host):
    """One bridge with default settings, and so one browser, for every test that can share it."""
    shared_host.answer, shared_host.typed, shared_host.asked = "decline", None, []
    return shared_host


@pytest.fixture(params=[f"{transport}-{era}" for transport in ("stdio", "http", "sse") for era in ("legacy", "modern")])
async def any_host(request, shared_host, shared_modern_host, shared_http):
    """A shared bridge, on each transport and in each protocol era."""
    transport, era = request.param.split("-")
    if transport == "stdio":
        host = shared_modern_host if era == "modern" else shared_host
        host.answer, host.typed, host.asked = "decline", None, []
        yield host
    else:
        async with shared_http.connect(transport, era=era, person=True) as host:
            yield host
