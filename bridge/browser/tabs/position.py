"""Where a tab is, and whether a call still belongs there."""

from collections.abc import Hashable
from dataclasses import dataclass

from bridge.base.origins import origin_of


@dataclass(frozen=True)
class Position:
    tab_key: Hashable
    """Identifies the tab, and the one that replaces it after a crash."""
    url: str
    """The URL, or only its origin if that is not allowed. Empty while the tab is blank."""
    last_bridge_navigation: Hashable
    """Changes whenever a call or the bridge moves the tab, but not when the page or a person does."""

    @property
    def is_away(self) -> bool:
        """Whether the tab is on a website that is not allowed."""
        return self.url.startswith("http") and self.url == origin_of(self.url)

    def was_navigated_since(self, then: "Position") -> bool:
        return then.url not in ("", self.url) and self.last_bridge_navigation != then.last_bridge_navigation
