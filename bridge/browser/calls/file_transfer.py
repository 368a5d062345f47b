"""Taking a call's files to its document. They travel as bytes, since the browser may be on another machine."""

import base64
import secrets

from bridge.base.values import JsonObject
from bridge.base.waiting import remaining
from bridge.browser.calls.running_call import RunningCall
from bridge.files.uploads import FOR_A_CHOOSER

# A whole file in one message would hold up every other tab of the browser.
_PART = 3_000_000


async def stage(call: RunningCall) -> list[JsonObject] | None:
    """What the call's order has to say of them. Only the observer has them until then. None if time runs out."""
    staged = []
    for file in call.request.files:
        key = secrets.token_hex(8)
        for start in range(0, len(file.content) or 1, _PART):
            part = base64.b64encode(file.content[start : start + _PART]).decode()
            if not await call.document.try_ask(remaining(call.deadline), "stageFile", call.request.id, key, part):
                return None
        field = None if file.argument == FOR_A_CHOOSER else file.argument
        staged.append({"key": key, "field": field, "name": file.name, "type": file.mime_type, "at": file.modified})
    return staged
