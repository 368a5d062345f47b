"""The record of refused tokens. Anyone can send these, so a flood of them makes a few lines and no new labels."""

from collections import Counter
from typing import Literal

import anyio
from anyio.abc import TaskGroup

from bridge.base.log import log

Reason = Literal[
    "missing", "invalid", "expired", "early", "audience", "issuer", "scope", "subject", "console", "other_user"
]

_QUIET = 60.0


class Refusals:
    def __init__(self, tasks: TaskGroup, quiet: float = _QUIET) -> None:
        self.counts: Counter[tuple[str, Reason]] = Counter()
        """By principal, which is empty unless the token proves whose it is."""
        self._tasks, self._quiet = tasks, quiet
        self._unlogged: dict[tuple[str, Reason], tuple[int, str]] = {}

    def note(self, reason: Reason, principal: str, address: str) -> None:
        self.counts[key := (principal, reason)] += 1
        if key in self._unlogged:
            self._unlogged[key] = self._unlogged[key][0] + 1, address
        else:
            self._log(key, 1, address)
            self._tasks.start_soon(self._sum_up, key)

    async def _sum_up(self, key: tuple[str, Reason]) -> None:
        while True:
            try:
                await anyio.sleep(self._quiet)
            finally:
                count, address = self._unlogged.pop(key)
                if count:
                    self._log(key, count, address)
            if not count:
                return

    def _log(self, key: tuple[str, Reason], count: int, address: str) -> None:
        log.warning("token refused", principal=key[0] or None, reason=key[1], count=count, address=address)
        self._unlogged[key] = 0, ""
