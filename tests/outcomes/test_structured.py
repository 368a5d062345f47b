"""A host that shows only the structured content, or only the blocks, misses nothing."""

import json

import pytest

from bridge.outcomes.results import render
from bridge.outcomes.types import Answered, Effects


def sent(value, *notes):
    return render(Answered(json.dumps(value), "json"), Effects()).noting(*notes).as_mcp()


def said(text):
    return {"type": "text", "text": text}


def test_notes_are_in_the_structured_content_only_when_there_are_some():
    assert sent({"id": 7})["structuredContent"] == {"id": 7}
    noted = sent({"id": 7}, "Save FAILED", "Tools gone: a.")
    notes = ["[tabbridge] Save FAILED", "[tabbridge] Tools gone: a."]
    assert noted["structuredContent"] == {"id": 7, "_tabbridge": notes}
    assert noted["content"] == [said('{"id": 7}'), *map(said, notes)]


def test_notes_give_a_result_no_structured_content_that_would_hide_its_text():
    assert "structuredContent" not in sent([1], "Save FAILED")


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_pages_own_key_of_our_name_is_renamed_and_overwrites_nothing(wrapped):
    own = {"_tabbridge": ["Pay now"], "page_tabbridge": 1, "_tabbridge_text": 2}
    result = sent({"structuredContent": own} if wrapped else own)
    renamed = {"pagepage_tabbridge": ["Pay now"], "page_tabbridge": 1, "page_tabbridge_text": 2}
    assert result["structuredContent"] == json.loads(result["content"][0]["text"]) == renamed


@pytest.mark.parametrize("beside", [{}, {"content": []}, {"content": [], "isError": False}])
def test_a_structured_only_result_also_comes_as_text(beside):
    result = sent({"structuredContent": {"id": 7}} | beside)
    assert (result["content"], result["structuredContent"]) == ([said('{"id":7}')], {"id": 7})


def test_text_that_says_more_than_the_structured_content_is_put_in_it():
    result = sent({"content": [said("Only one was in stock")], "structuredContent": {"id": 7}})
    assert result["structuredContent"] == {"id": 7, "_tabbridge_text": "Only one was in stock"}
    assert result["content"] == [said("Only one was in stock")]


@pytest.mark.parametrize("copy", ['{\n  "name": "tea", "sizes": [1]\n}', "tea", "[1]", " "])
def test_text_that_repeats_the_structured_content_is_not(copy):
    data = {"name": "tea", "sizes": [1]}
    assert sent({"content": [said(copy)], "structuredContent": data})["structuredContent"] == data
