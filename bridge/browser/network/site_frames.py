"""Which frames and workers are one site's."""

from bridge.base.origins import origin_of

# A frame is remembered after it has gone, since it can send a beacon as it unloads.
_MOST = 5000


class SiteFrames:
    def __init__(self) -> None:
        self.context_id: str | None = None
        """CDP's id of the site's browser context, once it has been needed."""
        self._ids: dict[str, None] = {}
        self.tabs: set[str] = set()
        self.origins: set[str] = set()

    def __contains__(self, frame_id: str) -> bool:
        return frame_id in self._ids or frame_id in self.tabs

    def add(self, frame_id: str, url: str = "", *, is_tab: bool = False) -> None:
        if is_tab:
            self.tabs.add(frame_id)
        else:
            self._ids.pop(frame_id, None)
            self._ids[frame_id] = None
        if len(self._ids) > _MOST:
            del self._ids[next(iter(self._ids))]
        if origin := origin_of(url):
            self.origins.add(origin)
