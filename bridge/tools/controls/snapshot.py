"""`webmcp_snapshot`."""

from collections.abc import Iterator, Sequence

from bridge.base import limits, origins
from bridge.base.values import dumps, shorten
from bridge.browser import Node, TabHandle
from bridge.calls.reports import NotRun, Report, Shown
from bridge.outcomes import wording
from bridge.outcomes.results import Result, status_of
from bridge.outcomes.types import PageView
from bridge.tools.controls.rules import has_controls, why_no_controls
from bridge.tools.fixed import TEXT, FixedTool
from bridge.tools.tab_choice import ReadsATab


class _Snapshot(ReadsATab):
    async def read(self, tab: TabHandle) -> Report:
        sites = self.workspace.sites
        place, seen = await sites.read(tab, length=1), [tab.position]
        if not isinstance(place, PageView):
            return Report(Result.of_text(wording.place(place, "The tab is on"), status_of(place)), seen=seen)
        if refusal := why_no_controls(self.workspace, origins.origin_of(tab.url)):
            raise NotRun(refusal, "denied", seen=seen)
        if (nodes := await sites.snapshot(tab)) is None:
            failure = "The page moved or did not answer while its snapshot was taken. Try again."
            return Report(Result.of_text(failure, "error"), seen=seen)
        part = _part("\n".join(_lines(nodes, "")), max(0, int(self.arguments.get("offset", 0))))
        text = f"The tab is on {shorten(tab.url, 2000)}\nTitle: {place.title}\n{part}"
        return Report(Result.of_text(text), [self.other_tabs()], seen, Shown(tab, place))


def _lines(nodes: Sequence[Node], indent: str) -> Iterator[str]:
    for node in nodes:
        marks = [f"[{mark}]" for mark in (*([f"ref={node.ref}"] if node.ref else []), *node.marks)]
        head = " ".join([node.role, *([dumps(node.name)] if node.name else []), *marks])
        yield f"{indent}- {head}: {dumps(node.text)}" if node.text else f"{indent}- {head}"
        yield from _lines(node.children, indent + "  ")


def _part(whole: str, offset: int) -> str:
    """It ends with a line, so that no reference is cut in two."""
    part = whole[offset : offset + limits.PAGE_TEXT]
    if offset + len(part) >= len(whole):
        return part or f"(The snapshot is {len(whole):,} characters long, so there is nothing at offset {offset}.)"
    part = part[: part.rfind("\n") + 1] or part
    end = offset + len(part)
    return f"{part}({end:,} of {len(whole):,} characters. For more, call webmcp_snapshot with offset {end}.)"


TOOL = FixedTool(
    "webmcp_snapshot",
    "List the page's elements, each with a [ref=…] for webmcp_act. offset and site are as in webmcp_read_page.",
    _Snapshot,
    {"offset": {"type": "integer", "minimum": 0}, "site": TEXT},
    read_only=True,
    offered=has_controls,
)
