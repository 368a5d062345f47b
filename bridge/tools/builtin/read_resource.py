"""`webmcp_read_resource`, for an agent whose host gives it no way to read one. The note with a resource names it."""

from bridge.base import limits
from bridge.calls.call import Call
from bridge.files.resources import READ_TOOL, NoSuchResource
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.tools.fixed import TEXT, FixedTool
from bridge.workspace.browsing import Browsing

_NOT_TEXT = "It is not text. The host can fetch it with resources/read, and the person can open the saved file."


async def _run(browsing: Browsing, call: Call) -> Result:
    if refusal := browsing.record(call):
        return Result.of_text(refusal.message, refusal.status)
    try:
        part = await browsing.resources.read(call.arguments["uri"], call.caller, limits.PAGE_TEXT)
    except NoSuchResource as error:
        return Result.of_text(str(error), "error")
    if "text" not in part.content:
        return Result.of_text(_NOT_TEXT, "error")
    return Result.of_text(part.content["text"]).noting(part.remark, wording.FROM_A_PAGE)


TOOL = FixedTool(
    READ_TOOL,
    "Read a download or a large result as text, in parts.",
    _run,
    {"uri": TEXT},
    required=("uri",),
    read_only=True,
    listed=False,
    needs_a_site=False,
)
