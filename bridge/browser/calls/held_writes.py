"""The writes that one guarded site has tried to send between calls."""

from bridge.approvals.questions import Answer, Held, PageName, Person
from bridge.browser.network.asking import ask_between_calls
from bridge.browser.tabs.handles import SiteHandle, TabHandle
from bridge.browser.tabs.site import Site


class HeldWrites:
    def __init__(self, site: Site) -> None:
        self._site = site

    @property
    def site(self) -> SiteHandle:
        return self._site

    @property
    def tab(self) -> TabHandle | None:
        return next(iter(self._site.tabs), None)

    def refuse(self) -> None:
        self._site.gate.refuse(self._site.gate.waiting)

    async def ask(self, person: Person) -> tuple[Held, Answer] | None:
        """Sends or refuses them, by the answer. None if they were dealt with otherwise meanwhile."""
        page = self._site.tabs[0].page_name if self._site.tabs else PageName(self._site.plan.url, "")
        return await ask_between_calls(self._site.gate, person, page)
