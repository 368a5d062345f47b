"""Images as providers take them. One of another type, or not of the type that it claims, fails every later request."""

import base64

from bridge.core import values
from bridge.core.values import JsonObject

_TAKEN = {f"image/{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp")} | {"image/apng": "image/png"}


def from_data_url(block: JsonObject) -> JsonObject:
    """Pages pass what `toDataURL` gave them, where MCP wants only what follows the comma."""
    data = block.get("data")
    head, _, body = data.partition(";base64,") if isinstance(data, str) and data.startswith("data:") else ("", "", "")
    return block | {"mimeType": head.removeprefix("data:"), "data": body} if body else block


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
