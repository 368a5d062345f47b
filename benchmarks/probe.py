"""Runs the real command line with gauges that it does not publish: `probe.py FILE ARGUMENT...`.

SIGUSR1 writes the number of asyncio tasks and of live CDP sessions to FILE.
"""

import asyncio
import gc
import signal
import sys
import weakref
from pathlib import Path
from typing import Any
from unittest.mock import patch

from playwright.async_api import CDPSession

from bridge import cli


def main(file: Path, arguments: list[str]) -> int:
    # Counted as they are made, because the bridge freezes its early objects, which hides them from `gc.get_objects`.
    sessions, construct = weakref.WeakSet[CDPSession](), CDPSession.__init__

    def counted(session: CDPSession, *given: Any, **named: Any) -> None:
        construct(session, *given, **named)
        sessions.add(session)

    def write() -> None:
        gc.collect()
        draft = file.with_suffix(".draft")
        draft.write_text(f"{len(asyncio.all_tasks())} {len(sessions)}")
        draft.replace(file)

    signal.signal(signal.SIGUSR1, lambda *_: asyncio.get_running_loop().call_soon_threadsafe(write))
    with patch.object(CDPSession, "__init__", counted):
        return cli.main(arguments)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
