"""How the operator's rules apply to acts."""

from dataclasses import dataclass

from bridge.approvals.standing_writes import allows_browsing
from bridge.base.origins import origin_of
from bridge.browser import TabHandle
from bridge.catalog.catalog import Entry
from bridge.catalog.permission import Permission
from bridge.catalog.tools import PageTool
from bridge.outcomes import wording
from bridge.workspace.planning import Planner
from bridge.workspace.workspace import Workspace

ACT = "webmcp_act"


def has_controls(planner: Planner) -> bool:
    return (planner.controls or planner.browses) and not any(layer.read_only for layer in planner.layers)


@dataclass(frozen=True)
class CatalogFormRules:
    """Which forms an act may send."""

    workspace: Workspace

    @property
    def forms_are_tools(self) -> bool:
        return self.workspace.planner.forms

    def entries_of(self, tool: PageTool) -> list[Entry]:
        return [entry for entry in self.workspace.live.catalog.entries.values() if entry.offer.tool == tool]

    def is_free(self, tool: PageTool) -> bool:
        """Whether policy adds no question to those that the form itself needs."""
        entries = self.entries_of(tool)
        return bool(entries) and all(each.permission in (Permission.ALLOW, Permission.WAIVE) for each in entries)

    def why_kept(self, name: str, tool: PageTool | None) -> str:
        entries = self.entries_of(tool) if tool else ()
        if offered := next((each for each in entries if not each.permission.refuses), None):
            return wording.kept_form(name, offered.name, waived=offered.permission is Permission.WAIVE)
        return wording.kept_form(name, "", waived=False)


def as_tool(origin: str, *, browsed: bool = False) -> PageTool:
    """To policy, an act is a consequential tool of the page that it touches. Where the gate asks instead, it is not."""
    return PageTool(ACT, "", origin, hints=frozenset() if browsed else frozenset({"consequentialHint"}))


def is_browsed(workspace: Workspace, tab: TabHandle) -> bool:
    origin, plan = origin_of(tab.url), tab.plan
    return workspace.policy.allows_browsing(origin) or allows_browsing(plan.principal, plan.sign_in, origin)


def why_no_controls(workspace: Workspace, origin: str) -> str:
    if workspace.policy.is_read_only(origin):
        return f"Not run: {origin} is read-only, so it has no controls. Use webmcp_read_page."
    if not (workspace.planner.controls or workspace.policy.allows_browsing(origin)):
        return f"Not run: the operator has not turned controls on for {origin}. Use webmcp_read_page."
    return ""
