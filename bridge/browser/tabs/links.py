"""The links of a tab's documents."""

from dataclasses import dataclass

from bridge.base import limits
from bridge.browser import timing
from bridge.browser.tabs.tab import Tab


@dataclass(frozen=True)
class Link:
    url: str
    words: str = ""
    """The text that a person sees or a screen reader announces."""
    styles: str = ""
    """Its id and classes, and those of its icon. With no text, the name of its icon's file too."""
    attributes: tuple[str, ...] = ()
    """The names of its attributes, and `confirm` if its `onclick` asks first."""
    method: str = ""
    rel: str = ""


async def read(tab: Tab) -> list[Link]:
    found = []
    for document in tab.documents:
        if document.version and tab.site.permissions.allows(tab.frames.owner_url(document)):
            told = await document.try_ask(timing.WORK, "pageLinks", limits.CRAWL_LINKS) or []
            found += [Link(**each | {"attributes": tuple(each["attributes"])}) for each in told]
    return found
