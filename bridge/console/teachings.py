"""The jobs that operators are showing in the live view, one for each principal at most."""

import secrets
from dataclasses import asdict, dataclass, field

import anyio

from bridge.base.errors import BridgeError
from bridge.base.log import log
from bridge.base.values import JsonObject, printable
from bridge.base.waiting import Signal
from bridge.browser import TabHandle
from bridge.runtime.bridge import Bridge
from bridge.runtime.hub import Hub
from bridge.runtime.teaching import Teaching
from bridge.saved import plain_words
from bridge.saved.recording import CannotSave
from bridge.saved.shown_job import ShownJob
from bridge.saved.tool import SavedTool

_ABANDONED_SECONDS = 3600.0
"""A teaching keeps its browser open, so one that nobody has touched for this long is discarded."""
_REDRAWN_SECONDS = 0.2


@dataclass(frozen=True)
class Choices:
    """What an operator makes of a review."""

    review: str
    name: str
    description: str
    parameters: dict[str, str]
    columns: dict[str, str]
    without: list[int]


@dataclass
class _Shown:
    teaching: Teaching
    operator: str
    job: ShownJob = field(default_factory=ShownJob)
    lines: list[str] = field(default_factory=list)
    review: tuple[str, ShownJob] | None = None
    """The job as it was when an operator last said that it was done, under an id."""
    touched: float = field(default_factory=anyio.current_time)


class Teachings:
    """Its methods raise BridgeError or CannotSave, and the recording then goes on."""

    def __init__(self, hub: Hub) -> None:
        self.signal = Signal()
        self._hub = hub
        self._shown: dict[Bridge, _Shown] = {}

    def state(self, bridge: Bridge) -> JsonObject:
        """Empty if no job is being shown."""
        if (shown := self._shown.get(bridge)) is None:
            return {}
        return {"operator": shown.operator, "steps": shown.lines, "notes": list(shown.job.notes)}

    async def start(self, bridge: Bridge, tab: TabHandle, operator: str) -> None:
        self._shown[bridge] = shown = _Shown(await bridge.teach(tab), operator)
        log.info("teaching begun", operator=operator, principal=bridge.name)
        self._hub.tasks.start_soon(self._follow, bridge, shown)

    async def review(self, bridge: Bridge) -> JsonObject:
        shown = self._of(bridge)
        shown.review = name, job = secrets.token_hex(8), await shown.teaching.review()
        return {
            "id": name,
            "steps": _lines(job),
            "notes": list(job.notes),
            "values": [asdict(each) for each in job.values()],
            "columns": [asdict(each) for each in job.row_values()],
        }

    def preview(self, bridge: Bridge, choices: Choices) -> JsonObject:
        tool = self._tool(bridge, choices)
        summary = [printable(line) for line in plain_words.summary(tool)]
        return {"summary": summary, "replaces": self._of(bridge).teaching.would_replace(tool)}

    async def save(self, bridge: Bridge, choices: Choices, operator: str, *, may_replace: bool) -> None:
        tool, teaching = self._tool(bridge, choices), self._of(bridge).teaching
        if not may_replace and teaching.would_replace(tool):
            raise CannotSave(f"a tool named {tool.name} has been saved meanwhile")
        await teaching.finish(tool)
        log.info("tool taught", operator=operator, principal=bridge.name, tool=tool.name, origin=tool.origin)

    async def discard(self, bridge: Bridge) -> None:
        await self._of(bridge).teaching.discard()

    def _of(self, bridge: Bridge) -> _Shown:
        if (shown := self._shown.get(bridge)) is None or shown.teaching.has_ended:
            raise BridgeError("no job is being shown any more")
        shown.touched = anyio.current_time()
        return shown

    def _tool(self, bridge: Bridge, choices: Choices) -> SavedTool:
        name, job = self._of(bridge).review or ("", None)
        if job is None or name != choices.review:
            raise CannotSave("the steps have been reviewed again in another window. Press Do more, and then Done")
        return job.tool(choices.name, choices.description, choices.parameters, choices.columns, choices.without)

    async def _follow(self, bridge: Bridge, shown: _Shown) -> None:
        teaching = shown.teaching
        try:
            while not (teaching.has_ended or bridge.closed.is_set()):
                if (job := teaching.so_far()) != shown.job:
                    shown.job, shown.lines, shown.touched = job, _lines(job), anyio.current_time()
                    self.signal.fire()
                elif anyio.current_time() - shown.touched > _ABANDONED_SECONDS:
                    break
                await anyio.sleep(_REDRAWN_SECONDS)
            await teaching.discard()
        finally:
            if self._shown.get(bridge) is shown:
                del self._shown[bridge]
            self.signal.fire()


def _lines(job: ShownJob) -> list[str]:
    """Without their numbers, which the console's list has."""
    return [printable(line.partition(". ")[2]) for line in job.lines()]
