"""Who may call over loopback when there is no token."""

import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from bridge.base.errors import UsageError
from bridge.web import peer_user
from tests.runtime import wire
from tests.support.host import over_http

as_root = pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can become another user")
each_way = pytest.mark.parametrize("is_ours", [peer_user.is_ours, peer_user.is_held_by_our_process])

AS_NOBODY = "import encodings.idna, http.client, os, socket, sys; os.setuid(65534); port = int(sys.argv[1])\n"
CONNECTS = AS_NOBODY + "kept = socket.create_connection(('127.0.0.1', port)); sys.stdin.read()"
REQUESTS = (
    AS_NOBODY
    + """connection = http.client.HTTPConnection('127.0.0.1', port)
for path in sys.argv[2:]:
    connection.request('GET', path)
    print((reply := connection.getresponse()).status)
    reply.read()"""
)


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as made:
        yield made


@each_way
def test_our_own_connection_is_ours_until_it_is_closed(listener, is_ours):
    with socket.create_connection(server := listener.getsockname()) as connection:
        assert is_ours(client := connection.getsockname(), server)
    assert not is_ours(client, server)


@each_way
def test_a_port_that_we_only_listen_on_is_no_connection_of_ours(listener, is_ours):
    assert not is_ours(listener.getsockname(), ("127.0.0.1", 1))


@as_root
@each_way
def test_another_users_connection_is_not_ours(listener, is_ours):
    with subprocess.Popen([sys.executable, "-c", CONNECTS, str(listener.getsockname()[1])], stdin=subprocess.PIPE):
        connection, client = listener.accept()
        with connection:
            assert not is_ours(client, listener.getsockname())


def test_a_token_is_needed_where_the_user_cannot_be_told(listener, monkeypatch):
    peer_user.check_can_tell(listener)
    monkeypatch.setattr(peer_user, "is_ours", lambda *_: False)
    with pytest.raises(UsageError, match="Set TABBRIDGE_TOKEN"):
        peer_user.check_can_tell(listener)


@as_root
@pytest.mark.anyio
async def test_another_user_and_a_proxy_get_only_the_probes(home):
    def statuses(url, *paths):
        words = [sys.executable, "-c", REQUESTS, str(urlsplit(url).port), *paths]
        return subprocess.run(words, capture_output=True, text=True, check=True).stdout.split()

    async with over_http(home, "serve", "--console") as bridge:
        assert await wire.status(bridge.url, "GET", "/metrics") == 200
        assert statuses(bridge.url, "/healthz", "/mcp", "/sse", "/metrics") == ["200", "403", "403", "403"]
        assert statuses((await bridge.logged("console"))["url"], "/api/events") == ["401"]
        relayed = await wire.request(bridge.url, "GET", "/metrics", None, {"X-Forwarded-For": "192.0.2.1"})
        assert (relayed.status_code, "TABBRIDGE_TOKEN" in relayed.text) == (403, True)
