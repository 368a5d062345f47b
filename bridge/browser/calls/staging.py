"""Taking a call's files to its document. They travel as bytes, since the browser may be on another machine."""

import base64
import secrets

from bridge.browser.calls.line import Line
from bridge.core.uploads import FOR_A_CHOOSER
from bridge.core.values import JsonObject
from bridge.waiting import remaining

# A whole file in one message would hold up every other tab of the browser.
_PART = 3_000_000


async def stage(line: Line) -> list[JsonObject] | None:
    """What the call's order has to say of them. Only the observer has them until then. None if time runs out."""
    staged = []
    for file in line.request.files:
        key = secrets.token_hex(8)
        for start in range(0, len(file.content) or 1, _PART):
            part = base64.b64encode(file.content[start : start + _PART]).decode()
            if not await line.document.try_ask(remaining(line.deadline), "stageFile", line.request.id, key, part):
                return None
        field = None if file.argument == FOR_A_CHOOSER else file.argument
        staged.append({"key": key, "field": field, "name": file.name, "type": file.mime_type, "at": file.modified})
    return staged
