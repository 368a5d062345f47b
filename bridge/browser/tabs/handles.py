"""What the rest of the program may read of a site and a tab. To act on one, pass the handle to `Sites`."""

from collections.abc import Sequence
from typing import Protocol

from bridge.browser.tabs.plan import Plan
from bridge.browser.tabs.position import Position
from bridge.outcomes.types import Loss


class TabHandle(Protocol):
    @property
    def plan(self) -> Plan:
        """The plan of the tab's site."""

    @property
    def url(self) -> str: ...

    @property
    def position(self) -> Position: ...

    @property
    def allowed(self) -> bool:
        """Whether the tab is on an allowed origin."""

    @property
    def visible(self) -> bool:
        """Whether the tab is in a window that a person can use."""

    @property
    def usable(self) -> bool:
        """Whether the bridge has attached to the tab and has not lost it."""

    @property
    def ready(self) -> bool:
        """Whether the document has loaded and has had time to register tools."""

    @property
    def failed(self) -> bool:
        """Whether the tab shows the browser's error page."""

    @property
    def has_tools(self) -> bool: ...

    @property
    def ended(self) -> Loss | None: ...


class SiteHandle(Protocol):
    @property
    def plan(self) -> Plan: ...

    @property
    def tabs(self) -> Sequence[TabHandle]:
        """The site's main tab first, then those that pages have opened."""

    @property
    def closed(self) -> bool:
        """A person closed its tab, or has not let the bridge into their Chrome. The next call opens it."""

    @property
    def has_browser(self) -> bool: ...

    @property
    def reopened_at(self) -> float:
        """When a new tab last took the place of one that was lost, closed or left in another browser."""

    @property
    def failure(self) -> str:
        """Why the site has no browser."""

    @property
    def unanswered(self) -> str:
        """The URL that the main tab is opening, for as long as the server has not answered."""

    def wake(self) -> None:
        """Call this when the tab is needed. It cuts a back-off short, or reopens a closed window."""
