"""`webmcp_read_resource`, for an agent whose host gives it no way to read one. The note with a resource names it."""

from bridge.approvals.questions import Person
from bridge.base import limits
from bridge.calls.action import Action
from bridge.calls.reports import Report
from bridge.files.resources import READ_TOOL, NoSuchResource
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.tools.fixed_tool import TEXT, FixedTool

_NOT_TEXT = "It is not text. The host can fetch it with resources/read, and the person can open the saved file."


class _ReadResource(Action):
    needs_a_site = False

    async def run(self, person: Person) -> Report:
        try:
            part = await self.workspace.resources.read(self.arguments["uri"], self.request.caller, limits.PAGE_TEXT)
        except NoSuchResource as error:
            return Report.of_text(str(error), "error")
        if "text" not in part.content:
            return Report.of_text(_NOT_TEXT, "error")
        return Report(Result.of_text(part.content["text"]), [part.remark, wording.FROM_A_PAGE])


TOOL = FixedTool(
    READ_TOOL,
    "Read a download or a large result as text, in parts.",
    _ReadResource,
    {"uri": TEXT},
    required=("uri",),
    read_only=True,
    listed=False,
)
