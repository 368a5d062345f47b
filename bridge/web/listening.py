"""Binding a port, and running an ASGI application on it."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import anyio

from bridge.base.errors import UsageError

if TYPE_CHECKING:
    from starlette.types import ASGIApp

CONNECTION = "connection"
"""The key, in a request's `state`, of a dict that all requests of its connection share."""


def bind(host: str, port: int, flag: str) -> socket.socket:
    """Call this before the browser starts, so that a port in use is reported at once."""
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise UsageError(f"cannot listen on {host}:{port} ({error.strerror}); choose another with {flag}") from None


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def serve(app: "ASGIApp", listener: socket.socket, socket_bytes: int = 0) -> None:
    """Serves until it is cancelled. With `socket_bytes` it takes WebSockets too, with messages up to that size."""
    import uvicorn
    from uvicorn.protocols.http.auto import AutoHTTPProtocol

    class Connection(AutoHTTPProtocol):  # type: ignore[misc, valid-type]
        def __init__(self, **given: Any) -> None:
            super().__init__(**given | {"app_state": {CONNECTION: {}}})

    class Server(uvicorn.Server):
        @contextmanager
        def capture_signals(self) -> Iterator[None]:
            yield  # The command handles signals itself, since it lets running calls finish first.

        async def main_loop(self) -> None:
            await anyio.sleep_forever()  # uvicorn's own loop would wake ten times a second.

    config = uvicorn.Config(
        app,
        http=Connection,
        lifespan="off",
        ws="websockets-sansio" if socket_bytes else "none",
        ws_max_size=socket_bytes,
        ws_per_message_deflate=False,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=75,
    )
    server = Server(config)
    try:
        await server.serve([listener])
    finally:
        for each in getattr(server, "servers", ()):
            each.close()
        # Streams never end by themselves. Closing their connections ends their handlers the ordinary way.
        for connection in list(server.server_state.connections):
            connection.transport.close()
        with anyio.move_on_after(1, shield=True):
            for task in list(server.server_state.tasks):
                await task
