"""`webmcp_list_files`, for a bridge that has an upload folder."""

import anyio

from bridge.base import limits
from bridge.base.values import dumps
from bridge.calls.call import Call
from bridge.catalog.schemas.arguments import ArgumentError
from bridge.files import uploads
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.tools.fixed import TEXT, FixedTool
from bridge.workspace.browsing import Browsing


async def _run(browsing: Browsing, call: Call) -> Result:
    folder = browsing.uploads.folder
    assert folder is not None
    if refusal := browsing.record(call):
        return Result.of_text(refusal.message, refusal.status)
    try:
        found = await anyio.to_thread.run_sync(lambda: list(folder.listing(call.arguments.get("folder", ""))))
    except ArgumentError as error:
        return Result.of_text(wording.bad_arguments(TOOL.name, str(error)), "error")
    start = max(0, int(call.arguments.get("offset", 0)))
    end = start + limits.FILES_LISTED
    lines = [f"{dumps(path)}: {'folder' if size is None else f'{size:,} bytes'}" for path, size in found[start:end]]
    more = f"{end:,} of {len(found):,} entries. For more, pass offset {end}." if end < len(found) else ""
    return Result.of_text("\n".join(lines) or "There are no files here.").noting(more)


TOOL = FixedTool(
    "webmcp_list_files",
    "List the files that you may upload; folder looks into a subfolder. Give a path to a tool's file field. For a "
    f"tool that opens a file chooser, {uploads.HOW_TO_CHOOSE}.",
    _run,
    {"folder": TEXT, "offset": {"type": "integer", "minimum": 0}},
    read_only=True,
    needs_a_site=False,
    offered=lambda planner: planner.upload_dir is not None,
)
