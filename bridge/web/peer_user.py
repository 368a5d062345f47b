"""Whether a connection on loopback comes from a program of the user that runs the bridge."""

import os
import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import anyio

from bridge.base.errors import UsageError
from bridge.web.listening import CONNECTION

if TYPE_CHECKING:
    from starlette.types import Scope

Address = tuple[str, int]

# From Linux's netlink.h, sock_diag.h and inet_diag.h.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST = 4, 20, 1
_ANY_STATE, _NO_COOKIE, _TCP_LISTEN = 0xFFFFFFFF, b"\xff" * 8, 10
_HEADER = struct.Struct("=IHHII")
_STATE_UID_INODE = struct.Struct("=xB62xII")


def check_can_tell(listener: socket.socket) -> None:
    """Tries it on a connection of our own. Raises UsageError."""
    with (
        suppress(OSError),
        socket.create_server((listener.getsockname()[0], 0), family=listener.family) as trial,
        socket.create_connection(trial.getsockname()[:2]) as client,
    ):
        if is_ours(client.getsockname()[:2], client.getpeername()[:2]):
            return
    raise UsageError(
        "this system does not tell which user a connection comes from, so anyone on the machine could use the browser. "
        "Set TABBRIDGE_TOKEN, and give clients the header 'Authorization: Bearer TOKEN'"
    )


async def comes_from_our_user(scope: "Scope") -> bool:
    """The system is asked once for each connection."""
    known: dict[str, bool] = scope["state"][CONNECTION]
    if "is_ours" not in known:
        ends = scope["client"], scope["server"]
        known["is_ours"] = all(ends) and await anyio.to_thread.run_sync(is_ours, *ends)
    return known["is_ours"]


def is_ours(client: Address, server: Address) -> bool:
    """False where it cannot be told."""
    with suppress(OSError):
        if sys.platform == "linux":
            return _owner_on_linux(client, server) == os.geteuid()
        return is_held_by_our_process(client, server)
    return False


def is_held_by_our_process(client: Address, server: Address) -> bool:
    import psutil

    def holders() -> Iterator[psutil.Process]:
        if sys.platform == "win32":
            pids = (each.pid for each in psutil.net_connections("tcp") if (each.laddr, each.raddr) == (client, server))
            yield from map(psutil.Process, filter(None, pids))
            return
        # macOS lists all connections only for root, but a process's own for its user. A client is mostly a recent one.
        for process in reversed(list(psutil.process_iter())):
            with suppress(psutil.Error):
                if any((each.laddr, each.raddr) == (client, server) for each in process.net_connections("tcp")):
                    yield process

    with suppress(psutil.Error):
        holder = next(holders(), None)
        return holder is not None and bool(holder.username() == psutil.Process().username())
    return False


if sys.platform == "linux":

    def _owner_on_linux(client: Address, server: Address) -> int | None:
        """Asks for the one socket, as `ss` can. Reading /proc/net/tcp walks all of them, and can skip a row."""
        family = socket.AF_INET6 if ":" in client[0] else socket.AF_INET
        hosts = (socket.inet_pton(family, host) for host, _ in (client, server))
        request = struct.pack("=BBxxI", family, socket.IPPROTO_TCP, _ANY_STATE)
        request += struct.pack("!HH16s16s4x8s", client[1], server[1], *hosts, _NO_COOKIE)
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.settimeout(1)
            kernel.send(_HEADER.pack(_HEADER.size + len(request), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, 0, 0) + request)
            reply = kernel.recv(8192)
        if _HEADER.unpack_from(reply)[1] != _SOCK_DIAG_BY_FAMILY:
            return None
        state, uid, inode = _STATE_UID_INODE.unpack_from(reply, _HEADER.size)
        # A socket that its program has closed has no inode, and reads as root's. If it has gone altogether, the kernel
        # answers with whatever listens on its port.
        return int(uid) if inode and state != _TCP_LISTEN else None
