"""`fork_client.py SOCKET WORDS` stands in for `python -m bridge WORDS`, which `fork_server.py` runs for it.

It passes on its streams and signals, and ends when and as the command does. The file SOCKET.PID, with its own process
id for PID, gets the id of the command's process.
"""

import marshal
import os
import signal
import socket
import sys
from contextlib import suppress


def pass_on(number, _):
    with suppress(ProcessLookupError):
        os.kill(pid, number)


with socket.socket(socket.AF_UNIX) as server:
    server.connect(sys.argv[1])
    request = marshal.dumps((sys.argv[2:], os.getcwd(), dict(os.environ), f"{sys.argv[1]}.{os.getpid()}"))
    socket.send_fds(server, [len(request).to_bytes(8)], [0, 1, 2])
    server.sendall(request)
    replies = server.makefile("rb")
    pid = int(replies.readline())
    for each in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(each, pass_on)
    code = replies.read()  # The connection closes when the command's process has ended.
if not code:
    os.kill(os.getpid(), signal.SIGKILL)
sys.exit(int(code))
