"""What one principal's calls have left for it to read."""

from dataclasses import replace

from bridge.config import Settings
from bridge.core import values, wording
from bridge.core.results import Result
from bridge.service.call import Call


class Resources:
    def __init__(self, settings: Settings, principal: str) -> None:
        self._settings, self._principal = settings, principal

    def attach(self, call: Call, result: Result) -> Result:
        """The result as its caller can take it."""
        return within(result, call.caller.result_bytes)


def within(result: Result, limit: int | None) -> Result:
    """`limit` is in bytes of JSON. The bridge's notes are kept where the page's content cannot be."""
    if limit is None or (size := len(values.dumps(result.as_mcp()).encode())) <= limit:
        return result
    if result.structured is not None:  # The text says the same.
        return within(replace(result, structured=None), limit)
    return replace(Result.of_text(wording.oversize(size, limit, "max_http_result_bytes"), "error"), notes=result.notes)
