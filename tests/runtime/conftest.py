import pytest

from tests.runtime.app import APP
from tests.runtime.issuer import Issuer
from tests.support.host import over_http


@pytest.fixture(scope="session")
def app_url(shared_site):
    return shared_site.page(APP)


@pytest.fixture(scope="session")
def issuer(shared_site):
    return Issuer(shared_site)


@pytest.fixture(scope="session")
async def team(app_url, issuer, tmp_path_factory):
    """One bridge for a team. A principal's token is its name."""
    home = tmp_path_factory.mktemp("team")
    config = f"""
        public_url = "https://bridge.example"
        audit_log = "audit.jsonl"
        approve_tools = ["buy"]
        max_calls_in_flight = 2
        max_body_bytes = 20_000
        max_http_result_bytes = 3_000
        console = true
        ask = ["host"]
        operators.ops.token = "ops"

        [oauth]
        issuer = "{issuer.url}"
        jwks_url = "{issuer.jwks_url}"
        scopes = ["tabs"]

        [principals]
        alice = {{ token = "alice", subjects = ["alice@work", "alice@home"] }}
        bob = {{ token = "bob", subjects = ["bob@work"] }}
        day = {{ token = "day", profile = "desk", deny_tools = ["repeat"] }}
        night = {{ token = "night", profile = "desk", read_only = true }}
    """
    async with over_http(home, "serve", app_url, config=config, NO_PROXY="127.0.0.1") as bridge:
        bridge.home = home
        yield bridge
