"""What a call needs permission for, and the permission that it got."""

from dataclasses import dataclass

from bridge.browser import TabHandle
from bridge.catalog.permission import Permission
from bridge.catalog.tools import PageTool
from bridge.workspace.workspace import Workspace


@dataclass(frozen=True)
class ToolUse:
    """The operator's rules for tools decide it."""

    tool: PageTool
    published_name: str
    page_origin: str
    tab: TabHandle
    waiver_covers_dialogs: bool = True
    """Whether a waiver also answers the `confirm` dialogs that the page opens meanwhile."""


@dataclass(frozen=True)
class SiteOpening:
    """It needs a person's yes, now or standing, unless the origin is allowed or open already."""

    url: str


Need = ToolUse | SiteOpening


@dataclass(frozen=True)
class Permit:
    use: ToolUse
    permission: Permission
    workspace: Workspace

    @property
    def has_lapsed(self) -> bool:
        """Whether the same use would get a stricter permission now, or has lost its page."""
        use, policy = self.use, self.workspace.policy
        entries = self.workspace.live.catalog.entries.values()
        names = (each.name for each in entries if (each.offer.site, each.offer.tool) == (use.tab.plan.label, use.tool))
        now = policy.permission(use.tool, next(names, use.published_name), use.page_origin)
        return not (use.tab.usable and policy.allows(use.page_origin)) or now.is_stricter_than(self.permission)
