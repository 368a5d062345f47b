"""`webmcp_list_files`, for a bridge that has an upload folder."""

import anyio

from bridge.approvals.questions import Person
from bridge.base import limits
from bridge.base.values import dumps
from bridge.calls.action import Action
from bridge.calls.reports import NotRun, Report
from bridge.catalog.schemas.arguments import ArgumentError
from bridge.files import uploads
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.tools.fixed_tool import TEXT, FixedTool


class _ListFiles(Action):
    needs_a_site = False

    async def run(self, person: Person) -> Report:
        folder = self.workspace.uploads.folder
        assert folder is not None
        try:
            found = await anyio.to_thread.run_sync(lambda: list(folder.listing(self.arguments.get("folder", ""))))
        except ArgumentError as error:
            raise NotRun(wording.bad_arguments(TOOL.name, str(error))) from None
        start = max(0, int(self.arguments.get("offset", 0)))
        end = start + limits.FILES_LISTED
        lines = [f"{dumps(path)}: {'folder' if size is None else f'{size:,} bytes'}" for path, size in found[start:end]]
        more = f"{end:,} of {len(found):,} entries. For more, pass offset {end}." if end < len(found) else ""
        return Report(Result.of_text("\n".join(lines) or "There are no files here."), [more])


TOOL = FixedTool(
    "webmcp_list_files",
    "List the files that you may upload; folder looks into a subfolder. Give a path to a tool's file field. For a "
    f"tool that opens a file chooser, {uploads.HOW_TO_CHOOSE}.",
    _ListFiles,
    {"folder": TEXT, "offset": {"type": "integer", "minimum": 0}},
    read_only=True,
    offered=lambda planner: planner.upload_dir is not None,
)
