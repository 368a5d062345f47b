"""Runs `python -m bridge` in a fork of a process that has already imported the libraries. For Linux only.

Those imports are about 40% of the processor time of a bridge's start, and the tests start hundreds of bridges. None of
our own modules is imported ahead, so they load and run as in any other start. `fork_client.py` asks for the forks.
"""

import fcntl
import gc
import importlib
import marshal
import os
import runpy
import select
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

LIBRARIES = (
    *("anyio._backends._asyncio", "filelock", "jsonschema", "mcp", "playwright.async_api", "prometheus_client"),
    *("psutil", "structlog", "uvicorn", "uvloop", "watchfiles"),
)


def serve():
    """Prints the socket's path. Returns a client's connection in each fork, and None here once standard input ends."""
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.freeze()  # A collection would touch, and so copy, all the memory that a fork shares.
    path = Path(tempfile.mkdtemp(), "forks")
    tempfile.tempdir = None  # A fork may be given a TMPDIR of its own.
    with socket.create_server(str(path), family=socket.AF_UNIX) as listener:
        signal.signal(signal.SIGCHLD, reap)
        print(path, flush=True)
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            connection, _ = listener.accept()
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return connection
            connection.close()
    shutil.rmtree(path.parent)
    return None


def reap(*_):
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def run_for(connection):
    """Takes over the client's streams, arguments, folder and environment, and runs the command."""
    os.setsid()
    size, streams, *_ = socket.recv_fds(connection, 8, 3)
    sys.argv[1:], folder, variables, pid_file = marshal.loads(connection.recv(int.from_bytes(size), socket.MSG_WAITALL))
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    Path(pid_file).write_text(str(os.getpid()))

    # The client cannot pass on a SIGKILL. It sends nothing more, so the next event on the connection is its death.
    client = connection.detach()
    fcntl.fcntl(client, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(client, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(client, fcntl.F_SETFL, os.O_ASYNC)
    os.write(client, b"%d\n" % os.getpid())
    code = 1
    try:
        runpy.run_module("bridge", run_name="__main__", alter_sys=True)
    except SystemExit as ending:
        code = ending.code
        raise
    finally:
        os.write(client, b"%d\n" % code)


if __name__ == "__main__" and (accepted := serve()):
    run_for(accepted)
