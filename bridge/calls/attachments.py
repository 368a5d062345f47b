"""Giving a result its resources: its downloads, and the whole of it if its caller can take only the beginning."""

from contextlib import suppress
from dataclasses import replace

from bridge.base import limits, values
from bridge.base.values import JsonObject
from bridge.calls.call import Call
from bridge.files.resource_content import KeptResult
from bridge.files.resources import READ_TOOL, Resources
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.outcomes.types import Effects

_SHORTEST_NOTE = 200


def attach(result: Result, call: Call, resources: Resources) -> Result:
    """The result as its caller can take it."""
    caller = call.request.caller
    if not caller.reads_resources:
        return result
    # These came after their own call's answer. With a tab for each conversation, they may be another's.
    late = [each for each in resources.take_untold() if each not in result.downloads and not caller.has_own_tab]
    if late:
        result = result.noting(*(f"Earlier: {told}" for told in wording.effects(Effects(downloads=late))))
    saved = [resources.listing(uri) for each in (*result.downloads, *late) if (uri := resources.uri_of(each))]
    remarks = [f"{values.dumps(each['name'])} is the resource {each['uri']}. {_how(each['uri'])}" for each in saved]

    def links(listings: list[JsonObject]) -> list[JsonObject]:
        return [{"type": "resource_link", **each} for each in listings if caller.knows_links]

    def linked(result: Result) -> Result:
        return replace(result, own_content=(*result.own_content, *links(saved))).noting(*remarks) if saved else result

    if _fits(call, linked(result)):
        return linked(result)
    if _says_it_twice(result):
        result = replace(result, structured=None)
        if _fits(call, linked(result)):
            return linked(result)
    uri = resources.add(kept := _whole(call, result.noting(*remarks)))
    remark = (
        f"This is only the beginning of the result, which is over the limit of {caller.result_bytes:,} bytes "
        f"(max_result_bytes or max_http_result_bytes). Do not repeat the call for the rest: all {kept.size:,} bytes "
        f"are the resource {uri}. {_how(uri)}"
    )
    return _beginning(call, result.noting(*remarks), links([resources.listing(uri), *saved]), [remark])


def as_sent(result: Result, call: Call) -> JsonObject:
    """The MCP result, for a host that has called the tool by its listed name."""
    return result.fitting(call.record.details.output_schemas).as_mcp() | {"_meta": call.request.meta}


def _how(uri: str) -> str:
    call = values.dumps({"name": READ_TOOL, "arguments": {"uri": uri}})
    return f"Read it with resources/read, or as text through webmcp_call_tool with {call}."


def _fits(call: Call, result: Result) -> bool:
    limit = call.request.caller.result_bytes
    return limit is None or call.request.caller.bytes_of(as_sent(result, call)) <= limit


def _says_it_twice(result: Result) -> bool:
    """Whether its text is the JSON of its structured content."""
    if result.structured is not None and len(result.own_content) == 1:
        with suppress(ValueError):
            return bool(values.loads(result.own_content[0].get("text", "")) == result.structured)
    return False


def _whole(call: Call, result: Result) -> KeptResult:
    """The page's text, with the notes if they may have to be cut. Anything more is kept as the MCP result's JSON."""
    notes_are_short = call.request.caller.bytes_of(result.notes) <= min(
        (call.request.caller.result_bytes or 0) // 4, limits.PAGE_TEXT
    )
    if len(result.own_content) == 1 and "text" in (block := result.own_content[0]) and result.structured is None:
        notes = () if notes_are_short else result.notes
        return KeptResult("result.txt", "text/plain", "\n\n".join(each["text"] for each in (block, *notes)).encode())
    return KeptResult("result.json", "application/json", values.dumps(result.as_mcp()).encode())


def _beginning(call: Call, result: Result, links: list[JsonObject], remarks: list[str]) -> Result:
    """As much as fits beside `links` and `remarks`. The page's text gives way before the notes do."""
    text = "\n".join(each.get("text", f"[{each['type']}]")[: limits.PAGE_TEXT] for each in result.own_content)
    length = note_length = limits.PAGE_TEXT
    while True:
        notes = tuple(each | {"text": values.shorten(each["text"], note_length)} for each in result.notes)
        start = {"type": "text", "text": values.shorten(text, length)}
        cut = replace(result, own_content=(start, *links), structured=None, notes=notes).noting(*remarks)
        if _fits(call, cut) or note_length == _SHORTEST_NOTE:
            return cut
        if length > _SHORTEST_NOTE:
            length //= 2
        else:
            note_length = max(_SHORTEST_NOTE, note_length // 2)
