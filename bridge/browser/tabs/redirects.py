"""The origin that a site's URL redirects to at start, which is allowed as if the operator had named it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from bridge.approvals.policy import SitePermissions
from bridge.base.origins import has_way_back_to, looks_like_sign_in, origin_of
from bridge.browser.tabs.plan import Plan
from bridge.browser.tabs.tab import Tab
from bridge.outcomes.types import PageView


class StartRedirects:
    def __init__(self, plan: Plan, permissions: SitePermissions) -> None:
        self.expected = plan.follow_redirects
        """Whether a redirect is still accepted, which ends once the site has been reached."""
        self._url, self._permissions = plan.url, permissions
        self._tab: Tab | None = None
        self._navigation_number = 0
        """The number of the start navigation. A later one's redirects are not the operator's choice."""
        self._passed: set[str] = set()

    @asynccontextmanager
    async def followed(self, tab: Tab) -> AsyncIterator[None]:
        """Of the origins that the visit passes, only the last stays allowed, and not if it asks for a password."""
        self._tab, destination = tab if self.expected else None, ""
        self._navigation_number = tab.navigations_sent + 1
        try:
            yield
            self._tab, self.expected = None, self.expected and bool(tab.failure)
            if (
                tab.navigations_sent == self._navigation_number
                and origin_of(tab.url) in self._permissions.shared.granted
            ):
                self._permissions.shared.reached[self._permissions.site] = origin_of(tab.url)
            if tab.navigations_sent == self._navigation_number and origin_of(tab.url) in self._passed:
                place = None if tab.has_registered_tools else await tab.place(length=0)
                destination = "" if isinstance(place, PageView) and place.asks_password else origin_of(tab.url)
        finally:
            self._keep_only(destination)
            self._permissions.shared.on_trial -= self._passed
            self._tab, self._passed = None, set()
        if destination:
            await tab.adapt()

    def admit(self, url: str) -> bool:
        """Whether a tab's new top-level document may be looked into."""
        visiting = self._tab and self._tab.url == url and self._tab.navigations_sent == self._navigation_number
        if visiting:
            self._keep_only(origin_of(url))  # The last page's tools can be called before the visit has ended.
        if visiting and url.startswith("http") and not self._permissions.allows(url):
            hosts = {urlsplit(each).netloc.removeprefix("www.") for each in (url, self._url)}
            # A signed-out start ends at the identity provider, which the operator did not mean to allow.
            if len(hosts) == 1 or not (looks_like_sign_in(url) or has_way_back_to(url, origin_of(self._url))):
                self._passed.add(origin_of(url))
                self._permissions.shared.granted.add(origin_of(url))
                self._permissions.shared.on_trial.add(origin_of(url))
        return self._permissions.allows(url)

    def _keep_only(self, origin: str) -> None:
        left = self._passed - {origin}
        self._permissions.shared.granted -= left
        self._permissions.shared.on_trial -= left
        self._passed -= left
