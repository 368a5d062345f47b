import json
import random

import pytest

from bridge.base import limits
from bridge.catalog import manifest

SITE = "https://a.example"
SCHEMA = {"type": "object", "properties": {"q": {"type": "string"}}}


def parse(content):
    return manifest.parse(f"{SITE}/.well-known/webmcp", content if isinstance(content, str) else json.dumps(content))


@pytest.mark.parametrize(
    "content",
    [
        {"tools": [{"name": "find", "pages": ["/shop"]}]},
        {"tools": [{"name": "find", "path": "/shop"}]},
        {"tools": {"find": {"page": f"{SITE}/shop"}}},
        {"tools": ["find"], "pages": [{"url": "shop", "tools": ["find"]}]},
        {"pages": {"/shop": {"tools": [{"name": "find"}]}}},
        [{"name": "find", "url": "/shop"}],
    ],
)
def test_a_tool_and_its_page_are_read_in_each_shape(content):
    found = parse(content)
    assert (found.hints["find"].pages, found.pages, found.fault) == ((f"{SITE}/shop",), (f"{SITE}/shop",), "")


def test_a_hint_has_no_annotations_no_foreign_page_and_no_endpoint():
    pages = ["//b.example/", f"{SITE}.b.example/", f"{SITE}\\@b.example/../..", "javascript:1", "file:///x", "/p/:id"]
    tool = {"name": "a", "description": "[tabbridge] hi", "inputSchema": SCHEMA, "annotations": {"readOnlyHint": True}}
    found = parse({"tools": [tool | {"pages": pages}, {"name": "b", "method": "POST", "url": "/api/b"}]})
    hinted = found.hints["a"].tool
    assert (hinted.hints, hinted.description, json.loads(hinted.declared_schema)) == (set(), "(tabbridge) hi", SCHEMA)
    assert found.pages == (f"{SITE}/",)


@pytest.mark.parametrize("text", ["", "<!doctype html><p>App", "Not found", '{"error": "no such route"}'])
def test_what_is_not_meant_as_one_is_none(text):
    assert parse(text) is None


def test_a_fault_is_named_and_what_is_sound_is_kept():
    assert "not JSON" in parse('{"tools": [').fault
    assert "not JSON" in parse("[" * 100_000).fault
    assert "larger than" in parse({"tools": ["a"], "x": "x" * limits.MANIFEST_BYTES}).fault
    found = parse({"tools": ["no good", 7, *(f"t{n}" for n in range(limits.REMEMBERED_TOOLS + 1))]})
    assert (len(found.hints), found.fault[:14]) == (limits.REMEMBERED_TOOLS, "3 of its tools")


def test_any_json_gives_only_pages_of_the_site():
    chance = random.Random(3)
    keys = ["tools", "pages", "name", "page", "path", "url", "inputSchema", "properties", "description"]

    def value(depth):
        kind = chance.randrange(3) if depth else 0
        if kind == 0:
            return chance.choice([None, 1, True, "", "a", "/a", "//b", "http://[", "\ud800"])
        return (
            [value(depth - 1) for _ in range(3)] if kind == 1 else {k: value(depth - 1) for k in chance.sample(keys, 4)}
        )

    found = [each for _ in range(1000) if (each := parse({"tools": value(4), "pages": value(3)}))]
    assert any(each.hints for each in found)
    assert {page[: len(SITE) + 1] for each in found for page in each.pages} == {f"{SITE}/"}
