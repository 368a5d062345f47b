"""On a bridge's PYTHONPATH, answers for the name TEST_NAME from the file TEST_ANSWER, and asks no resolver for it."""

import os
import socket
import time
from pathlib import Path

ANSWER, real = Path(os.environ["TEST_ANSWER"]), socket.getaddrinfo


def getaddrinfo(host, *words, **more):
    if host != os.environ["TEST_NAME"]:
        return real(host, *words, **more)
    while (answer := ANSWER.read_text()) == "hang":
        ANSWER.with_name("hanging").touch()
        time.sleep(0.05)
    if answer == "fail":
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
    if not answer:
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return [found for address in answer.split() for found in real(address, *words, **more)]


socket.getaddrinfo = getaddrinfo
