"""Images as providers take them. One of another type, or not of the type that it claims, fails every later request."""

import base64
from urllib.parse import unquote_to_bytes

from bridge.base import values
from bridge.base.values import JsonObject

_TAKEN = {f"image/{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp")} | {"image/apng": "image/png"}


def as_mcp_has_it(block: JsonObject) -> JsonObject:
    """Pages pass a whole data URL, or base64 in lines, where MCP wants the bare base64."""
    if not isinstance(data := block.get("data"), str):
        return block
    if data.startswith("data:"):
        head, _, data = data.removeprefix("data:").partition(",")
        block = block | {"mimeType": head.partition(";")[0]}
        if not head.endswith(";base64"):
            data = base64.b64encode(unquote_to_bytes(values.well_formed(data))).decode()
    return block | {"data": data.replace("\n", "").replace("\r", "")}


def true_type(data: str) -> str | None:
    """Of an image in base64, if providers take it."""
    import filetype

    mime_type = _TAKEN.get(filetype.guess_mime(base64.b64decode(data[:400])))
    return mime_type if mime_type and _is_whole(base64.b64decode(data), mime_type) else None


def _is_whole(content: bytes, mime_type: str) -> bool:
    if mime_type == "image/png":
        return b"\0\0\0\0IEND" in content
    if mime_type == "image/gif":
        return content.rfind(b"\0;", -64) >= 0
    if mime_type == "image/webp":
        return len(content) >= 8 + int.from_bytes(content[4:8], "little")
    at = 2
    while b"\xff\xe0" <= content[at : at + 2] <= b"\xff\xef":  # These can hold a thumbnail, with an end of its own.
        at += 2 + int.from_bytes(content[at + 2 : at + 4], "big")
    return content.find(b"\xff\xd9", at) >= 0


def in_words(data: str, claimed: str) -> str:
    """What stands for an image that providers do not take."""
    content = base64.b64decode(data)
    if b"<svg" in content[:4000]:
        return content.decode(errors="replace")
    return (
        f"(An image of {len(content):,} bytes, said to be {values.dumps(values.shorten(claimed, 60))}, was left out: "
        "it is no complete PNG, JPEG, GIF or WebP.)"
    )
