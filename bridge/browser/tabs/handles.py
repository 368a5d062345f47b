"""What the rest of the program may know of a site and a tab. To act on one, it hands it back to `Sites`."""

from collections.abc import Sequence
from typing import Protocol

from bridge.browser.tabs.plan import Plan
from bridge.browser.tabs.position import Position
from bridge.outcomes.types import Loss


class TabHandle(Protocol):
    @property
    def plan(self) -> Plan:
        """Of the site that it belongs to."""

    @property
    def url(self) -> str: ...

    @property
    def position(self) -> Position: ...

    @property
    def allowed(self) -> bool:
        """It is on an allowed origin."""

    @property
    def visible(self) -> bool:
        """It is in a window that a person can use."""

    @property
    def usable(self) -> bool:
        """The bridge has got hold of it, and has not lost it."""

    @property
    def ready(self) -> bool:
        """Its document has loaded, and has had its chance to register tools."""

    @property
    def failed(self) -> bool:
        """It shows the browser's error page."""

    @property
    def has_tools(self) -> bool: ...

    @property
    def ended(self) -> Loss | None: ...


class SiteHandle(Protocol):
    @property
    def plan(self) -> Plan: ...

    @property
    def tabs(self) -> Sequence[TabHandle]:
        """Its own tab first, then those that pages have opened."""

    @property
    def closed(self) -> bool:
        """A person closed its tab."""

    @property
    def has_browser(self) -> bool: ...

    @property
    def reopened_at(self) -> float:
        """When a new tab last took the place of one that was lost, closed or left in another browser."""

    @property
    def failure(self) -> str:
        """Why it has no browser."""

    @property
    def unanswered(self) -> str:
        """The URL that its tab is being opened on, while the site keeps that waiting."""

    def wake(self) -> None:
        """Someone needs its tab: cuts a back-off short, or reopens a closed window."""
