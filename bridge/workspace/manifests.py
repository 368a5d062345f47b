"""The manifests of a principal's sites. They are read when a host would be shown them, and never stored."""

import math
from collections.abc import Callable

import anyio
from anyio.abc import TaskGroup

from bridge.base import limits
from bridge.base.waiting import Signal
from bridge.browser import Plan, SiteHandle, Sites
from bridge.catalog import manifest
from bridge.catalog.manifest import Manifest

_FRESH = 600.0
_PATIENCE = 1.0


class Hints:
    def __init__(self, sites: Sites, changed: Callable[[], None]) -> None:
        self.manifests: dict[Plan, Manifest] = {}
        self._sites, self._changed = sites, changed
        self._asked: dict[Plan, float] = {}
        self._reading, self._signal = 0, Signal()

    def refresh(self, tasks: TaskGroup) -> None:
        for site in self._sites.all:
            if anyio.current_time() - self._asked.get(site.plan, -math.inf) > _FRESH:
                self._asked[site.plan] = anyio.current_time()
                self._reading += 1
                tasks.start_soon(self._refresh, site)

    async def settled(self) -> None:
        """A site that is slow with its manifest does not keep a host from its tools."""
        await self._signal.until(lambda: not self._reading, _PATIENCE)

    def forget(self, plan: Plan) -> None:
        self.manifests.pop(plan, None)
        self._asked.pop(plan, None)

    async def _refresh(self, site: SiteHandle) -> None:
        try:
            found = await read_manifest(self._sites, site)
            before = self.manifests.pop(site.plan, None)
            if found and site in self._sites.all:
                self.manifests[site.plan] = found
            if found != before:
                self._changed()
        finally:
            self._reading -= 1
            self._signal.fire()


async def read_manifest(sites: Sites, site: SiteHandle) -> Manifest | None:
    """The first that has something to say, or else the first that is at fault."""
    found: dict[str, Manifest | None] = dict.fromkeys(manifest.PATHS)

    async def read(path: str) -> None:
        if published := await sites.inspection.published_file(site, path, limits.MANIFEST_BYTES):
            found[path] = manifest.parse(*published)

    async with anyio.create_task_group() as tasks:
        for path in manifest.PATHS:
            tasks.start_soon(read, path)
    return max(filter(None, found.values()), key=lambda each: bool(each.hints or each.pages), default=None)
