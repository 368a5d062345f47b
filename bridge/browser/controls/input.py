"""What every gesture is given, and how one says that it did not get through."""

from dataclasses import dataclass
from typing import Any

from playwright.async_api import ElementHandle, Error, Page

from bridge.browser.tabs.document import Document


class Hindered(Error):
    """The element cannot take the act. The message is the reason, such as "it is read-only"."""


@dataclass(frozen=True)
class Located:
    """An element, as both the observer and Playwright have it."""

    page: Page
    document: Document
    id: str
    """The observer's name for it."""
    held: ElementHandle | None
    """None for the focused element, which keys reach without one."""

    @property
    def handle(self) -> ElementHandle:
        assert self.held is not None
        return self.held

    async def ask(self, method: str, *arguments: object) -> Any:
        """Raises Playwright's Error."""
        return await self.document.ask(method, self.id, *arguments)


@dataclass(frozen=True)
class Given:
    """What a gesture has to say of itself. At most one of the two is set."""

    remark: str = ""
    """Why there was nothing to do."""
    shortfall: str = ""
    """How the page differs from what was asked for, which leaves the outcome unknown."""
