"""A bridge with one caller, behind both forms of the page. Every call takes the same path as a host's."""

import asyncio
import copy
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

import anyio

from bridge.approvals import phrasing, questions
from bridge.base import values
from bridge.base.errors import BridgeError, UsageError, innermost
from bridge.calls.call import Call
from bridge.calls.request import Caller
from bridge.catalog.catalog import Entry, Tools
from bridge.catalog.permission import Permission
from bridge.config.settings import Settings
from bridge.outcomes import wording
from bridge.outcomes.types import Unreachable
from bridge.runtime.bridge import Bridge
from bridge.runtime.local import open_bridge
from bridge.workspace.missing_tools import remarks
from tabbridge._values import Change, Question, Reply, Result, Tool

Ask = Callable[[Question], Awaitable[Reply]]

_BY = "python"
_NOBODY = replace(questions.NOBODY, why_none="There is nobody to ask. Give tabbridge.open an approve function")


class Session:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge, self._live = bridge, bridge.live
        self._caller = Caller(_BY, None, can_elicit=True)
        self.closed = False

    @property
    def offered(self) -> Tools:
        return self._live.catalog.tools

    @property
    def url(self) -> str:
        tab = self._bridge.workspace.focused_tab if self._live.sites.all else None
        return tab.position.url if tab else ""

    async def tools(self) -> list[Tool]:
        return [_tool(entry) for entry in (await self._bridge.catalog(self._caller)).offered.values()]

    async def call(self, name: str, arguments: Mapping[str, Any] | None, ask: Ask | None) -> Result:
        given, faults = _as_json(name, arguments), list[BaseException]()

        async def answer(question: questions.Question) -> questions.Answer:
            try:
                return _answer(question, await ask(_question(question, call))) if ask else _NOBODY
            except asyncio.CancelledError:
                raise
            except BaseException as error:  # pytest's failures are no Exception.
                faults.append(error)
                return questions.Answer(False, _BY)

        call = self._bridge.begin(name, given, self._caller)
        try:
            result = await call.finished(answer)
        finally:
            if call.result is None:
                call.cancel(_BY)
        if faults:
            raise faults[0]
        notes = tuple(block["text"] for block in result.notes if "text" in block)
        return Result(outcome=result.status, text=result.text, data=result.data, notes=notes)

    async def wait_for(self, name: str, seconds: float) -> Tool:
        def find() -> Entry | None:
            entry = self._live.catalog.find(name)
            return entry if entry and not entry.permission.refuses else None

        await self._live.announcements.until(lambda: find() or self.closed, seconds)
        self.require_open()
        if (entry := find()) is None:
            now = [f"It offers {wording.names(list(self.offered))}."] if self.offered else []
            why = " ".join([*now, *await remarks(self._bridge.workspace)])
            raise TimeoutError(f"the page has not offered {name} within {seconds:g} s. {why}")
        await self._bridge.catalog(self._caller)  # Its next call is meant for the page that has the tool.
        return _tool(entry)

    async def next_change(self, told: Tools, seconds: float) -> tuple[Change, Tools] | None:
        await self._live.announcements.until(
            lambda: self._live.catalog.since(told, debugging=True) or self.closed, seconds
        )
        if self.closed or not (change := self._live.catalog.since(told, debugging=True)):
            return None
        return Change(added=change.added, removed=change.removed, changed=change.changed), self.offered

    def require_open(self) -> None:
        if self.closed:
            raise UsageError("the page is closed; use it inside its 'with' block")

    def close(self) -> None:
        self.closed = True
        self._bridge.abandon(self._caller.key)
        self._live.announcements.fire()


@asynccontextmanager
async def open_session(settings: Settings) -> AsyncIterator[Session]:
    """The bridge has a task of its own, so that its task groups never wrap the exceptions of the caller's block."""
    ready: asyncio.Future[Session] = asyncio.get_running_loop().create_future()
    life = anyio.CancelScope()

    async def hold() -> None:
        with life:
            async with open_bridge(settings) as bridge:
                await _require_a_page(bridge)
                ready.set_result(Session(bridge))
                await anyio.sleep_forever()

    task = asyncio.create_task(hold())
    try:
        either: list[asyncio.Future[Any]] = [ready, task]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if ready.done():
            yield ready.result()
    finally:
        if ready.done():
            ready.result().close()
        life.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.wait([task])
    if error := task.exception():
        raise innermost(error) from None


async def _require_a_page(bridge: Bridge) -> None:
    """Or a server that is not running would look like a page with no tools."""
    for tab in bridge.live.sites.tabs[:1]:
        if isinstance(place := await bridge.live.sites.read(tab), Unreachable):
            raise BridgeError(wording.why_no_tools(place))


def _as_json(name: str, arguments: Mapping[str, Any] | None) -> values.JsonObject:
    if not isinstance(arguments, Mapping | None):
        raise UsageError(f"the arguments of {name} must be a dict, not a {type(arguments).__name__}")
    try:
        return dict(values.loads(values.well_formed(values.dumps(dict(arguments or {})))))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"the arguments of {name} are not JSON: {error}") from None


def _question(question: questions.Question, call: Call) -> Question:
    # A copy, since what the callback does to them must not change what runs.
    given = copy.deepcopy(
        call.request.arguments if call.record.details.prepared is None else call.record.details.prepared
    )
    text = phrasing.in_full(question)
    return Question(
        kind=question.kind,
        tool=question.tool,
        origin=question.origin,
        arguments=given,
        text=text,
        offers=question.offers,
    )


def _answer(question: questions.Question, reply: Reply) -> questions.Answer:
    if question.kind == "prompt" and isinstance(reply, str):
        return questions.Answer(True, _BY, reply)
    if question.offers and reply == question.offers:
        return questions.Answer(True, _BY, always=reply == "always", browse=reply == "browse")
    return questions.Answer(reply is True, _BY, question.default)


def _tool(entry: Entry) -> Tool:
    tool, listing = entry.offer.tool, entry.listing
    return Tool(
        name=entry.name,
        description=listing["description"],
        schema=values.loads(values.dumps(listing["inputSchema"])),
        read_only=tool.read_only,
        asks=entry.permission is Permission.ASK
        or (tool.kind == "manual_form" and entry.permission is not Permission.WAIVE),
    )
