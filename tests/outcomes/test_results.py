import json
import random

import pytest
from mcp_types import CallToolResult

from bridge.outcomes.results import render
from bridge.outcomes.types import Answered, Download, Effects

KEYS = ["type", "text", "data", "mimeType", "uri", "name", "resource", "blob", "annotations", "priority", "audience"]
LEAVES = ["text", "image", "resource", "resource_link", "QUJD", "not base64!", "\ud83d", 2, 0.5, None, ["user"]]


def result_of(value):
    return render(Answered(json.dumps(value), "json"), Effects())


def test_whatever_a_page_returns_is_a_valid_mcp_result():
    dice = random.Random(2)

    def block(depth=0):
        fields = {
            key: block(1) if dice.random() < 0.2 and not depth else dice.choice(LEAVES) for key in dice.sample(KEYS, 6)
        }
        return fields | {"type": dice.choice(LEAVES[:5])}

    for _ in range(1000):
        returned = {"content": [block(), dice.choice(LEAVES)], "structuredContent": dice.choice([*LEAVES, block()])}
        assert CallToolResult.model_validate(result_of(returned).as_mcp()).model_dump_json()


@pytest.mark.parametrize(
    ("value", "is_error"),
    [
        ({"error": "no"}, True),
        ({"error": {"code": 1}}, True),
        ({"isError": True}, True),
        ({"error": None}, False),
        ({"error": ""}, False),
    ],
)
def test_a_reported_failure_is_an_error(value, is_error):
    assert result_of(value).is_error is is_error


def test_a_sites_own_content_list_is_not_taken_for_blocks():
    page = {"content": [{"id": 1, "type": "shoe"}], "totalPages": 3}
    assert result_of(page).structured == page


def test_nothing_beside_the_blocks_is_lost():
    assert result_of({"content": [{"type": "text", "text": "ok"}], "order": 7}).text == 'ok\n{"order":7}'


def test_a_rich_text_document_is_not_taken_for_blocks():
    page = {"id": 7, "content": [{"type": "text", "text": "link", "marks": [{"href": "/x"}]}, {"type": "image"}]}
    assert result_of(page).structured == page


def test_what_a_text_block_has_no_place_for_follows_it():
    assert result_of({"content": [{"type": "text", "text": "Hi", "author": "ann"}]}).text == 'Hi\n{"author":"ann"}'


@pytest.mark.parametrize("count", [9, 10])
def test_as_many_downloads_as_the_browser_starts_at_once_come_with_a_warning(count):
    result = render(Answered("Exported", "text"), Effects(downloads=[Download("a.csv", "/a.csv")] * count))
    assert result.status == "ok" and ("drops any more" in result.text) == (count == 10)
