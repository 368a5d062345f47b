"""Where a tab is, and whether a call still belongs there."""

from collections.abc import Hashable
from dataclasses import dataclass

from bridge.base.origins import origin_of


@dataclass(frozen=True)
class Position:
    seat: Hashable
    """Stands for the tab, and for the one that replaces it after a crash."""
    url: str
    """Of an origin that is not allowed, only the origin. Empty while the tab is blank."""
    last_drive: Hashable
    """Changes whenever a call or the bridge moves the tab, but not when the page or a person does."""

    @property
    def is_away(self) -> bool:
        """On a website that it may not show."""
        return self.url.startswith("http") and self.url == origin_of(self.url)

    def was_driven_from(self, then: "Position") -> bool:
        return then.url not in ("", self.url) and self.last_drive != then.last_drive
