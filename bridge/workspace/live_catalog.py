"""One principal's sites, and the catalog that follows them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import anyio

from bridge.approvals.policy import Permissions, Policy
from bridge.base.errors import UsageError
from bridge.base.log import log
from bridge.base.origins import origin_of
from bridge.base.waiting import Signal
from bridge.browser import Contexts, Plan, SiteHandle, Sites, TabHandle
from bridge.catalog.catalog import Catalog, Offer, Sighting
from bridge.catalog.names import Namer, safe
from bridge.catalog.tools import Change
from bridge.outcomes.types import Download
from bridge.saved.store import Store
from bridge.workspace.manifests import Hints
from bridge.workspace.remembered_tools import RememberedTools
from bridge.workspace.saved_offers import SavedOffers

_SAVE_AFTER, _REREAD_SAVED = 1.0, 2.0


class LiveCatalog:
    def __init__(
        self,
        contexts: Contexts,
        rules: Policy,
        namer: Namer,
        saved: Store,
        announce: Callable[[Change], None],
        restarted: Callable[[str], None],
        downloaded: Callable[[Download], None],
    ) -> None:
        self.permissions = Permissions(rules)
        self.sites = Sites(contexts, self.permissions, self._refresh, restarted, downloaded)
        self.hints = Hints(self.sites, lambda: self.apply(self.permissions.rules))
        self.saved = SavedOffers(saved)
        self._saved_offers: list[Offer] = []
        self.catalog = Catalog()
        self.version = 0
        """Counts the changes that a host should hear of."""
        self.announcements = Signal()
        """Fires when `version` does."""
        self.running = False
        self._cause: dict[TabHandle, str] = {}
        self._namer, self._announce = namer, announce
        self._resuming = False
        """After an idle close, the old list stands until the sites are back, so hosts hear only of real changes."""
        self._offers: Mapping[TabHandle, Sequence[Offer]] = {}
        self._memories: dict[Plan, RememberedTools] = {}

    @property
    def signal(self) -> Signal:
        """Fires on every change to a site or a tab."""
        return self.sites.signal

    def add(self, plan: Plan, remembered_as: str = "") -> SiteHandle:
        self._memories[plan] = RememberedTools(remembered_as or plan.url, plan.profile)
        return self.sites.add(plan)

    def remove(self, site: SiteHandle) -> None:
        self.sites.remove(site)
        self._save_memories()
        del self._memories[site.plan]
        self.hints.forget(site.plan)
        self.apply(self.permissions.rules)

    def apply(self, rules: Policy) -> None:
        """Swaps the operator's rules. The tabs stay as they are."""
        self.permissions.rules = rules
        if self.running:
            self._offers = self.sites.offers()
            self._publish()

    def reread_saved(self) -> None:
        """Another workspace, another program or a person may have changed the saved tools' files."""
        if self.saved.reread() and self.running:
            if not self._resuming:
                self._publish()
            self.signal.fire()

    def catalog_of(self, tab: TabHandle) -> Catalog:
        """As it would be if this were the only page ever opened."""
        return Catalog.build(self.sites.offers().get(tab, ()), self._namer.afresh(), self.permissions.policy)

    @contextmanager
    def during(self, tab: TabHandle, tool: str) -> Iterator[None]:
        """A tool that appears in the tab meanwhile is remembered as having come after a call to `tool`."""
        self._cause[tab] = tool
        try:
            yield
        finally:
            self._cause.pop(tab, None)

    def announce_anew(self) -> None:
        """For a change to a host's list that is none to the catalog."""
        self.version += 1
        self.announcements.fire()

    async def run(self) -> None:
        self.running, self._resuming = True, self.version > 0 and bool(self.sites.all)
        self.signal.fire()
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self.sites.run)
                tasks.start_soon(self._follow_saved)
                self.saved.reread()
                try:
                    if not self._resuming:
                        self._publish()
                    while await self.announcements.until(lambda: any(m.unsaved for m in self._memories.values())):
                        await anyio.sleep(_SAVE_AFTER)
                        self._save_memories()
                finally:
                    # The list stays as it was: announcing an idle close would only make hosts list and wake us.
                    self.running = False
        finally:
            self._offers = {}
            self._save_memories()

    async def _follow_saved(self) -> None:
        while True:
            await anyio.sleep(_REREAD_SAVED)
            self.reread_saved()

    def _refresh(self) -> None:
        if not self.running:
            return
        before, self._offers = self._offers, self.sites.offers()
        fresh = [tab for tab, offers in self._offers.items() if offers is not before.get(tab)]
        for tab in fresh:
            old = {offer.tool for offer in before.get(tab, ())}
            appeared = (
                offer.tool for offer in self._offers[tab] if offer.tool not in old and offer.tool.source != "form"
            )
            self._memories[tab.plan].see(appeared, Sighting(tab.url, self._cause.get(tab, "")))
        moved = bool(fresh) or len(before) != len(self._offers) or self._saved_now() != self._saved_offers
        if self._resuming:
            self._resuming = self.sites.opening
            moved = not self._resuming
        if moved:
            self._publish()

    def _publish(self) -> None:
        policy = self.permissions.policy
        offers = [offer for each in self._offers.values() for offer in each]
        live = {(offer.site, offer.tool.name) for offer in offers if offer.tool.source != "form"}
        offers += [
            Offer(tool, plan.label, origin_of(where.url), where)
            for plan, memory in self._memories.items()
            for tool, where in memory.all()
            if (plan.label, tool.name) not in live and policy.allows(where.url)
        ]
        offers += self._hinted(offers, policy) if self.hints.manifests else ()
        self._saved_offers = self._saved_now()
        offers += self._saved_offers
        earlier, self.catalog = self.catalog, Catalog.build(offers, self._namer, policy, self.catalog.promises)
        if change := self.catalog.since(earlier.tools, debugging=True):
            self.version += bool(self.catalog.since(earlier.tools))
            self.announcements.fire()
            self._announce(change)

    def _saved_now(self) -> list[Offer]:
        return self.saved.offers(self.sites.all, self.permissions.policy) if self.saved.contents.tools else []

    def _hinted(self, seen: Sequence[Offer], policy: Policy) -> list[Offer]:
        taken = {(offer.site, safe(offer.tool.name)) for offer in seen}
        return [
            Offer(hint.tool, plan.label, hint.tool.origin, Sighting(next(iter(hint.pages), ""), hinted=True))
            for plan, manifest in self.hints.manifests.items()
            if policy.allows(manifest.url)
            for hint in manifest.hints.values()
            if (plan.label, safe(hint.tool.name)) not in taken
        ]

    def _save_memories(self) -> None:
        try:
            for memory in self._memories.values():
                if memory.unsaved:
                    memory.save()
        except (OSError, UsageError) as error:
            log.warning("remembered tools not saved", reason=str(error))
