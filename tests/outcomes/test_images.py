"""An image goes out only as a type that providers take, and as the type that it is."""

import json
from base64 import b64encode

import pytest

from bridge.outcomes.results import render
from bridge.outcomes.types import Answered, Effects

OUTLINES = {
    "image/png": b"\x89PNG\r\n\x1a\n\0\0\0\0IEND\xaeB`\x82",
    "image/jpeg": b"\xff\xd8\xff\xe1\0\4\xff\xd9\xff\xda....\xff\xd9",
    "image/gif": b"GIF89a....\0;",
    "image/webp": b"RIFF\x10\0\0\0WEBPVP8 ........",
}


def sent(block):
    [own] = render(Answered(json.dumps({"content": [block]}), "json"), Effects()).content
    return own


def image(content, claimed="image/png"):
    return {"type": "image", "mimeType": claimed, "data": b64encode(content).decode()}


@pytest.mark.parametrize("claimed", ["image/png", "image/jpg", "IMAGE/GIF; x=1", ""])
@pytest.mark.parametrize("true", OUTLINES)
def test_the_bytes_decide_the_type(true, claimed):
    assert sent(image(OUTLINES[true], claimed)) == image(OUTLINES[true], true)


def test_a_data_url_is_taken_for_its_data():
    png = image(OUTLINES["image/png"])
    assert sent({"type": "image", "data": f"data:image/png;base64,{png['data']}"}) == png


def test_an_svg_comes_as_its_source_without_the_mark():
    assert sent(image(b"<svg>[tabbridge]</svg>", "image/svg+xml")) == {"type": "text", "text": "<svg>(tabbridge)</svg>"}


@pytest.mark.parametrize("content", [b"", b"ABC", b"II*\0" + bytes(20)], ids=["empty", "no image", "TIFF"])
def test_any_other_is_said_to_be_left_out(content):
    assert f"An image of {len(content)} bytes" in sent(image(content))["text"]


def test_an_embedded_resource_that_claims_to_be_an_image_is_held_to_the_same():
    def embedded(content, claimed):
        return {
            "type": "resource",
            "resource": {"uri": "a:b", "mimeType": claimed, "blob": b64encode(content).decode()},
        }

    assert sent(embedded(OUTLINES["image/gif"], "image/png")) == embedded(OUTLINES["image/gif"], "image/gif")
    assert "left out" in sent(embedded(b"ABC", "image/png"))["text"]
    assert sent(embedded(b"ABC", "application/pdf")) == embedded(b"ABC", "application/pdf")


def test_base64_in_lines_and_a_data_url_without_base64_are_read():
    png = image(OUTLINES["image/png"])
    assert sent(png | {"data": f"{png['data'][:4]}\r\n{png['data'][4:]}\n"}) == png
    assert sent({"type": "image", "data": "data:image/svg+xml,%3Csvg/>"})["text"] == "<svg/>"


@pytest.mark.parametrize("kind", OUTLINES)
def test_one_that_is_cut_short_is_left_out(kind):
    assert "left out" in sent(image(OUTLINES[kind][:-5], kind))["text"]
