"""What stands in for the gate of a guarded site that has just closed."""

from dataclasses import dataclass

from bridge.approvals.writes import Write
from bridge.browser.network.site_frames import SiteFrames
from bridge.browser.network.transit import Transit


@dataclass(frozen=True, eq=False)
class ClosedSite:
    """A page's last beacon can reach the browser well after its tab has closed, and nobody is left to ask about it."""

    frames: SiteFrames
    is_guarded: bool = False
    has_a_call: bool = False

    def has_say_over(self, frame_id: str, sender: str) -> bool:
        return not self.frames.is_away(frame_id, sender)

    def expects_submission(self, url: str) -> bool:
        return False

    async def receive(self, write: Write, transit: Transit) -> None:
        await transit.fail()
