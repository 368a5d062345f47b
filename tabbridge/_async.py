"""The page, for `async with`."""

import inspect
import math
from collections.abc import AsyncIterator, Mapping
from typing import TYPE_CHECKING, Any

from tabbridge._values import Approve, Change, Question, Reply, Result, Tool

if TYPE_CHECKING:
    from tabbridge._session import Session


class AsyncPage:
    """Get one from `async with tabbridge.open(…)`. Its methods are those of `Page`."""

    def __init__(self, session: "Session", approve: Approve | None) -> None:
        self._held, self._approve = session, approve

    @property
    def url(self) -> str:
        return self._session.url

    async def tools(self) -> list[Tool]:
        return await self._session.tools()

    async def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> Result:
        """Cancelling it fires the page's abort signal."""
        return await self._session.call(name, arguments, self._ask if self._approve else None)

    async def navigate(self, url: str) -> Result:
        return await self.call("webmcp_navigate", {"url": url})

    async def read(self, offset: int = 0) -> Result:
        return await self.call("webmcp_read_page", {"offset": offset})

    async def wait_for(self, name: str, seconds: float = 30) -> Tool:
        return await self._session.wait_for(name, seconds)

    def changes(self, seconds: float = math.inf) -> AsyncIterator[Change]:
        session, at_first = self._session, self._session.offered

        async def follow() -> AsyncIterator[Change]:
            told = at_first
            while found := await session.next_change(told, seconds):
                change, told = found
                yield change

        return follow()

    @property
    def _session(self) -> "Session":
        self._held.require_open()
        return self._held

    async def _ask(self, question: Question) -> Reply:
        from anyio import to_thread

        assert self._approve is not None
        # A plain function may block, as `input` does, and the browser has to be answered meanwhile.
        reply = await to_thread.run_sync(self._approve, question, abandon_on_cancel=True)
        return await reply if inspect.isawaitable(reply) else reply
