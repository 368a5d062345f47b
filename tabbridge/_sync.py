"""The page, for a plain `with`. The bridge runs in a thread of its own."""

import inspect
import math
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import Future
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from tabbridge._values import Approve, Change, Question, Reply, Result, Tool

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal

    from tabbridge._session import Session

T = TypeVar("T")


class Page:
    """Get one from `with tabbridge.open(…)`."""

    def __init__(self, session: "Session", approve: Approve | None, portal: "BlockingPortal") -> None:
        self._session, self._approve, self._portal = session, approve, portal

    @property
    def url(self) -> str:
        """Where the tab is now. Of a page that is not allowed, only the origin."""
        self._session.require_open()
        return self._portal.call(lambda: self._session.url)

    def tools(self) -> list[Tool]:
        """What the page offers now."""
        return self._run(self._session.tools)

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> Result:
        """A call that fails raises nothing: its outcome says so."""
        import asyncio

        # `approve` runs in the caller's thread, where Ctrl-C, `input` and a database's connection all work.
        asked: SimpleQueue[tuple[Question, Future[Reply | Awaitable[Reply]]] | None] = SimpleQueue()

        async def ask(question: Question) -> Reply:
            answered: Future[Reply | Awaitable[Reply]] = Future()
            asked.put((question, answered))
            reply = await asyncio.shield(asyncio.wrap_future(answered))
            return await reply if inspect.isawaitable(reply) else reply

        self._session.require_open()
        call: Future[Result] = self._portal.start_task_soon(
            self._session.call, name, arguments, ask if self._approve else None
        )
        call.add_done_callback(lambda _: asked.put(None))
        try:
            while self._approve and (waiting := asked.get()):
                question, answered = waiting
                answered.set_result(self._approve(question))
            return call.result()
        finally:
            call.cancel()

    def navigate(self, url: str) -> Result:
        """Goes to a URL or path on an allowed origin, or "back", "forward" or "reload", and waits for its tools."""
        return self.call("webmcp_navigate", {"url": url})

    def read(self, offset: int = 0) -> Result:
        """The page's URL, title and visible text. A long text comes in parts."""
        return self.call("webmcp_read_page", {"offset": offset})

    def wait_for(self, name: str, seconds: float = 30) -> Tool:
        """Raises TimeoutError if the page has not offered the tool by then."""
        return self._run(lambda: self._session.wait_for(name, seconds))

    def changes(self, seconds: float = math.inf) -> Iterator[Change]:
        """Each change from now on, until none has come for `seconds`. Those that come while you are busy are one."""
        self._session.require_open()
        told = self._session.offered

        def next_change() -> Change | None:
            nonlocal told
            found = None if self._session.closed else self._run(lambda: self._session.next_change(told, seconds))
            change, told = found or (None, told)
            return change

        return iter(next_change, None)

    def _run(self, work: Callable[[], Awaitable[T]]) -> T:
        self._session.require_open()
        future = self._portal.start_task_soon(work)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C.
