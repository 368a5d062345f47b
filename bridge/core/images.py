"""Images as providers take them. One of another type, or not of the type that it claims, fails every later request."""

import base64
from urllib.parse import unquote_to_bytes

from bridge.core import values
from bridge.core.values import JsonObject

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

    return _TAKEN.get(filetype.guess_mime(base64.b64decode(data[:400])))


def in_words(data: str, claimed: str) -> str:
    """What stands for an image that providers do not take."""
    content = base64.b64decode(data)
    if b"<svg" in content[:4000]:
        return content.decode(errors="replace")
    return (
        f"(An image of {len(content):,} bytes, said to be {values.dumps(values.shorten(claimed, 60))}, was left out: "
        "it is no PNG, JPEG, GIF or WebP.)"
    )
