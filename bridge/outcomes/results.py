"""From an outcome to what the agent reads: the page's own content first, then the bridge's notes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, assert_never

from bridge.base import limits, note_mark, values
from bridge.base.values import JsonObject
from bridge.catalog.schemas import structured_content
from bridge.catalog.schemas.output import OutputSchema
from bridge.outcomes import images, wording
from bridge.outcomes.types import (
    Answered,
    Away,
    Cancelled,
    DialogSeen,
    Download,
    Effects,
    Failed,
    Finding,
    Outcome,
    Overruled,
    PageView,
    Place,
    Refused,
    Status,
    Unknown,
    Unreachable,
)

_BLOCK_FIELDS = {
    "text": ("text",),
    "image": ("data", "mimeType"),
    "audio": ("data", "mimeType"),
    "resource_link": ("uri", "name"),
    "resource": (),
}
_TEXT_KEYS = {"type", "text", "annotations", "_meta", "mimeType"}
_RESULT_KEYS = {"content", "isError", "structuredContent", "_meta"}
# Chromium (156) drops a frame's further downloads within the same second, and tells neither the page nor CDP.
_DOWNLOADS_AT_ONCE = 10
_DOWNLOADS_DROPPED = (
    f"The browser starts at most {_DOWNLOADS_AT_ONCE} downloads at once, and drops any more without a sign. If a file "
    "is not named here, it was not saved: ask for fewer at a time."
)
_BASE64 = re.compile(r"[A-Za-z0-9+/]*={0,2}")


@dataclass(frozen=True)
class Result:
    status: Status
    own_content: tuple[JsonObject, ...]
    structured: JsonObject | None = None
    notes: tuple[JsonObject, ...] = ()
    downloads: tuple[Download, ...] = ()
    answer: Answered | None = None
    landing: Place | None = None
    """The page that the call led to."""
    dialogs: tuple[DialogSeen, ...] = ()

    @classmethod
    def of_text(cls, text: str, status: Status = "ok") -> "Result":
        return cls(status, (_text(text),))

    @property
    def content(self) -> tuple[JsonObject, ...]:
        return self.own_content + self.notes

    @property
    def is_error(self) -> bool:
        return self.status != "ok"

    @property
    def text(self) -> str:
        return "\n".join(block.get("text", f"[{block['type']}]") for block in self.content)

    @property
    def data(self) -> Any:
        """The value that the page's tool returned, as the page gave it. None if there is none."""
        if self.answer is None or self.answer.kind == "nothing":
            return None
        with suppress(ValueError):
            return values.loads(self.answer.text) if self.answer.kind == "json" else self.answer.text
        return self.answer.text

    def noting(self, *remarks: str) -> "Result":
        blocks = [{"type": "text", "text": note_mark.note(remark)} for remark in remarks if remark]
        return replace(self, notes=(*self.notes, *blocks)) if blocks else self

    def in_blocks_alone(self) -> "Result":
        """Without its structured content, which becomes a block unless one says the same."""
        own = {key: value for key, value in (self.structured or {}).items() if key != structured_content.TEXT}
        said = not own or any(structured_content.is_json_of(block.get("text", ""), own) for block in self.own_content)
        more = () if said else (_text(values.dumps(own)),)
        return replace(self, own_content=(*self.own_content, *more), structured=None)

    def fitting(self, schemas: Sequence[OutputSchema]) -> "Result":
        """As a host that has listed the tool with these output schemas expects it. Its text fits every one."""
        data = self.structured
        if not schemas or (data is not None and all(schema.allows(data) for schema in schemas)):
            return self
        result = self.in_blocks_alone()
        if result.is_error:  # It needs no structured content, but the TypeScript SDK checks any that it has.
            return result
        texts = [block["text"] for block in result.own_content if block["type"] == "text"]
        return replace(result, structured={structured_content.TEXT: "\n".join(texts)})

    def as_mcp(self) -> JsonObject:
        result = {"content": list(self.content), "isError": self.is_error}
        if self.structured is None:
            return result
        remarks = [block["text"] for block in self.notes if block["type"] == "text"]
        return result | {"structuredContent": structured_content.with_notes(self.structured, remarks)}


