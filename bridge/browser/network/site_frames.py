"""Which frames and workers are one site's."""

from bridge.base.origins import origin_of

# A frame is remembered after it has gone, since it can send a beacon as it unloads.
_MOST = 5000


class SiteFrames:
    def __init__(self) -> None:
        self.context_id: str | None = None
        """CDP's id of the site's browser context, once it has been needed."""
        self._ids: dict[str, str] = {}
        """For a frame whose tab has left the allowed origins, its own origin. Otherwise empty."""
        self.tabs: set[str] = set()
        self.paused_workers: set[str] = set()
        """The shared and service workers whose requests the browser has been seen to pause."""
        self.origins: set[str] = set()

    def __contains__(self, frame_id: str) -> bool:
        return frame_id in self._ids or frame_id in self.tabs

    def is_away(self, frame_id: str, sender: str) -> bool:
        """Whether a request is another site's, in a tab of ours. `sender` is its `Origin`, since the site's own last
        beacon can come after the tab has moved."""
        return bool(sender) and self._ids.get(frame_id) == sender

    def add(self, frame_id: str, url: str = "", *, is_tab: bool = False, is_away: bool = False) -> None:
        if is_tab:
            self.tabs.add(frame_id)
        origin = origin_of(url)
        self._ids.pop(frame_id, None)
        self._ids[frame_id] = origin if is_away else ""
        if len(self._ids) > _MOST:
            del self._ids[next(iter(self._ids))]
        if origin and not is_away:
            self.origins.add(origin)
