"""A tool where it is at this moment, and what can be done with it."""

from dataclasses import dataclass

from bridge.browser import timing
from bridge.browser.calls.invocation import Invocation, Request
from bridge.browser.contexts import approval_window
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.handles import TabHandle
from bridge.browser.tabs.site import Site
from bridge.browser.tabs.tab import Tab
from bridge.core.outcomes import Answered, Effects, Outcome
from bridge.core.questions import Answer, Person, Question
from bridge.core.tools import PageTool


@dataclass(frozen=True)
class Pin:
    """What a person is asked about."""

    registration: int
    values: list[tuple[str, str]]
    """What a form holds already."""


class Target:
    def __init__(self, site: Site, tab: Tab, document: Document, tool: PageTool) -> None:
        self._site, self._tab, self._document, self._tool = site, tab, document, tool
        self._definition = document.definitions[tool.name]

    @property
    def tab(self) -> TabHandle:
        return self._tab

    @property
    def leaving(self) -> bool:
        """A call sent now would be cut off in the middle."""
        return self._tab.frames.main.departure is not None

    async def arrived(self, deadline: float) -> None:
        await self._tab.arrived(deadline)

    async def withdrawn(self, seconds: float) -> None:
        await self._tab.signal.until(lambda: self._document.tools.get(self._tool.name) != self._tool, seconds)

    async def pin(self) -> Pin | None:
        """None if the page does not respond."""
        pinned = await self._document.try_ask(timing.WORK, "pin", self._tool.name)
        return None if pinned is None else Pin(**pinned)

    async def ask_in_window(self, question: Question) -> Answer:
        return await approval_window.ask(self._tab.around.context, question)

    async def invoke(self, request: Request, person: Person, deadline: float) -> tuple[Outcome, Effects]:
        """Raises Superseded."""
        invocation = Invocation(self._tab, self._document, self._definition, request, person, deadline)
        outcome, effects = await invocation.run()
        if isinstance(outcome, Answered):
            self._site.note_answer()
        return outcome, effects
