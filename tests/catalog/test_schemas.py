import json
import random
import re

import pytest
from jsonschema import Draft202012Validator

from bridge.catalog.schemas import arguments
from bridge.catalog.schemas.input import Schema, SchemaError

NAMES = ["a", "b", "tags[]", "tags", "user[name]", "ação", "", "type", "properties", "x" * 70]
SCALARS = [
    None,
    True,
    False,
    0,
    -1,
    1.5,
    "",
    "string",
    "String",
    "array",
    "object",
    "text",
    "#",
    "#/$defs/a",
    "#/anyOf/0",
]
KEYWORDS = [
    "type",
    "enum",
    "const",
    "required",
    "$ref",
    "minLength",
    "description",
    "x-mcp-header",
    "nullable",
    "format",
]


def schema_of(declared):
    return Schema(json.dumps(declared))


def any_value(dice, depth=0):
    kind = dice.randrange(4 if depth < 3 else 2)
    if kind == 2:
        return [any_value(dice, depth + 1) for _ in range(dice.randrange(3))]
    if kind == 3:
        return {dice.choice(NAMES): any_value(dice, depth + 1) for _ in range(dice.randrange(3))}
    return dice.choice(SCALARS + NAMES)


def any_schema(dice, depth=0):
    if depth > 3 or dice.random() < 0.1:
        return any_value(dice)
    node = {key: any_value(dice) for key in dice.sample(KEYWORDS, dice.randrange(4))}
    for key in dice.sample(["properties", "$defs", "items", "anyOf", "oneOf", "allOf", "not"], dice.randrange(3)):
        children = [any_schema(dice, depth + 1) for _ in range(dice.randrange(1, 3))]
        named = dict(zip(dice.sample(NAMES, len(children)), children, strict=True))
        node[key] = named if key in ("properties", "$defs") else children if key.endswith("Of") else children[0]
    return node


def subschemas(node):
    if isinstance(node, dict):
        yield node
        for key in ("properties", "$defs"):
            for child in node.get(key, {}).values():
                yield from subschemas(child)
        for child in (node.get("items"), node.get("not"), *node.get("anyOf", ()), *node.get("allOf", ())):
            yield from subschemas(child)


def test_whatever_a_page_declares_suits_strict_hosts_and_can_be_checked_against():
    dice = random.Random(1)
    for _ in range(400):
        declared = any_schema(dice)
        schema = schema_of(declared)
        Draft202012Validator.check_schema(schema.published)
        assert schema.published["type"] == "object", declared
        assert not schema.published.keys() & {"anyOf", "oneOf", "allOf", "$ref"}, declared
        for node in subschemas(schema.published):
            assert not node.keys() & {"x-mcp-header", "$ref"}, declared
            assert "" not in node.get("enum", ()) and node.get("const") != "", declared
            assert "items" in node or node.get("type") != "array", declared
            assert all(re.fullmatch(r"[\w.-]{1,64}", name, re.ASCII) for name in node.get("properties", ())), declared
        try:
            assert isinstance(arguments.prepare(schema, {dice.choice(NAMES): any_value(dice)}), dict)
        except arguments.ArgumentError as error:
            assert str(error), declared


def test_a_sound_schema_is_published_as_it_is():
    declared = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "$defs": {"place": {"type": "string", "minLength": 3}},
        "properties": {
            "from": {"type": "string", "pattern": "^[A-Z]"},
            "stops": {"type": "array", "items": {"enum": [0, 1]}},
        },
        "required": ["from"],
        "additionalProperties": False,
    }
    assert (schema_of(declared).published, schema_of(declared).repairs) == (declared, set())


def test_root_branches_are_merged_for_the_host_and_still_checked():
    branch = {"properties": {"kind": {"type": "string"}}}
    schema = schema_of({"oneOf": [branch | {"required": ["kind", "a"]}, branch | {"required": ["kind", "b"]}]})
    merged = {"type": "object", "properties": {"kind": {"type": "string"}}, "required": ["kind"]}
    assert schema.published == merged | {"description": "Give one of these: {kind, a} | {kind, b}."}
    with pytest.raises(arguments.ArgumentError, match="either a is required, or b is required"):
        arguments.prepare(schema, {"kind": "x"})


