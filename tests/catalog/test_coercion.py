"""Arguments are taken as hosts send them where the meaning is plain, and nowhere else."""

import json

import pytest

from bridge.catalog.schemas.arguments import ArgumentError, prepare
from bridge.catalog.schemas.input import Schema

NUMBER, TEXT, FLAG = {"type": "number"}, {"type": "string"}, {"type": "boolean"}


def takes(field, required=()):
    return Schema(
        json.dumps({"properties": {"x": field}, "required": required, "$defs": {"n": NUMBER | {"default": 5}}})
    )


def got(field, **given):
    """As JSON, where 1 is not true."""
    return json.dumps(prepare(takes(field), given))


@pytest.mark.parametrize("field", [TEXT, NUMBER | {"default": 5}, {"enum": ["a"]}, {"$ref": "#/$defs/n"}])
def test_null_for_an_optional_field_means_absent(field):
    assert got(field, x=None) == "{}"


@pytest.mark.parametrize(
    "field",
    [{}, {"type": ["string", "null"]}, TEXT | {"nullable": True}, {"anyOf": [TEXT, {"type": "null"}]}, {"items": {}}],
)
def test_null_stays_where_the_schema_allows_it_or_says_nothing(field):
    assert got(field, x=None, other=None) == '{"x": null, "other": null}'


@pytest.mark.parametrize(
    ("field", "sent", "meant"),
    [
        (NUMBER, "-2.5", -2.5),
        (NUMBER, " 1e3\n", 1000),
        ({"type": "integer"}, "7.0", 7),
        ({"enum": [1, 2]}, "2", 2),
        ({"$ref": "#/$defs/n"}, "0", 0),
        ({"anyOf": [NUMBER, {"type": "null"}]}, "3", 3),
        (FLAG, "false", False),
        (FLAG, "True", True),
        ({"type": "array", "items": {"properties": {"n": NUMBER, "q": TEXT}}}, '[{"n": "1", "q": null}]', [{"n": 1}]),
        ({"additionalProperties": NUMBER}, {"a": "2", "b": None, "c": "x"}, {"a": 2, "b": None, "c": "x"}),
        ({"properties": {"a": {}}, "additionalProperties": NUMBER}, {"a": "2"}, {"a": "2"}),
        ({"patternProperties": {"a": TEXT}, "additionalProperties": NUMBER}, {"a": "2"}, {"a": "2"}),
        ({"anyOf": [{"additionalProperties": NUMBER}, {"type": "object"}]}, {"a": "2"}, {"a": "2"}),
        ({"prefixItems": [NUMBER, TEXT], "items": FLAG}, ["1", "2", "true"], [1, "2", True]),
        (TEXT, "12", "12"),
        ({"type": ["number", "string"]}, "12", "12"),
        ({"enum": ["1", 1]}, "1", "1"),
        ({}, "true", "true"),
    ],
)
def test_text_is_read_as_a_number_or_boolean_only_where_text_cannot_be_meant(field, sent, meant):
    assert got(field, x=sent) == json.dumps({"x": meant})


@pytest.mark.parametrize(
    ("field", "sent"),
    [
        *((NUMBER, text) for text in ("", "1,000", "007", "0x10", "NaN", "Infinity", "1e-999", "\u0663", "9" * 5000)),
        *((FLAG, text) for text in ("1", "yes", "")),
        ({"type": "integer"}, "1.5"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_text_whose_meaning_is_not_plain_is_refused(field, sent):
    with pytest.raises(ArgumentError, match="x must be of type"):
        got(field, x=sent)


@pytest.mark.parametrize("given", [{}, {"x": None}])
@pytest.mark.parametrize("field", [NUMBER | {"default": 5}, {"$ref": "#/$defs/n"}])
def test_a_required_field_gets_its_default(field, given):
    assert prepare(takes(field, ["x"]), given) == {"x": 5}


@pytest.mark.parametrize("given", [{}, {"x": None}])
@pytest.mark.parametrize("field", [NUMBER, NUMBER | {"default": None}, NUMBER | {"default": "none"}])
def test_a_required_field_without_a_usable_default_is_still_required(field, given):
    with pytest.raises(ArgumentError, match=r"^x is required$"):
        prepare(takes(field, ["x"]), given)


def test_defaults_are_filled_at_any_depth_but_never_choose_between_alternatives():
    def kind(name):
        return {"type": "object", "properties": {"kind": {"default": name}}, "required": ["kind"]}

    assert got({"items": {"anyOf": [kind("a"), {"type": "null"}]}}, x=[{}]) == '{"x": [{"kind": "a"}]}'
    with pytest.raises(ArgumentError, match=r"x\.kind is required"):
        got({"anyOf": [kind("a"), kind("b")]}, x={})


def test_the_branch_that_the_arguments_choose_gives_its_defaults():
    def kind(name, n):
        return {"properties": {"kind": {"const": name}, "n": {"default": n}}, "required": ["kind", "n"]}

    assert got({"oneOf": [kind("a", 1), kind("b", 2)]}, x={"kind": "b"}) == '{"x": {"kind": "b", "n": 2}}'


def test_the_branch_that_the_arguments_choose_says_how_to_read_them():
    kinds = {"a": TEXT, "b": {"type": ["number", "null"]}}
    union = {"oneOf": [{"properties": {"kind": {"const": name}, "v": field}} for name, field in kinds.items()]}
    assert got(union, x={"kind": "a", "v": None}) == '{"x": {"kind": "a"}}'
    assert got(union, x={"kind": "b", "v": "3"}) == '{"x": {"kind": "b", "v": 3}}'


def test_defaults_cannot_multiply_past_the_limit():
    row = {"properties": {"pad": {"default": "x" * 100_000}}, "required": ["pad"]}
    with pytest.raises(ArgumentError, match="with defaults they are over"):
        got({"items": row}, x=[{}] * 100)


@pytest.mark.parametrize(
    ("field", "sent"),
    [
        *((NUMBER, each) for each in (2**53 + 1, -(2**53) - 1, 2**60, 10**400, float("inf"), float("nan"))),
        *((NUMBER, text) for text in ("9007199254740993", "9007199254740993.0", "1e999")),
        (NUMBER, json.loads("9007199254740993.0")),
        (NUMBER, "9007199254740993.5"),
        (TEXT, float("inf")),
        ({}, {"deep": [2**53 + 1]}),
        ({"type": "array"}, "[9007199254740993]"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_number_that_javascript_would_change_is_refused(field, sent):
    with pytest.raises(ArgumentError, match=r"^x\S* is .*JavaScript"):
        got(field, x=sent)


@pytest.mark.parametrize("number", [2**53, -(2**53), 2**53 + 2, 10**22, 0.1, 1.5e18, 1e308])
def test_a_number_that_javascript_keeps_is_passed_on(number):
    assert prepare(takes(NUMBER), {"x": number}) == {"x": number}
