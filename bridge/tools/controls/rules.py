"""How the operator's rules apply to acts."""

from dataclasses import dataclass

from bridge.catalog.catalog import Entry
from bridge.catalog.permission import Permission
from bridge.catalog.tools import PageTool
from bridge.outcomes import wording
from bridge.workspace.planning import Planner
from bridge.workspace.workspace import Workspace

ACT = "webmcp_act"


def has_controls(planner: Planner) -> bool:
    return any(layer.controls for layer in planner.layers) and not any(layer.read_only for layer in planner.layers)


@dataclass(frozen=True)
class CatalogFormRules:
    """Which forms an act may send."""

    workspace: Workspace

    @property
    def every_form(self) -> bool:
        """Ordinary forms wait for a person too."""
        return any(layer.forms for layer in self.workspace.planner.layers)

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


def as_tool(origin: str) -> PageTool:
    """To policy, an act is a consequential tool of the page that it touches."""
    return PageTool(ACT, "", origin, hints=frozenset({"consequentialHint"}))