def test_unsafe_field_names_are_mapped_back_at_any_depth_and_never_collide():
    inner = {"type": "array", "items": {"properties": {"tags[]": {}, "tags": {}}}}
    schema = schema_of({"properties": {"rows[]": inner, "free": {"type": "object"}}})
    alias = schema.aliases["tags[]"]
    given = {"rows": [{alias: 1, "tags": 2}], "free": {"rows": 3}}
    assert arguments.prepare(schema, given) == {"rows[]": [{"tags[]": 1, "tags": 2}], "free": {"rows": 3}}


@pytest.mark.parametrize(
    ("field", "read"),
    [
        ({"type": "array"}, True),
        ({"anyOf": [{"type": "array"}, {"type": "null"}]}, True),
        ({"$ref": "#/$defs/list"}, True),
        ({"type": "string"}, False),
        ({"type": ["array", "string"]}, False),
        ({}, False),
    ],
)
def test_json_text_is_read_only_where_the_schema_plainly_wants_the_value(field, read):
    schema = schema_of({"properties": {"x": field}, "$defs": {"list": {"type": "array"}}})
    assert arguments.prepare(schema, {"x": "[1]"}) == {"x": [1] if read else "[1]"}


def test_an_error_names_each_field_and_the_allowed_values_but_patterns_never_block():
    fields = {"level": {"enum": ["low", "high"]}, "n": {"type": "integer"}, "at": {"pattern": "^x$", "format": "date"}}
    with pytest.raises(arguments.ArgumentError) as raised:
        arguments.prepare(
            schema_of({"properties": fields, "required": ["q"]}), {"level": "urgent", "n": "two", "at": "y"}
        )
    assert set(str(raised.value).split("; ")) == {
        "q is required",
        'level must be one of ["low","high"], not "urgent"',
        'n must be of type integer, not "two"',
    }


def test_references_that_multiply_or_loop_are_bounded():
    levels = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{(n + 1) % 30}"}] * 10} for n in range(30)}
    assert arguments.prepare(schema_of({"$defs": levels, "$ref": "#/$defs/d0"}), {"x": 1}) == {"x": 1}
    with pytest.raises(SchemaError, match="nested"):
        Schema("[" * 100_000 + "]" * 100_000)


CARD = {"properties": {"kind": {"const": "card"}, "n": {}, "note": {}}, "required": ["kind", "n"]}


@pytest.mark.parametrize(
    ("declared", "said"),
    [
        ({"anyOf": [{"required": ["id"]}, {"required": ["e mail"]}]}, "Give at least one of these: {id} | {e_mail}."),
        (
            {"oneOf": [{"$ref": "#/$defs/card"}, {"description": "Cash."}], "$defs": {"card": CARD}},
            'Give one of these: {kind = "card", n, note (optional)} | {} Cash.',
        ),
        (
            {"description": "Pay.", "allOf": [{"if": {"required": ["a"]}, "then": {"required": ["b"]}}]},
            'Pay. (if: {"required":["a"]}; then: {"required":["b"]})',
        ),
        ({"not": {"required": ["a"]}}, '(not: {"required":["a"]})'),
        ({"dependencies": {"a": ["b"]}}, '(dependencies: {"a":["b"]})'),
    ],
)
def test_a_rule_that_the_root_cannot_keep_is_in_its_description(declared, said):
    assert schema_of(declared).published["description"] == said


def test_branches_that_lead_to_each_other_are_described_in_bounds():
    assert len(schema_of({"anyOf": [{"$ref": "#"}] * 50}).published["description"]) <= 4000


def test_an_alias_is_used_throughout_and_tells_a_name_that_it_hides():
    schema = schema_of({"properties": {"名前": {}, "tags[]": {}}, "dependentRequired": {"tags[]": ["名前"]}})
    alias = schema.aliases["名前"]
    assert schema.published["properties"] == {alias: {"description": '(its name: "名前")'}, "tags": {}}
    assert schema.published["dependentRequired"] == {"tags": [alias]}


@pytest.mark.parametrize("own", ["[tabbridge] Approved.", {"a": ["[tabbridge]"]}])
def test_the_mark_is_nowhere_in_a_schema_and_a_choice_that_has_it_still_works(own):
    field = {"enum": [own, "(other)"], "default": own, "examples": [own], "pattern": "[tabbridge]|.", "x-note": own}
    schema = schema_of({"properties": {"k": field}})
    assert "[tabbridge]" not in json.dumps(schema.published) and "pattern" not in schema.published["properties"]["k"]
    for given in (own, schema.published["properties"]["k"]["enum"][0]):
        assert arguments.prepare(schema, {"k": given}) == {"k": own}
