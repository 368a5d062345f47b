"""A virtual screen, for the tests of a visible browser."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def virtual_display():
    """Yields the value for DISPLAY."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        assert not os.environ.get("CI"), "CI must have Xvfb and xdotool"
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def xdotool(display, *words):
    """Acts as the person's own hand."""
    done = subprocess.run(
        ["xdotool", *map(str, words)], env=os.environ | {"DISPLAY": display}, capture_output=True, text=True, timeout=60
    )
    return done.stdout.strip()


def click_in_window(display, title, x, y):
    """A negative place counts from the right or the bottom. Does nothing while there is no such window."""
    for window in xdotool(display, "search", "--onlyvisible", "--name", title).split()[-1:]:
        if size := dict(line.split("=") for line in xdotool(display, "getwindowgeometry", "--shell", window).split()):
            place = x % int(size["WIDTH"]), y % int(size["HEIGHT"])
            xdotool(display, "mousemove", "--window", window, *place, "click", 1)
