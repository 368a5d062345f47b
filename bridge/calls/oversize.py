"""A result that its caller cannot take at once: the whole of it to keep, and the beginning to send."""

from contextlib import suppress
from dataclasses import replace

from bridge.base import limits, values
from bridge.base.values import JsonObject
from bridge.calls.call import Call
from bridge.files.resource_content import KeptResult
from bridge.outcomes.results import Result

_SHORTEST_NOTE = 200


def fits(call: Call, result: Result) -> bool:
    limit = call.caller.result_bytes
    return limit is None or call.caller.bytes_of(call.shape(result).as_mcp() | {"_meta": call.meta}) <= limit


def says_it_twice(result: Result) -> bool:
    """Whether its text is the JSON of its structured content."""
    if result.structured is not None and len(result.own_content) == 1:
        with suppress(ValueError):
            return bool(values.loads(result.own_content[0].get("text", "")) == result.structured)
    return False


def whole(call: Call, result: Result) -> KeptResult:
    """The page's text, with the notes if they may have to be cut. Anything more is kept as the MCP result's JSON."""
    notes_are_short = call.caller.bytes_of(result.notes) <= min((call.caller.result_bytes or 0) // 4, limits.PAGE_TEXT)
    if len(result.own_content) == 1 and "text" in (block := result.own_content[0]) and result.structured is None:
        notes = () if notes_are_short else result.notes
        return KeptResult("result.txt", "text/plain", "\n\n".join(each["text"] for each in (block, *notes)).encode())
    return KeptResult("result.json", "application/json", values.dumps(result.as_mcp()).encode())


def beginning(call: Call, result: Result, links: list[JsonObject], remarks: list[str]) -> Result:
    """As much as fits beside `links` and `remarks`. The page's text gives way before the notes do."""
    text = "\n".join(each.get("text", f"[{each['type']}]")[: limits.PAGE_TEXT] for each in result.own_content)
    length = note_length = limits.PAGE_TEXT
    while True:
        notes = tuple(each | {"text": values.shorten(each["text"], note_length)} for each in result.notes)
        start = {"type": "text", "text": values.shorten(text, length)}
        cut = replace(result, own_content=(start, *links), structured=None, notes=notes).noting(*remarks)
        if fits(call, cut) or note_length == _SHORTEST_NOTE:
            return cut
        if length > _SHORTEST_NOTE:
            length //= 2
        else:
            note_length = max(_SHORTEST_NOTE, note_length // 2)
