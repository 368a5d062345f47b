"""A command of the CLI on a terminal of its own, with a person at it."""

import os
import pty
import select
import sys
from contextlib import asynccontextmanager, suppress

import anyio

from tests.support.host import COMMAND, environment
from tests.support.own_browser import NO_OMNIBOX_PAGES

# Ctrl-C reaches a command only from its controlling terminal.
_ON_THE_TERMINAL = "import os, sys; os.login_tty(os.dup(0)); os.execv(sys.argv[1], sys.argv[1:])"


class Terminal:
    def __init__(self, keyboard, process):
        self.process, self.screen = process, ""
        self._keyboard, self._read_to = keyboard, 0

    def type(self, keys):
        os.write(self._keyboard, keys.encode())

    async def shows(self, wanted):
        """Waits for the text, and returns all that has come since the last wait."""
        while (at := self.screen.find(wanted, self._read_to)) < 0:
            more = await anyio.to_thread.run_sync(self._read)
            assert more, f"{wanted!r} is not in:\n{self.screen}"
            self.screen += more.decode().replace("\r", "")
        start, self._read_to = self._read_to, at + len(wanted)
        return self.screen[start : self._read_to]

    async def answer(self, prompt, text=""):
        shown = await self.shows(prompt)
        self.type(f"{text}\n")
        return shown

    async def until_the_end(self):
        """Returns the whole screen, once the command has ended."""
        while more := await anyio.to_thread.run_sync(self._read):
            self.screen += more.decode().replace("\r", "")
        return self.screen

    def _read(self):
        with suppress(OSError):
            return select.select([self._keyboard], [], [], 60)[0] and os.read(self._keyboard, 65536)


@asynccontextmanager
async def in_a_terminal(home, *words, **more):
    keyboard, terminal = pty.openpty()
    env = environment(home, NO_COLOR="1", COLUMNS="120", TABBRIDGE_BROWSER_ARGS=NO_OMNIBOX_PAGES, **more)
    command = [sys.executable, "-c", _ON_THE_TERMINAL, *COMMAND, *map(str, words)]
    try:
        async with await anyio.open_process(command, env=env, stdin=terminal) as process:
            os.close(terminal)
            try:
                yield Terminal(keyboard, process)
                with anyio.fail_after(60):
                    await process.wait()
            finally:
                if process.returncode is None:
                    process.terminate()
    finally:
        os.close(keyboard)