def render(outcome: Outcome, effects: Effects, origin: str = "", shown: Place | None = None) -> Result:
    """`origin` is the tool's, and `shown` the page that a call with no answer left as it was."""
    answer = outcome.answer if isinstance(outcome, Overruled) else outcome if isinstance(outcome, Answered) else None
    result = _render(outcome, effects, origin, shown)
    pdfs = [pdf for each in effects.tabs if isinstance(each, PageView) for pdf in each.pdfs]
    downloads, dialogs = (*effects.downloads, *pdfs), tuple(effects.dialogs)
    return replace(result, downloads=downloads, answer=answer, landing=effects.landing, dialogs=dialogs)


def _render(outcome: Outcome, effects: Effects, origin: str, shown: Place | None) -> Result:
    sent, seen = wording.requests(effects.requests, origin), wording.effects(effects)
    if shown:
        seen = [*wording.effects(replace(effects, route="")), wording.place(shown, wording.PAGE_IS_NOW)]
    if len(effects.downloads) >= _DOWNLOADS_AT_ONCE:
        seen.append(_DOWNLOADS_DROPPED)
    match outcome:
        case Answered():
            result = _from_answer(outcome)
            troubled = result.is_error or any(each.central and not each.succeeded for each in effects.requests)
            return result.noting(sent if troubled else "", *seen)
        case Overruled(answer, finding):
            result = _from_answer(answer)
            if not result.is_error:  # A tool that reports its own failure needs no contradicting.
                result = replace(result, status=finding.status).noting(f"Despite the tool's answer: {finding.text}")
        case Finding(status, text):
            # What followed stands in for the answer, so it is no mere note.
            return Result.of_text("\n\n".join(filter(None, [text, sent, *seen])), status)
        case Failed(message):
            result = Result.of_text(message, "error")
        case Unknown(loss):
            result = Result.of_text(wording.unknown(loss), "unknown")
        case Refused():
            result = Result.of_text(outcome.message, outcome.status)
        case Cancelled():
            result = Result.of_text(wording.CANCELLED, "cancelled")
        case _:
            assert_never(outcome)
    return result.noting(sent, *seen)


def status_of(place: Place | None) -> Status:
    """For a result that is about where a tab is."""
    return "denied" if isinstance(place, Away) else "error" if isinstance(place, Unreachable) else "ok"


def _from_answer(answer: Answered) -> Result:
    if answer.kind == "json":
        return _from_json(answer.text)
    return Result.of_text(wording.NO_VALUE if answer.kind == "nothing" else answer.text)


def _from_json(text: str) -> Result:
    try:
        value = values.loads(text)
    except ValueError:
        return Result.of_text(text)
    if not isinstance(value, dict):
        return Result.of_text(text)
    status: Status = "error" if value.get("isError") is True or value.get("error") else "ok"
    if values.deeper_than(limits.VALUE_DEPTH, value):
        return Result.of_text(text, status)
    if "\\" in text or note_mark.defused(text) != text:  # An escape can spell the mark too.
        value = note_mark.defused_json(value)
    if _holds_blocks(value):
        return _from_blocks(value, status)
    data = structured_content.without_our_keys(value)
    return Result(status, (_text(text if data is value else values.dumps(data)),), data)


def _from_blocks(value: JsonObject, status: Status) -> Result:
    """Some hosts show only the blocks and some only the structured content, so each has to do without the other."""
    blocks = []
    for each in value.get("content", ()):
        blocks += [_block(each), *([_text(values.dumps(more))] if (more := _beside_text(each)) else ())]
    data = value.get("structuredContent")
    data = structured_content.without_our_keys(data) if isinstance(data, dict) else None
    if data is not None and not any(block.get("text") for block in blocks):
        blocks.append(_text(values.dumps(data)))
    known = ("content", "isError", "_meta", *([] if data is None else ["structuredContent"]))
    if rest := {key: each for key, each in value.items() if key not in known and each is not None}:
        blocks.append(_text(values.dumps(rest)))
    texts = [block["text"] for block in blocks if block["type"] == "text"]
    return Result(status, tuple(blocks), None if data is None else structured_content.with_text(data, texts))


