"""What a tool's listing promises, which tools are listed, and what `doctor` says of both."""

import json
import random

import pytest
from jsonschema import Draft202012Validator

from bridge.approvals.policy import Policy
from bridge.authoring.lint import page
from bridge.base import limits
from bridge.catalog.catalog import Catalog, Offer, Sighting
from bridge.catalog.names import Namer
from bridge.catalog.tools import Change, PageTool
from bridge.outcomes.results import Result, render
from bridge.outcomes.types import Answered, Effects, Failed
from tests.catalog.test_schemas import any_schema, any_value

ORIGIN = "https://shop.example"
ORDER = {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"], "additionalProperties": False}


def tool(name="order", schema=None, output=None, hints=()):
    declared = json.dumps(schema or {"type": "object"}), json.dumps(output)
    return PageTool(name, "Does one thing", ORIGIN, "", *declared, hints=frozenset(hints))


def catalog_of(*tools, earlier=None, place="frame"):
    offers = [Offer(each, "", ORIGIN, place) for each in tools]
    return Catalog.build(offers, Namer(48, ()), Policy((ORIGIN,)), earlier and earlier.promises)


def answer(value):
    return render(Answered(json.dumps(value), "json"), Effects())


def sent(entry, result, listing=None):
    """Checked as the stricter of the two SDKs' clients does."""
    wire = result.fitting(entry.promised).as_mcp()
    if "structuredContent" in wire or not wire["isError"]:
        Draft202012Validator((listing or entry.listing)["outputSchema"]).validate(wire["structuredContent"])
    return wire


@pytest.fixture
def order():
    return catalog_of(tool(output=ORDER)).entries["order"]


def test_a_result_that_fits_goes_out_as_it_is_with_its_notes(order):
    published = order.listing["outputSchema"]
    assert published["properties"]["id"] == {"type": "integer"} and 'required: ["id"]' in published["description"]
    noted = sent(order, answer({"id": 7}).noting("Saved"))
    assert noted["structuredContent"] == {"id": 7, "_tabbridge": ["[tabbridge] Saved"]}


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (Result.of_text("Still waiting"), "Still waiting"),
        (answer({"id": "seven"}), '{"id": "seven"}'),
        (answer([7]), "[7]"),
        (answer({"content": [{"type": "text", "text": "Done"}], "structuredContent": {"id": []}}), 'Done\n{"id":[]}'),
    ],
)
def test_any_other_result_comes_whole_as_text_and_is_no_error(order, result, text):
    wire = sent(order, result.noting("Saved"))
    assert wire["structuredContent"] == {"_tabbridge_text": text, "_tabbridge": ["[tabbridge] Saved"]}
    assert not wire["isError"]


@pytest.mark.parametrize("result", [answer({"error": "no", "id": None}), render(Failed("no"), Effects())])
def test_an_error_that_does_not_fit_has_no_structured_content(order, result):
    wire = sent(order, result)
    assert wire["isError"] and "structuredContent" not in wire and "no" in wire["content"][0]["text"]


def test_a_result_also_fits_the_schema_that_a_host_listed_before_the_tool_changed():
    now = first = catalog_of(tool(output=ORDER))
    for n in range(20):
        now = catalog_of(tool(output={"properties": {f"field{n}": {}}}), earlier=catalog_of(earlier=now))
    entry = catalog_of(tool(), earlier=now).entries["order"]
    assert "outputSchema" not in entry.listing and len(entry.promised) == 8
    assert sent(entry, answer({"id": "seven"}), first.entries["order"].listing)["structuredContent"]


def test_keywords_that_validators_read_differently_are_only_described():
    fields = {"day": {"type": "string", "format": "date", "nullable": True}, "constructor": {"type": "string"}}
    published = catalog_of(tool(output={"properties": fields})).entries["order"].listing["outputSchema"]["properties"]
    assert published["day"] == {"type": ["string", "null"], "description": "(format: date)"}
    assert "constructor" not in published


def test_a_check_that_runs_out_of_time_counts_as_no_fit(order, monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_CHECK_SECONDS", -1)
    assert sent(order, answer({"id": 7}))["structuredContent"] == {"_tabbridge_text": '{"id": 7}'}


def test_whatever_a_page_declares_and_returns_a_client_accepts_the_result():
    dice, published = random.Random(4), 0
    for _ in range(200):
        entry = catalog_of(tool(output=any_schema(dice))).entries["order"]
        if "outputSchema" in entry.listing:
            published += 1
            Draft202012Validator.check_schema(entry.listing["outputSchema"])
            for value in (any_value(dice), {"a": any_value(dice), "b": any_value(dice)}):
                sent(entry, answer(value).noting("Saved"))
    assert published > 20


def test_a_debugging_tool_is_found_but_not_listed_remembered_or_announced():
    tools = tool("dump", hints=["debugging"]), tool()
    catalog = catalog_of(*tools)
    assert catalog.find("dump") and [entry.name for entry in catalog.listed] == ["order"]
    assert catalog.since({}) == Change(added=("order",))
    assert catalog.since({}, debugging=True) == Change(added=("dump", "order"))
    assert catalog.since(catalog_of(tool("dump"), tool()).tools) == Change(removed=("dump",))
    assert list(catalog_of(*tools, place=Sighting(ORIGIN)).remembered) == ["order"]


def test_a_definition_is_read_back_whole_and_one_from_before_output_schemas_still_opens():
    full = tool(output=ORDER, hints=["debugging"])
    assert PageTool.parse(full.definition(), ORIGIN) == full
    old = {"name": "a", "description": "A", "title": "", "schema": "null", "kind": "script", "hints": []}
    assert PageTool.parse(old, ORIGIN).output is None


def test_doctor_notes_what_is_adapted_and_still_judges_the_pages_own_schema():
    fields = {"code": {"pattern": "^(?!x)", "enum": ["", "x1"]}, "to": {"$ref": "#/$defs/place"}}
    schema = {"properties": fields, "$defs": {"place": {"description": "Where to"}}}
    found = page.of_tools(catalog_of(tool("dump", schema, {"type": "array"}, ["debugging"])))
    expected = [
        ("note", "a pattern that OpenAI refuses"),
        ("note", "an empty string"),
        ("warning", "outputSchema is not published"),
        ("note", "marked debugging"),
        ("warning", "no description: code."),
        ("problem", "rejects its own value 'x1'"),
    ]
    for finding, (level, words) in zip(found, expected, strict=True):
        assert finding.level == level and words in finding.text
