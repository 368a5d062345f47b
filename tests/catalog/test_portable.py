"""What we publish suits every provider, and allows all that the page's own schema does."""

import json
import random

import pytest
from jsonschema import Draft202012Validator

from bridge.base import limits, values
from bridge.catalog.schemas.input import Schema
from bridge.catalog.schemas.subschemas import nodes

PLACE = {"type": "object", "description": "A place.", "properties": {"city": {"type": "string"}}}
WORDS = ["", "a", "ab", "b", 1, None]


def schema_of(field, **defs):
    return Schema(json.dumps({"type": "object", "properties": {"x": field}, "$defs": defs}))


def published(field, **defs):
    return schema_of(field, **defs).published["properties"]["x"]


def test_a_reference_is_written_out_with_what_stands_beside_it():
    schema = schema_of({"$ref": "#/$defs/Place", "description": "Where to."}, Place=PLACE)
    assert schema.published == {"type": "object", "properties": {"x": PLACE | {"description": "Where to. A place."}}}
    assert not schema.adaptations


def test_a_reference_to_itself_is_said_in_words():
    tree = {"type": "object", "properties": {"children": {"type": "array", "items": {"$ref": "#/$defs/Tree"}}}}
    inner = published({"$ref": "#/$defs/Tree"}, Tree=tree)["properties"]["children"]["items"]
    assert inner == {"type": "object", "description": "It has the same shape as the Tree that it is part of."}


@pytest.mark.parametrize("width", [1, 10])
def test_references_that_multiply_or_go_on_and_on_are_cut_short(width):
    levels = {
        f"d{n}": {"properties": {f"f{m}": {"$ref": f"#/$defs/d{n + 1}"} for m in range(width)}} for n in range(300)
    }
    schema = schema_of({"$ref": "#/$defs/d0"}, **levels, d300={})
    text = json.dumps(schema.published)
    assert "$ref" not in text and "with the fields f0" in text and len(text) < 3 * limits.INLINED_CHARACTERS
    assert not values.deeper_than(limits.SCHEMA_DEPTH, schema.published)


@pytest.mark.parametrize(
    "pattern", [r"^\p{L}+$", r"\P{Lu}", "^(?=.*a)", "(?!x)", "(?<=a)b", "(?<!a)b", r"(?<n>a)\k<n>"]
)
def test_a_pattern_that_openai_refuses_moves_into_the_description(pattern):
    field = published({"type": "string", "description": "A name.", "pattern": pattern})
    assert field == {"type": "string", "description": f"A name. (pattern: {pattern})"}


def test_a_selects_placeholder_is_no_member_of_its_enum_and_its_labels_stay():
    options = [{"type": "string", "const": "", "title": "Any"}, {"type": "string", "const": "s", "title": "Small"}]
    select = {"type": "string", "anyOf": options, "enum": ["", "s"]}
    assert published(select) == {
        "type": "string",
        "anyOf": [{"type": "string", "enum": ["s"]}, {"type": "string", "maxLength": 0}],
        "description": 'Labels: "": Any; "s": Small.',
    }
    assert schema_of(select).plain["properties"]["x"] == select


def any_rule(dice, depth=0, refers=True):
    """References come only below a property, since one that leads straight back to itself means nothing."""

    def child(**options):
        return any_rule(dice, depth + 1, **({"refers": refers} | options))

    leaves = {
        "type": lambda: dice.choice(["string", "object", ["string", "null"]]),
        "enum": lambda: dice.sample(WORDS, dice.randrange(1, 4)),
        "const": lambda: dice.choice(WORDS),
        "pattern": lambda: dice.choice(["^a", "^(?!a)", "(?<=a)b"]),
        "required": lambda: [dice.choice("ab")],
        "additionalProperties": lambda: False,
    } | ({"$ref": lambda: dice.choice(["#/$defs/one", "#/$defs/two"])} if refers else {})
    branches = {
        "properties": lambda: {dice.choice("ab"): child(refers=True)},
        "patternProperties": lambda: {dice.choice(["^a", "^(?!a)"]): child(refers=True)},
        **dict.fromkeys(("not", "if", "then", "else"), child),
        **{key: lambda: [child(), child()] for key in ("anyOf", "oneOf", "allOf")},
    }
    makers = leaves | (branches if depth < 2 else {})
    return {key: makers[key]() for key in dice.sample(list(makers), dice.randrange(1, 4))}


def test_every_argument_that_the_pages_schema_allows_is_allowed_by_the_published_one():
    dice, allowed = random.Random(3), 0
    given = [*WORDS, {}, *({name: each} for name in "ab" for each in [*WORDS, {"a": ""}, {"b": "ab"}])]
    for _ in range(200):
        defs = {name: any_rule(dice, refers=False) for name in ("one", "two")}
        declared = {"type": "object", "properties": {"x": any_rule(dice)}, "$defs": defs}
        ours = Schema(json.dumps(declared)).published
        for node in nodes(ours):
            assert "$ref" not in node and "" not in node.get("enum", ()) and node.get("const") != "", declared
            assert "(?" not in f"{node.get('pattern')}{list(node.get('patternProperties', ()))}", declared
        theirs, check = Draft202012Validator(declared), Draft202012Validator(ours)
        for value in filter(theirs.is_valid, ({"x": each} for each in given)):
            assert check.is_valid(value), (declared, value)
            allowed += 1
    assert allowed > 1000
