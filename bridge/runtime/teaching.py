"""A person showing one principal's bridge a job. `tabbridge teach` and the console both use this."""

from collections.abc import Callable
from pathlib import Path

import anyio
from anyio.abc import TaskStatus

from bridge.approvals.questions import NOBODY, Answer, Question
from bridge.base import origins
from bridge.base.errors import BridgeError
from bridge.base.waiting import Signal
from bridge.browser import Recording, SiteHandle, TabHandle
from bridge.saved.shown_job import ShownJob
from bridge.saved.tool import SavedTool
from bridge.workspace.missing_tools import why_no_tab
from bridge.workspace.tab_limits import AtCapacity
from bridge.workspace.workspace import Workspace

_SIGNED_IN = "You signed in on the way. That is no part of the job, which begins at the page after it."
_CLOSED = "The window has been closed, so there are no rows to choose from."


class Teaching:
    """Get one from `Bridge.teach`. It records until `finish` or `discard`."""

    _recording: Recording

    def __init__(self, workspace: Workspace, site: SiteHandle) -> None:
        self.workspace, self.site = workspace, site
        self.signal = Signal()
        """Fires whenever `so_far` may have changed, and at the end."""
        self.has_ended = False
        self._ending = anyio.Event()

    @property
    def tab(self) -> TabHandle:
        """The one that the person used last."""
        return self._recording.tab

    def so_far(self) -> ShownJob:
        """It has no lists, and may lack an editor's text and the last step's writes."""
        return ShownJob(self._recording.steps(), notes=[_SIGNED_IN] if self._recording.has_signed_in else [])

    async def review(self) -> ShownJob:
        """For when the person says that the job is done. What they do afterwards does not change the result."""
        await self._recording.catch_up()
        job = self.so_far()
        if not self.tab.usable:
            return ShownJob(job.steps, notes=[*job.notes, _CLOSED])
        return ShownJob(job.steps, await self.workspace.sites.lists(self.tab), job.notes)

    def would_replace(self, tool: SavedTool) -> bool:
        raise NotImplementedError

    async def finish(self, tool: SavedTool) -> Path:
        raise NotImplementedError

    async def discard(self) -> None:
        self._ending.set()
        with anyio.CancelScope(shield=True):
            await self.signal.until(lambda: self.has_ended)