def _holds_blocks(value: JsonObject) -> bool:
    """Whether `content` is MCP's, and not a list of the site's own that happens to have that name."""
    content = value.get("content", [] if isinstance(value.get("structuredContent"), dict) else None)
    if content == []:
        return value.keys() <= _RESULT_KEYS
    if not isinstance(content, list) or not any(map(_kind, content)):
        return False
    # A rich-text document has fields of its own both around its text nodes and in them.
    is_document = not value.keys() & (_RESULT_KEYS - {"content"}) and len(value) > 1 and any(map(_beside_text, content))
    return not is_document or any(_block(each)["type"] != "text" for each in content)


def _beside_text(block: Any) -> JsonObject:
    """The fields of a text block that MCP has no place for."""
    if _kind(block) != "text" or not isinstance(block.get("text"), str):
        return {}
    return {key: each for key, each in block.items() if key not in _TEXT_KEYS and each is not None}


def _kind(block: Any) -> str | None:
    kind = block.get("type") if isinstance(block, dict) else None
    return kind if isinstance(kind, str) and kind in _BLOCK_FIELDS else None


def _block(block: Any) -> JsonObject:
    """The block itself when every host can read it; otherwise its JSON, since one bad block fails a whole result."""
    kind = _kind(block)
    if kind == "image":
        block = {"mimeType": ""} | images.as_mcp_has_it(block)
    if kind is None or not _complete(block, _BLOCK_FIELDS[kind]):
        return _text(block if isinstance(block, str) else values.dumps(block))
    kept = {"type": kind, **_strings(block, *_BLOCK_FIELDS[kind])}
    if kind == "resource_link":
        kept |= _strings(block, "title", "description", "mimeType")
    if kind == "resource":
        resource = block.get("resource")
        body = next((key for key in ("text", "blob") if _complete(resource, ("uri", key))), None)
        if body is None:
            return _text(values.dumps(block))
        kept["resource"] = _strings(resource, "uri", "mimeType", body)
    if annotations := _annotations(block.get("annotations")):
        kept["annotations"] = annotations
    return _with_true_image(kept)


def _with_true_image(block: JsonObject) -> JsonObject:
    """Hosts pass on an embedded resource as an image too, if that is what it claims to be."""
    holder = block.get("resource", block)
    data, claimed = holder.get("data", holder.get("blob")), holder.get("mimeType", "")
    if data is None or not (block["type"] == "image" or claimed.lower().startswith("image/")):
        return block
    if (mime_type := images.true_type(data)) is None:
        return _text(images.in_words(data, claimed))
    return block | ({"mimeType": mime_type} if holder is block else {"resource": holder | {"mimeType": mime_type}})


def _complete(block: Any, fields: tuple[str, ...]) -> bool:
    if not isinstance(block, dict) or not all(isinstance(block.get(key), str) for key in fields):
        return False
    encoded = [block[key] for key in fields if key in ("data", "blob")]
    return all(len(each) % 4 == 0 and _BASE64.fullmatch(each) for each in encoded)


def _strings(block: JsonObject, *keys: str) -> JsonObject:
    return {key: block[key] for key in keys if isinstance(block.get(key), str)}


def _annotations(given: Any) -> JsonObject:
    if not isinstance(given, dict):
        return {}
    kept, audience, priority = {}, given.get("audience"), given.get("priority")
    if isinstance(audience, list) and all(role in ("user", "assistant") for role in audience):
        kept["audience"] = given["audience"]
    if isinstance(priority, int | float) and not isinstance(priority, bool) and 0 <= priority <= 1:
        kept["priority"] = given["priority"]
    return kept


def _text(text: str) -> JsonObject:
    return {"type": "text", "text": note_mark.defused(text)}
