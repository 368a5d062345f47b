"""A person showing one principal's bridge a job. `tabbridge teach` and the console both use this."""

from pathlib import Path

import anyio
from anyio.abc import TaskStatus

from bridge.base import origins
from bridge.base.waiting import Signal, first
from bridge.browser import Recording, SiteHandle, TabHandle
from bridge.saved.shown_job import ShownJob
from bridge.saved.store import Store
from bridge.saved.tool import SavedTool
from bridge.workspace.missing_tools import why_no_tab
from bridge.workspace.tab_limits import AtCapacity
from bridge.workspace.workspace import Workspace

_SIGNED_IN = "You signed in on the way. That is no part of the job, which begins at the page after it."
_CLOSED = "The window has been closed, so there are no rows to choose from."


class Teaching:
    """Get one from `Bridge.teach`. It records until `finish` or `discard`."""

    def __init__(self, workspace: Workspace, site: SiteHandle) -> None:
        self.workspace, self.site = workspace, site
        self.signal = Signal()
        """Fires whenever `so_far` may have changed, and at the end."""
        self.has_ended = False
        self._recording: Recording | None = None
        self._ending, self._store = anyio.Event(), Store(workspace.planner.principal)

    @property
    def tab(self) -> TabHandle | None:
        """The one that the person used last."""
        return self._recording.tab if self._recording else None

    def so_far(self) -> ShownJob:
        """It has no lists, and may lack an editor's text and the last step's writes."""
        if self._recording is None:
            return ShownJob()
        return ShownJob(self._recording.steps(), notes=[_SIGNED_IN] if self._recording.has_signed_in else [])

    async def review(self) -> ShownJob:
        """For when the person says that the job is done. What they do afterwards does not change the result."""
        if self._recording is None:
            return ShownJob()
        await self._recording.catch_up()
        job = self.so_far()
        if not self.tab:
            return ShownJob(job.steps, notes=[*job.notes, _CLOSED])
        return ShownJob(job.steps, await self._recording.lists(), job.notes)

    def would_replace(self, tool: SavedTool) -> bool:
        return self._store.read().find(tool.origin, tool.name) is not None

    async def finish(self, tool: SavedTool) -> Path:
        """Saves the tool and ends the teaching. Raises BridgeError, and then goes on recording."""
        path = self._store.save(tool)
        await self.discard()
        return path

    async def discard(self) -> None:
        self._ending.set()
        with anyio.CancelScope(shield=True):
            await self.signal.until(lambda: self.has_ended)

    async def open_window(self) -> None:
        """Opens it again if the person has closed it."""
        await self.workspace.bring_up([self.site])

    async def window_closed(self) -> None:
        await self.workspace.sites.signal.until(lambda: self.site.closed)

    async def run(self, url: str, tab: TabHandle | None, *, task_status: TaskStatus[str]) -> None:
        """It starts with why it cannot, if it cannot."""
        sites, site = self.workspace.sites, self.site
        tab = tab or next(iter(site.tabs), None)
        url = url or (tab.url if tab and tab.allowed else site.plan.url)
        # A window that has only just opened is not loaded again, since the person may have begun already.
        afresh = tab is not None or url != site.plan.url or self.workspace.was_closed or site.closed
        try:
            with self.workspace.in_use():
                async with sites.recording(site, url) as recording:
                    await self.workspace.started()
                    if tab := await sites.working_tab(site, tab):
                        await recording.begin_in(tab, afresh=afresh)
                    if tab and not tab.failed:
                        self._recording = recording
                        recording.signal.followers.add(self.signal)
                        task_status.started("")
                        await first(self._ending.wait, lambda: sites.signal.until(lambda: site not in sites.all))
                        return
            reason = f"{origins.without_secrets(url)} did not load" if tab else why_no_tab(self.workspace, site)
        except AtCapacity as error:
            reason = str(error)
        finally:
            self.has_ended = True
            self.signal.fire()
        task_status.started(reason)
